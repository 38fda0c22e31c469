// The spellings behind word ids, their subwords, and the search for those that start with what was typed.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>

#include <span>
#include <string>
#include <vector>

#include "lexer/token.hpp"

namespace foresee {

// Whether a subword ends before `text[at]`: `HTTPServer_v2` has HTTP, Server, v and 2.
inline bool is_subword_boundary(std::string_view text, size_t at) {
  if (at == 0 || at >= text.size()) return true;
  const unsigned char before = text[at - 1];
  const unsigned char here = text[at];
  if (absl::ascii_islower(here)) return !absl::ascii_isalpha(before);
  if (absl::ascii_isdigit(here)) return !absl::ascii_isdigit(before);
  if (!absl::ascii_isupper(here)) return true;
  return !absl::ascii_isupper(before) || (at + 1 < text.size() && absl::ascii_islower(text[at + 1]));
}

// Calls `visit` with each subword of a name or of prose.
template <typename Visit>
void for_each_subword_text(std::string_view text, const Visit& visit) {
  for (size_t at = 0; at < text.size();) {
    if (!absl::ascii_isalnum(text[at])) {
      at += text[at] == '\\' ? 2 : 1;
      continue;
    }
    const size_t start = at++;
    while (!is_subword_boundary(text, at)) ++at;
    visit(text.substr(start, at - start));
  }
}

// The same whatever the subword's case.
inline uint32_t hash_subword(std::string_view subword) {
  uint32_t hash = 0;
  for (const char byte : subword) hash = hash * 131 + (byte | 0x20);
  return hash_pair(hash, 0);
}

// Calls `visit` with the hash of each.
template <typename Visit>
void for_each_subword(std::string_view text, const Visit& visit) {
  for_each_subword_text(text, [&](std::string_view subword) { visit(hash_subword(subword)); });
}

// Sorts subwords into kinds, from a list of words for each kind. Any other subword is of the enum's first kind.
template <typename Kind>
class WordTable {
 public:
  WordTable(std::initializer_list<std::pair<Kind, std::string_view>> lists) {
    for (const auto& [kind, words] : lists) for_each_subword(words, [&](uint32_t subword) { kinds_[subword] = kind; });
  }

  Kind find(std::string_view subword) const {
    const auto found = kinds_.find(hash_subword(subword));
    return found == kinds_.end() ? Kind{} : found->second;
  }

 private:
  absl::flat_hash_map<uint32_t, Kind> kinds_;
};

// Whether a token's text is worth offering again: whole, on one line, and not long.
bool is_suggestible(TokenType type, std::string_view text);

// The first eight bytes of a text, as a number that sorts as the text does.
uint64_t sort_key_of(std::string_view text);

// The sort keys of the texts that may start with a prefix.
struct SortKeyRange {
  explicit SortKeyRange(std::string_view prefix)
      : low(sort_key_of(prefix)), span(prefix.size() >= 8 ? 0 : UINT64_MAX >> (8 * prefix.size())) {}
  bool holds(uint64_t sort_key) const { return sort_key - low <= span; }

  uint64_t low;
  uint64_t span;
};

// Words with their spellings and how often each was added.
class Lexicon {
 public:
  struct Entry {
    WordId word;
    uint32_t count;
    uint32_t text_offset;
    uint32_t length;
  };

  void add(WordId word, std::string_view text, uint32_t count = 1);
  const Entry* find(WordId word) const {
    const auto found = index_.find(word);
    return found == index_.end() ? nullptr : &entries_[found->second];
  }
  std::string_view text_of(const Entry& entry) const { return {&text_[entry.text_offset], entry.length}; }
  std::span<const Entry> entries() const { return entries_; }
  size_t memory_bytes() const { return text_.capacity() + entries_.capacity() * (sizeof(Entry) + 20); }

  template <typename Visit>
  void for_each_with_prefix(std::string_view prefix, const Visit& visit) const {
    const SortKeyRange range(prefix);
    for (size_t i = 0; i < sort_keys_.size(); ++i) {
      if (range.holds(sort_keys_[i]) && text_of(entries_[i]).starts_with(prefix)) visit(entries_[i]);
    }
  }

 private:
  absl::flat_hash_map<WordId, uint32_t> index_;
  std::vector<Entry> entries_;
  std::vector<uint64_t> sort_keys_;
  std::string text_;
};

}  // namespace foresee
