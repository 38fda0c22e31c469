// Gathers what each source says of the next byte, and describes the few bytes that have the most support.
#pragma once

#include <cmath>

#include "features/matches.hpp"

namespace foresee {

inline Level length_level(size_t length) { return level_of(0.55F * std::sqrt(static_cast<float>(length))); }

class Ballot {
 public:
  // `text` is all that comes before the byte.
  Ballot(SpeltKind kind, std::string_view text) : kind_(kind), text_(text) { tally_of_.fill(kNoTally); }

  void add_matches(std::span<const Match> matches);
  // Whole words with their probabilities, of which those that start with `typed` count.
  void add_choices(std::span<const std::pair<std::string_view, float>> choices, std::string_view typed);
  void add_subject(int subject, std::string_view name);
  // `rest` is what follows the cursor in the same comment or string.
  void count(std::string_view rest, SpellerInput& input);

 private:
  static constexpr int16_t kNoTally = -1;

  struct Votes {
    uint8_t longest_exact = 0, longest_folded = 0;
    uint32_t aligned = 0;
    Level nearness = 0;
    float by_length = 0, by_nearness = 0;

    void add(const Votes& other);
  };

  struct Tally {
    char symbol;
    std::array<Votes, kMatchSourceCount> votes{};
    float chosen = 0;
    Levels<kSubjectCount> subjects{};
  };

  Tally& tally_of(char byte);
  LetterFeatures describe(const Tally& tally) const;

  SpeltKind kind_;
  std::string_view text_;
  std::array<int16_t, 256> tally_of_{};
  std::vector<Tally> tallies_;
  Tally total_{};
};

}  // namespace foresee
