#include "model/gate.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/from_blob.h>
#include <torch/csrc/autograd/autograd.h>

#include <random>

#include "model/optimizer.hpp"

namespace foresee {

void fit_gate(Model& model, std::span<const GateSample> samples, uint64_t seed) {
  constexpr int64_t kBatch = 512;
  constexpr int64_t kPasses = 3;
  constexpr double kPeakRate = 1e-2;
  // The ghosts of one edit are much alike, so the gate would trust what a few edits show.
  constexpr double kCostOfCorrection = 0.03;
  compute_on_this_thread_alone();
  std::vector<WeightSpec> specs = weights_of(model.shape);
  // A gate is only true of the search that it watched.
  for (size_t i = 0; i < specs.size(); ++i) {
    if (is_of_gate(specs[i])) model.weights[i] = initial_values(specs[i], model.shape, seed);
  }
  const std::vector<Tensor> weights = view_weights(model);
  std::erase_if(specs, std::not_fn(is_of_gate));
  std::vector<Tensor> own(weights.end() - std::ssize(specs), weights.end());
  for (Tensor& weight : own) weight.requires_grad_();
  const Network network(model.shape, weights);
  Optimizer optimizer(specs, own, at::kFloat);

  std::mt19937_64 random(seed);
  std::vector<GateInput> facts(kBatch);
  std::vector<float> logits(kBatch);
  std::vector<float> truths(kBatch);
  const int64_t steps = kPasses * std::ssize(samples) / kBatch;
  for (int64_t step = 0; step < steps; ++step) {
    for (int64_t row = 0; row < kBatch; ++row) {
      const GateSample& sample = samples[random() % samples.size()];
      facts[row] = sample.facts;
      logits[row] = sample.logit;
      truths[row] = sample.is_right ? 1 : 0;
    }
    const Tensor levels = at::from_blob(facts.data(), {kBatch, sizeof(GateInput)}, at::kByte).to(at::kFloat).div_(kOn);
    const Tensor correction = network.gate(levels).squeeze(1);
    const Tensor corrected = correction + at::from_blob(logits.data(), {kBatch});
    const Tensor loss = at::binary_cross_entropy_with_logits(corrected, at::from_blob(truths.data(), {kBatch})) +
                        correction.square().mean() * kCostOfCorrection;
    const std::vector<Tensor> gradients = torch::autograd::grad({loss}, own);
    const double rate = kPeakRate * (1 - static_cast<double>(step) / static_cast<double>(steps));
    for (size_t weight = 0; weight < own.size(); ++weight) optimizer.update(weight, gradients[weight], rate, step + 1);
  }
}

}  // namespace foresee
