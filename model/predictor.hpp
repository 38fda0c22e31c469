// The network as the engine calls it, a step at a time. It holds no state, so any thread may call it.
#pragma once

#include "features/inputs.hpp"
#include "model/model.hpp"

namespace foresee {

class Network;

// The trunk after some tokens. Empty before the first.
using TrunkState = std::vector<float>;

struct TypePrediction {
  std::array<float, kTokenTypeCount> probabilities{};
  std::vector<float> hidden;  // What the ranker needs of this position.
};

class Predictor {
 public:
  explicit Predictor(Model model);
  ~Predictor();

  const Shape& shape() const { return model_.shape; }
  const CommonWords& common() const { return *model_.common; }

  // Reads the tokens, and appends a row of `shape().memory` numbers for each to `memories`.
  void advance(std::span<const TokenInput> tokens, TrunkState& state, std::vector<float>& memories) const;
  std::array<float, kGapCount> predict_gap(const TrunkState& state, const GapInput& input) const;
  TypePrediction predict_type(const TrunkState& state, const TypeInput& input) const;

  // Gives a logit for each candidate, then one for "none of these". A candidate's `last_token` is a row of `memories`.
  std::vector<float> rank(const TypePrediction& position, TokenType type, std::span<const CandidateInput> candidates,
                          std::span<const float> memories) const;

 private:
  Model model_;
  std::unique_ptr<Network> network_;
};

}  // namespace foresee
