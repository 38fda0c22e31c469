// How wrong the network is on a batch of examples. Private to model/.
#pragma once

#include "features/examples.hpp"
#include "model/network.hpp"
#include "model/trainer.hpp"

namespace foresee {

// Gives the summed loss, and adds to `score` if there is one. `options` has the device and the type to compute in.
Tensor loss_on(const Network& network, std::span<const Example> examples, const at::TensorOptions& options,
               Score* score = nullptr);

}  // namespace foresee
