// Training examples: windows of a file, with at each token just what serving would have shown the network there.
#pragma once

#include <random>

#include "features/pool.hpp"

namespace foresee {

constexpr int kWindowTokens = 192;
// The ranker trains on the candidates with the highest priors and a weighted sample of the rest.
constexpr int kTrainedCandidates = 32;

struct RankedPosition {
  int32_t position = 0;
  int32_t truth = -1;  // Among its candidates; -1 for none of them.
  uint32_t first_candidate = 0;
  uint32_t candidate_count = 0;
};

// `tokens[i]` is the token before position i, and `tokens[0]` is blank.
struct Example {
  std::vector<TokenInput> tokens;
  std::vector<GapInput> gap_inputs;
  std::vector<TypeInput> type_inputs;
  std::vector<Gap> gaps;
  std::vector<TokenType> types;
  std::vector<RankedPosition> ranked;
  std::vector<CandidateInput> candidates;
  std::vector<float> log_weights;  // Of how many candidates each stands for.
};

// The window's position just after a token, or 0 if that is outside the window.
inline int32_t row_in_window(int32_t token_index, size_t first_token) {
  return std::max(0, token_index + 1 - static_cast<int32_t>(first_token));
}

// The space before token `index`, or after the last token.
Spacing spacing_before(const Buffer& buffer, size_t index);

class ExampleMaker {
 public:
  explicit ExampleMaker(const CommonWords& common) : position_(common) {}

  // `below`, if given, holds the same text as the buffer.
  Example make(Buffer& buffer, TextBelow* below, size_t first_token, std::mt19937_64& random);

 private:
  void add_candidates(Example& example, const Buffer& buffer, size_t first_token, std::mt19937_64& random);

  Position position_;
  Pool pool_;
};

}  // namespace foresee
