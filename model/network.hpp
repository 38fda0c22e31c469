// The network, written once for training and serving. Private to model/.
//
// An LSTM trunk reads the tokens. From its state, one head predicts the next gap, and one the next type given that gap.
// Another refines the gap into the sequel, with the suffix and the edits in view. The gate judges whole ghosts.
// A ranker then scores each candidate of that type against "none of these". The caller owns all state.
#pragma once

#include "model/layers.hpp"
#include "model/model.hpp"

namespace foresee {

class Network {
 public:
  // `weights` are in the order of weights_of(). All but the embedding have the type to compute in.
  Network(const Shape& shape, std::span<const Tensor> weights);

  // For serving alone: from here on the products use weights of one byte, and the network lets go of the others.
  void quantize();

  // parts: [n, kWordParts] -> [n, word]
  Tensor embed(const Tensor& parts) const;
  // words: [..., word], features: [..., TokenFeatures] -> [..., input]
  Tensor read_tokens(const Tensor& words, const Tensor& features) const;
  // inputs: [time, batch, input] -> [time, batch, trunk], from a blank state
  Tensor run_trunk(const Tensor& inputs) const;
  // inputs: [time * batch, input] -> [time * batch, trunk]. Each state is [layers, 2, trunk], and is brought up to
  // date.
  Tensor resume_trunk(const Tensor& inputs, std::span<std::vector<float>* const> states) const;
  // [..., trunk] -> [..., memory]
  Tensor remember(const Tensor& states) const;

  // states: [n, trunk], features: [n, GapInput] -> [n, gaps]
  Tensor gap_logits(const Tensor& states, const Tensor& features) const;

  // features: [n, SequelInput], gap_logits: [n, gaps] -> [n, sequels]
  Tensor sequel_logits(const Tensor& states, const Tensor& features, const Tensor& gap_logits) const;
  // What to add to the logit of a ghost's probability. [n, GateInput] -> [n, 1]
  Tensor gate(const Tensor& features) const;

  struct TypeResult {
    Tensor logits;  // [n, types]
    Tensor hidden;  // [n, head]
  };
  // topics: [n, kTopicCount * word]; features: [n, TypeFeatures]; hint_types and hint_shares: [n, tables *
  // kTypesPerHint]
  TypeResult predict_type(const Tensor& states, const Tensor& topics, const Tensor& features, const Tensor& hint_types,
                          const Tensor& hint_shares) const;

  struct RankResult {
    Tensor scores;  // [n, candidates]
    Tensor none;    // [n, open types]
  };
  // hidden: [n, head]; words, memories and features: [n, candidates, ...]
  RankResult rank(const Tensor& hidden, const Tensor& words, const Tensor& memories, const Tensor& features) const;

 private:
  struct Layer {
    Linear input, state;
  };

  // In the order of weights_of().
  std::vector<Linear*> linears();

  Shape shape_;
  Tensor words_;
  Linear token_;
  std::vector<Layer> layers_;
  Linear memory_, gap_hidden_, gap_output_, type_first_, type_gates_, type_second_, type_output_;
  Linear rank_query_, rank_first_, rank_second_, rank_output_;
  Linear sequel_hidden_, sequel_output_, gate_hidden_, gate_output_;
  Tensor gap_of_sequel_;  // [gaps, sequels]
};

inline std::vector<Tensor> view_weights(Model& model) { return view_weights(weights_of(model.shape), model.weights); }

}  // namespace foresee
