// How wrong the network is on a batch of examples. Private to model/.
#pragma once

#include "model/batch.hpp"
#include "model/trainer.hpp"

namespace foresee {

// Gives the summed loss, and adds to `score` if there is one. The batch is on the network's device.
Tensor loss_on(const Network& network, const Batch& batch, at::ScalarType compute_type, Score* score = nullptr);

}  // namespace foresee
