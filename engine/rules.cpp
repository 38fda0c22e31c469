#include "engine/rules.hpp"

namespace foresee {
namespace {

using enum TokenType;

std::span<const Token> last_line_of(std::span<const Token> tokens) {
  constexpr size_t kLongest = 128;
  size_t count = std::min<size_t>(tokens.size(), 1);
  while (count < std::min(tokens.size(), kLongest) && tokens[tokens.size() - count].layout.gap != Gap::Line) ++count;
  return tokens.last(count);
}

// As the second `b` does in `a | b | c | b`, and the second `y` in `f(x, y, x, y`.
bool goes_round(std::span<const Token> line, WordId name) {
  constexpr size_t kLongestLoop = 8;
  for (size_t at = line.size(); at >= 2 && line[at - 1].type == Pipe && line[at - 2].type == Identifier; at -= 2) {
    const bool is_member = at >= 3 && (line[at - 3].type == Dot || line[at - 3].type == Arrow);
    if (line[at - 2].word == name && !is_member) return true;
  }
  // Twice may be meant, as in `swap(a, a)` or `next->next`; three times is a loop.
  for (size_t period = 2; period <= kLongestLoop && 3 * period <= line.size() + 1; ++period) {
    const std::span<const Token> run = line.last(3 * period - 1);
    const auto repeated = run.subspan(period);
    if (run[run.size() - period].word == name &&
        std::ranges::equal(repeated, run.first(repeated.size()), {}, &Token::word, &Token::word))
      return true;
  }
  return false;
}

bool is_in_for_head(const Position& position) {
  const int32_t open = position.trail().open_bracket;
  return open > 0 && position.buffer().tokens()[open - 1].type == For;
}

// For a token outside any bracket that the search has opened.
bool is_left_to_suffix(const Position& position, WordId word) {
  const Suffix* const suffix = position.suffix();
  if (suffix == nullptr || suffix->tokens().empty()) return false;
  const TokenType type = type_of(word);
  if (type == RightParen || type == RightBracket)
    return suffix->closer_count() > 0 && suffix->closer_count() >= position.trail().bracket_depth;
  const Token& next = suffix->tokens().front();
  if (suffix->rest_of_line().empty()) {
    const CursorContext& context = position.context();
    return type == RightBrace && next.type == RightBrace && context.depth > 0 &&
           next.layout.indent == context.block_indent;
  }
  return word == next.word || type == LeftBrace || type == RightBrace ||
         (type == Semicolon && !is_in_for_head(position));
}

}  // namespace

Ruling rule_on(const Position& position, std::span<const TokenType> closers, TokenType type, std::string_view text,
               const Spacing& spacing) {
  const std::span<const Token> tokens = position.buffer().tokens();
  const WordId word = word_id(type, text);
  if (!position.context().legal[index_of(type)] || (is_directive(type) && !spacing.layout.starts_line))
    return Ruling::Forbidden;
  if (spacing.text.empty() && !tokens.empty() && runs_together(tokens.back().text(position.buffer().text()), text))
    return Ruling::Forbidden;
  if (type == Identifier && spacing.layout.gap != Gap::Line && goes_round(last_line_of(tokens), word))
    return Ruling::Forbidden;
  if (type == Identifier && redeclares(position, word)) return Ruling::Forbidden;
  if (closers.empty()) return is_left_to_suffix(position, word) ? Ruling::LeftToSuffix : Ruling::Allowed;
  const bool closes_another =
      (type == RightParen || type == RightBracket || type == RightBrace) && type != closers.back();
  const bool leaves_open = type == Semicolon && closers.back() != RightBrace && !is_in_for_head(position);
  return closes_another || leaves_open ? Ruling::Forbidden : Ruling::Allowed;
}

bool copies_line_below(const Position& position, WordId word, bool starts_line) {
  // Blocks do end on one line after another.
  if (position.suffix() == nullptr || type_of(word) == RightBrace) return false;
  const std::span<const Token> below = position.suffix()->below();
  const std::span<const Token> line = starts_line ? std::span<const Token>() : last_line_of(position.buffer().tokens());
  const size_t size = line.size() + 1;
  return below.size() >= size && below[size - 1].word == word &&
         (below.size() == size || below[size].layout.gap == Gap::Line) &&
         std::ranges::equal(line, below.first(size - 1), {}, &Token::word, &Token::word);
}

bool is_block_left_open(const Position& position) {
  const Suffix* const suffix = position.suffix();
  if (suffix == nullptr || suffix->below().empty() || position.context().depth == 0) return false;
  const std::span<const Token> below = suffix->below();
  const int indent = below[0].layout.indent, block_indent = position.context().block_indent;
  // Labels and directives stand out of their block.
  const bool stands_out = below[0].layout.in_directive || below[0].type == Case || below[0].type == Default ||
                          (below.size() > 1 && below[1].type == Colon);
  return !stands_out && (below[0].type == RightBrace ? indent < block_indent : indent <= block_indent);
}

bool redeclares(const Position& position, WordId name) {
  const CursorContext& context = position.context();
  if ((context.slot != Slot::Declarator && context.slot != Slot::Enumerator) || context.in_directive ||
      position.trail().bracket_depth > 0)
    return false;
  const Buffer& buffer = position.buffer();
  if (context.frame == FrameKind::Record) {
    // A member is found through its struct alone, and that is not finished.
    const int32_t last = buffer.uses_of(name).last;
    const std::span<const Token> since = buffer.tokens().subspan(std::max(last, 0));
    const auto may_part = [](const Token& token) { return token.type == RightBrace || is_directive(token.type); };
    return std::cmp_greater_equal(last, context.block_token) && since.size() > 1 && since[1].type == Semicolon &&
           std::ranges::none_of(since, may_part);
  }
  const SymbolRef symbol = context.scope.find(name)[kOrdinary];
  if (!symbol || symbol->conditional || symbol.table != context.scope.file) return false;
  if (symbol.origin == Origin::Local) return symbol->depth == context.depth;
  // A prototype, or an extern variable, is declared to be defined later.
  return context.slot == Slot::Enumerator ||
         (context.depth == 0 && (symbol->defined || symbol.role() == Role::Constant));
}

TokenType closer_of(TokenType opener) {
  return opener == LeftParen     ? RightParen
         : opener == LeftBracket ? RightBracket
         : opener == LeftBrace   ? RightBrace
                                 : End;
}

}  // namespace foresee
