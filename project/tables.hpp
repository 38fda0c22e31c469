// Read-only tables from a context's key to what followed it, and to where it occurred.
#pragma once

#include <span>
#include <vector>

#include "lexer/token.hpp"

namespace foresee {

// A follower is a name or a literal, or else a token type together with the gap before it.
struct Follower {
  WordId word;
  uint32_t count;

  static constexpr WordId of_type(TokenType type, Gap gap) { return index_of(type) | static_cast<WordId>(gap) << 8; }
  bool is_type() const { return word < kFirstOpenWord; }
  TokenType type() const { return static_cast<TokenType>(word & 0xff); }
  Gap gap() const { return static_cast<Gap>(word >> 8); }
};

struct KeyedFollower {
  uint32_t key;
  Follower follower;
};

constexpr uint64_t pack_sighting(uint32_t key, WordId word) { return uint64_t{key} << 32 | word; }

// Sorts and counts values made by pack_sighting.
std::vector<KeyedFollower> count_sightings(std::vector<uint64_t>& sightings);

class FollowerTable {
 public:
  FollowerTable() = default;
  // `sorted` is in the order of keys, then of words. A context keeps its `most_words` most frequent names and literals.
  FollowerTable(std::span<const KeyedFollower> sorted, size_t most_words);

  // The types come first.
  std::span<const Follower> find(uint32_t key) const;
  size_t memory_bytes() const { return (followers_.size() + contexts_.size()) * 8 + directory_.size() * 4; }

 private:
  struct Start {
    uint32_t key;
    uint32_t first_follower;
  };

  std::vector<Follower> followers_;
  std::vector<Start> contexts_;
  std::vector<uint32_t> directory_;  // The first context with each value of the key's top bits.
  int shift_ = 32;
};

class PlaceTable {
 public:
  static constexpr int kCheckBits = 10;
  static constexpr size_t kMostPlaces = size_t{1} << (32 - kCheckBits);

  static constexpr uint32_t kNoKey = 0;  // A place that is never looked for.

  PlaceTable() = default;
  explicit PlaceTable(std::span<const uint32_t> key_at_each_place);

  // Adds up to `most` places of a key, the nearest on both sides of the range [skip_begin, skip_end).
  void find_near(uint32_t key, uint32_t skip_begin, uint32_t skip_end, size_t most,
                 std::vector<uint32_t>& places) const;
  size_t memory_bytes() const { return (entries_.size() + directory_.size()) * 4; }

 private:
  std::vector<uint32_t> entries_;  // A place, and below it the key's low bits.
  std::vector<uint32_t> directory_;
  int shift_ = 32;
};

}  // namespace foresee
