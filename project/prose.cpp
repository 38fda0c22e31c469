#include "project/prose.hpp"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstring>

#include "project/secrets.hpp"
#include "project/words.hpp"

namespace foresee {
namespace {

constexpr size_t kMostPlacesOfOrder = 24;

// `end` is just past the bytes, which are folded already.
uint32_t key_before(const char* end, size_t order) {
  uint64_t head = 0;
  uint32_t rest = 0;
  const size_t head_length = std::min(order, sizeof(head));
  std::memcpy(&head, end - head_length, head_length);
  std::memcpy(&rest, end - order, order - head_length);
  // Rules and indentation fold to this, and would fill one slot for nothing.
  if (head == (0x2020202020202020ULL >> (64 - 8 * head_length))) return PlaceTable::kNoKey;
  return hash_pair(static_cast<uint32_t>(head) + rest * 0x9e3779b1, static_cast<uint32_t>(head >> 32));
}

}  // namespace

std::string with_line_feeds(std::string_view text) {
  if (text.find('\r') == std::string_view::npos) return std::string(text);
  return absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
}

std::string harmless_part_of(std::string_view comment) {
  if (speaks_of_secret(comment) || looks_secret(comment)) return {};
  std::string text(comment);
  const auto hide = [&](size_t begin, size_t end) { text.replace(begin, end - begin, end - begin, '\0'); };
  // Code that is commented out has literals whose place nobody judges.
  for (size_t open = 0, close = 0; (open = comment.find('"', close)) != std::string_view::npos; ++close) {
    close = std::min(comment.find('"', open + 1), comment.size());
    hide(open + 1, close);
  }
  for (size_t start = 0, end = 0; start < comment.size(); start = end + 1) {
    end = std::min(comment.find_first_of(" \t\n\"'(){}[]<>,;:=./_", start), comment.size());
    const std::string_view word = comment.substr(start, end - start);
    if (is_odd_word(word) || word.starts_with("0x")) hide(start, end);
  }
  return text;
}

std::vector<ProsePiece> prose_of(std::string_view text, std::span<const Token> tokens) {
  std::vector<ProsePiece> pieces;
  absl::flat_hash_set<WordId> seen;
  size_t gap_start = 0;
  const auto add_comments = [&](size_t gap_end) {
    const std::string_view gap = text.substr(gap_start, gap_end - gap_start);
    if (const size_t first = gap.find('/'); first != std::string_view::npos)
      pieces.push_back({kNoWord, harmless_part_of(with_line_feeds(absl::StripAsciiWhitespace(gap.substr(first))))});
  };
  for (const Token& token : tokens) {
    if (token.layout.after_comment) add_comments(token.byte_offset);
    gap_start = token.end_offset();
    if ((token.type == TokenType::String || token.type == TokenType::Identifier) && seen.insert(token.word).second)
      pieces.push_back({token.word, with_line_feeds(token.text(text))});
  }
  add_comments(text.size());
  return pieces;
}

Prose::Prose(std::span<const std::vector<ProsePiece>> files, const absl::flat_hash_set<WordId>& secrets)
    : text_(kOrders.back(), '\0') {
  // Twice is enough for a name to stay when any one file is left out.
  absl::flat_hash_map<WordId, int> copies;
  std::vector<std::string_view> secret_texts;
  for (const std::vector<ProsePiece>& pieces : files) {
    file_starts_.push_back(text_.size());
    for (const auto& [word, text] : pieces) {
      if (!is_name(word) && secrets.contains(word)) {
        secret_texts.push_back(content_of(text));
      } else if (!(is_name(word) && ++copies[word] > 2) && text_.size() + text.size() < PlaceTable::kMostPlaces) {
        const auto begin = static_cast<uint32_t>(text_.size());
        text_.append(text).push_back('\0');
        if (word != kNoWord && !is_name(word)) strings_.push_back({word, {begin, static_cast<uint32_t>(text_.size())}});
      }
    }
  }
  file_starts_.push_back(text_.size());
  text_.shrink_to_fit();
  blank_out(text_, secret_texts);
  std::ranges::stable_sort(strings_, {}, &Literal::word);

  std::string plain(text_.size(), ' ');
  std::ranges::transform(text_, plain.begin(), folded);
  std::vector<uint32_t> keys(text_.size(), PlaceTable::kNoKey);
  for (size_t order = 0; order < kOrders.size(); ++order) {
    for (size_t place = kOrders.back(); place < keys.size(); ++place)
      keys[place] = key_before(&plain[place], kOrders[order]);
    places_[order] = PlaceTable(keys);
  }
}

void Prose::find(std::string_view context, PlaceSpan skipped, std::vector<uint32_t>& places) const {
  std::array<char, kOrders.back()> plain{};
  for (size_t back = 1; back <= plain.size(); ++back)
    plain[plain.size() - back] = back <= context.size() ? folded(context[context.size() - back]) : ' ';
  for (size_t order = 0; order < kOrders.size(); ++order) {
    if (const uint32_t key = key_before(plain.data() + plain.size(), kOrders[order]); key != PlaceTable::kNoKey)
      places_[order].find_near(key, skipped.begin, skipped.end, kMostPlacesOfOrder, places);
  }
}

void Prose::find_string(WordId word, std::vector<PlaceSpan>& spans) const {
  for (const Literal& string : std::ranges::equal_range(strings_, word, {}, &Literal::word))
    spans.push_back(string.span);
}

size_t Prose::memory_bytes() const {
  size_t bytes = text_.size() + strings_.capacity() * sizeof(Literal);
  for (const PlaceTable& table : places_) bytes += table.memory_bytes();
  return bytes;
}

}  // namespace foresee
