#include "model/layers.hpp"

#include <ATen/EmptyTensor.h>
#include <ATen/Parallel.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/linear.h>

#include "model/kernels.hpp"

namespace foresee {

Tensor Linear::operator()(const Tensor& input) const {
  if (!quantized) return at::linear(input, weight, bias);
  at::DimVector sizes(input.sizes());
  sizes.back() = static_cast<int64_t>(quantized->outputs);
  Tensor output = at::detail::empty_cpu(sizes, at::kFloat);
  quantized->apply(input.contiguous().const_data_ptr<float>(), input.numel() / quantized->inputs,
                   output.data_ptr<float>());
  return output;
}

void Linear::quantize() {
  *this = {.quantized = std::make_shared<QuantizedLinear>(values_of(weight), values_of(bias))};
}

void fill_layers(std::span<Linear* const> layers, std::span<const Tensor> weights) {
  for (size_t i = 0; i < layers.size(); ++i) *layers[i] = {weights[2 * i], weights[2 * i + 1]};
}

std::vector<Tensor> view_weights(std::span<const WeightSpec> specs, Weights& weights) {
  std::vector<Tensor> tensors;
  for (const WeightSpec& spec : specs) {
    float* const values = weights[tensors.size()].data();
    tensors.push_back(spec.columns > 0 ? at::from_blob(values, {spec.rows, spec.columns})
                                       : at::from_blob(values, {spec.rows}));
  }
  return tensors;
}

std::span<const float> values_of(const Tensor& tensor) {
  return {tensor.const_data_ptr<float>(), static_cast<size_t>(tensor.numel())};
}

void compute_on_this_thread_alone() {
  thread_local bool is_set = false;
  if (!std::exchange(is_set, true)) at::set_num_threads(1);
}

}  // namespace foresee
