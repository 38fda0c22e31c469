#include "features/examples.hpp"

#include <cmath>

#include "features/candidates.hpp"
#include "features/describers.hpp"

namespace foresee {

Spacing spacing_before(const Buffer& buffer, size_t index) {
  const std::span<const Token> tokens = buffer.all_tokens();
  const size_t start = index > 0 ? tokens[index - 1].end_offset() : 0;
  const std::string_view rest = std::string_view(buffer.text()).substr(start);
  if (index == tokens.size()) return {buffer.text_end().layout, std::string(rest)};
  return {tokens[index].layout, std::string(rest.substr(0, tokens[index].byte_offset - start))};
}

Example ExampleMaker::make(Buffer& buffer, TextBelow* below, size_t first_token, std::mt19937_64& random) {
  const std::span<const Token> tokens = buffer.all_tokens();
  const size_t end = std::min(tokens.size(), first_token + kWindowTokens);
  Example example;
  example.tokens.reserve(kWindowTokens + 1);
  example.gap_inputs.reserve(kWindowTokens);
  example.type_inputs.reserve(kWindowTokens);
  example.tokens.push_back({});
  size_t next_line = 0;
  for (size_t index = first_token; index < end; ++index) {
    const Token& token = tokens[index];
    buffer.seek(index);
    if (below != nullptr && index >= next_line) {
      for (next_line = index + 1; next_line < tokens.size() && tokens[next_line].layout.gap != Gap::Line;) ++next_line;
      below->start_at(next_line);
    }
    position_.parse(buffer, below, token.layout.starts_line);
    position_.gather();
    example.gap_inputs.push_back(position_.gap_input());
    example.type_inputs.push_back(position_.type_input(token.layout));
    example.gaps.push_back(token.layout.gap);
    example.types.push_back(token.type);
    if (is_open(token.type)) add_candidates(example, buffer, first_token, random);
    example.tokens.push_back(position_.token_input(token));
  }
  example.tokens.pop_back();
  return example;
}

void ExampleMaker::add_candidates(Example& example, const Buffer& buffer, size_t first_token, std::mt19937_64& random) {
  constexpr size_t kAlwaysKept = 22;
  const Token& token = buffer.all_tokens()[buffer.cursor()];
  const auto nominated = nominate(position_, token.type, pool_);
  if (nominated.empty()) return;
  std::vector<const Candidate*> kept(nominated.begin(), nominated.end());
  size_t certain = kept.size();
  if (kept.size() > kTrainedCandidates) {
    certain = kAlwaysKept;
    const auto truth = std::ranges::find(kept.begin() + kAlwaysKept, kept.end(), token.word, &Candidate::word);
    if (truth != kept.end()) std::swap(kept[certain++], *truth);
    for (size_t i = certain; i < kTrainedCandidates; ++i) std::swap(kept[i], kept[i + random() % (kept.size() - i)]);
    kept.resize(kTrainedCandidates);
  }
  RankedPosition ranked{static_cast<int32_t>(buffer.cursor() - first_token), -1,
                        static_cast<uint32_t>(example.candidates.size()), static_cast<uint32_t>(kept.size())};
  const std::vector<CandidateInput> inputs = describe(position_, kept);
  for (size_t i = 0; i < kept.size(); ++i) {
    if (kept[i]->word == token.word) ranked.truth = static_cast<int32_t>(i);
    example.candidates.emplace_back(inputs[i]).last_token = row_in_window(inputs[i].last_token, first_token);
    example.log_weights.push_back(i < certain ? 0
                                              : std::log(static_cast<float>(nominated.size() - certain) /
                                                         static_cast<float>(kept.size() - certain)));
  }
  example.ranked.push_back(ranked);
}

}  // namespace foresee
