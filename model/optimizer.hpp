// Muon for the hidden matrices and Adam for the rest. Private to model/.
#pragma once

#include "model/network.hpp"

namespace foresee {

class Optimizer {
 public:
  Optimizer(std::vector<WeightSpec> specs, std::vector<Tensor> weights, at::ScalarType compute_type);

  // Several threads may each update a different weight. `step` counts from 1.
  void update(size_t weight, const Tensor& gradient, double learning_rate, int64_t step);

  void store(TensorFile& file) const;
  void restore(const TensorFile& file);

 private:
  std::vector<WeightSpec> specs_;
  std::vector<Tensor> weights_;
  std::vector<Tensor> momenta_;
  std::vector<Tensor> variances_;
  at::ScalarType compute_type_;
};

std::vector<float> copy_of(const Tensor& tensor);

}  // namespace foresee
