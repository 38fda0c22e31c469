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

std::span<const float> values_of(const Tensor& tensor) {
  return {tensor.const_data_ptr<float>(), static_cast<size_t>(tensor.numel())};
}

Tensor top_output(const TrunkState& state, const Shape& shape) {
  return row_over(std::span(state).last(size_t{2} * shape.trunk).first(shape.trunk));
}

}  // namespace

Predictor::Predictor(Model model) : model_(std::move(model)) {
  const Inference inference;
  std::vector<Tensor> weights = view_weights(model_);
  // The embedding is half of the model, and only a few rows are read at a time. Its file has it in half precision too.
  weights[0] = weights[0].to(at::kHalf);
  model_.weights[0] = std::vector<float>();
  network_ = std::make_unique<Network>(model_.shape, weights);
}

Predictor::~Predictor() = default;

void Predictor::advance(std::span<const TokenInput> tokens, TrunkState& state, std::vector<float>& memories) const {
  if (tokens.empty()) return;
  const Inference inference;
  state.resize(size_t{2} * shape().layers * shape().trunk);
  const Tensor inputs = network_->read_tokens(network_->embed(indices_of(tokens, &TokenInput::word)),
                                              levels_of(tokens, &TokenInput::features));
  const Tensor rows = network_->remember(
      network_->resume_trunk(inputs, at::from_blob(state.data(), {shape().layers, 2, shape().trunk})));
  std::ranges::copy(values_of(rows), std::back_inserter(memories));
}

std::array<float, kGapCount> Predictor::predict_gap(const TrunkState& state, const GapInput& input) const {
  const Inference inference;
  const Tensor shares =
      network_->gap_logits(top_output(state, shape()), levels_of(std::span(&input, 1), std::identity())).softmax(1);
  std::array<float, kGapCount> probabilities{};
  std::ranges::copy(values_of(shares), probabilities.begin());
  return probabilities;
}

TypePrediction Predictor::predict_type(const TrunkState& state, const TypeInput& input) const {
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

std::vector<float> Predictor::rank(const TypePrediction& position, TokenType type,
                                   std::span<const CandidateInput> candidates, std::span<const float> memories) const {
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

}  // namespace foresee
