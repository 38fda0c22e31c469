#include "model/network.hpp"

#include <ATen/Parallel.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/zeros.h>

#include "features/inputs.hpp"

namespace foresee {

Tensor Network::Linear::operator()(const Tensor& input) const { return at::linear(input, weight, bias); }

Network::Network(const Shape& shape, std::span<const Tensor> weights) : shape_(shape), words_(weights[0]) {
  size_t next = 1;
  const auto take = [&] {
    next += 2;
    return Linear{weights[next - 2], weights[next - 1]};
  };
  token_ = take();
  for (int layer = 0; layer < shape.layers; ++layer) layers_.push_back({take(), take()});
  for (Linear* linear : {&memory_, &gap_hidden_, &gap_output_, &type_first_, &type_gates_, &type_second_, &type_output_,
                         &rank_query_, &rank_first_, &rank_second_, &rank_output_}) {
    *linear = take();
  }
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
Tensor Network::resume_trunk(const Tensor& inputs, const Tensor& state) const {
  const int64_t width = shape_.trunk;
  Tensor below = inputs;
  for (int number = 0; number < shape_.layers; ++number) {
    const Layer& layer = layers_[number];
    const Tensor all_gates = layer.input(below).add_(layer.state.bias);  // [time, 4 * trunk]
    const Tensor recurrent = layer.state.weight.t();
    Tensor output = state[number].narrow(0, 0, 1);
    Tensor cell = state[number].narrow(0, 1, 1);
    Tensor gates = at::empty({1, 4 * width});
    const std::vector<Tensor> gate = gates.chunk(4, 1);  // Input, forget, new, output.
    below = at::empty({inputs.size(0), width});
    for (int64_t time = 0; time < inputs.size(0); ++time) {
      at::addmm_out(gates, all_gates.narrow(0, time, 1), output, recurrent);
      const Tensor fresh = gate[2].tanh();
      gates.sigmoid_();
      cell.mul_(gate[1]).addcmul_(gate[0], fresh);
      at::mul_out(output, gate[3], cell.tanh());
      below.narrow(0, time, 1).copy_(output);
    }
  }
  return below;
}

Tensor Network::remember(const Tensor& states) const { return memory_(states); }

Tensor Network::gap_logits(const Tensor& states, const Tensor& features) const {
  return gap_output_(gap_hidden_(at::cat({states, features}, 1)).relu_());
}

Network::TypeResult Network::predict_type(const Tensor& states, const Tensor& topics, const Tensor& features,
                                          const Tensor& hint_types, const Tensor& hint_shares) const {
  constexpr int64_t kGates = int64_t{kHintChannels} * kHintTableCount;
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

std::vector<Tensor> view_weights(Model& model) {
  std::vector<Tensor> tensors;
  for (const WeightSpec& spec : weights_of(model.shape)) {
    float* const values = model.weights[tensors.size()].data();
    tensors.push_back(spec.columns > 0 ? at::from_blob(values, {spec.rows, spec.columns})
                                       : at::from_blob(values, {spec.rows}));
  }
  return tensors;
}

void compute_on_this_thread_alone() {
  thread_local bool is_set = false;
  if (!std::exchange(is_set, true)) at::set_num_threads(1);
}

}  // namespace foresee
