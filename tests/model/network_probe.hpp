// Reaches the training path of the network. It is apart so that the tests compile without LibTorch's headers.
#pragma once

#include "features/inputs.hpp"
#include "model/model.hpp"

namespace foresee {

std::vector<float> memories_as_in_training(Model& model, std::span<const TokenInput> tokens);

}  // namespace foresee
