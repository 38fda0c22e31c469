// Highway compiles this file once for each instruction set, and picks one at run time.
#include "model/kernels.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

// These would add nothing to their neighbours but time to compile.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE)
#define HWY_TARGET_INCLUDE "model/kernels.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace foresee::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Integers = hn::RebindToSigned<Floats>;
constexpr size_t kLanes = hn::MaxLanes(Floats());
constexpr size_t kBlock = QuantizedLinear::kBlock;
// As many sums as the registers hold.
constexpr size_t kTileRows = 4;
constexpr size_t kTileVectors = kLanes == 16 ? 4 : 2;
// Inputs of one byte moved probabilities several times as far. With more bits than these, a sum could overflow.
constexpr float kLargestInput = 2047;

// Gives what one unit stands for. `rounded` has room up to a whole vector.
float round_row(const QuantizedLinear& layer, const float* values, int16_t* rounded) {
  const Floats floats;
  const auto scaled = [&](size_t at) HWY_ATTR {
    return hn::Mul(hn::LoadN(floats, values + at, layer.inputs - at), hn::Load(floats, &layer.input_scales[at]));
  };
  auto largest = hn::Set(floats, 1e-20F);
  for (size_t at = 0; at < layer.inputs; at += kLanes) largest = hn::Max(largest, hn::Abs(scaled(at)));
  const float unit = hn::ReduceMax(floats, largest) / kLargestInput;
  const hn::Rebind<int16_t, Floats> narrow;
  for (size_t at = 0; at < layer.inputs; at += kLanes)
    hn::StoreU(hn::DemoteTo(narrow, hn::NearestInt(hn::Mul(scaled(at), hn::Set(floats, 1 / unit)))), narrow,
               rounded + at);
  return unit;
}

// The outputs from number `first` on that one tile holds, for `rows` rows.
template <size_t rows>
void multiply_tile(const QuantizedLinear& layer, size_t first, const int16_t* rounded, const float* units,
                   float* output) {
  const Floats floats;
  const Integers integers;
  const hn::Repartition<int16_t, Integers> shorts;
  const hn::Rebind<int8_t, decltype(shorts)> bytes;
  const size_t stride = layer.input_scales.size();
  // Some processors keep each sum in two halves.
  hn::Vec<Integers> sums[rows][kTileVectors];
  hn::Vec<Integers> other_halves[rows][kTileVectors];
  HWY_UNROLL(16)
  for (size_t i = 0; i < rows * kTileVectors; ++i)
    sums[i / kTileVectors][i % kTileVectors] = other_halves[i / kTileVectors][i % kTileVectors] = hn::Zero(integers);
  const int8_t* weights = &layer.weights[(first / kBlock * layer.pairs * kBlock + first % kBlock) * 2];
  for (size_t pair = 0; pair < layer.pairs; ++pair, weights += kBlock * 2) {
    HWY_UNROLL(4)
    for (size_t part = 0; part < kTileVectors; ++part) {
      const auto widened = hn::PromoteTo(shorts, hn::Load(bytes, weights + part * kLanes * 2));
      HWY_UNROLL(4)
      for (size_t row = 0; row < rows; ++row) {
        int32_t both = 0;
        std::memcpy(&both, rounded + row * stride + pair * 2, sizeof both);
        sums[row][part] = hn::ReorderWidenMulAccumulate(integers, hn::BitCast(shorts, hn::Set(integers, both)), widened,
                                                        sums[row][part], other_halves[row][part]);
      }
    }
  }
  HWY_UNROLL(16)
  for (size_t i = 0; i < rows * kTileVectors; ++i) {
    const size_t row = i / kTileVectors;
    const size_t part = i % kTileVectors;
    const size_t at = first + part * kLanes;
    if (at >= layer.outputs) continue;
    const auto sum = hn::ConvertTo(floats, hn::RearrangeToOddPlusEven(sums[row][part], other_halves[row][part]));
    const auto scale = hn::Mul(hn::Set(floats, units[row]), hn::Load(floats, &layer.output_scales[at]));
    hn::StoreN(hn::MulAdd(sum, scale, hn::Load(floats, &layer.biases[at])), floats, output + row * layer.outputs + at,
               layer.outputs - at);
  }
}

hn::Vec<Floats> sigmoid(hn::Vec<Floats> value) {
  const auto one = hn::Set(Floats(), 1);
  const auto limit = hn::Set(Floats(), 40);
  return hn::Div(one, hn::Add(one, hn::Exp(Floats(), hn::Neg(hn::Clamp(value, hn::Neg(limit), limit)))));
}

hn::Vec<Floats> tanh(hn::Vec<Floats> value) {
  return hn::MulSub(sigmoid(hn::Add(value, value)), hn::Set(Floats(), 2), hn::Set(Floats(), 1));
}

}  // namespace

void multiply(const QuantizedLinear& layer, const float* input, size_t rows, float* output) {
  const size_t stride = layer.input_scales.size();
  const auto rounded = std::make_unique_for_overwrite<int16_t[]>(rows * stride);
  std::vector<float> units(rows);
  for (size_t row = 0; row < rows; ++row)
    units[row] = round_row(layer, input + row * layer.inputs, &rounded[row * stride]);
  static constexpr std::array kTiles = {multiply_tile<1>, multiply_tile<2>, multiply_tile<3>, multiply_tile<kTileRows>};
  for (size_t first = 0; first < layer.outputs; first += kTileVectors * kLanes) {
    for (size_t row = 0; row < rows; row += kTileRows) {
      kTiles[std::min(kTileRows, rows - row) - 1](layer, first, &rounded[row * stride], &units[row],
                                                  output + row * layer.outputs);
    }
  }
}

void step_cell(const float* from_input, const float* from_state, size_t width, float* cell, float* output) {
  const Floats floats;
  for (size_t at = 0; at < width; at += kLanes) {
    hn::Vec<Floats> gates[4];
    for (size_t gate = 0; gate < 4; ++gate) {
      gates[gate] = hn::Add(hn::LoadN(floats, from_input + gate * width + at, width - at),
                            hn::LoadN(floats, from_state + gate * width + at, width - at));
    }
    const auto kept = hn::Mul(sigmoid(gates[1]), hn::LoadN(floats, cell + at, width - at));
    const auto memory = hn::MulAdd(sigmoid(gates[0]), tanh(gates[2]), kept);
    hn::StoreN(memory, floats, cell + at, width - at);
    hn::StoreN(hn::Mul(sigmoid(gates[3]), tanh(memory)), floats, output + at, width - at);
  }
}

}  // namespace foresee::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foresee {

HWY_EXPORT(multiply);
HWY_EXPORT(step_cell);

QuantizedLinear::QuantizedLinear(std::span<const float> weight, std::span<const float> bias)
    : inputs(weight.size() / bias.size()),
      outputs(bias.size()),
      pairs(hwy::DivCeil(inputs, 2)),
      input_scales(hwy::RoundUpTo(inputs, kBlock), 1e-10F),
      output_scales(hwy::RoundUpTo(outputs, kBlock), 1e-10F),
      biases(output_scales.size()) {
  weights.resize(output_scales.size() * pairs * 2);
  std::ranges::copy(bias, biases.begin());
  // Some inputs have far larger weights than others, and would leave those only a few of a byte's values.
  for (size_t output = 0; output < outputs; ++output) {
    for (size_t input = 0; input < inputs; ++input)
      input_scales[input] += weight[output * inputs + input] * weight[output * inputs + input];
  }
  for (float& scale : input_scales) scale = std::sqrt(scale);
  std::vector<float> row(inputs);
  for (size_t output = 0; output < outputs; ++output) {
    for (size_t input = 0; input < inputs; ++input) row[input] = weight[output * inputs + input] / input_scales[input];
    float& scale = output_scales[output];
    for (const float value : row) scale = std::max(scale, std::abs(value) / 127);
    int8_t* const column = &weights[(output / kBlock * pairs * kBlock + output % kBlock) * 2];
    for (size_t input = 0; input < inputs; ++input)
      column[input / 2 * kBlock * 2 + input % 2] =
          static_cast<int8_t>(row[input] / scale + std::copysign(0.5F, row[input]));
  }
}

void QuantizedLinear::apply(const float* input, size_t rows, float* output) const {
  HWY_DYNAMIC_DISPATCH(multiply)(*this, input, rows, output);
}

void step_lstm_cell(const float* from_input, const float* from_state, size_t width, float* cell, float* output) {
  HWY_DYNAMIC_DISPATCH(step_cell)(from_input, from_state, width, cell, output);
}

}  // namespace foresee
#endif
