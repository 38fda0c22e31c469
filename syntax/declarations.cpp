// Declarators, members, enumerators and initializers.
#include <absl/strings/str_cat.h>

#include <ranges>

#include "syntax/grammar.hpp"

namespace foresee {

// declaration = static-assertion | specifiers [init-declarator {"," init-declarator}] ";" | function-head
void Grammar::parse_declaration(Specifiers specifiers) {
  if (peek() == StaticAssert || peek() == OldStaticAssert) {
    parse_call(tree_.add({.kind = NodeKind::Name, .text = text_at(reader_.at++)}));
    expect(Semicolon);
    return;
  }
  if (!parse_specifiers(specifiers)) return;
  if (specifiers.place == Place::Item && !specifiers.has_type && is_keyword(peek())) return;  // `[[likely]] return`
  const bool is_placed = specifiers.type.is_record() && peek() != Identifier && skip_placement();
  if (!at(Semicolon)) return parse_init_declarators(specifiers);
  // Several compilers take a struct with a tag and no declarator as an anonymous member.
  if (specifiers.place == Place::Member && specifiers.type.base != Base::Enum) declare_declarator(specifiers, {});
  if (is_placed && state_.frame == kNone) declare_members_as_variables(specifiers.type);
  ++reader_.at;
  state_.statement_done = specifiers.place == Place::Item;
}

// init-declarator = declarator [":" constant] ["=" (assignment | "{")]
void Grammar::parse_init_declarators(const Specifiers& specifiers) {
  do {
    Declarator declarator;
    const bool is_member = specifiers.place == Place::Member;
    if (!is_member || !at(Colon)) parse_declarator(specifiers, declarator);
    if (specifiers.place == Place::Item && parse_function_body(specifiers, declarator)) return;
    if (declarator.name_token == kNone && !(is_member && at(Colon))) return fail();
    const SymbolIndex declared =
        declarator.name_token == kNone ? kNoSymbol : declare_declarator(specifiers, declarator);
    if (is_member) {
      if (eat(Colon)) parse_constant();
      skip_decorations(true);
    } else if (!parse_initial_value(specifiers, declared)) {
      return;
    }
    last_specifiers_ = specifiers;
    last_declared_ = declared;
  } while (eat(Comma));
  expect(Semicolon);
  state_.statement_done = specifiers.place == Place::Item;
}

// From after an initializer.
void Grammar::parse_rest_of_declaration(const Specifiers& specifiers) {
  if (eat(Comma)) return parse_init_declarators(specifiers);
  expect(Semicolon);
  state_.statement_done = specifiers.place == Place::Item;
}

// Gives false if it opened a list, whose closing brace resumes the declaration.
bool Grammar::parse_initial_value(const Specifiers& specifiers, SymbolIndex declared) {
  if (!eat(Assign)) return true;
  const Want want{symbols_[declared].type, stable_name({&symbols_, declared})};
  if (!eat(LeftBrace)) {
    const bool needs_type = std::exchange(needs_type_, !specifiers.has_type);
    const NodeId value = parse_wanting(want);
    needs_type_ = needs_type;
    note("=", value);
    if (!specifiers.has_type && !failed_ && !at_cursor() && !stopped_) infer_type(declared, tree_[value].type);
  } else if (specifiers.place == Place::Item) {
    push_frame({.kind = FrameKind::Initializer, .type = want.type, .specifiers = specifiers});
    return false;
  } else {
    parse_nested({.kind = FrameKind::Initializer, .type = want.type});
  }
  return true;
}

// For `auto` and `__auto_type`. A table only grows, so the variable is declared again.
void Grammar::infer_type(SymbolIndex declared, CType type) {
  Symbol variable = symbols_[declared];
  if (!type.known() || (!variable.bound && state_.locals != declared)) return;
  variable.type = type.outermost() == Derivation::Array ? type.inner().derived(Derivation::Pointer) : type;
  const SymbolRef base = scope().find(type.name)[type.base == Base::Typedef ? kOrdinary : kTags];
  const SymbolIndex again = symbols_.add(variable, std::string(symbols_.name_of(variable)),
                                         std::string(base && type.base >= Base::Typedef ? base.name() : ""));
  if (!variable.bound) state_.locals = again;
}

// IAR's headers declare registers as `volatile union { char POWER; ... } @ 0x87;`.
void Grammar::declare_members_as_variables(CType record) {
  Members members;
  Scope own_file = scope();
  own_file.surroundings = nullptr;
  own_file.list_members(can_afford_lookups() ? record : CType{}, members);
  effort_ += members.list.size();
  for (const SymbolRef& member : members.list) {
    if (member.role() != Role::Member) continue;
    declare_as({.name = member->name, .type = member->type, .role = Role::Variable, .bound = true}, kNone,
               std::string(member.name()), std::string(member.extra()));
  }
}

// function-head = specifiers declarator {declaration} "{"
bool Grammar::parse_function_body(const Specifiers& specifiers, const Declarator& declarator) {
  if (declarator.name_token == kNone || declarator.derivations.empty() ||
      declarator.derivations[0] != Derivation::Function || specifiers.is_typedef) {
    return false;
  }
  SymbolIndex parameters = declarator.last_parameter;
  if (declarator.old_style && (at_cursor() || peek() == Identifier || is_specifier_keyword(peek()))) {
    const SymbolIndex outer = std::exchange(state_.locals, parameters);
    while (starts_declaration() || peek() == Identifier) parse_declaration({.place = Place::OldParameter});
    Specifiers next{.place = Place::OldParameter};
    if (at_cursor()) parse_specifiers(next);
    parameters = std::exchange(state_.locals, outer);
  }
  if (!at(LeftBrace)) return false;
  open_function(declare_declarator(specifiers, declarator, true), parameters);
  return true;
}

// declarator = {"*" {qualifier}} [name | "(" declarator ")"] {"[" [size] "]" | "(" parameters ")"} {decoration}
void Grammar::parse_declarator(const Specifiers& specifiers, Declarator& declarator) {
  const Nesting nesting(*this);
  const bool may_be_abstract = specifiers.place == Place::Parameter || specifiers.place == Place::TypeName;
  int pointers = 0;
  while (eat(Star)) {
    ++pointers;
    while (eat(Const) || eat(Volatile) || eat(Restrict) || eat(Atomic) || skip_decorations(false)) {
    }
    // `void * WINAPI open(` has a macro where the name would be.
    if (peek() == Identifier &&
        (ahead(1).type == Star || (ahead(1).type == Identifier && !is_decoration(1) &&
                                   (is_upper_case(text_at(reader_.at)) || text_at(reader_.at).starts_with("__"))))) {
      guess();
      skip_token();
    }
  }
  if (mark(Slot::Declarator)) context_.operand = specifiers.type;
  if (specifiers.place != Place::TypeName && at(Identifier)) {
    declarator.name_token = static_cast<int32_t>(reader_.at++);
  } else if (at(LeftParen) && (!may_be_abstract || ahead(1).type == Star || ahead(1).type == End ||
                               (ahead(1).type == Identifier && ahead(2).type == RightParen && !starts_type_name(1)))) {
    ++reader_.at;
    Specifiers first_parameter{.place = Place::Parameter};
    if (may_be_abstract && at_cursor()) parse_specifiers(first_parameter);
    if (peek() == Identifier && ahead(1).type == Star) skip_token();  // `(WINAPI *callback)`
    parse_declarator(specifiers, declarator);
    expect(RightParen);
  } else if (!may_be_abstract) {
    return fail();
  }
  if (mark(Slot::AfterDeclarator))
    context_.operand = pointers > 0 ? specifiers.type.derived(Derivation::Pointer) : specifiers.type;
  while (!skip_placement()) {
    if (at(LeftBracket) && ahead(1).type != LeftBracket) {
      ++reader_.at;
      at(LeftBracket);
      while (eat(Static) || eat(Const) || eat(Volatile) || eat(Restrict)) {
      }
      if (peek() == Star && ahead(1).type == RightBracket) ++reader_.at;
      const std::optional<int64_t> extent = at(RightBracket) ? std::nullopt : parse_constant();
      if (declarator.derivations.empty()) declarator.extent = extent;
      declarator.derivations.push_back(Derivation::Array);
      expect(RightBracket);
    } else if (at(LeftParen)) {
      parse_parameters(declarator);
    } else {
      break;
    }
  }
  declarator.derivations.insert(declarator.derivations.end(), pointers, Derivation::Pointer);
  if (!declarator.old_style || peek() != Identifier || is_decoration(0)) skip_decorations(true);
}

// parameters = "(" [parameter {"," parameter}] ")";  parameter = specifiers [declarator] | name | "..."
void Grammar::parse_parameters(Declarator& function) {
  ++reader_.at;
  const SymbolIndex outer = std::exchange(state_.locals, kNoSymbol);
  bool variadic = false;
  bool old_style = true;
  if (!at(RightParen)) {
    do {
      mark(Slot::Parameter);
      if (eat(Ellipsis)) {
        variadic = true;
        break;
      }
      Specifiers specifiers{.place = Place::Parameter};
      Declarator declarator;
      parse_specifiers(specifiers);
      parse_declarator(specifiers, declarator);
      old_style &= !specifiers.any && (declarator.name_token != kNone || peek() == End);
      if (type_declared(specifiers, declarator) != CType{.base = Base::Void})
        declare_declarator(specifiers, declarator);
      // What stands here after all is a macro's argument, as in `static DEFINE_TIMER(poll, 2 * HZ)`.
      while (peek() != Comma && peek() != RightParen && peek() != End && peek() != Semicolon && peek() != LeftBrace) {
        guess();
        skip_brackets();
      }
    } while (eat(Comma));
  }
  expect(RightParen);
  const SymbolIndex last = std::exchange(state_.locals, outer);
  function.derivations.push_back(Derivation::Function);
  if (std::exchange(function.has_parameters, true)) return;
  function.last_parameter = last;
  function.variadic = variadic;
  function.old_style = old_style && last != kNoSymbol;
}

CType Grammar::type_declared(const Specifiers& specifiers, const Declarator& declarator) const {
  CType type = specifiers.type;
  for (const Derivation derivation : std::views::reverse(declarator.derivations)) type = type.derived(derivation);
  return type;
}

SymbolIndex Grammar::declare_declarator(const Specifiers& specifiers, const Declarator& declarator, bool defined) {
  Symbol symbol{.value = declarator.extent.value_or(0),
                .type = type_declared(specifiers, declarator),
                .last_child = declarator.last_parameter,
                .has_value = declarator.extent.has_value(),
                .defined = defined,
                .is_static = specifiers.is_static,
                .variadic = declarator.variadic};
  SymbolIndex* list = &state_.locals;
  if (specifiers.place == Place::Member) {
    symbol.role = Role::Member;
    list = &state_.members;
  } else if (specifiers.place == Place::Parameter || specifiers.place == Place::OldParameter) {
    symbol.role = Role::Parameter;
  } else {
    const bool is_function = symbol.type.outermost() == Derivation::Function;
    symbol.role = specifiers.is_typedef ? Role::Type : is_function ? Role::Function : Role::Variable;
    if (specifiers.is_constexpr) symbol.role = Role::Constant;
    symbol.bound = state_.frame == kNone || defined;
  }
  // `static DEFINE_LOCK(queue_lock)` uses a macro, and declares no function of that name.
  const bool is_macro_use = declarator.has_parameters && declarator.name_token != kNone && !specifiers.has_type &&
                            (specifiers.place == Place::Member || is_upper_case(text_at(declarator.name_token)));
  if (is_macro_use) {
    set_role(declarator.name_token, Role::Macro);
    symbol.bound = false;
  }
  if (!symbol.bound) symbol.previous = *list;
  symbol.listed = !symbol.bound && list == &state_.locals && mode_ != Mode::Declarations;
  const SymbolIndex index = declare(symbol, is_macro_use ? kNone : declarator.name_token, base_name_of(specifiers));
  if (!symbol.bound && !(is_macro_use && state_.frame == kNone)) *list = index;
  if (mode_ == Mode::Outline && symbol.role != Role::Parameter && symbols_[index].name != kNoWord) {
    const SymbolRef declared{&symbols_, index};
    note(absl::StrCat(name_of(symbol.role), " ", declared.name(), ": ", declared.detail()));
  }
  return index;
}

// member-declaration = declaration | macro ["(" ... ")"] | ";"
void Grammar::parse_member_declaration() {
  mark(Slot::MemberDeclaration);
  at(StaticAssert);
  at(OldStaticAssert);
  if (eat(Semicolon)) return;
  if (peek() == Identifier && !is_decoration(0) && !names_type(scope().find_meaning(token().word))) {
    // A macro alone on its line, as `PyObject_HEAD` is, declares members, which may be out of sight.
    const uint32_t length = ahead(1).type == LeftParen ? distance_past_parentheses(1) : 1;
    const Token& after = ahead(length);
    if (after.type == Semicolon || after.type == Hash ||
        (after.layout.gap == Gap::Line && after.layout.indent <= item_indent_)) {
      // Or it is a typedef from another header, and the member is anonymous.
      const CType type = length > 1 ? CType{} : CType{.name = token().word, .base = Base::Typedef};
      skip_token();
      if (length > 1) skip_brackets();
      declare_declarator({.type = type, .place = Place::Member}, {});
      return;
    }
  }
  parse_declaration({.place = Place::Member});
  if (failed_) declare_declarator({.place = Place::Member}, {});
}

// enumerator = name {decoration} ["=" constant] [","]
void Grammar::parse_enumerator() {
  mark(Slot::Enumerator);
  if (!at(Identifier)) return fail();
  if (ahead(1).type == LeftParen) {  // An X macro.
    skip_token();
    skip_brackets();
    eat(Comma);
    return;
  }
  const auto name = static_cast<int32_t>(reader_.at++);
  at(LeftParen);
  skip_decorations(true);
  std::optional<int64_t> value = 0;
  if (state_.members != kNoSymbol) {
    const Symbol& before = symbols_[state_.members];
    value = before.has_value && before.value < INT64_MAX ? std::optional(before.value + 1) : std::nullopt;
  }
  if (eat(Assign)) value = parse_constant();
  const Frame owner = frame();
  const Symbol constant{.value = value.value_or(0),
                        .type = owner.type,
                        .previous = state_.members,
                        .role = Role::Constant,
                        .bound = true,
                        .has_value = value.has_value()};
  state_.members = declare(constant, name, base_name_of(owner.specifiers));
  if (mode_ == Mode::Outline) note(absl::StrCat("constant ", text_at(name), value ? absl::StrCat(" = ", *value) : ""));
  if (!at(RightBrace) && !(reader_.in_insert && peek() == End)) expect(Comma);
}

// initializer = [designator {designator} "="] ("{" | assignment [","])
void Grammar::parse_initializer() {
  const CType type = frame().type;
  Want want = element_of(type);
  want_ = want;
  mark(Slot::Initializer);
  if (at(Dot) || at(LeftBracket)) {
    want = parse_designators(type);
    expect(Assign);
  }
  if (eat(LeftBrace)) return push_frame({.kind = FrameKind::Initializer, .type = want.type});
  const NodeId value = parse_wanting(want);
  note("", value);
  ++state_.element;
  if (peek() == Semicolon) {  // The closing brace is missing, or hidden in a macro.
    while (frame().kind == FrameKind::Initializer) pop_frame();
  } else if (!at(RightBrace) && !eat(Comma)) {
    const NodeKind kind = tree_[value].kind;  // A macro may bring its own comma.
    if (kind == NodeKind::Call || kind == NodeKind::Name) at(Identifier);
    if (at_cursor() || (kind != NodeKind::Call && kind != NodeKind::Name)) fail();
  }
}

// designator = "." member | "[" constant ["..." constant] "]"
Want Grammar::parse_designators(CType type) {
  Want want{type};
  for (bool outermost = true;; outermost = false) {
    if (eat(Dot)) {
      context_.want_unused |= at_cursor();
      const Node& member = tree_[parse_member(want.type, Slot::Designator)];
      want = {member.type, member.text};
      const auto position = std::ranges::find(members_.list, member.symbol.index, &SymbolRef::index);
      if (outermost && member.symbol) state_.element = static_cast<int32_t>(position - members_.list.begin());
    } else if (eat(LeftBracket)) {
      want_ = {};
      parse_binary(3);
      if (eat(Ellipsis)) parse_binary(3);
      expect(RightBracket);
      want = {pointee_of(want.type)};
    } else {
      return want;
    }
  }
}

// What the next element of a list without designators initializes.
Want Grammar::element_of(CType type) {
  const CType resolved = scope().resolve(type);
  if (resolved.outermost() == Derivation::Array) return {resolved.inner()};
  list_members(type);
  if (!resolved.is_record() || static_cast<size_t>(state_.element) >= members_.list.size()) return {};
  const SymbolRef member = members_.list[state_.element];
  const size_t left = members_.list.size() - state_.element - 1;
  return {member->type, stable_name(member), left == 0 ? Arity::Last : left == 1 ? Arity::OneMore : Arity::SeveralMore};
}

}  // namespace foresee
