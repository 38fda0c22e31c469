#include "tests/model/network_probe.hpp"

#include <ATen/ops/from_blob.h>

#include "model/optimizer.hpp"

namespace foresee {

std::vector<float> memories_as_in_training(Model& model, std::span<const TokenInput> tokens) {
  std::vector<int64_t> parts;
  std::vector<TokenFeatures> features;
  for (const TokenInput& token : tokens) {
    parts.insert(parts.end(), token.word.begin(), token.word.end());
    features.push_back(token.features);
  }
  const Network network(model.shape, view_weights(model));
  const Tensor levels =
      at::from_blob(features.data(), {std::ssize(tokens), sizeof(TokenFeatures)}, at::kByte).to(at::kFloat).div(kOn);
  const Tensor inputs =
      network.read_tokens(network.embed(at::from_blob(parts.data(), {std::ssize(parts)}, at::kLong)), levels);
  return copy_of(network.remember(network.run_trunk(inputs.unsqueeze(1))));
}

}  // namespace foresee
