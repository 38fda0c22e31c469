#include "model/optimizer.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/full.h>
#include <ATen/ops/zeros_like.h>

#include <cmath>

namespace foresee {
namespace {

constexpr double kWeightDecay = 0.1;
// Most rows of the embedding are seen seldom, and so need larger steps.
constexpr double kEmbeddingRate = 2;

// Brings the singular values near 1 by Newton-Schulz iteration, with the coefficients of Jordan et al. (2024).
Tensor orthogonalized(const Tensor& matrix, at::ScalarType compute_type) {
  const bool is_tall = matrix.size(0) > matrix.size(1);
  Tensor wide = ((is_tall ? matrix.t() : matrix) / (matrix.norm() + 1e-12)).to(compute_type).contiguous();
  for (int round = 0; round < 5; ++round) {
    const Tensor gram = wide.mm(wide.t());
    wide = at::addmm(wide, at::addmm(gram, gram, gram, -4.7750, 2.0315), wide, 3.4445);
  }
  return is_tall ? wide.t() : wide;
}

}  // namespace

Optimizer::Optimizer(std::vector<WeightSpec> specs, std::vector<Tensor> weights, at::ScalarType compute_type)
    : specs_(std::move(specs)), weights_(std::move(weights)), compute_type_(compute_type) {
  for (const Tensor& weight : weights_) {
    momenta_.push_back(at::zeros_like(weight));
    variances_.push_back(at::zeros_like(weight));
  }
}

void Optimizer::update(size_t index, const Tensor& gradient, double learning_rate, int64_t step) {
  const at::NoGradGuard no_gradients;
  const WeightSpec& spec = specs_[index];
  const Tensor& weight = weights_[index];
  if (spec.kind == WeightSpec::Kind::Hidden) {
    constexpr double kMomentum = 0.95;
    momenta_[index].mul_(kMomentum).add_(gradient);
    // This scale gives the update about the size that Adam's would have.
    const double scale = 0.2 * std::sqrt(static_cast<double>(std::max(spec.rows, spec.columns)));
    const Tensor direction = orthogonalized(gradient.add(momenta_[index], kMomentum), compute_type_);
    weight.mul_(1 - learning_rate * kWeightDecay).add_(direction, -learning_rate * scale);
    return;
  }
  const bool is_embedding = spec.kind == WeightSpec::Kind::Embedding;
  at::_fused_adamw_({weight}, {gradient.contiguous()}, {momenta_[index]}, {variances_[index]}, {},
                    {at::full({}, static_cast<float>(step), weight.options())},
                    learning_rate * (is_embedding ? kEmbeddingRate : 0.5), 0.9, is_embedding ? 0.999 : 0.99,
                    spec.kind == WeightSpec::Kind::Bias ? 0 : kWeightDecay, 1e-8, /*amsgrad=*/false,
                    /*maximize=*/false);
}

void Optimizer::store(TensorFile& file) const {
  for (size_t i = 0; i < specs_.size(); ++i) {
    file.tensors["optimizer.momentum." + specs_[i].name] = pack_floats(copy_of(momenta_[i]), specs_[i], true);
    file.tensors["optimizer.variance." + specs_[i].name] = pack_floats(copy_of(variances_[i]), specs_[i], true);
  }
}

void Optimizer::restore(const TensorFile& file) {
  const auto read = [&](const std::string& name, const WeightSpec& spec, const Tensor& into) {
    into.copy_(at::from_blob(unpack_floats(file, name + spec.name, spec).data(), into.sizes()));
  };
  for (size_t i = 0; i < specs_.size(); ++i) {
    read("optimizer.momentum.", specs_[i], momenta_[i]);
    read("optimizer.variance.", specs_[i], variances_[i]);
  }
}

std::vector<float> copy_of(const Tensor& tensor) {
  const Tensor here = tensor.detach().cpu().contiguous();
  return {here.const_data_ptr<float>(), here.const_data_ptr<float>() + here.numel()};
}

}  // namespace foresee
