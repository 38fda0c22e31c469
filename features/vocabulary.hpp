// The rows of the embedding table that a word adds up. Common words and their subwords have a row each. All others
// share rows by their hash, which only tuning to a project fills, so the shipped model cannot learn one project's
// names.
#pragma once

#include "project/words.hpp"

namespace foresee {

// The word's shape, the whole word, and its last four subwords. Row 0 is blank.
constexpr int kWordParts = 6;
using WordParts = std::array<int16_t, kWordParts>;

constexpr int kMostCommonWords = 7000;
constexpr int kFirstProjectRow = 14336;
constexpr int kWordRows = 22528;

class Vocabulary {
 public:
  Vocabulary() = default;
  explicit Vocabulary(const Lexicon& common);

  WordParts parts_of(WordId word, std::string_view text) const;

 private:
  absl::flat_hash_map<WordId, int16_t> words_;
  absl::flat_hash_map<uint32_t, int16_t> subwords_;  // The row after each is for the end of a name.
};

}  // namespace foresee
