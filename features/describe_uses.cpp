#include "features/describers.hpp"

namespace foresee {
namespace {

int adjacent_kind_of(TokenType type) {
  using enum TokenType;
  switch (type) {
    case Assign: return 1;
    case Arrow:
    case Dot: return 2;
    case LeftParen: return 3;
    case RightParen:
    case Comma: return 4;
    case Semicolon:
    case LeftBrace:
    case RightBrace: return 5;
    case LeftBracket: return 6;
    case Ampersand:
    case RightBracket: return 7;
    case Star:
    case Identifier: return 8;
    case Equal:
    case NotEqual:
    case Less:
    case LessEqual:
    case Greater:
    case GreaterEqual:
    case Bang: return 10;
    case Increment:
    case Decrement:
    case PlusAssign:
    case MinusAssign:
    case PipeAssign: return 11;
    default: return is_keyword(type) ? 9 : 0;
  }
}

// Outside a function, the last few lines stand in for one.
uint32_t start_of_function(const Position& position) {
  constexpr uint32_t kStandInTokens = 200;
  const auto cursor = static_cast<uint32_t>(position.buffer().cursor());
  const SymbolRef& function = position.context().function;
  return function ? function->token_index : cursor - std::min(cursor, kStandInTokens);
}

}  // namespace

void describe_uses(const Position& position, WordId word, CandidateInput& input) {
  CandidateFeatures& features = input.features;
  const Buffer& buffer = position.buffer();
  const Buffer::Uses uses = buffer.uses_of(word);
  const Lexicon::Entry* const common = position.common().lexicon().find(word);
  features.uses_in_project = count_level(buffer.view().count_of(word).first);
  features.uses_in_common = count_level(common != nullptr ? common->count : 0);
  features.uses_in_buffer = count_level(uses.count);
  features.is_unheard_of = flag(uses.count == 0 && features.uses_in_project == 0 && common == nullptr);
  if (uses.count == 0) return;

  const auto cursor = static_cast<int32_t>(buffer.cursor());
  const Trail& trail = position.trail();
  const auto type_at = [&](int32_t index) {
    return index < cursor ? static_cast<TokenType>(buffer.stream().types()[index]) : TokenType::End;
  };
  const auto statement = static_cast<int32_t>(trail.statement_start);
  input.last_token = uses.last;
  features.nearness = nearness_level(cursor - uses.last);
  if (uses.count > 1) features.second_nearness = nearness_level(cursor - buffer.earlier_use(uses.last));
  uint32_t in_function = 0;
  uint32_t in_block = 0;
  const uint32_t block = position.context().block_token;
  const uint32_t block_head = block > 0 ? buffer.trail_at(block - 1).statement_start : 0;
  const uint32_t function_start = start_of_function(position);
  for (int32_t use = uses.last; std::cmp_greater_equal(use, function_start) && in_function < 16;
       use = buffer.earlier_use(use)) {
    ++in_function;
    in_block += std::cmp_greater_equal(use, block) ? 1 : 0;
    ++features.before_uses[adjacent_kind_of(type_at(use - 1))];
    ++features.after_uses[adjacent_kind_of(type_at(use + 1))];
    if (std::cmp_greater_equal(use, block_head) && std::cmp_less(use, block)) features.in_block_head = kOn;
  }
  features.uses_in_function = count_level(in_function);
  features.uses_in_block = count_level(in_block);
  for (Levels<kAdjacentKindCount>* counts : {&features.before_uses, &features.after_uses}) {
    for (Level& level : *counts) level = level == 0 ? 0 : count_level(level);
  }
  const WordId* const words = buffer.stream().words();
  features.last_use_after_same_word =
      flag(words[uses.last - 1] == words[cursor - 1]) + flag(words[uses.last - 2] == words[cursor - 2]);
  features.last_use_indent.set(
      order_of(buffer.tokens()[uses.last].layout.indent, buffer.tokens().back().layout.indent));
  features.in_this_statement = flag(uses.last >= statement);
  features.in_last_statement =
      flag(uses.last < statement && std::cmp_greater_equal(uses.last, buffer.trail_at(statement - 1).statement_start));
  features.in_these_brackets = flag(trail.open_bracket >= 0 && uses.last > trail.open_bracket);
  features.before_last_use.set(adjacent_kind_of(type_at(uses.last - 1)));
  features.after_last_use.set(adjacent_kind_of(type_at(uses.last + 1)));
  const TokenType opener = type_at(static_cast<int32_t>(buffer.trail_at(uses.last).statement_start));
  features.was_in_condition = flag(opener == TokenType::If || opener == TokenType::While || opener == TokenType::For);
}

}  // namespace foresee
