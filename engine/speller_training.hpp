// Teaches the speller from the comments, strings and names that edits write, each as serving would meet it.
#pragma once

#include "features/scenes.hpp"
#include "model/predictor.hpp"
#include "model/speller_fit.hpp"

namespace foresee {

// It learns nothing from a string or a comment that the index would hide.
std::vector<SpellerSample> speller_samples_of(const Scene& scene, const std::shared_ptr<const Predictor>& predictor,
                                              std::mt19937_64& random);

void train_speller(Model& model, const Dataset& dataset, const TrainingOptions& options);

}  // namespace foresee
