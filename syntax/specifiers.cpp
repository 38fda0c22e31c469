// Declaration specifiers, and the guesses that tell a type from a macro from a variable when no header says which.
#include <absl/strings/ascii.h>

#include <algorithm>

#include "syntax/grammar.hpp"

namespace foresee {

using enum TokenType;

Extension extension_of(WordId word) {
  switch (word) {
    case name_id("__attribute__"):
    case name_id("__attribute"):
    case name_id("__declspec"):
    case name_id("__at"):
    case name_id("_at_"):
    case name_id("_Pragma"): return Extension::Attribute;
    case name_id("__auto_type"):  // Like `auto`, it leaves the type to the initializer.
    case name_id("__extension__"):
    case name_id("__inline"):
    case name_id("__inline__"):
    case name_id("__restrict"):
    case name_id("__restrict__"):
    case name_id("__const"):
    case name_id("__const__"):
    case name_id("__volatile"):
    case name_id("__volatile__"):
    case name_id("__thread"):
    case name_id("__signed"):
    case name_id("__signed__"): return Extension::Qualifier;
    case name_id("__typeof"):
    case name_id("__typeof__"): return Extension::Typeof;
    case name_id("__asm"):
    case name_id("__asm__"): return Extension::Asm;
    case name_id("__int128"): return Extension::Integer;
    case name_id("__alignof"):
    case name_id("__alignof__"): return Extension::Alignof;
    default: return Extension::None;
  }
}

namespace {

TypeSet set_of(std::initializer_list<TokenType> types) {
  TypeSet set;
  for (const TokenType type : types) set.set(index_of(type));
  return set;
}

const TypeSet& arithmetic_keywords() {
  static const TypeSet set = set_of({Char, Short, Int, Long, Signed, Unsigned, Double, Complex, BitInt});
  return set;
}

const TypeSet& type_keywords() {
  static const TypeSet set =
      arithmetic_keywords() | set_of({Void, Bool, OldBool, Float, Imaginary, Decimal32, Decimal64, Decimal128, Struct,
                                      Union, Enum, Typeof, TypeofUnqual});
  return set;
}

const TypeSet& qualifier_keywords() {
  static const TypeSet set = set_of({Const, Volatile, Restrict, Atomic});
  return set;
}

const TypeSet& storage_keywords() {
  static const TypeSet set = set_of({Typedef, Extern, Static, Auto, Register, Inline, Noreturn, Constexpr, ThreadLocal,
                                     OldThreadLocal, Alignas, OldAlignas});
  return set;
}

bool looks_like_type(std::string_view name) { return name.ends_with("_t"); }

}  // namespace

bool is_type_keyword(TokenType type) { return type_keywords()[index_of(type)]; }

bool is_specifier_keyword(TokenType type) {
  return is_type_keyword(type) || qualifier_keywords()[index_of(type)] || storage_keywords()[index_of(type)];
}

bool is_upper_case(std::string_view name) { return name.size() > 1 && std::ranges::none_of(name, absl::ascii_islower); }

bool looks_like_macro(std::string_view name) { return name.starts_with("__") || is_upper_case(name); }

bool Grammar::names_type(const SymbolRef& symbol) const {
  const SymbolRef meant = scope().behind_macros(symbol);
  return meant.role() == Role::Type || (meant && meant->macro_kind == MacroKind::Type);
}

bool Grammar::starts_declaration() {
  const TokenType first = peek();
  if (first == LeftBracket) return ahead(1).type == LeftBracket || ahead(1).type == End;
  if (first != Identifier) return is_specifier_keyword(first) || first == StaticAssert || first == OldStaticAssert;
  const Extension extension = extension_of(token().word);
  if (extension == Extension::Asm || extension == Extension::Alignof) return false;
  const Token& second = ahead(1);
  if (extension != Extension::None) return extension != Extension::Qualifier || second.type != LeftParen;
  const bool declarator_may_follow = second.type == Identifier || second.type == Star || second.type == LeftParen ||
                                     second.type == End || is_specifier_keyword(second.type);
  if (!declarator_may_follow) return false;

  const SymbolRef symbol = scope().find_meaning(token().word);
  if (names_type(symbol)) return true;
  const bool at_file_scope = frame().kind == FrameKind::File && item_indent_ == 0;
  const bool is_macro = symbol.role() == Role::Macro;
  if (second.type == LeftParen) {
    if (symbol && !is_macro && !at_file_scope) return false;
    const Token& after = ahead(distance_past_parentheses(1));
    if (ahead(2).type == Star && after.type == LeftParen) return true;  // `handler (*table)(void)`
    const bool goes_on = after.type == Identifier || is_specifier_keyword(after.type);
    if (is_macro || is_upper_case(text_at(reader_.at))) {  // `LIST_HEAD(jobs, job) queue`
      return goes_on && after.layout.gap != Gap::Line && !(is_macro && symbol->macro_kind == MacroKind::Statement);
    }
    return at_file_scope && (goes_on || after.type == LeftBrace || after.type == End);  // `main(argc, argv)`
  }
  if (is_macro && symbol->macro_kind == MacroKind::Decoration) return at_file_scope || second.layout.gap != Gap::Line;
  if (symbol && !is_macro && symbol.origin != Origin::Elsewhere) return false;
  if (is_macro && symbol->macro_kind == MacroKind::Statement) return false;
  guess();
  if (second.type == End) return at_file_scope && !is_macro && !is_upper_case(text_at(reader_.at));
  // Nobody multiplies and drops the result, so `a * b` declares.
  return second.type == Star ? !state_.recovering : at_file_scope || second.layout.gap != Gap::Line;
}

// Whether a type name starts `distance` tokens ahead, where an expression could too.
bool Grammar::starts_type_name(uint32_t distance) {
  const Token& first = ahead(distance);
  if (first.type != Identifier) return is_type_keyword(first.type) || qualifier_keywords()[index_of(first.type)];
  const Extension extension = extension_of(first.word);
  if (extension != Extension::None) return extension == Extension::Typeof || extension == Extension::Integer;
  const SymbolRef symbol = scope().find_meaning(first.word);
  if (names_type(symbol)) return true;
  if (symbol && symbol.role() != Role::Macro && symbol.origin != Origin::Elsewhere) return false;
  uint32_t end = distance + 1;
  if (is_specifier_keyword(ahead(end).type)) return true;
  if (ahead(end).type == Identifier && extension_of(ahead(end).word) == Extension::None &&
      ahead(end + 1).type != LeftParen && ahead(end + 1).type != String) {
    return true;  // `(__force u32)`
  }
  while (ahead(end).type == Star && end < distance + 4) ++end;
  const TokenType closer = ahead(end).type;
  if (end > distance + 1 && (closer == RightParen || closer == Comma)) return true;
  if (symbol || (closer != RightParen && closer != Comma && closer != End)) return false;
  if (looks_like_type(first.text(reader_.source.text))) return true;
  // In `(u8) x` nothing but a cast can be followed by an operand.
  const TokenType after = closer == RightParen && distance > 0 ? ahead(end + 1).type : End;
  return is_open(after) || after == Tilde || after == Bang || after == Sizeof;
}

// Whether the name `distance` tokens ahead is an attribute, or a macro that stands for one.
bool Grammar::is_decoration(uint32_t distance) {
  const Token& name = ahead(distance);
  if (name.type != Identifier) return false;
  const Extension extension = extension_of(name.word);
  if (extension != Extension::None) return extension <= Extension::Qualifier || extension == Extension::Asm;
  const SymbolRef macro = scope().find_meaning(name.word);
  if (macro.role() != Role::Macro || macro->macro_kind != MacroKind::Decoration) return false;
  return !macro->takes_arguments || ahead(distance + 1).type == LeftParen || ahead(distance + 1).type == End;
}

// decoration = "[[" ... "]]" | ("asm" | attribute | macro) ["(" ... ")"]
// After a declarator any name on the same line, or any that looks like a macro, must be one.
bool Grammar::skip_decorations(bool after_declarator) {
  const uint32_t start = reader_.at;
  for (;;) {
    if (after_declarator && skip_placement()) continue;
    if (at(LeftBracket) && (ahead(1).type == LeftBracket || (ahead(1).type == End && !after_declarator))) {
      skip_brackets();
      continue;
    }
    const bool is_asm = after_declarator && at(Asm);
    if (!is_asm && !at(Identifier)) break;
    const SymbolRef macro = scope().find_meaning(token().word);
    bool takes_arguments = !macro || macro->takes_arguments;
    if (is_decoration(0)) {
      takes_arguments &= extension_of(token().word) != Extension::Qualifier;
    } else if (!is_asm) {
      const bool is_macro = macro.role() == Role::Macro || looks_like_macro(text_at(reader_.at));
      const bool on_same_line = token().layout.gap != Gap::Line || token().layout.indent > item_indent_;
      if (!after_declarator || !is_macro || !on_same_line || names_type(macro)) break;
      guess();
    }
    const bool takes_address = token().word == name_id("__at") || token().word == name_id("_at_");
    skip_token();
    if (takes_arguments && at(LeftParen)) {
      skip_brackets();
    } else if (takes_address && !eat(Number) && peek() == Identifier && is_upper_case(text_at(reader_.at)) &&
               ahead(1).type == Identifier) {
      skip_token();
    }
  }
  return reader_.at != start;
}

// placement = "@" conditional | name number
// Compilers for small chips put a variable at an address so, as in `@ 0x87`, and bind a function to an
// interrupt, as in `interrupt 4 using 1`. The lexer drops the `@`, so an expansion has none.
bool Grammar::skip_placement() {
  const TokenType next = peek();
  if (next == Identifier && ahead(1).type == Number && !is_decoration(0)) {
    reader_.at += 2;
    return true;
  }
  if (next == End || reader_.at == 0 || token().layout.gap == Gap::None) return false;
  const uint32_t end = reader_.source.tokens[reader_.at - 1].end_offset();
  const std::string_view between = reader_.source.text.substr(end, token().byte_offset - end);
  const bool follows_at_sign = !token().layout.after_comment && between.find('@') != std::string_view::npos;
  if (!follows_at_sign && !(reader_.is_expanded && (next == Number || next == String))) return false;
  const uint32_t start = reader_.at;
  parse_constant();
  return reader_.at != start;
}

// specifiers = {storage-class | qualifier | type-keyword | tagged-type | typeof | typedef-name | decoration}
// Gives false if it opened the body of a struct, union or enum, whose closing brace resumes the declaration.
bool Grammar::parse_specifiers(Specifiers& specifiers) {
  for (;; specifiers.any = true) {
    if (skip_decorations(false)) continue;
    const TokenType type = peek();
    if (type == End) {
      const bool is_arithmetic = specifiers.type.base >= Base::Char && specifiers.type.base <= Base::LongDouble;
      if (specifiers.any && mark(specifiers.has_type ? Slot::Declarator : Slot::Specifier))
        context_.operand = specifiers.type;
      allow(qualifier_keywords());
      if (!specifiers.has_type || specifiers.type_guessed) allow(type_keywords());
      if (is_arithmetic) allow(arithmetic_keywords());
      if (specifiers.place != Place::TypeName) allow(storage_keywords());
      return true;
    }
    if (type == Struct || type == Union || type == Enum) {
      if (!parse_tagged_type(specifiers)) return false;
    } else if (type == Typeof || type == TypeofUnqual || (type == Atomic && ahead(1).type == LeftParen) ||
               (type == Identifier && extension_of(token().word) == Extension::Typeof)) {
      parse_typeof(specifiers);
    } else if (is_type_keyword(type) || (type == Identifier && extension_of(token().word) == Extension::Integer)) {
      parse_type_keyword(specifiers);
    } else if (is_specifier_keyword(type)) {
      specifiers.is_typedef |= type == Typedef;
      specifiers.is_static |= type == Static;
      specifiers.is_constexpr |= type == Constexpr;
      specifiers.type.is_const |= type == Const;
      ++reader_.at;
      if (type == Atomic) at(LeftParen);
      if ((type == Alignas || type == OldAlignas) && at(LeftParen)) skip_brackets();
    } else if (type != Identifier || !parse_specifier_name(specifiers)) {
      return true;
    }
  }
}

void Grammar::parse_type_keyword(Specifiers& specifiers) {
  const TokenType keyword = peek();
  ++reader_.at;
  if (keyword == BitInt && at(LeftParen)) skip_brackets();
  if (specifiers.type_guessed) set_role(specifiers.name_token, Role::Macro);
  specifiers.is_unsigned |= keyword == Unsigned;
  specifiers.longs += keyword == Long ? 1 : 0;
  const Base before = specifiers.type.base;
  Base base = specifiers.longs > 1 ? Base::LongLong : specifiers.longs == 1 ? Base::Long : Base::Int;
  if (keyword == Char || before == Base::Char || before == Base::UnsignedChar) base = Base::Char;
  if (keyword == Short || before == Base::Short || before == Base::UnsignedShort) base = Base::Short;
  if (specifiers.is_unsigned) base = static_cast<Base>(static_cast<int>(base) + 1);
  if (keyword == Double || before == Base::Double || (keyword >= Decimal128 && keyword <= Decimal64)) {
    base = specifiers.longs > 0 ? Base::LongDouble : Base::Double;
  }
  if (keyword == Float || before == Base::Float) base = Base::Float;
  if (keyword == Void) base = Base::Void;
  if (keyword == Bool || keyword == OldBool) base = Base::Bool;
  specifiers.type = {.base = base, .is_const = specifiers.type.is_const};
  specifiers.name_token = kNone;
  specifiers.has_type = true;
  specifiers.type_guessed = false;
}

// Reads a name as a type or as a macro among the specifiers. Gives false, reading nothing, if it is the declarator.
bool Grammar::parse_specifier_name(Specifiers& specifiers) {
  const SymbolRef symbol = scope().find_meaning(token().word);
  const std::string_view name = text_at(reader_.at);
  const Token& next = ahead(1);
  const bool is_type = names_type(symbol);
  const bool is_macro = symbol.role() == Role::Macro || (!symbol && looks_like_macro(name));
  const bool is_abstract = specifiers.place == Place::TypeName;
  bool more_follows = next.type == Star || is_specifier_keyword(next.type);
  if (next.type == Identifier) {  // `int API open` or `int flags UNUSED`
    const bool next_is_macro = is_decoration(1) || looks_like_macro(next.text(reader_.source.text));
    more_follows = !specifiers.has_type || is_type || !next_is_macro || (is_macro && !is_decoration(1));
    // In `__IO u32 ODR` and `API handle WINAPI open` the first name was no type after all.
    more_follows |=
        specifiers.type_guessed && (looks_like_type(name) || ahead(2).type == Identifier ||
                                    (text_at(specifiers.name_token).starts_with("__") && !is_decoration(1) &&
                                     !next.text(reader_.source.text).starts_with("__")));
  }
  if (next.type == Colon &&
      specifiers.place == Place::Member) {  // `uint32_t : 3` is padding, and `u32 ready : 1` is not.
    const std::string_view guessed = specifiers.type_guessed ? text_at(specifiers.name_token) : "";
    more_follows =
        !specifiers.has_type ||
        (specifiers.type_guessed && (looks_like_type(name) || (guessed.starts_with("__") && is_upper_case(guessed))));
  }
  if (next.type == LeftParen && !is_type) {
    const Token& after = ahead(distance_past_parentheses(1));
    const bool goes_on = after.type == Identifier || after.type == Star || is_specifier_keyword(after.type);
    if (is_macro && goes_on && (!specifiers.has_type || after.type != Identifier)) {  // `TAILQ_ENTRY(job) link`
      guess();
      skip_token();
      skip_brackets();
      if (!specifiers.has_type) specifiers.type = {};
      specifiers.has_type = true;
      return true;
    }
    more_follows = !specifiers.has_type && ahead(2).type == Star;
  }
  if (specifiers.has_type && !more_follows && !(is_abstract && (is_type || is_macro || specifiers.type_guessed)) &&
      !(specifiers.type_guessed && is_type)) {
    return false;
  }
  const WordId before = reader_.at > 0 ? reader_.source.tokens[reader_.at - 1].word : kNoWord;
  const bool follows_auto = before == index_of(Auto) || before == name_id("__auto_type");
  if (!specifiers.has_type && !is_type && !more_follows && !is_abstract && (next.type != End || follows_auto)) {
    // A lone name in a parameter list is an old-style parameter, unless it looks like a type.
    if (specifiers.place != Place::Parameter || !(specifiers.any || looks_like_type(name))) return false;
  }
  if (!is_type) guess();
  note_use(reader_.at, symbol);
  if (specifiers.has_type && !(specifiers.type_guessed && (is_type || !is_macro))) {
    set_role(reader_.at++, Role::Macro);
    return true;
  }
  if (specifiers.type_guessed) set_role(specifiers.name_token, Role::Macro);
  if (symbol.role() != Role::Macro) set_role(reader_.at, Role::Type);
  specifiers.type = {.name = token().word, .base = Base::Typedef, .is_const = specifiers.type.is_const};
  specifiers.name_token = static_cast<int32_t>(reader_.at++);
  specifiers.has_type = true;
  specifiers.type_guessed = !is_type;
  return true;
}

// tagged-type = ("struct" | "union" | "enum") {decoration} [tag] [":" specifiers] ["{"]
bool Grammar::parse_tagged_type(Specifiers& specifiers) {
  const TokenType keyword = peek();
  // An anonymous type is named after its place, and after the file by way of its opening tokens.
  WordId tag = hash_pair(reader_.at + reader_.seed, token().byte_offset);
  for (uint32_t i = 0; i < std::min(reader_.at, 16U); ++i) tag = hash_pair(tag, reader_.source.tokens[i].word);
  tag |= 1U << 31;
  ++reader_.at;
  const Base base = keyword == Struct ? Base::Struct : keyword == Union ? Base::Union : Base::Enum;
  if (mark(Slot::Tag)) context_.operand = {.base = base};
  skip_decorations(false);
  if (peek() == Identifier && ahead(1).type == Identifier && ahead(2).type == LeftBrace)
    skip_token();  // `PACKED frame {`
  if (specifiers.type_guessed) set_role(specifiers.name_token, Role::Macro);
  specifiers.name_token = kNone;
  if (at(Identifier)) {
    tag = token().word;
    set_role(reader_.at, Role::Tag);
    specifiers.name_token = static_cast<int32_t>(reader_.at++);
  }
  specifiers.type = {.name = tag, .base = base, .is_const = specifiers.type.is_const};
  specifiers.any = specifiers.has_type = true;
  specifiers.type_guessed = false;
  if (keyword == Enum && at(Colon) && (ahead(1).type == End || starts_type_name(1))) {
    ++reader_.at;
    parse_type_name();
  }
  if (specifiers.name_token != kNone && !scope().find(tag)[kTags]) {
    declare({.type = specifiers.type, .role = Role::Tag, .bound = true}, specifiers.name_token);
  }
  if (!eat(LeftBrace)) {
    if (specifiers.name_token == kNone) fail();
    return true;
  }
  note(
      spell_type(specifiers.type, {.base_name = specifiers.name_token == kNone ? "" : text_at(specifiers.name_token)}));
  Frame body{
      .kind = keyword == Enum ? FrameKind::Enum : FrameKind::Record, .type = specifiers.type, .specifiers = specifiers};
  // An insert that adds constants needs the tag's name, and has other tokens.
  if (keyword == Enum) keep_base_name(body.specifiers);
  if (specifiers.place == Place::Item || specifiers.place == Place::Member) {
    push_frame(body);
    return false;
  }
  parse_nested(body);
  return true;
}

// typeof = ("typeof" | "typeof_unqual" | "_Atomic") "(" (type-name | expression) ")"
void Grammar::parse_typeof(Specifiers& specifiers) {
  ++reader_.at;
  if (!expect(LeftParen)) return;
  allow(type_keywords() | qualifier_keywords());
  const bool needs_type = std::exchange(needs_type_, true);
  const NodeId operand = starts_type_name(0) ? parse_type_name() : parse_expression();
  needs_type_ = needs_type;
  specifiers.type = tree_[operand].type;
  specifiers.name_token = kNone;
  specifiers.has_type = true;
  specifiers.type_guessed = false;
  expect(RightParen);
}

std::string_view Grammar::base_name_of(const Specifiers& specifiers) const {
  if (specifiers.name_token != kNone) return text_at(specifiers.name_token);
  return specifiers.made_name == kNone || made_names_[specifiers.made_name].first != specifiers.type.name
             ? std::string_view()
             : made_names_[specifiers.made_name].second;
}

// type-name = specifiers abstract-declarator
NodeId Grammar::parse_type_name() {
  const Nesting nesting(*this);
  const uint32_t first = reader_.at;
  Specifiers specifiers{.place = Place::TypeName};
  Declarator declarator;
  parse_specifiers(specifiers);
  if (specifiers.any) parse_declarator(specifiers, declarator);
  if (!specifiers.any) fail();
  return tree_.add({.kind = NodeKind::TypeName,
                    .text = text_between(first, reader_.at),
                    .type = type_declared(specifiers, declarator)});
}

}  // namespace foresee
