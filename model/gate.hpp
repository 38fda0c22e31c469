// Fits the gate, which corrects the probability of a whole ghost.
#pragma once

#include "model/model.hpp"

namespace foresee {

struct GateSample {
  GateInput facts;
  float logit;  // Of the probability that the search gave.
  bool is_right;
};

// Goes on from the model's gate, and leaves all its other weights as they are.
void fit_gate(Model& model, std::span<const GateSample> samples, uint64_t seed);

}  // namespace foresee
