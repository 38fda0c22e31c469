#include "features/buffer.hpp"

#include <absl/container/inlined_vector.h>

#include <cstring>

namespace foresee {

size_t common_prefix_length(std::string_view first, std::string_view second) {
  constexpr size_t kBlock = 512;
  const size_t limit = std::min(first.size(), second.size());
  size_t same = 0;
  while (same + kBlock <= limit && std::memcmp(&first[same], &second[same], kBlock) == 0) same += kBlock;
  while (same < limit && first[same] == second[same]) ++same;
  return same;
}

Buffer::Buffer(std::shared_ptr<const Index> index, std::string path)
    : view_(std::move(index), std::move(path)), parser_(&view_), trails_(1) {}

void Buffer::move_to(std::shared_ptr<const Index> index) {
  if (!view_.move_to(std::move(index))) parser_.forget_from(0);
}

size_t Buffer::set_text(std::string_view text) {
  const size_t same = common_prefix_length(text_, text);
  return replace_from(same, text.substr(same));
}

size_t Buffer::replace_from(size_t byte_offset, std::string_view tail) {
  size_t same = count_stable_tokens(tokens_, byte_offset);
  const size_t stable = same;
  // Those that are lexed again although their bytes stay mostly come out as they were.
  absl::InlinedVector<Token, 2> doubtful;
  for (size_t i = stable; i < tokens_.size() && tokens_[i].end_offset() <= byte_offset; ++i)
    doubtful.push_back(tokens_[i]);
  tokens_.resize(stable);
  text_.resize(byte_offset);
  text_ += tail;
  text_end_ = lex_rest(text_, tokens_);
  while (same - stable < doubtful.size() && same < tokens_.size() && tokens_[same] == doubtful[same - stable]) ++same;
  while (cursor() > same) pop_token();
  parser_.forget_from(same);
  return same;
}

void Buffer::seek(size_t token_count) {
  while (cursor() > token_count) pop_token();
  while (cursor() < token_count) push_token();
}

const CursorContext& Buffer::analyse(bool starts_line, const Suffix* suffix) {
  return parser_.analyse({text_, tokens()}, starts_line, suffix != nullptr ? suffix->declared() : DeclaredBelow{});
}

void Buffer::push_token() {
  const auto position = static_cast<int32_t>(cursor());
  const Token& token = tokens_[position];
  const ContextKeys context_keys = keys();
  Links& links = links_.emplace_back();
  for (int context = 0; context < kContextCount; ++context) {
    links.same_context[context] =
        std::exchange(last_places_[context].try_emplace(context_keys[context], -1).first->second, position);
  }
  links.same_word = -1;
  if (is_open(token.type)) {
    Uses& uses = uses_[token.word];
    links.same_word = std::exchange(uses.last, position);
    ++uses.count;
    uses.initial = text_[token.byte_offset];
  }
  stream_.push(token.word, token.layout.gap);
  trails_.push_back(next_trail({stream_.words(), cursor()}, trails_, token.layout.gap));
}

void Buffer::pop_token() {
  const WordId word = stream_.words()[cursor() - 1];
  stream_.resize(cursor() - 1);
  trails_.pop_back();
  const ContextKeys context_keys = keys();
  const Links& links = links_.back();
  for (int context = 0; context < kContextCount; ++context) {
    const auto entry = last_places_[context].find(context_keys[context]);
    entry->second = links.same_context[context];
    if (entry->second < 0) last_places_[context].erase(entry);
  }
  if (const auto uses = uses_.find(word); uses != uses_.end()) {
    uses->second.last = links.same_word;
    if (--uses->second.count == 0) uses_.erase(uses);
  }
  links_.pop_back();
}

int32_t Buffer::last_place(int context, uint32_t key) const {
  const auto found = last_places_[context].find(key);
  return found == last_places_[context].end() ? -1 : found->second;
}

Buffer::Uses Buffer::uses_of(WordId word) const {
  const auto found = uses_.find(word);
  return found == uses_.end() ? Uses{} : found->second;
}

}  // namespace foresee
