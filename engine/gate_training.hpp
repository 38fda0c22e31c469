// Teaches the gate how far the search's probabilities can be trusted, by having a typist make edits with the model.
#pragma once

#include "features/dataset.hpp"
#include "model/model.hpp"

namespace foresee {

struct GateTrainingOptions {
  size_t keys = 0;  // How many to watch.
  int threads = 1;
  uint64_t seed = 0;
};

// The edits are real where the codebases have a history, and made otherwise.
void train_gate(Model& model, const Dataset& dataset, const GateTrainingOptions& options);

}  // namespace foresee
