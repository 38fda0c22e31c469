// The comments, strings and names of a group of files, kept as text so that the speller can find how they go on.
// Nothing that may be a secret is kept.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <string>

#include "project/tables.hpp"

namespace foresee {

// Texts are compared whatever their case and whatever parts their words, so that `ring buffer` finds `RING_BUFFER`.
constexpr char folded(char byte) {
  const auto value = static_cast<unsigned char>(byte);
  const auto lower = static_cast<unsigned char>(value | 0x20);
  const bool is_letter = static_cast<unsigned char>(lower - 'a') < 26;
  const bool stays = static_cast<unsigned char>(value - '0') < 10 || value >= 0x80;
  return is_letter ? static_cast<char>(lower) : stays ? byte : ' ';
}

// With a line feed for each line end.
std::string with_line_feeds(std::string_view text);

// A comment without what may be a secret, which leaves NULs in its place. It is empty if it speaks of one.
std::string harmless_part_of(std::string_view comment);

struct ProsePiece {
  WordId word = kNoWord;  // Of a name or a string.
  std::string text;
};

// Each name and string comes once.
std::vector<ProsePiece> prose_of(std::string_view text, std::span<const Token> tokens);

struct PlaceSpan {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool holds(size_t place) const { return place >= begin && place < end; }
};

class Prose {
 public:
  Prose() = default;
  Prose(std::span<const std::vector<ProsePiece>> files, const absl::flat_hash_set<WordId>& secrets);

  // A NUL stands before and after each piece.
  std::string_view text() const { return text_; }
  uint32_t start_of(size_t file) const { return file_starts_[file]; }
  // Adds places that may follow the end of `context`: the nearest to a span, and none inside it.
  void find(std::string_view context, PlaceSpan skipped, std::vector<uint32_t>& places) const;
  void find_string(WordId word, std::vector<PlaceSpan>& spans) const;
  size_t memory_bytes() const;

 private:
  static constexpr std::array<size_t, 3> kOrders = {3, 6, 11};

  struct Literal {
    WordId word;
    PlaceSpan span;
  };

  std::string text_;
  std::vector<uint32_t> file_starts_;
  std::vector<Literal> strings_;  // By word.
  std::array<PlaceTable, kOrders.size()> places_;
};

}  // namespace foresee
