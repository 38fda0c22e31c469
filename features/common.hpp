// The names and numbers that many codebases share, and what they follow. A model file carries them, so that a lone file
// gets `printf` and `i++`. They hold no string or character literals.
#pragma once

#include "features/vocabulary.hpp"
#include "project/codebase.hpp"
#include "project/statistics.hpp"

namespace foresee {

class CommonWords {
 public:
  using Counts = std::array<std::vector<KeyedFollower>, kCommonContexts>;

  CommonWords() = default;
  // `spellings` has a line for each word: its count, a space and its text. `counts` are sorted.
  CommonWords(std::string spellings, Counts counts);

  // Keeps what at least three of the codebases have. Those with the same include folders are one, as parts of a tree.
  static CommonWords gather(std::span<const Codebase> codebases, int threads);

  const FollowerTable& followers(int context) const { return followers_[context]; }
  const Lexicon& lexicon() const { return lexicon_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }
  const std::string& spellings() const { return spellings_; }
  const Counts& counts() const { return counts_; }

 private:
  std::string spellings_;
  Counts counts_;
  Lexicon lexicon_;
  Vocabulary vocabulary_;
  std::array<FollowerTable, kCommonContexts> followers_;
};

}  // namespace foresee
