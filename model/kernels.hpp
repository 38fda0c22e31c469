// The two loops that serving spends its time in, on Highway. Private to model/.
//
// LibTorch's int8 products scale their input by the whole batch, so a row's result would depend on its neighbours, and
// an answer on what was cached. Its LSTM cell is ten calls, which cost several times what the products do.
#pragma once

#include <hwy/aligned_allocator.h>

#include <span>

namespace foresee {

// A linear layer with weights of one byte, which fit a core's cache where floats do not.
struct QuantizedLinear {
  static constexpr size_t kBlock = 64;  // Outputs are stored this many side by side, each with a pair of its weights.

  // `weight` is [outputs, inputs].
  QuantizedLinear(std::span<const float> weight, std::span<const float> bias);

  // [rows, inputs] -> [rows, outputs]. Each row is rounded on a scale of its own and summed exactly.
  void apply(const float* input, size_t rows, float* output) const;

  size_t inputs;
  size_t outputs;
  size_t pairs;
  hwy::AlignedVector<int8_t> weights;  // [blocks, pairs, kBlock, 2]
  // A weight is its byte times the scales of its input and of its output.
  hwy::AlignedVector<float> input_scales, output_scales, biases;
};

// One step of one LSTM cell. The two sets of gates are added, and each is [input, forget, new, output].
void step_lstm_cell(const float* from_input, const float* from_state, size_t width, float* cell, float* output);

}  // namespace foresee
