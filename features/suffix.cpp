#include "features/suffix.hpp"

#include "project/statistics.hpp"

namespace foresee {
namespace {

// The first token from `from` on that starts a declaration at file scope, judging by its column.
size_t next_file_item(std::span<const Token> tokens, size_t from) {
  for (; from < tokens.size(); ++from) {
    const Token& token = tokens[from];
    const bool is_label = from + 1 < tokens.size() && tokens[from + 1].type == TokenType::Colon;
    const bool is_word =
        token.type == TokenType::Identifier || is_keyword(token.type) || token.type == TokenType::HashDefine;
    if (token.layout.starts_line && token.layout.indent == 0 && is_word && !is_label) break;
  }
  return from;
}

int count_closers(std::span<const Token> tokens) {
  using enum TokenType;
  constexpr size_t kFarthest = 128;
  int depth = 0;
  int lowest = 0;
  for (const Token& token : tokens.first(std::min(tokens.size(), kFarthest))) {
    if (token.type == LeftBrace || token.type == RightBrace) break;
    depth += token.type == LeftParen || token.type == LeftBracket     ? 1
             : token.type == RightParen || token.type == RightBracket ? -1
                                                                      : 0;
    lowest = std::min(lowest, depth);
  }
  return -lowest;
}

}  // namespace

Suffix::Suffix(std::string text) : text_(std::move(text)), tokens_(lex(text_)) {
  start_at(0);
  first_item_ = std::exchange(declared_from_, 0);
  declarations_ = read_declarations({text_, std::span(tokens_).subspan(first_item_)});
  // Passages from farther down add little, and would slow the first request at each new place.
  const size_t count = std::min<size_t>(tokens_.size(), 32768);
  stream_.reserve(count);
  for (const Token& token : std::span(tokens_).first(count)) stream_.push(token.word, token.layout.gap);
  const std::array<uint32_t, 2> bounds = {0, static_cast<uint32_t>(count)};
  const KeyColumns keys = key_columns(stream_.words(), stream_.gaps(), bounds, 1);
  for (size_t i = 0; i < places_.size(); ++i) places_[i] = PlaceTable(keys[kPlacedContexts[i]]);
}

void Suffix::start_at(size_t byte_offset) {
  first_ = std::ranges::lower_bound(tokens_, byte_offset, {}, &Token::byte_offset) - tokens_.begin();
  const size_t first_offset = first_ < tokens_.size() ? tokens_[first_].byte_offset : text_.size();
  std::vector<Token> anchor;
  lead_ = lex_rest(";" + text_.substr(byte_offset, first_offset - byte_offset), anchor).layout;
  below_ = first_;
  if (lead_.gap != Gap::Line && below_ < tokens_.size()) {
    for (++below_; below_ < tokens_.size() && tokens_[below_].layout.gap != Gap::Line;) ++below_;
  }
  closer_count_ = count_closers(tokens());
  declared_from_ = static_cast<uint32_t>(std::max(next_file_item(tokens_, below_), first_item_) - first_item_);
}

void Suffix::find_places(const ContextKeys& keys, std::vector<uint32_t>& places) const {
  // The context of a place that is closer to the start reaches into the cursor's line.
  const auto first = static_cast<uint32_t>(below_ + TokenStream::kMargin);
  for (size_t i = 0; i < places_.size(); ++i) places_[i].find_near(keys[kPlacedContexts[i]], 0, first, 8, places);
}

}  // namespace foresee
