#include "model/speller.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

namespace foresee {

Speller::Speller(std::span<const Tensor> weights) : rows_(weights[0]) { fill_layers(layers(), weights.subspan(1)); }

void Speller::quantize() {
  for (Linear* layer : layers()) layer->quantize();
}

Speller::Logits Speller::predict(std::span<const SpellerInput> inputs, const Tensor& states) const {
  static_assert(offsetof(LetterFeatures, is_present) == 0);
  const int64_t count = std::ssize(inputs);
  const at::ScalarType type = states.scalar_type();
  const Tensor context = rows_.index_select(0, indices_of(inputs, &SpellerInput::rows).flatten()).to(type);
  const Tensor features = levels_of(inputs, &SpellerInput::features).to(type);
  const Tensor first = first_(at::cat({context.view({count, -1}), states, features}, 1)).relu_();
  const Tensor hidden = second_(first).relu_() + first;
  const Tensor unaided = output_(hidden).to(at::kFloat);

  const Tensor symbols = indices_of(inputs, &SpellerInput::symbols);  // [n, candidates]
  const Tensor letters = levels_of(inputs, &SpellerInput::letters).view({count, kSpellerCandidates, -1});
  const Tensor surprise = unaided.detach().log_softmax(1).gather(1, symbols).mul_(-0.25).unsqueeze(2);
  const std::vector<Tensor> query = query_(hidden).unsqueeze(1).chunk(2, 2);
  const Tensor letter = (letter_(at::cat({letters, surprise}, 2).to(type)) + query[0]).relu_();
  const Tensor corrections = correction_(mixed_(letter).relu_() * query[1]).squeeze(2) * letters.select(2, 0);
  return {unaided, unaided.scatter_add(1, symbols, corrections)};
}

}  // namespace foresee
