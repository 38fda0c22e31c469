// Training examples: windows of a file, with at each token just what serving would have shown the network there.
#pragma once

#include <random>

#include "features/candidates.hpp"

namespace foresee {

constexpr int kWindowTokens = 192;
// The ranker trains on the most promising candidates and a weighted sample of the rest.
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

// Makes `last_token` the window's position just after that token, or 0 if it is outside the window.
inline CandidateInput in_window(CandidateInput input, size_t first_token) {
  input.last_token = std::max(0, input.last_token + 1 - static_cast<int32_t>(first_token));
  return input;
}

// The space before token `index`, or after the last token.
Spacing spacing_before(const Buffer& buffer, size_t index);

class ExampleMaker {
 public:
  ExampleMaker(const CommonWords& common, bool parsed) : position_(common, parsed) {}

  // `below`, if given, holds the same text as the buffer.
  Example make(Buffer& buffer, TextBelow* below, size_t first_token, std::mt19937_64& random);

 private:
  void add_candidates(Example& example, const Buffer& buffer, size_t first_token, std::mt19937_64& random);

  Position position_;
  Candidates candidates_;
};

}  // namespace foresee
