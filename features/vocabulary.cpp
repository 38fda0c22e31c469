#include "features/vocabulary.hpp"

#include <algorithm>

namespace foresee {
namespace {

constexpr int kShapeRows = 512;
constexpr int kCharacterRows = 256;

int16_t project_row(uint32_t hash) {
  return static_cast<int16_t>(kFirstProjectRow + hash % (kWordRows - kFirstProjectRow));
}

int16_t shape_of(TokenType type, std::string_view text) {
  const bool has_upper = std::ranges::any_of(text, absl::ascii_isupper);
  const bool has_lower = std::ranges::any_of(text, absl::ascii_islower);
  const int length = text.size() < 2 ? 0 : text.size() < 5 ? 1 : text.size() < 13 ? 2 : 3;
  int shape = (has_upper ? 1 : 0) | (has_lower ? 2 : 0) | length << 2;
  if (type != TokenType::Identifier)
    return static_cast<int16_t>(300 + index_of(type) * 32 + shape +
                                (text.find('%') != std::string_view::npos ? 16 : 0));
  shape |= (text.find('_') != std::string_view::npos ? 16 : 0) | (text.starts_with('_') ? 32 : 0);
  shape |= (text.ends_with("_t") ? 64 : 0) | (absl::ascii_isdigit(text.back()) ? 128 : 0);
  return static_cast<int16_t>(1 + shape);
}

}  // namespace

Vocabulary::Vocabulary(const Lexicon& common) {
  std::vector<Lexicon::Entry> entries(common.entries().begin(), common.entries().end());
  std::ranges::stable_sort(entries, std::greater(), &Lexicon::Entry::count);
  entries.resize(std::min<size_t>(entries.size(), kMostCommonWords));
  int16_t row = kShapeRows + kCharacterRows;
  for (const Lexicon::Entry& entry : entries) words_[entry.word] = row++;
  for (const Lexicon::Entry& entry : entries) {
    if (!is_name(entry.word)) continue;
    for_each_subword(common.text_of(entry), [&](uint32_t subword) {
      if (row + 2 <= kFirstProjectRow && subwords_.try_emplace(subword, row).second) row += 2;
    });
  }
}

WordParts Vocabulary::parts_of(WordId word, std::string_view text) const {
  const TokenType type = type_of(word);
  WordParts parts{};
  if (!is_open(type) || text.empty()) return parts;
  parts[0] = shape_of(type, text);
  // A string's text never reaches the weights, since it may be a secret.
  if (type == TokenType::String) return parts;
  const auto whole = words_.find(word);
  parts[1] = whole != words_.end()          ? whole->second
             : type == TokenType::Character ? static_cast<int16_t>(kShapeRows + word % kCharacterRows)
                                            : project_row(word);
  if (type != TokenType::Identifier) return parts;
  // The last four subwords, since the first are mostly the project's prefix.
  std::array<uint32_t, 4> subwords{};
  for_each_subword(text, [&](uint32_t subword) { subwords = {subwords[1], subwords[2], subwords[3], subword}; });
  for (size_t i = 0; i < subwords.size(); ++i) {
    if (subwords[i] == 0) continue;
    const int ends_name = i + 1 == subwords.size() ? 1 : 0;
    const auto found = subwords_.find(subwords[i]);
    parts[2 + i] = found != subwords_.end() ? static_cast<int16_t>(found->second + ends_name)
                                            : project_row(subwords[i] + ends_name);
  }
  return parts;
}

}  // namespace foresee
