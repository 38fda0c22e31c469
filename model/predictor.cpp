#include "model/predictor.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>

#include "model/network.hpp"

namespace foresee {
namespace {

// Both settings belong to a thread, and requests come on many.
class Inference {
 public:
  Inference() { compute_on_this_thread_alone(); }

 private:
  c10::InferenceMode mode_;
};

// A row for each element, from the bytes of one of its fields.
template <typename Element, typename Field>
Tensor levels_of(std::span<const Element> elements, const Field& field_of) {
  constexpr size_t kWidth = sizeof(std::invoke(field_of, elements[0]));
  const Tensor levels = at::empty({static_cast<int64_t>(elements.size()), kWidth});
  float* __restrict out = levels.data_ptr<float>();
  for (const Element& element : elements) {
    const auto* const bytes = reinterpret_cast<const Level*>(&std::invoke(field_of, element));
    for (size_t i = 0; i < kWidth; ++i) *out++ = static_cast<float>(bytes[i]) / kOn;
  }
  return levels;
}

template <typename Element, typename Field>
Tensor indices_of(std::span<const Element> elements, const Field& field_of) {
  const Tensor indices = at::empty(
      {static_cast<int64_t>(elements.size()), static_cast<int64_t>(std::invoke(field_of, elements[0]).size())},
      at::kLong);
  int64_t* out = indices.data_ptr<int64_t>();
  for (const Element& element : elements) out = std::ranges::copy(std::invoke(field_of, element), out).out;
  return indices;
}

// Read only, though LibTorch has no such tensor.
Tensor row_over(std::span<const float> values) {
  return at::from_blob(const_cast<float*>(values.data()), {1, static_cast<int64_t>(values.size())});
}

Tensor top_output(const TrunkState& state, const Shape& shape) {
  return row_over(std::span(state).last(size_t{2} * shape.trunk).first(shape.trunk));
}

class NetworkPredictor : public Predictor {
 public:
  NetworkPredictor(Model model, Precision precision);

  const CommonWords& common() const override { return *model_.common; }
  size_t memory_width() const override { return shape().memory; }
  std::vector<float> advance(std::span<const TokenInput> tokens, std::span<TrunkState* const> states) const override;
  std::array<float, kGapCount> predict_gap(const TrunkState& state, const GapInput& input) const override;
  TypePrediction predict_type(const TrunkState& state, const TypeInput& input) const override;
  std::vector<float> rank(const TypePrediction& position, TokenType type, std::span<const CandidateInput> candidates,
                          std::span<const float> memories) const override;

 private:
  const Shape& shape() const { return model_.shape; }

  Model model_;
  std::optional<Network> network_;
};

NetworkPredictor::NetworkPredictor(Model model, Precision precision) : model_(std::move(model)) {
  const Inference inference;
  std::vector<Tensor> weights = view_weights(model_);
  // The embedding is half of the model, and only a few rows are read at a time. Its file has it in half precision too.
  weights[0] = weights[0].to(at::kHalf);
  network_.emplace(model_.shape, weights);
  if (precision == Precision::Float) return;
  network_->quantize();
  model_.weights.clear();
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
  const Tensor shares =
      network_->gap_logits(top_output(state, shape()), levels_of(std::span(&input, 1), std::identity())).softmax(1);
  std::array<float, kGapCount> probabilities{};
  std::ranges::copy(values_of(shares), probabilities.begin());
  return probabilities;
}

TypePrediction NetworkPredictor::predict_type(const TrunkState& state, const TypeInput& input) const {
  const Inference inference;
  const std::span one(&input, 1);
  const Tensor topics = network_->embed(indices_of(std::span<const WordParts>(input.topics), std::identity()));
  const Network::TypeResult result =
      network_->predict_type(top_output(state, shape()), topics.view({1, -1}), levels_of(one, &TypeInput::features),
                             indices_of(one, &TypeInput::hint_types), levels_of(one, &TypeInput::hint_shares));
  const Tensor shares = result.logits.softmax(1);
  TypePrediction prediction;
  std::ranges::copy(values_of(shares), prediction.probabilities.begin());
  prediction.hidden.assign(values_of(result.hidden).begin(), values_of(result.hidden).end());
  return prediction;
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
