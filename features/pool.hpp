// The words of one open type that providers have nominated at a position, each with its evidence. It owns their text,
// so it outlives the position.
#pragma once

#include <memory_resource>

#include "features/position.hpp"

namespace foresee {

struct Candidate {
  WordId word = kNoWord;
  float prior = 0;  // A rough sum of the evidence: see priors.hpp.
  float tally = 0;  // See Pool::tally().
  bool is_picked = false;
  std::string_view text;  // Looked up when it is needed, if no provider knew it.
  Evidence evidence{};
};

class Pool {
 public:
  static constexpr size_t kMostEntries = 4000;

  void reset(TokenType type);
  // Starts from the entries of `other` that begin with `typed`.
  void reset_from(Pool& other, const Position& position, std::string_view typed);
  TokenType type() const { return type_; }

  // Null for a word of another type, or for a new one when the pool is closed or full. Entries never move.
  Candidate* entry(WordId word, std::string_view text = {}) {
    return word >= kFirstOpenWord && type_of(word) == type_ ? find_or_add(word, text) : nullptr;
  }
  void add(WordId word, float prior, std::string_view text = {});
  void add(const SymbolRef& symbol, float prior) { add(symbol->name, prior, symbol.name()); }
  // A word that may exist nowhere yet. Null unless it is one token of the pool's type.
  Candidate* coin(const std::string& text);
  // No new word gets in after this.
  void close() { is_closed_ = true; }

  // For evidence that is a sum. settle() calls `note(candidate, sum)` for each that has been tallied since the last.
  void tally(Candidate& candidate, float amount) {
    if (candidate.tally == 0) tallied_.push_back(&candidate);
    candidate.tally += amount;
  }
  template <typename Note>
  void settle(const Note& note) {
    for (Candidate* candidate : tallied_) note(*candidate, std::exchange(candidate->tally, 0));
    tallied_.clear();
  }

  std::span<Candidate> entries() { return entries_; }
  // Up to `most` words that begin with `typed` and have not been picked before, by falling prior.
  std::vector<const Candidate*> pick(const Position& position, size_t most, std::string_view typed = {});

 private:
  Candidate* find_or_add(WordId word, std::string_view text);
  std::string_view spell(Candidate& candidate, const Position& position);
  std::string_view copy_of(std::string_view text);

  TokenType type_ = TokenType::Identifier;
  bool is_closed_ = false;
  std::vector<Candidate> entries_;
  std::array<uint16_t, 8192> slots_{};  // An open-addressed table of entry numbers, counted from 1.
  std::vector<Candidate*> tallied_;
  std::array<char, 16384> first_texts_{};
  std::pmr::monotonic_buffer_resource texts_{first_texts_.data(), first_texts_.size()};
};

}  // namespace foresee
