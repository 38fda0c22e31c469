// What the engine asks of a model, a step at a time. A predictor holds no state, so any thread may call it.
#pragma once

#include "features/sequel.hpp"
#include "model/model.hpp"

namespace foresee {

// The trunk after some tokens. Empty before the first.
using TrunkState = std::vector<float>;

struct TypePrediction {
  std::array<float, kTokenTypeCount> probabilities{};
  std::vector<float> hidden;  // What the ranker needs of this position.
};

class Predictor {
 public:
  virtual ~Predictor() = default;

  virtual const CommonWords& common() const = 0;
  virtual size_t memory_width() const = 0;

  // Brings several states on in one batch, each by the same number of tokens. `tokens` go by time, then by state, and
  // the result has a row of memory_width() numbers for each. No row depends on what else is in the batch.
  virtual std::vector<float> advance(std::span<const TokenInput> tokens, std::span<TrunkState* const> states) const = 0;
  virtual std::array<float, kGapCount> predict_gap(const TrunkState& state, const GapInput& input) const = 0;
  virtual SequelProbabilities predict_sequel(const TrunkState& state, const GapInput& gap,
                                             const SequelInput& input) const = 0;
  virtual TypePrediction predict_type(const TrunkState& state, const TypeInput& input) const = 0;

  // Gives a logit for each candidate, then one for "none of these". A candidate's `last_token` is a row of `memories`.
  virtual std::vector<float> rank(const TypePrediction& position, TokenType type,
                                  std::span<const CandidateInput> candidates,
                                  std::span<const float> memories) const = 0;
  // For each ghost, what to add to the logit of the probability that the search gave it.
  virtual std::vector<float> judge(std::span<const GateInput> ghosts) const = 0;

  // The part of a state that the heads read.
  virtual std::span<const float> output_of(const TrunkState& state) const = 0;
  // The chance of each byte. All are 0 if the model has no speller.
  virtual std::array<float, 256> spell(const TrunkState& state, const SpellerInput& input) const = 0;
};

// Serving rounds the weights to a byte, which moves a probability by about 0.003.
enum class Precision : uint8_t { Byte, Float };

std::shared_ptr<const Predictor> predictor_of(Model model, Precision precision = Precision::Byte);

}  // namespace foresee
