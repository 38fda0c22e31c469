// Expressions. A node gets its type as it is built, and `want_` carries the expected type down.
#include <algorithm>

#include "syntax/grammar.hpp"

namespace foresee {
namespace {

using enum TokenType;

constexpr int kAssignment = 2;
constexpr int kConditional = 3;
constexpr int kTightest = 13;

// 0 for a token that is no binary operator.
constexpr int precedence_of(TokenType type) {
  switch (type) {
    case Comma: return 1;
    case Assign:
    case PlusAssign:
    case MinusAssign:
    case StarAssign:
    case SlashAssign:
    case PercentAssign:
    case AmpersandAssign:
    case PipeAssign:
    case CaretAssign:
    case ShiftLeftAssign:
    case ShiftRightAssign: return kAssignment;
    case Question: return kConditional;
    case OrOr: return 4;
    case AndAnd: return 5;
    case Pipe: return 6;
    case Caret: return 7;
    case Ampersand: return 8;
    case Equal:
    case NotEqual: return 9;
    case Less:
    case Greater:
    case LessEqual:
    case GreaterEqual: return 10;
    case ShiftLeft:
    case ShiftRight: return 11;
    case Plus:
    case Minus: return 12;
    case Star:
    case Slash:
    case Percent: return kTightest;
    default: return 0;
  }
}

const TypeSet& operators_from(int lowest_precedence) {
  static const auto sets = [] {
    std::array<TypeSet, kTightest + 2> table;
    for (int type = 0; type < kTokenTypeCount; ++type) {
      for (int level = precedence_of(static_cast<TokenType>(type)); level > 0; --level) table[level].set(type);
    }
    return table;
  }();
  return sets[lowest_precedence];
}

// The name that ends an expression: `count` in `queue->count`.
std::string_view last_name(const ExpressionTree& tree, NodeId id) {
  const Node& node = tree[id];
  if (node.kind == NodeKind::Name) return node.text;
  if (node.kind == NodeKind::Member || node.kind == NodeKind::Prefix) return last_name(tree, node.last_child);
  return node.kind == NodeKind::Index || node.kind == NodeKind::Call ? last_name(tree, node.first_child) : "";
}

}  // namespace

// expression = assignment {"," assignment}
NodeId Grammar::parse_expression() { return parse_binary(1); }

// assignment, in a place that asks something of it.
NodeId Grammar::parse_wanting(Want want) {
  const Want outer = std::exchange(want_, want);
  const NodeId value = parse_binary(kAssignment);
  want_ = outer;
  return value;
}

// constant = conditional
std::optional<int64_t> Grammar::parse_constant() {
  const bool outer = std::exchange(in_constant_, true);
  const Want want = std::exchange(want_, {kIntType});
  const std::optional<Constant> constant = tree_.evaluate(parse_binary(kConditional)).constant;
  want_ = want;
  in_constant_ = outer;
  return constant ? std::optional(constant->value) : std::nullopt;
}

// binary = unary {operator binary | "?" [expression] ":" binary}, by precedence climbing
NodeId Grammar::parse_binary(int lowest_precedence) {
  const Nesting nesting(*this);
  NodeId left = parse_unary();
  for (;;) {
    const TokenType op = peek();
    if (op == End) allow(operators_from(lowest_precedence));
    const int precedence = precedence_of(op);
    if (precedence < lowest_precedence) return left;
    const std::string_view text = text_at(reader_.at++);
    if (op == Question) {
      const NodeId middle = at(Colon) ? tree_.add({}) : parse_expression();
      expect(Colon);
      const NodeId right = parse_binary(kConditional);
      const CType type = tree_[tree_[middle].type.known() ? middle : right].type;
      left = tree_.add({.kind = NodeKind::Conditional, .op = op, .text = text, .type = type}, {left, middle, right});
      continue;
    }
    const Want outer = want_;
    const bool is_fresh = op == Comma || op == AndAnd || op == OrOr;
    const bool is_offset = tree_[left].type.is_indirect() && (op == Plus || op == PlusAssign || op == MinusAssign);
    want_.type = is_fresh ? CType{} : is_offset ? kIntType : tree_[left].type;
    want_.name = is_fresh ? "" : last_name(tree_, left);
    const NodeId right = parse_binary(precedence == kAssignment ? precedence : precedence + 1);
    want_ = outer;
    left = tree_.add({.kind = NodeKind::Binary, .op = op, .text = text, .type = type_of_binary(op, left, right)},
                     {left, right});
  }
}

CType Grammar::type_of_binary(TokenType op, NodeId left, NodeId right) const {
  const int precedence = precedence_of(op);
  if (op == AndAnd || op == OrOr || precedence == precedence_of(Equal) || precedence == precedence_of(Less))
    return kIntType;
  const bool right_points = tree_[right].type.is_indirect();
  if (op == Minus && right_points) return {.base = Base::Long};
  return tree_[op == Comma || (op == Plus && right_points) ? right : left].type;
}

CType Grammar::pointee_of(CType type) const {
  type = scope().resolve(type);
  if (type.outermost() == Derivation::Function) return type;
  return type.is_indirect() ? type.inner() : CType{};
}

// unary = prefix-operator unary | ("sizeof" | "alignof") ("(" type-name ")" | unary) | "&&" label | postfix
NodeId Grammar::parse_unary() {
  const Nesting nesting(*this);
  TokenType op = peek();
  if (op == End) {
    mark(Slot::Operand);
    for (const TokenType type :
         {Identifier, Number,    String, Character, LeftParen, Star,       Ampersand, Minus, Plus,  Bang,   Tilde,
          Increment,  Decrement, AndAnd, Sizeof,    Alignof,   OldAlignof, Generic,   True,  False, Nullptr}) {
      at(type);
    }
    if (reader_.in_directive) at(Hash);
    fail();
    return tree_.add({});
  }
  const Extension extension = op == Identifier ? extension_of(token().word) : Extension::None;
  if (extension == Extension::Qualifier) {
    ++reader_.at;
    return parse_unary();
  }
  if (extension == Extension::Alignof || op == OldAlignof) op = Alignof;
  Node node{.kind = NodeKind::Prefix, .op = op, .text = text_at(reader_.at)};
  const Want outer = want_;
  switch (op) {
    case LeftParen: return parse_parenthesized();
    case AndAnd:
      ++reader_.at;
      mark(Slot::Label);
      parse_label(false);
      return tree_.add(node, {tree_.add({.kind = NodeKind::Name, .text = text_at(reader_.at - 1)})});
    case Sizeof:
    case Alignof:
      node.type = {.base = Base::UnsignedLong};
      want_.type = {};
      if (ahead(1).type == LeftParen && starts_type_name(2)) {
        reader_.at += 2;
        const NodeId type = parse_type_name();
        expect(RightParen);
        want_ = outer;
        if (eat(LeftBrace)) return tree_.add(node, {parse_compound_literal(type)});
        if (mark(Slot::AfterOperand)) context_.operand = node.type;
        return tree_.add(node, {type});
      }
      break;
    case Ampersand: want_.type = pointee_of(want_.type); break;
    case Star: want_.type = want_.type.known() ? want_.type.derived(Derivation::Pointer) : CType{}; break;
    case Bang: want_.type = {}; break;
    case Minus:
    case Plus:
    case Tilde:
    case Increment:
    case Decrement: break;
    default: return parse_postfix(parse_primary());
  }
  ++reader_.at;
  const NodeId operand = parse_unary();
  want_ = outer;
  const CType type = tree_[operand].type;
  if (op == Star) node.symbol = tree_[operand].symbol;  // So that `(*callback)(` finds the parameters.
  if (!node.type.known()) {
    node.type = op == Star ? pointee_of(type) : op == Bang ? kIntType : type;
    if (op == Ampersand && type.known()) node.type = type.derived(Derivation::Pointer);
  }
  return tree_.add(node, {operand});
}

// parenthesized = "(" type-name ")" (unary | "{" initializers "}") | "(" expression ")" | "(" block ")"
NodeId Grammar::parse_parenthesized() {
  if (!in_test_ && starts_type_name(1)) {
    ++reader_.at;
    const NodeId name = parse_type_name();
    expect(RightParen);
    if (eat(LeftBrace)) return parse_compound_literal(name);
    const CType wanted = std::exchange(want_.type, {});
    const NodeId operand = parse_unary();
    want_.type = wanted;
    return tree_.add({.kind = NodeKind::Cast, .type = tree_[name].type}, {name, operand});
  }
  ++reader_.at;
  NodeId inner = kNoNode;
  if (eat(LeftBrace)) {
    last_value_ = {};
    parse_nested({.kind = FrameKind::Block});
    inner = tree_.add({.kind = NodeKind::Braces, .type = last_value_});
  } else {
    Specifiers cast{.place = Place::TypeName};
    if (at_cursor()) parse_specifiers(cast);
    const Arity arity = std::exchange(want_.arity, Arity::Unknown);
    inner = parse_expression();
    want_.arity = arity;
  }
  const bool may_be_type = tree_[inner].kind == NodeKind::Name && !tree_[inner].symbol;
  if (may_be_type && at_cursor()) at(Identifier);
  expect(RightParen);
  if (may_be_type && at_cursor()) {
    guess();
    at(Identifier);
    at(Number);
  }
  return parse_postfix(inner);
}

// From after the opening brace.
NodeId Grammar::parse_compound_literal(NodeId type_name) {
  const Node cast{.kind = NodeKind::Cast, .type = tree_[type_name].type};
  parse_nested({.kind = FrameKind::Initializer, .type = cast.type});
  return parse_postfix(tree_.add(cast, {type_name, tree_.add({.kind = NodeKind::Braces})}));
}

// generic-selection = "_Generic" "(" assignment {"," (type-name | "default") ":" assignment} ")"
NodeId Grammar::parse_generic_selection() {
  const NodeId selection =
      tree_.add({.kind = NodeKind::Call}, {tree_.add({.kind = NodeKind::Name, .text = text_at(reader_.at++)})});
  expect(LeftParen);
  const NodeId control = parse_wanting({});
  tree_.add_child(selection, control);
  // Where no type is known to match, the default stands in, or else the first.
  int best_match = -1;
  while (eat(Comma)) {
    const bool is_default = eat(Default);
    const NodeId type = is_default ? tree_.add({.kind = NodeKind::TypeName, .text = "default"}) : parse_type_name();
    tree_.add_child(selection, type);
    expect(Colon);
    const NodeId value = parse_wanting(want_);
    tree_.add_child(selection, value);
    const int match = is_default ? 1 : scope().are_compatible(tree_[control].type, tree_[type].type) ? 2 : 0;
    if (match <= best_match) continue;
    best_match = match;
    tree_[selection].type = tree_[value].type;
    tree_[selection].symbol = tree_[value].symbol;
  }
  expect(RightParen);
  return selection;
}

// primary = name | number | character | string {string | macro} | "true" | "false" | "nullptr" | generic-selection
NodeId Grammar::parse_primary() {
  const TokenType type = peek();
  if (type == Identifier) return parse_name();
  const uint32_t first = reader_.at;
  Node literal{.kind = NodeKind::Literal, .op = type, .text = text_at(first), .type = kIntType};
  switch (type) {
    case Number:
      if (literal.text.find('.') != std::string_view::npos) literal.type.base = Base::Double;
      break;
    case Character: literal.type.base = Base::Char; break;
    case True:
    case False: literal.type.base = Base::Bool; break;
    case Nullptr: literal.type = CType{.base = Base::Void}.derived(Derivation::Pointer); break;
    case Generic: return parse_generic_selection();
    case Hash:  // `#name` in a macro's body.
    case String:
      while (eat(String) || (reader_.in_directive && eat(Hash)) || (mode_ != Mode::Strict && at(Identifier))) {
        if (peek() != Identifier || mode_ == Mode::Strict) continue;
        skip_token();  // `"%" PRIu64 "\n"`
        if (at(LeftParen)) skip_brackets();
      }
      if (reader_.at == first) fail();
      literal.text = text_between(first, reader_.at);
      literal.type = kStringType;
      return tree_.add(literal);
    default: fail(); return tree_.add({});
  }
  ++reader_.at;
  return tree_.add(literal);
}

NodeId Grammar::parse_name() {
  if (in_test_) return parse_tested_name();
  const uint32_t name = reader_.at;
  const SymbolRef symbol = scope().find_meaning(token().word);
  note_use(name, symbol);
  const SymbolRef meant = scope().behind_macros(symbol);
  Node node{.kind = NodeKind::Name, .text = text_at(reader_.at++), .symbol = meant};
  const bool is_macro = meant.role() == Role::Macro;
  if (meant && (!is_macro || meant->macro_kind == MacroKind::Other)) node.type = meant->type;
  if (is_macro && !meant->takes_arguments &&
      (meant->macro_kind == MacroKind::Pointer || meant->macro_kind == MacroKind::Path || type_matters())) {
    node.expansion = parse_value_of_macro(name, name + 1);
    if (node.expansion != kNoNode) node.type = tree_[node.expansion].type;
  }
  if (!symbol && peek() == LeftParen) {
    set_role(name, is_upper_case(node.text) ? Role::Macro : Role::Function);
  }
  if ((is_macro || !meant) && mode_ != Mode::Strict && at(String)) return parse_primary();  // `KERN_INFO "ready"`
  return tree_.add(node);
}

// Whether the operand that has just ended is worth the expansion of a macro.
bool Grammar::type_matters() {
  const TokenType next = peek();
  return in_constant_ || needs_type_ || next == Arrow || next == Dot || next == LeftBracket;
}

// postfix = primary {"[" expression "]" | "(" arguments ")" | ("." | "->") member | "++" | "--"}
NodeId Grammar::parse_postfix(NodeId operand) {
  for (;;) {
    const CType type = tree_[operand].type;
    if (mark(Slot::AfterOperand)) {
      context_.operand = type;
      context_.operand_symbol = tree_[operand].symbol;
    }
    if (at(LeftParen)) {
      operand = parse_call(operand);
    } else if (eat(LeftBracket)) {
      const Want outer = std::exchange(want_, {kIntType, last_name(tree_, operand)});
      const NodeId index = parse_expression();
      expect(RightBracket);
      want_ = outer;
      operand = tree_.add({.kind = NodeKind::Index, .type = pointee_of(type), .symbol = tree_[operand].symbol},
                          {operand, index});
    } else if (at(Dot) || at(Arrow)) {
      operand = parse_member_access(operand);
    } else if (at(Increment) || at(Decrement)) {
      const TokenType op = peek();
      ++reader_.at;
      operand = tree_.add({.kind = NodeKind::Postfix, .op = op, .text = name_of(op), .type = type}, {operand});
    } else if (reader_.in_directive && eat(HashHash)) {
      if (!eat(Number)) expect(Identifier);
      operand = tree_.add({.kind = NodeKind::Name});
    } else {
      return operand;
    }
  }
}

// People type `.` for `->` and expect the editor to put it right, so either leads to the members.
NodeId Grammar::parse_member_access(NodeId operand) {
  const TokenType op = peek();
  ++reader_.at;
  const CType type = tree_[operand].type;
  const CType resolved = scope().resolve(type);
  const bool points = resolved.is_indirect() && (op == Arrow || resolved.outermost() == Derivation::Pointer);
  if (at_cursor()) context_.has_wrong_operator = op == Dot ? points : resolved.is_record();
  const NodeId member = parse_member(points                              ? resolved.inner()
                                     : op == Dot || resolved.is_record() ? type
                                                                         : CType{},
                                     Slot::Member);
  const Node access{.kind = NodeKind::Member,
                    .op = op,
                    .text = name_of(op),
                    .type = tree_[member].type,
                    .symbol = tree_[member].symbol};
  return tree_.add(access, {operand, member});
}

NodeId Grammar::parse_member(CType record, Slot slot) {
  if (mark(slot)) context_.record = record;
  if (!at(Identifier)) {
    fail();
    return tree_.add({});
  }
  Node member{.kind = NodeKind::Name, .text = text_at(reader_.at)};
  list_members(record);
  const auto found =
      std::ranges::find(members_.list, token().word, [](const SymbolRef& symbol) { return symbol->name; });
  if (found != members_.list.end()) member.symbol = *found;
  if (member.symbol.role() == Role::Member) member.type = member.symbol->type;
  set_role(reader_.at++, member.symbol ? member.symbol.role() : Role::Member);
  return tree_.add(member);
}

}  // namespace foresee
