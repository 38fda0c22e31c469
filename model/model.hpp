// A model as plain data: the network's shape and weights, and the common words. No LibTorch type shows here.
#pragma once

#include "features/common.hpp"
#include "model/safetensors.hpp"

namespace foresee {

struct Shape {
  int word = 64;    // Width of a word's embedding.
  int input = 128;  // Of what the trunk reads.
  int trunk = 256;  // Of the LSTM.
  int layers = 2;
  int head = 384;  // Of the type head.
  int ranker = 224;
  int memory = 32;     // Of what a candidate sees of the trunk where it last occurred.
  bool parsed = true;  // False for a model that is told nothing of what the parser found.

  bool operator==(const Shape&) const = default;
};

struct WeightSpec {
  enum class Kind : uint8_t { Embedding, Hidden, Output, Bias };
  std::string name;
  int64_t rows;
  int64_t columns;  // 0 for a vector.
  Kind kind;

  size_t size() const { return static_cast<size_t>(rows * std::max<int64_t>(columns, 1)); }
};

// In the order that the network uses them.
std::vector<WeightSpec> weights_of(const Shape& shape);

struct Model {
  Shape shape;
  std::vector<std::vector<float>> weights;
  std::shared_ptr<const CommonWords> common = std::make_shared<CommonWords>();
};

constexpr int kModelFormat = 1;

Model random_model(const Shape& shape, uint64_t seed);

// A model file holds half-precision weights, and a checkpoint full ones.
TensorFile pack_model(const Model& model, bool full_precision);
Model unpack_model(const TensorFile& file);
StoredTensor pack_floats(std::span<const float> values, const WeightSpec& spec, bool full_precision);
std::vector<float> unpack_floats(const TensorFile& file, const std::string& name, const WeightSpec& spec);

// Throws ModelFormatError, with the path in its message.
Model load_model(const std::filesystem::path& path);
void save_model(const Model& model, const std::filesystem::path& path);

}  // namespace foresee
