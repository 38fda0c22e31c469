// The value of an integer constant expression. Overflow wraps, and nothing here has undefined behaviour.
#include <absl/strings/escaping.h>

#include <charconv>

#include "syntax/expression.hpp"

namespace foresee {
namespace {

using enum TokenType;

Evaluation integer(uint64_t bits, bool is_unsigned = false) {
  return {Constant{static_cast<int64_t>(bits), is_unsigned}};
}

Evaluation read_number(std::string_view text, NodeId id) {
  std::string digits(text);
  std::erase(digits, '\'');
  int base = digits.starts_with('0') ? 8 : 10;
  const char marker = digits.size() > 2 && base == 8 ? static_cast<char>(digits[1] | 0x20) : '\0';
  if (marker == 'x' || marker == 'b') {
    base = marker == 'x' ? 16 : 2;
    digits.erase(0, 2);
  }
  uint64_t bits = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), bits, base);
  if (error == std::errc::result_out_of_range) return {{}, "a number does not fit in 64 bits", id};
  const std::string_view suffix(end);
  if (error != std::errc() || suffix.find_first_not_of("uUlLwWbB") != std::string_view::npos) {
    return {{}, "not an integer", id};
  }
  return integer(bits, suffix.find_first_of("uU") != std::string_view::npos || bits > INT64_MAX);
}

Evaluation read_character(std::string_view text, NodeId id) {
  text.remove_prefix(text.find('\'') + 1);
  std::string bytes;
  if (!text.ends_with('\'') || !absl::CUnescape(text.substr(0, text.size() - 1), &bytes) || bytes.size() != 1) {
    return {{}, "not a single character", id};
  }
  return integer(static_cast<unsigned char>(bytes[0]));
}

Evaluation convert(Constant constant, Base base, NodeId id) {
  const auto bits = static_cast<uint64_t>(constant.value);
  switch (base) {
    case Base::Bool: return integer(bits != 0);
    case Base::Char: return integer(((bits & 0xff) ^ 0x80) - 0x80);
    case Base::UnsignedChar: return integer(static_cast<uint8_t>(bits));
    case Base::Short: return integer(static_cast<int16_t>(bits));
    case Base::UnsignedShort: return integer(static_cast<uint16_t>(bits));
    case Base::Int: return integer(static_cast<int32_t>(bits));
    case Base::Unsigned: return integer(static_cast<uint32_t>(bits), true);
    case Base::UnsignedLong:
    case Base::UnsignedLongLong: return integer(bits, true);
    case Base::Float:
    case Base::Double:
    case Base::LongDouble: return {{}, "not an integer", id};
    default: return integer(bits);
  }
}

Evaluation apply(TokenType op, Constant left, Constant right, NodeId id) {
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  const auto a = static_cast<uint64_t>(left.value);
  const auto b = static_cast<uint64_t>(right.value);
  const bool less = is_unsigned ? a < b : left.value < right.value;
  switch (op) {
    case Plus: return integer(a + b, is_unsigned);
    case Minus: return integer(a - b, is_unsigned);
    case Star: return integer(a * b, is_unsigned);
    case Slash:
    case Percent:
      if (b == 0) return {{}, "division by zero", id};
      if (is_unsigned) return integer(op == Slash ? a / b : a % b, true);
      if (right.value == -1) return integer(op == Slash ? 0 - a : 0);
      return integer(op == Slash ? left.value / right.value : left.value % right.value);
    case ShiftLeft:
    case ShiftRight:
      if (b >= 64) return {{}, "a shift by a negative amount, or by 64 or more", id};
      if (op == ShiftLeft) return integer(a << b, left.is_unsigned);
      return left.is_unsigned ? integer(a >> b, true) : integer(left.value >> b);
    case Ampersand: return integer(a & b, is_unsigned);
    case Pipe: return integer(a | b, is_unsigned);
    case Caret: return integer(a ^ b, is_unsigned);
    case Equal: return integer(a == b);
    case NotEqual: return integer(a != b);
    case Less: return integer(less);
    case GreaterEqual: return integer(!less);
    case LessEqual: return integer(less || a == b);
    case Greater: return integer(!less && a != b);
    case AndAnd: return integer(a != 0 && b != 0);
    case OrOr: return integer(a != 0 || b != 0);
    case Comma: return {right};
    default: return {{}, "not a constant", id};
  }
}

}  // namespace

Evaluation ExpressionTree::evaluate(NodeId id, bool unknown_is_zero) const {
  const Node& node = nodes_[id];
  if (node.expansion != kNoNode) return evaluate(node.expansion, unknown_is_zero);
  const Evaluation not_constant = unknown_is_zero ? integer(0) : Evaluation{{}, "not a constant", id};
  switch (node.kind) {
    case NodeKind::Literal:
      if (node.op == Number) return read_number(node.text, id);
      if (node.op == Character) return read_character(node.text, id);
      return node.op == True || node.op == False ? integer(node.op == True) : not_constant;
    case NodeKind::Name:
      return node.symbol.role() == Role::Constant && node.symbol->has_value ? integer(node.symbol->value)
                                                                            : not_constant;
    case NodeKind::Binary: return evaluate_binary(id, unknown_is_zero);
    case NodeKind::Cast:
    case NodeKind::Prefix: {
      const Evaluation operand = evaluate(node.last_child, unknown_is_zero);
      if (!operand.constant) return operand;
      const auto bits = static_cast<uint64_t>(operand.constant->value);
      if (node.kind == NodeKind::Cast)
        return convert(*operand.constant, node.type.derivations ? Base::Long : node.type.base, id);
      if (node.op == Plus) return operand;
      if (node.op == Bang) return integer(bits == 0);
      if (node.op != Minus && node.op != Tilde) return not_constant;
      return integer(node.op == Minus ? 0 - bits : ~bits, operand.constant->is_unsigned);
    }
    case NodeKind::Conditional: {
      const Evaluation condition = evaluate(node.first_child, unknown_is_zero);
      if (!condition.constant) return condition;
      const NodeId middle = nodes_[node.first_child].next_sibling;
      if (condition.constant->value == 0) return evaluate(node.last_child, unknown_is_zero);
      return nodes_[middle].kind == NodeKind::Missing ? condition : evaluate(middle, unknown_is_zero);
    }
    default: return not_constant;
  }
}

Evaluation ExpressionTree::evaluate_binary(NodeId id, bool unknown_is_zero) const {
  const Node& node = nodes_[id];
  const auto decides = [&](const Evaluation& side) {
    return (node.op == AndAnd || node.op == OrOr) && side.constant && (side.constant->value != 0) == (node.op == OrOr);
  };
  const Evaluation left = evaluate(node.first_child, unknown_is_zero);
  if (decides(left)) return integer(node.op == OrOr);
  const Evaluation right = evaluate(node.last_child, unknown_is_zero);
  // `UNKNOWN && 0` is false whatever the name stands for.
  if (!left.constant) return decides(right) && left.problem == "not a constant" ? integer(node.op == OrOr) : left;
  return right.constant ? apply(node.op, *left.constant, *right.constant, id) : right;
}

}  // namespace foresee
