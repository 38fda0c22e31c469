#include "features/original.hpp"

#include "lexer/lexer.hpp"

namespace foresee {

Original::Original(std::string text) : text_(std::move(text)), tokens_(lex(text_)) {
  stream_.reserve(tokens_.size());
  for (const Token& token : tokens_) stream_.push(token.word, token.layout.gap);
}

std::optional<Original> Original::saved_in(const Index& index, std::string_view path) {
  for (const size_t number : index.near_shards(path)) {
    const Shard& shard = *index.shards[number];
    if (!shard.statistics || !shard.holds(path)) continue;
    const TokenStream& all = shard.statistics->stream();
    const auto [begin, end] = shard.statistics->places_of(shard.position_of(path));
    Original saved("");
    saved.stream_.reserve(end - begin);
    for (uint32_t place = begin; place < end; ++place) saved.stream_.push(all.words()[place], all.gaps()[place]);
    return saved;
  }
  return std::nullopt;
}

}  // namespace foresee
