// The network that spells, written once for training and serving. Private to model/.
//
// From the last few bytes and subwords, and the trunk's state, it says what English and C's names would have next. It
// then corrects that for each byte that the buffer, the project or the ranker has put forward. It keeps no state.
#pragma once

#include "model/layers.hpp"

namespace foresee {

class Speller {
 public:
  // `weights` are in the order of speller_weights_of(). All but the embedding have the type to compute in.
  explicit Speller(std::span<const Tensor> weights);

  void quantize();

  struct Logits {
    Tensor unaided, corrected;  // [n, 256]
  };
  // states: [n, trunk], of the type to compute in
  Logits predict(std::span<const SpellerInput> inputs, const Tensor& states) const;

 private:
  std::vector<Linear*> layers() { return {&first_, &second_, &output_, &query_, &letter_, &mixed_, &correction_}; }

  Tensor rows_;
  Linear first_, second_, output_, query_, letter_, mixed_, correction_;
};

}  // namespace foresee
