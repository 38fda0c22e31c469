// What the networks are made of, and how plain data gets in and out of them. Private to model/.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>

#include "model/weights.hpp"

namespace foresee {

using at::Tensor;
struct QuantizedLinear;

struct Linear {
  Tensor operator()(const Tensor& input) const;
  // For serving alone: from here on the product uses weights of one byte, and lets go of the others.
  void quantize();

  Tensor weight, bias;
  std::shared_ptr<const QuantizedLinear> quantized;
};

// Hands each layer the next two of `weights`.
void fill_layers(std::span<Linear* const> layers, std::span<const Tensor> weights);

// Tensors over the values' own memory.
std::vector<Tensor> view_weights(std::span<const WeightSpec> specs, Weights& weights);

// Of a contiguous tensor on the processor.
std::span<const float> values_of(const Tensor& tensor);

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

// Gives the calling thread one worker. A step is too small to share out, and idle workers spin.
void compute_on_this_thread_alone();

}  // namespace foresee
