// The network's shape, and the weights that follow from it and from the features' schema.
#pragma once

#include "features/inputs.hpp"

namespace foresee {

struct Shape {
  int word = 64;    // Width of a word's embedding.
  int input = 128;  // Of what the trunk reads.
  int trunk = 256;  // Of the LSTM.
  int layers = 2;
  int type_head = 384;
  int ranker = 224;
  int memory = 32;     // Of what a candidate sees of the trunk where it last occurred.
  bool parsed = true;  // False for a model whose weights for the parser's features stay zero.

  bool operator==(const Shape&) const = default;
};

struct WeightSpec {
  enum class Kind : uint8_t { Embedding, Hidden, Output, Bias };
  std::string name;
  int64_t rows;
  int64_t columns;  // 0 for a vector.
  Kind kind;
  // The named runs of its columns, or of its rows, which a file stores one by one. Empty if it is stored whole.
  Schema parts;
  bool parts_are_rows = false;
  // A file may lack it. It then gets initial values, which leave the answers much as they would be without it.
  bool is_optional = false;

  size_t size() const { return static_cast<size_t>(rows * std::max<int64_t>(columns, 1)); }
};

using Weights = std::vector<std::vector<float>>;

// Some of a weight's values: `count` runs of `length`, which start at `start` and lie `stride` apart.
struct Slice {
  const Feature* part;
  size_t start, length, stride, count;

  std::span<float> run(std::span<float> values, size_t number) const {
    return values.subspan(start + number * stride, length);
  }
};

// One for each of its parts.
std::vector<Slice> slices_of(const WeightSpec& spec);

// In the order that the network uses them.
std::vector<WeightSpec> weights_of(const Shape& shape);
std::vector<WeightSpec> speller_weights_of(const Shape& shape);

// The gate is fitted after the rest, and has the last few weights.
inline bool is_of_gate(const WeightSpec& spec) { return spec.name.starts_with("gate."); }

// What training starts from.
std::vector<float> initial_values(const WeightSpec& spec, const Shape& shape, uint64_t seed);

// Sets to zero the values that belong to the features for which `is_hidden` holds.
void hide_features(const WeightSpec& spec, std::span<float> values,
                   const std::function<bool(const Feature&)>& is_hidden);
inline bool is_from_parser(const Feature& feature) { return feature.source == Feature::kParser; }

}  // namespace foresee
