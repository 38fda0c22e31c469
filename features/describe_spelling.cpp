#include "features/describers.hpp"

namespace foresee {
namespace {

uint32_t last_subword(std::string_view text) {
  uint32_t last = 0;
  for_each_subword(text, [&](uint32_t subword) { last = subword; });
  return last;
}

Level prefix_level(std::string_view text, std::string_view other) {
  return count_level(common_prefix_length(text, other) / 2);
}

}  // namespace

SpellingDescriber::SpellingDescriber(const Position& position)
    : neighbours_(neighbours_of(position)),
      last_wanted_subword_(last_subword(neighbours_[kWantedNameWords])),
      last_name_subword_(last_subword(neighbours_[kLastNameWords])) {
  const auto mark = [&](std::string_view text, int neighbour) {
    for_each_subword(text.substr(0, kLongestNeighbour), [&](uint32_t subword) {
      neighbours_of_subword_[subword % neighbours_of_subword_.size()] |= 1U << neighbour;
    });
  };
  for (const Token& token : recent_tokens(position)) {
    if (token.type == TokenType::Identifier) mark(token.text(position.buffer().text()), kRecentWords);
  }
  for (int neighbour = 0; neighbour < kNeighbourCount; ++neighbour) mark(neighbours_[neighbour], neighbour);
}

void SpellingDescriber::describe(std::string_view text, CandidateFeatures& features) const {
  std::array<uint8_t, kNeighbourCount> shared{};
  uint32_t count = 0;
  uint32_t last = 0;
  for_each_subword(text, [&](uint32_t subword) {
    ++count;
    last = subword;
    for (unsigned bits = neighbours_of_subword_[subword % neighbours_of_subword_.size()]; bits != 0; bits &= bits - 1)
      ++shared[std::countr_zero(bits)];
  });
  if (count == 0) return;
  for (int neighbour = 0; neighbour < kNeighbourCount; ++neighbour)
    features.shared_subwords[neighbour] = share_and_number(shared[neighbour], count);
  features.subword_count = count_level(count);
  features.ends_like_wanted = flag(last == last_wanted_subword_);
  features.ends_like_last_name = flag(last == last_name_subword_);
  features.is_wanted_name = flag(text == neighbours_[kWantedNameWords]);
  features.prefix_with_last_name = prefix_level(text, neighbours_[kLastNameWords]);
  features.prefix_with_function = prefix_level(text, neighbours_[kFunctionWords]);
  features.prefix_with_passage = prefix_level(text, neighbours_[kPassageWords]);
}

}  // namespace foresee
