// The places where the text before the cursor, or its last few bytes, has been written before.
#pragma once

#include "features/inputs.hpp"
#include "project/view.hpp"

namespace foresee {

// What the speller predicts: a byte, or this for the end of the name or of the edit.
constexpr char kEndSymbol = '\0';

struct Match {
  MatchSource source;
  char next;
  uint8_t exact_length;
  uint8_t folded_length;
  bool is_aligned;    // It has all of the subword under way, from the start of one.
  uint32_t distance;  // In bytes from the cursor, or from the buffer's place among the project's files.
};

// Of the subword that `text` ends in.
size_t subword_length(std::string_view text);

class Matcher {
 public:
  // `deleted` is what stood just before `below` in the original. The shards must outlive the matcher.
  Matcher(std::string above, std::string below, std::string deleted, std::span<const NearShard> shards);

  std::string_view text() const { return above_; }
  void push(char byte);
  // They last until the next call.
  std::span<const Match> find();

 private:
  struct Place {
    MatchSource source;
    uint32_t offset;
    const NearShard* shard;  // For a place in the project.

    auto operator<=>(const Place&) const = default;
  };

  std::vector<Place> places_after(size_t end, bool with_short_contexts) const;
  void add_resumed(size_t word_end, bool (*is_in_word)(char));
  std::string_view text_of(const Place& place) const;
  void add(const Place& place, MatchSource source, size_t exact_length, size_t folded_length, bool is_aligned);

  std::string above_, below_, deleted_;
  std::string folded_above_, folded_below_, folded_deleted_;
  std::span<const NearShard> shards_;
  absl::flat_hash_map<size_t, std::vector<Place>> before_words_;  // By where the word starts.
  std::vector<Match> matches_;
};

// How many bytes two texts end with in common, up to `most`.
size_t common_ending(std::string_view first, std::string_view second, size_t most);
size_t common_folded_ending(std::string_view first, std::string_view second, size_t most);

}  // namespace foresee
