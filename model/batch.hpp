// Examples as tensors. Private to model/.
#pragma once

#include "features/examples.hpp"
#include "model/network.hpp"

namespace foresee {

constexpr int64_t kNoTarget = -100;

// Positions go by time, then by example, and are padded to a full window. Features are still bytes.
struct Batch {
  explicit Batch(std::span<const Example> examples);

  // Puts `change(tensor)` in the place of each tensor.
  void transform(const std::function<Tensor(const Tensor&)>& change);
  size_t byte_count() const;

  int64_t width = 0;
  size_t token_count = 0;
  Tensor word_parts;  // [words, kWordParts]. Each word is embedded once, however often the batch has it.

  // [positions, ...]
  Tensor token_words, token_features, gap_inputs, topic_words, type_features, hint_types, hint_shares, gaps, types;
  Tensor sequel_inputs, sequels;
  // [ranked positions]
  Tensor ranked_rows, ranked_types, truths;
  // [ranked positions * kTrainedCandidates, ...]
  Tensor candidate_words, candidate_rows, candidate_features, log_weights;
};

}  // namespace foresee
