// A model as plain data: the network's shape and weights, and the common words. No LibTorch type shows here.
#pragma once

#include "features/common.hpp"
#include "model/safetensors.hpp"
#include "model/weights.hpp"

namespace foresee {

struct Model {
  Shape shape;
  Weights weights;
  std::shared_ptr<const CommonWords> common = std::make_shared<CommonWords>();
  Weights speller;  // Empty if it has none.
};

constexpr int kModelFormat = 2;

Model random_model(const Shape& shape, uint64_t seed);

// Gives the model another's speller, which then does without the trunk's state.
void borrow_speller(Model& model, const Model& lender);

// A model file holds half-precision weights, and a checkpoint full ones. The weights of each feature are a tensor of
// their own, named as in `rank.first.weight:nearness`. Those that a file lacks are zero.
TensorFile pack_model(const Model& model, bool full_precision);
Model unpack_model(const TensorFile& file);
StoredTensor pack_floats(std::span<const float> values, const WeightSpec& spec, bool full_precision);
std::vector<float> unpack_floats(const TensorFile& file, const std::string& name, const WeightSpec& spec);

// Throws ModelFormatError, with the path in its message.
Model load_model(const std::filesystem::path& path);
void save_model(const Model& model, const std::filesystem::path& path);

}  // namespace foresee
