// Fits a model's speller, and leaves the rest of it as it is.
#pragma once

#include "model/trainer.hpp"

namespace foresee {

struct SpellerSample {
  SpellerInput input;
  std::shared_ptr<const std::vector<float>> state;  // The trunk's output, or null to do without.
  uint8_t symbol = 0;
};

// `draw` gives further samples, or none when it finds no more. It goes on from the model's speller, if that has one.
void fit_speller(Model& model, const std::function<std::vector<SpellerSample>()>& draw, const TrainingOptions& options);

}  // namespace foresee
