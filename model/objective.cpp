#include "model/objective.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cross_entropy_loss.h>

namespace foresee {

Tensor loss_on(const Network& network, const Batch& batch, at::ScalarType compute_type, Score* score) {
  constexpr double kGapWeight = 0.3;
  const auto levels = [&](const Tensor& bytes) { return bytes.to(compute_type).mul_(1.0 / kOn); };
  const auto cross_entropy = [](const Tensor& logits, const Tensor& targets) {
    return at::cross_entropy_loss(logits.to(at::kFloat), targets, {}, at::Reduction::Sum, kNoTarget);
  };
  const auto by_candidate = [&](const Tensor& rows) {
    return rows.to(compute_type).view({batch.truths.size(0), kTrainedCandidates, -1});
  };

  const Tensor words = network.embed(batch.word_parts);
  const Tensor inputs =
      network.read_tokens(words.index_select(0, batch.token_words).to(compute_type), levels(batch.token_features));
  const Tensor states =
      network.run_trunk(inputs.view({kWindowTokens, batch.width, -1})).flatten(0, 1);  // [time * batch, trunk]
  const Tensor gap_logits = network.gap_logits(states, levels(batch.gap_inputs));
  const Tensor gap_loss = cross_entropy(gap_logits, batch.gaps);
  const Tensor sequel_loss =
      cross_entropy(network.sequel_logits(states, levels(batch.sequel_inputs), gap_logits), batch.sequels);
  const Tensor topics = words.index_select(0, batch.topic_words).to(compute_type).view({states.size(0), -1});
  const Network::TypeResult type = network.predict_type(states, topics, levels(batch.type_features),
                                                        batch.hint_types.to(at::kLong), levels(batch.hint_shares));
  const Tensor type_loss = cross_entropy(type.logits, batch.types);

  const Network::RankResult rank = network.rank(
      type.hidden.index_select(0, batch.ranked_rows), by_candidate(words.index_select(0, batch.candidate_words)),
      by_candidate(network.remember(states).to(at::kFloat).index_select(0, batch.candidate_rows)),
      by_candidate(levels(batch.candidate_features)));
  const Tensor log_weights = batch.log_weights.view(rank.scores.sizes());
  const Tensor none = rank.none.gather(1, batch.ranked_types.unsqueeze(1)).to(at::kFloat);
  const Tensor rank_loss = cross_entropy(at::cat({rank.scores + log_weights, none}, 1), batch.truths);

  if (score != nullptr) {
    const Tensor is_name = (batch.ranked_types == index_of(TokenType::Identifier)) & (batch.truths != kNoTarget);
    score->tokens += static_cast<double>(batch.token_count);
    score->loss += (type_loss + rank_loss + sequel_loss).item<double>();
    score->right_types += (type.logits.argmax(1) == batch.types).sum().item<double>();
    score->names += (batch.types == index_of(TokenType::Identifier)).sum().item<double>();
    score->right_names +=
        (((rank.scores + log_weights.clamp_max(0)).argmax(1) == batch.truths) & is_name).sum().item<double>();
  }
  return type_loss + rank_loss + sequel_loss + gap_loss * kGapWeight;
}

}  // namespace foresee
