// Calls of functions and macros: what each argument should be, and what the call gives.
#include <algorithm>

#include "syntax/formats.hpp"
#include "syntax/grammar.hpp"

namespace foresee {
namespace {

using Wants = absl::InlinedVector<Want, 8>;

// Adds what each conversion of a printf format asks for, named by the words that lead up to it.
void add_format_wants(std::string_view format, Wants& wants) {
  constexpr size_t kLeadLength = 24;
  size_t from = 0;
  for (const Conversion& conversion : conversions_in(format)) {
    const size_t lead = std::max(from, conversion.begin - std::min(conversion.begin, kLeadLength));
    if (conversion.takes_width()) wants.push_back({kIntType});
    CType type = std::string_view("diuxXoc\"").find(conversion.letter) != std::string_view::npos ? kIntType : CType{};
    if (conversion.letter == 's') type = kStringType;
    if (conversion.letter == 'f' || conversion.letter == 'g') type.base = Base::Double;
    wants.push_back({.type = type, .name = format.substr(lead, conversion.begin - lead), .is_from_string = true});
    from = conversion.end;
  }
}

Arity arity_of(size_t argument, size_t expected, bool open_ended) {
  if (argument + 2 < expected) return Arity::SeveralMore;
  if (argument + 2 == expected) return Arity::OneMore;
  if (open_ended) return Arity::Variadic;
  return argument + 1 == expected ? Arity::Last : Arity::TooMany;
}

}  // namespace

// arguments = "(" [argument {"," argument}] ")"
NodeId Grammar::parse_call(NodeId callee) {
  const uint32_t open = reader_.at;
  SymbolRef signature = tree_[callee].symbol;
  CType function = scope().resolve(tree_[callee].type, &signature);
  if (function.outermost() == Derivation::Pointer) function = scope().resolve(function.inner(), &signature);
  const bool is_function = function.outermost() == Derivation::Function;
  const bool is_macro = signature.role() == Role::Macro && signature->takes_arguments;
  const bool is_known = signature && (is_function || is_macro);

  Wants wants;
  bool open_ended = is_known && signature->variadic;
  for (SymbolRef parameter = signature && is_known ? signature.last_child() : SymbolRef{}; parameter;
       parameter = parameter.previous()) {
    wants.push_back({parameter->type, stable_name(parameter)});
  }
  std::ranges::reverse(wants);
  bool is_counted = is_known;

  const NodeId call = tree_.add({.kind = NodeKind::Call, .type = is_function ? function.inner() : CType{}}, {callee});
  CType type_argument;
  if (!expect(LeftParen)) return call;
  for (size_t number = 0; number > 0 || !at(RightParen); ++number) {
    Want want = number < wants.size() ? wants[number] : Want{};
    want.arity = is_counted ? arity_of(number, wants.size(), open_ended) : Arity::Unknown;
    const uint32_t first = reader_.at;
    // A format string says how many arguments follow, even while the cursor is right after it.
    if (peek() == String && (open_ended || !is_known) && number + 1 >= wants.size()) {
      wants.resize(number + 1);
      uint32_t length = 0;
      while (ahead(length).type == String || ahead(length).type == Identifier) ++length;
      add_format_wants(text_between(first, first + length), wants);
      is_counted |= wants.size() > number + 1;
      open_ended &= wants.size() == number + 1 && is_macro;
      if (is_counted) want.arity = arity_of(number, wants.size(), open_ended);
    }
    const NodeId argument = parse_argument(want, type_argument, !is_function);
    type_argument = tree_[argument].kind == NodeKind::TypeName ? tree_[argument].type : CType{};
    // `container_of(link, struct job, node)` gives a pointer to the type that it is handed.
    if (type_argument.known() && !is_function)
      tree_[call].type = type_argument.derivations ? type_argument : type_argument.derived(Derivation::Pointer);
    tree_.add_child(call, argument);
    if (!eat(Comma)) break;
  }
  expect(RightParen);
  const uint32_t end = reader_.at;
  // One without parameters may stand for the name of one that has them.
  if (signature.role() == Role::Macro && tree_[callee].kind == NodeKind::Name && (type_matters() || at_cursor())) {
    const NodeId body = parse_value_of_macro(open - 1, end);
    tree_[call].expansion = body;
    if (body != kNoNode && tree_[body].type.known()) tree_[call].type = tree_[body].type;
  }
  return call;
}

// argument = assignment; a macro's may also be a type name, the member of the type before it, or any tokens.
NodeId Grammar::parse_argument(Want want, CType type_before, bool is_macro) {
  const Want outer = std::exchange(want_, want);
  NodeId argument = kNoNode;
  if (mark(Slot::Argument) && is_macro) {
    context_.record = type_before;
    context_.record_guessed = true;
    Specifiers specifiers{.place = Place::TypeName};
    parse_specifiers(specifiers);
  }
  if (is_macro && starts_type_name(0)) {
    argument = parse_type_name();
    at(Identifier);
  } else if (peek() == Identifier && scope().resolve(type_before).is_record()) {
    argument = parse_postfix(parse_member(type_before, Slot::Member));
  } else {
    argument = parse_wanting(want);
  }
  want_ = outer;
  if (!is_macro || too_deep_ || mode_ == Mode::Strict) return argument;
  failed_ = false;
  // A new line that is not indented past the statement's first is the next statement, after a missing parenthesis.
  while (peek() != Comma && peek() != RightParen && peek() != End && peek() != Semicolon && peek() != RightBrace &&
         (token().layout.gap != Gap::Line || token().layout.indent > item_indent_)) {
    guess();
    const uint32_t before = reader_.at;
    if (eat(LeftBrace)) {
      parse_nested({.kind = FrameKind::Block});
    } else {
      starts_type_name(0) ? parse_type_name() : parse_wanting({});
      if (too_deep_) break;
      failed_ = false;
      if (reader_.at == before) skip_token();
    }
    allow(TypeSet().set(index_of(Identifier)).set(index_of(Number)).set(index_of(LeftParen)));
  }
  return argument;
}

}  // namespace foresee
