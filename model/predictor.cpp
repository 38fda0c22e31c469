#include "model/predictor.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>

#include "model/network.hpp"
#include "model/speller.hpp"

namespace foresee {
namespace {

// Both settings belong to a thread, and requests come on many.
class Inference {
 public:
  Inference() { compute_on_this_thread_alone(); }

 private:
  c10::InferenceMode mode_;
};

template <typename Features>
Tensor row_of(const Features& features) {
  return levels_of(std::span(&features, 1), std::identity());
}

template <size_t size>
std::array<float, size> softmax_of(const Tensor& logits) {
  std::array<float, size> probabilities{};
  std::ranges::copy(values_of(logits.softmax(1)), probabilities.begin());
  return probabilities;
}

// Read only, though LibTorch has no such tensor.
Tensor row_over(std::span<const float> values) {
  return at::from_blob(const_cast<float*>(values.data()), {1, static_cast<int64_t>(values.size())});
}

class NetworkPredictor : public Predictor {
 public:
  NetworkPredictor(Model model, Precision precision);

  const CommonWords& common() const override { return *model_.common; }
  size_t memory_width() const override { return shape().memory; }
  std::vector<float> advance(std::span<const TokenInput> tokens, std::span<TrunkState* const> states) const override;
  std::array<float, kGapCount> predict_gap(const TrunkState& state, const GapInput& input) const override;
  SequelProbabilities predict_sequel(const TrunkState& state, const GapInput& gap,
                                     const SequelInput& input) const override;
  TypePrediction predict_type(const TrunkState& state, const TypeInput& input) const override;
  std::vector<float> judge(std::span<const GateInput> ghosts) const override;
  std::vector<float> rank(const TypePrediction& position, TokenType type, std::span<const CandidateInput> candidates,
                          std::span<const float> memories) const override;
  std::span<const float> output_of(const TrunkState& state) const override {
    return std::span(state).last(size_t{2} * shape().trunk).first(shape().trunk);
  }
  std::array<float, 256> spell(const TrunkState& state, const SpellerInput& input) const override;

 private:
  const Shape& shape() const { return model_.shape; }

  Model model_;
  std::optional<Network> network_;
  std::optional<Speller> speller_;
};

NetworkPredictor::NetworkPredictor(Model model, Precision precision) : model_(std::move(model)) {
  const Inference inference;
  std::vector<Tensor> weights = view_weights(model_);
  // The embedding is half of the model, and only a few rows are read at a time. Its file has it in half precision too.
  weights[0] = weights[0].to(at::kHalf);
  network_.emplace(model_.shape, weights);
  if (!model_.speller.empty()) {
    weights = view_weights(speller_weights_of(shape()), model_.speller);
    weights[0] = weights[0].to(at::kHalf);
    speller_.emplace(weights);
  }
  if (precision == Precision::Float) return;
  network_->quantize();
  if (speller_) speller_->quantize();
  model_.weights.clear();
  model_.speller.clear();
}

std::array<float, 256> NetworkPredictor::spell(const TrunkState& state, const SpellerInput& input) const {
  if (!speller_) return {};
  const Inference inference;
  return softmax_of<256>(speller_->predict({&input, 1}, row_over(output_of(state))).corrected);
}

std::vector<float> NetworkPredictor::advance(std::span<const TokenInput> tokens,
                                             std::span<TrunkState* const> states) const {
  if (tokens.empty()) return {};
  const Inference inference;
  for (TrunkState* state : states) state->resize(size_t{2} * shape().layers * shape().trunk);
  const Tensor inputs = network_->read_tokens(network_->embed(indices_of(tokens, &TokenInput::word)),
                                              levels_of(tokens, &TokenInput::features));
  const Tensor memories = network_->remember(network_->resume_trunk(inputs, states));
  return {values_of(memories).begin(), values_of(memories).end()};
}

std::array<float, kGapCount> NetworkPredictor::predict_gap(const TrunkState& state, const GapInput& input) const {
  const Inference inference;
  return softmax_of<kGapCount>(network_->gap_logits(row_over(output_of(state)), row_of(input)));
}

SequelProbabilities NetworkPredictor::predict_sequel(const TrunkState& state, const GapInput& gap,
                                                     const SequelInput& input) const {
  const Inference inference;
  const Tensor output = row_over(output_of(state));
  return softmax_of<kSequelCount>(
      network_->sequel_logits(output, row_of(input), network_->gap_logits(output, row_of(gap))));
}

std::vector<float> NetworkPredictor::judge(std::span<const GateInput> ghosts) const {
  if (ghosts.empty()) return {};
  const Inference inference;
  const Tensor corrections = network_->gate(levels_of(ghosts, std::identity()));
  return {values_of(corrections).begin(), values_of(corrections).end()};
}

TypePrediction NetworkPredictor::predict_type(const TrunkState& state, const TypeInput& input) const {
  const Inference inference;
  const std::span one(&input, 1);
  const Tensor topics = network_->embed(indices_of(std::span<const WordParts>(input.topics), std::identity()));
  const Network::TypeResult result =
      network_->predict_type(row_over(output_of(state)), topics.view({1, -1}), levels_of(one, &TypeInput::features),
                             indices_of(one, &TypeInput::hint_types), levels_of(one, &TypeInput::hint_shares));
  return {softmax_of<kTokenTypeCount>(result.logits),
          {values_of(result.hidden).begin(), values_of(result.hidden).end()}};
}

std::vector<float> NetworkPredictor::rank(const TypePrediction& position, TokenType type,
                                          std::span<const CandidateInput> candidates,
                                          std::span<const float> memories) const {
  if (candidates.empty()) return {0};
  const Inference inference;
  const Tensor remembered = at::empty({1, static_cast<int64_t>(candidates.size()), shape().memory});
  float* out = remembered.data_ptr<float>();
  for (const CandidateInput& candidate : candidates) {
    out = std::ranges::copy(
              memories.subspan(static_cast<size_t>(candidate.last_token) * shape().memory, shape().memory), out)
              .out;
  }
  const Network::RankResult result = network_->rank(
      row_over(position.hidden), network_->embed(indices_of(candidates, &CandidateInput::word)).unsqueeze(0),
      remembered, levels_of(candidates, &CandidateInput::features).unsqueeze(0));
  std::vector<float> logits(values_of(result.scores).begin(), values_of(result.scores).end());
  logits.push_back(values_of(result.none)[index_of(type)]);
  return logits;
}

}  // namespace

std::shared_ptr<const Predictor> predictor_of(Model model, Precision precision) {
  return std::make_shared<NetworkPredictor>(std::move(model), precision);
}

}  // namespace foresee
