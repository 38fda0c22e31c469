#include "model/objective.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/from_blob.h>

namespace foresee {
namespace {

constexpr int64_t kNoTarget = -100;
constexpr double kGapWeight = 0.5;
constexpr CandidateInput kNoCandidate{.last_token = 0};

// A batch in plain arrays. Positions go by time, then by example, and are padded to a full window.
struct Batch {
  explicit Batch(std::span<const Example> examples);

  // Each word is embedded once, however often the batch has it.
  int64_t number_of(const WordParts& parts) {
    const auto [entry, is_new] = numbers.try_emplace(parts, std::ssize(numbers));
    if (is_new) word_parts.insert(word_parts.end(), parts.begin(), parts.end());
    return entry->second;
  }

  absl::flat_hash_map<WordParts, int64_t> numbers;
  std::vector<int64_t> word_parts, token_words, hint_types, gaps, types;
  std::vector<TokenFeatures> token_features;
  std::vector<GapInput> gap_inputs;
  std::vector<TypeFeatures> type_features;
  std::vector<decltype(TypeInput::hint_shares)> hint_shares;

  std::vector<int64_t> ranked_rows, ranked_types, truths, candidate_words, candidate_rows;
  std::vector<CandidateFeatures> candidate_features;
  std::vector<float> log_weights;
};

Batch::Batch(std::span<const Example> examples) {
  const auto width = std::ssize(examples);
  const TypeInput no_type_input{};
  for (size_t time = 0; time < kWindowTokens; ++time) {
    for (const Example& example : examples) {
      const bool is_real = time < example.types.size();
      const TokenInput& token = example.tokens[is_real ? time : 0];
      const TypeInput& type_input = is_real ? example.type_inputs[time] : no_type_input;
      token_words.push_back(number_of(token.word));
      token_features.push_back(token.features);
      gap_inputs.push_back(example.gap_inputs[is_real ? time : 0]);
      type_features.push_back(type_input.features);
      hint_types.insert(hint_types.end(), type_input.hint_types.begin(), type_input.hint_types.end());
      hint_shares.push_back(type_input.hint_shares);
      gaps.push_back(is_real ? static_cast<int64_t>(example.gaps[time]) : kNoTarget);
      types.push_back(is_real ? index_of(example.types[time]) : kNoTarget);
    }
  }
  const auto add_ranked = [&](const Example& example, int64_t column, const RankedPosition& ranked, bool is_real) {
    ranked_rows.push_back(ranked.position * width + column);
    ranked_types.push_back(is_real ? index_of(example.types[ranked.position]) : 0);
    truths.push_back(!is_real ? kNoTarget : ranked.truth < 0 ? kTrainedCandidates : ranked.truth);
    for (uint32_t i = 0; i < kTrainedCandidates; ++i) {
      const bool is_padding = i >= ranked.candidate_count;
      const CandidateInput& candidate = is_padding ? kNoCandidate : example.candidates[ranked.first_candidate + i];
      candidate_words.push_back(is_padding ? 0 : number_of(candidate.word));
      candidate_rows.push_back(candidate.last_token * width + column);
      candidate_features.push_back(candidate.features);
      log_weights.push_back(is_padding ? -1e4F : example.log_weights[ranked.first_candidate + i]);
    }
  };
  candidate_features.reserve(types.size() * kTrainedCandidates / 2);
  for (int64_t column = 0; column < width; ++column) {
    for (const RankedPosition& ranked : examples[column].ranked) add_ranked(examples[column], column, ranked, true);
  }
  // oneDNN prepares a kernel for each new shape, so the shapes are kept few.
  while (truths.empty() || truths.size() % 32 != 0) add_ranked(examples[0], 0, {}, false);
}

}  // namespace

Tensor loss_on(const Network& network, std::span<const Example> examples, const at::TensorOptions& options,
               Score* score) {
  Batch batch(examples);
  const auto width = std::ssize(examples);
  const auto indices = [&](std::vector<int64_t>& values) {
    return at::from_blob(values.data(), {std::ssize(values)}, at::kLong).to(options.device(), at::kLong, false, true);
  };
  const auto levels = [&]<typename Row>(std::vector<Row>& rows) {
    return at::from_blob(rows.data(), {std::ssize(rows), sizeof(Row)}, at::kByte)
        .to(options.device())
        .to(options)
        .mul_(1.0 / kOn);
  };
  const auto cross_entropy = [](const Tensor& logits, const Tensor& targets) {
    return at::cross_entropy_loss(logits.to(at::kFloat), targets, {}, at::Reduction::Sum, kNoTarget);
  };
  const auto by_candidate = [&](const Tensor& rows) {
    return rows.to(options).view({std::ssize(batch.truths), kTrainedCandidates, -1});
  };

  const Tensor words = network.embed(indices(batch.word_parts));
  const Tensor inputs =
      network.read_tokens(words.index_select(0, indices(batch.token_words)).to(options), levels(batch.token_features));
  const Tensor states =
      network.run_trunk(inputs.view({kWindowTokens, width, -1})).flatten(0, 1);  // [time * batch, trunk]
  const Tensor gap_loss = cross_entropy(network.gap_logits(states, levels(batch.gap_inputs)), indices(batch.gaps));
  const Network::TypeResult type =
      network.predict_type(states, levels(batch.type_features), indices(batch.hint_types).view({states.size(0), -1}),
                           levels(batch.hint_shares));
  const Tensor types = indices(batch.types);
  const Tensor type_loss = cross_entropy(type.logits, types);

  const Network::RankResult rank =
      network.rank(type.hidden.index_select(0, indices(batch.ranked_rows)),
                   by_candidate(words.index_select(0, indices(batch.candidate_words))),
                   by_candidate(network.remember(states).to(at::kFloat).index_select(0, indices(batch.candidate_rows))),
                   by_candidate(levels(batch.candidate_features)));
  const Tensor log_weights = at::from_blob(batch.log_weights.data(), rank.scores.sizes()).to(options.device());
  const Tensor ranked_types = indices(batch.ranked_types);
  const Tensor truths = indices(batch.truths);
  const Tensor none = rank.none.gather(1, ranked_types.unsqueeze(1)).to(at::kFloat);
  const Tensor rank_loss = cross_entropy(at::cat({rank.scores + log_weights, none}, 1), truths);

  if (score != nullptr) {
    const Tensor is_name = (ranked_types == index_of(TokenType::Identifier)) & (truths != kNoTarget);
    score->tokens += (types != kNoTarget).sum().item<double>();
    score->loss += (type_loss + rank_loss).item<double>();
    score->right_types += (type.logits.argmax(1) == types).sum().item<double>();
    score->names += (types == index_of(TokenType::Identifier)).sum().item<double>();
    score->right_names +=
        (((rank.scores + log_weights.clamp_max(0)).argmax(1) == truths) & is_name).sum().item<double>();
  }
  return type_loss + rank_loss + gap_loss * kGapWeight;
}

}  // namespace foresee
