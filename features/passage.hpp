// Earlier places that resemble the cursor's, and the measure of that.
#pragma once

#include "project/contexts.hpp"

namespace foresee {

// An earlier place whose last tokens resemble the cursor's.
struct Passage {
  const TokenStream* stream;
  uint32_t place;
  uint32_t end;  // Of the tokens that may be read after it.
  float score;   // 0 to 1.
  float vote;    // The votes of one source's passages add up to 1 at most.

  WordId follower() const { return stream->words()[place]; }
};

// Scores how alike the tokens before two places are. Nearer tokens weigh more, and so do names and literals.
class Likeness {
 public:
  Likeness(const TokenStream& stream, size_t cursor)
      : types_(stream.types() + cursor - kCompared), prints_(stream.prints() + cursor - kCompared) {
    static constexpr std::array<uint8_t, kCompared> kWeights = {
        2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 11, 12, 14, 16, 18, 20, 23, 26, 30, 34, 39, 44, 50};
    type_weights_ = kWeights;
    for (int i = 0; i < kCompared; ++i) {
      word_weights_[i] = types_[i] < kOpenTypeCount ? static_cast<uint8_t>(kWeights[i] * 2) : 0;
      total_ += type_weights_[i] + word_weights_[i];
    }
  }

  float score(const TokenStream& stream, uint32_t place) const {
    const uint8_t* const types = stream.types() + place - kCompared;
    const uint8_t* const prints = stream.prints() + place - kCompared;
    uint16_t sum = 0;
    for (int i = 0; i < kCompared; ++i) {
      const auto same_type = static_cast<uint8_t>(-static_cast<int>(types[i] == types_[i]));
      const auto same_word = static_cast<uint8_t>(-static_cast<int>(prints[i] == prints_[i]));
      sum += static_cast<uint8_t>((same_type & type_weights_[i]) + (same_word & word_weights_[i]));
    }
    return static_cast<float>(sum) / static_cast<float>(total_);
  }

 private:
  static constexpr int kCompared = TokenStream::kMargin;

  const uint8_t* types_;
  const uint8_t* prints_;
  std::array<uint8_t, kCompared> type_weights_{};
  std::array<uint8_t, kCompared> word_weights_{};
  int total_ = 0;
};

}  // namespace foresee
