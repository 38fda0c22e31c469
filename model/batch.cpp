#include "model/batch.hpp"

#include <ATen/ops/empty.h>

namespace foresee {
namespace {

constexpr CandidateInput kNoCandidate{.last_token = 0};

constexpr std::array kTensors = {
    &Batch::word_parts,  &Batch::token_words,     &Batch::token_features, &Batch::gap_inputs,
    &Batch::topic_words, &Batch::type_features,   &Batch::hint_types,     &Batch::hint_shares,
    &Batch::gaps,        &Batch::types,           &Batch::ranked_rows,    &Batch::ranked_types,
    &Batch::truths,      &Batch::candidate_words, &Batch::candidate_rows, &Batch::candidate_features,
    &Batch::log_weights, &Batch::sequel_inputs,   &Batch::sequels};

// Makes `tensor` anew, with a number or the bytes of a struct in each row, and gives the rows to fill.
template <typename Row>
Row* allocate(Tensor& tensor, size_t count) {
  const auto rows = static_cast<int64_t>(count);
  if constexpr (std::is_arithmetic_v<Row>) {
    tensor = at::empty({rows}, c10::CppTypeToScalarType<Row>::value);
  } else {
    tensor = at::empty({rows, sizeof(Row)}, at::kByte);
  }
  return static_cast<Row*>(tensor.mutable_data_ptr());
}

class WordNumbers {
 public:
  int64_t operator()(const WordParts& parts) {
    const auto [entry, is_new] = numbers_.try_emplace(parts, std::ssize(numbers_));
    if (is_new) parts_.insert(parts_.end(), parts.begin(), parts.end());
    return entry->second;
  }

  void store(Tensor& tensor) const { std::ranges::copy(parts_, allocate<int64_t>(tensor, parts_.size())); }

 private:
  absl::flat_hash_map<WordParts, int64_t> numbers_;
  std::vector<int64_t> parts_;
};

void fill_positions(Batch& batch, std::span<const Example> examples, WordNumbers& number_of) {
  const size_t count = examples.size() * kWindowTokens;
  auto* token_words = allocate<int64_t>(batch.token_words, count);
  auto* token_features = allocate<TokenFeatures>(batch.token_features, count);
  auto* gap_inputs = allocate<GapInput>(batch.gap_inputs, count);
  auto* topic_words = allocate<int64_t>(batch.topic_words, count * kTopicCount);
  auto* type_features = allocate<TypeFeatures>(batch.type_features, count);
  auto* hint_types = allocate<decltype(TypeInput::hint_types)>(batch.hint_types, count);
  auto* hint_shares = allocate<decltype(TypeInput::hint_shares)>(batch.hint_shares, count);
  auto* gaps = allocate<int64_t>(batch.gaps, count);
  auto* types = allocate<int64_t>(batch.types, count);
  auto* sequel_inputs = allocate<SequelInput>(batch.sequel_inputs, count);
  auto* sequels = allocate<int64_t>(batch.sequels, count);
  const Row padding{};
  for (size_t time = 0; time < kWindowTokens; ++time) {
    for (const Example& example : examples) {
      const Row& row = time < example.rows.size() ? example.rows[time] : padding;
      const bool has_token = row.type != TokenType::End;
      *token_words++ = number_of(row.token.word);
      *token_features++ = row.token.features;
      *gap_inputs++ = row.gap_input;
      for (const WordParts& topic : row.type_input.topics) *topic_words++ = number_of(topic);
      *type_features++ = row.type_input.features;
      *hint_types++ = row.type_input.hint_types;
      *hint_shares++ = row.type_input.hint_shares;
      *gaps++ = has_token ? static_cast<int64_t>(row.gap) : kNoTarget;
      *types++ = has_token ? index_of(row.type) : kNoTarget;
      *sequel_inputs++ = row.sequel_input;
      *sequels++ = row.sequel ? index_of(*row.sequel) : kNoTarget;
      batch.token_count += has_token ? 1 : 0;
    }
  }
}

void fill_ranked(Batch& batch, std::span<const Example> examples, WordNumbers& number_of) {
  // oneDNN prepares a kernel for each new shape, so the shapes are kept few.
  constexpr size_t kRoundTo = 32;
  size_t real = 0;
  for (const Example& example : examples) real += example.ranked.size();
  const size_t count = (real / kRoundTo + 1) * kRoundTo;
  auto* rows = allocate<int64_t>(batch.ranked_rows, count);
  auto* types = allocate<int64_t>(batch.ranked_types, count);
  auto* truths = allocate<int64_t>(batch.truths, count);
  auto* words = allocate<int64_t>(batch.candidate_words, count * kTrainedCandidates);
  auto* last_rows = allocate<int64_t>(batch.candidate_rows, count * kTrainedCandidates);
  auto* features = allocate<CandidateFeatures>(batch.candidate_features, count * kTrainedCandidates);
  auto* log_weights = allocate<float>(batch.log_weights, count * kTrainedCandidates);
  const auto add = [&](int64_t column, const RankedPosition& ranked, bool is_real) {
    const Example& example = examples[column];
    *rows++ = ranked.position * batch.width + column;
    *types++ = is_real ? index_of(example.rows[ranked.position].type) : 0;
    *truths++ = !is_real ? kNoTarget : ranked.truth < 0 ? kTrainedCandidates : ranked.truth;
    for (uint32_t i = 0; i < kTrainedCandidates; ++i) {
      const bool is_padding = i >= ranked.candidate_count;
      const CandidateInput& candidate = is_padding ? kNoCandidate : example.candidates[ranked.first_candidate + i];
      *words++ = is_padding ? 0 : number_of(candidate.word);
      *last_rows++ = candidate.last_token * batch.width + column;
      *features++ = candidate.features;
      *log_weights++ = is_padding ? -1e4F : example.log_weights[ranked.first_candidate + i];
    }
  };
  for (int64_t column = 0; column < batch.width; ++column) {
    for (const RankedPosition& ranked : examples[column].ranked) add(column, ranked, true);
  }
  for (; real < count; ++real) add(0, {}, false);
}

}  // namespace

Batch::Batch(std::span<const Example> examples) : width(std::ssize(examples)) {
  WordNumbers number_of;
  fill_positions(*this, examples, number_of);
  fill_ranked(*this, examples, number_of);
  number_of.store(word_parts);
}

void Batch::transform(const std::function<Tensor(const Tensor&)>& change) {
  for (Tensor Batch::* const tensor : kTensors) this->*tensor = change(this->*tensor);
}

size_t Batch::byte_count() const {
  size_t bytes = 0;
  for (Tensor Batch::* const tensor : kTensors) bytes += (this->*tensor).nbytes();
  return bytes;
}

}  // namespace foresee
