#include "model/network.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/zeros.h>

#include "features/sequel.hpp"
#include "model/kernels.hpp"

namespace foresee {

Network::Network(const Shape& shape, std::span<const Tensor> weights)
    : shape_(shape), words_(weights[0]), layers_(shape.layers) {
  fill_layers(linears(), weights.subspan(1));
  std::array<std::array<float, kSequelCount>, kGapCount> gap_of_sequel{};
  for (int sequel = 0; sequel < index_of(Sequel::Done); ++sequel) {
    const int gap =
        breaks_line(static_cast<Sequel>(sequel)) || sequel == index_of(Sequel::Comment) ? kGapCount - 1 : sequel;
    gap_of_sequel[gap][sequel] = 1;
  }
  gap_of_sequel_ =
      at::from_blob(gap_of_sequel.data(), {kGapCount, kSequelCount}).to(gap_output_.bias.options()).clone();
}

std::vector<Linear*> Network::linears() {
  std::vector<Linear*> all = {&token_};
  for (Layer& layer : layers_) all.insert(all.end(), {&layer.input, &layer.state});
  all.insert(all.end(), {&memory_, &gap_hidden_, &gap_output_, &type_first_, &type_gates_, &type_second_, &type_output_,
                         &rank_query_, &rank_first_, &rank_second_, &rank_output_, &sequel_hidden_, &sequel_output_,
                         &gate_hidden_, &gate_output_});
  return all;
}

void Network::quantize() {
  for (Linear* linear : linears()) linear->quantize();
}

Tensor Network::embed(const Tensor& parts) const {
  return words_.index_select(0, parts.flatten()).to(at::kFloat).view({-1, kWordParts, shape_.word}).sum(1);
}

Tensor Network::read_tokens(const Tensor& words, const Tensor& features) const {
  return token_(at::cat({words, features}, -1));
}

Tensor Network::run_trunk(const Tensor& inputs) const {
  std::vector<Tensor> weights;
  for (const Layer& layer : layers_)
    weights.insert(weights.end(), {layer.input.weight, layer.state.weight, layer.input.bias, layer.state.bias});
  const Tensor blank = at::zeros({shape_.layers, inputs.size(1), shape_.trunk}, inputs.options());
  return std::get<0>(at::lstm(inputs, {blank, blank}, weights, /*has_biases=*/true, shape_.layers, /*dropout=*/0,
                              /*train=*/inputs.requires_grad(), /*bidirectional=*/false, /*batch_first=*/false));
}

// The same LSTM a step at a time, since at::lstm costs several times as much for a few tokens.
Tensor Network::resume_trunk(const Tensor& inputs, std::span<std::vector<float>* const> states) const {
  const int64_t width = shape_.trunk;
  const int64_t batch = std::ssize(states);
  const Tensor outputs = at::empty({batch, width});
  float* const output = outputs.data_ptr<float>();
  Tensor below = inputs;
  for (int64_t number = 0; number < shape_.layers; ++number) {
    const Tensor from_input = layers_[number].input(below);  // [time * batch, 4 * trunk]
    below = at::empty({inputs.size(0), width});
    const auto state_of = [&](int64_t row) { return states[row]->data() + 2 * number * width; };  // Output, then cell.
    for (int64_t first = 0; first < inputs.size(0); first += batch) {
      for (int64_t row = 0; row < batch; ++row) std::copy_n(state_of(row), width, output + row * width);
      const Tensor from_state = layers_[number].state(outputs);
      for (int64_t row = 0; row < batch; ++row) {
        step_lstm_cell(from_input.const_data_ptr<float>() + (first + row) * 4 * width,
                       from_state.const_data_ptr<float>() + row * 4 * width, width, state_of(row) + width,
                       state_of(row));
        std::copy_n(state_of(row), width, below.data_ptr<float>() + (first + row) * width);
      }
    }
  }
  return below;
}

Tensor Network::remember(const Tensor& states) const { return memory_(states); }

Tensor Network::gap_logits(const Tensor& states, const Tensor& features) const {
  return gap_output_(gap_hidden_(at::cat({states, features}, 1)).relu_());
}

Tensor Network::sequel_logits(const Tensor& states, const Tensor& features, const Tensor& gap_logits) const {
  const Tensor own = sequel_output_(sequel_hidden_(at::cat({states, features}, 1)).relu_());
  return own.addmm(gap_logits.detach().log_softmax(1), gap_of_sequel_);
}

Tensor Network::gate(const Tensor& features) const { return gate_output_(gate_hidden_(features).relu_()); }

Network::TypeResult Network::predict_type(const Tensor& states, const Tensor& topics, const Tensor& features,
                                          const Tensor& hint_types, const Tensor& hint_shares) const {
  constexpr int64_t kGates = int64_t{kHintChannels} * kHintTableCount;
  static_assert(offsetof(TypeFeatures, legal) == 0);
  const int64_t count = states.size(0);
  const Tensor first = type_first_(at::cat({states, topics, features}, 1)).relu_();
  const std::vector<Tensor> gates = type_gates_(first).split_with_sizes({kGates, 1}, 1);
  // Each channel is a mixture of the tables' opinions, weighted by how far each is trusted here.
  const Tensor votes = gates[0].reshape({count, kHintChannels, kHintTableCount, 1}) *
                       hint_shares.view({count, 1, kHintTableCount, kTypesPerHint});
  const Tensor mixed = at::zeros({count, kHintChannels, kTokenTypeCount}, first.options())
                           .scatter_add_(2, hint_types.unsqueeze(1).expand({-1, kHintChannels, -1}), votes.flatten(2));
  const std::vector<Tensor> channels =
      mixed.flatten(1).split_with_sizes({kTokenTypeCount, int64_t{kHintChannels - 1} * kTokenTypeCount}, 1);
  const Tensor hidden = type_second_(at::cat({first, channels[1]}, 1)).relu_() + first;
  return {(type_output_(hidden) + channels[0]).addcmul(features.narrow(1, 0, kTokenTypeCount), gates[1], 4), hidden};
}

Network::RankResult Network::rank(const Tensor& hidden, const Tensor& words, const Tensor& memories,
                                  const Tensor& features) const {
  const std::vector<Tensor> query = rank_query_(hidden).unsqueeze(1).split_with_sizes(
      {shape_.ranker, shape_.word, shape_.memory, shape_.ranker / 2, kOpenTypeCount}, 2);
  const Tensor first = (rank_first_(at::cat({features, words * query[1], memories * query[2]}, 2)) + query[0]).relu_();
  return {rank_output_(rank_second_(first).relu() * query[3]).squeeze(2), query[4].squeeze(1)};
}

}  // namespace foresee
