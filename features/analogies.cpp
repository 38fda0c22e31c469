// The candidates that similar passages suggest: the word that came next there, or what stands to this text as that
// word stands to the passage.
#include <absl/strings/match.h>
#include <absl/strings/str_format.h>
#include <absl/strings/strip.h>

#include <charconv>
#include <cmath>

#include "features/providers.hpp"

namespace foresee {
namespace {

// The subwords in which two names differ: `get_width` and `get_height` give `width` and `height`.
std::pair<std::string_view, std::string_view> difference(std::string_view from, std::string_view to) {
  size_t start = common_prefix_length(from, to);
  while (!is_subword_boundary(from, start) || !is_subword_boundary(to, start)) --start;
  size_t tail = 0;
  while (start + tail < std::min(from.size(), to.size()) && from[from.size() - 1 - tail] == to[to.size() - 1 - tail])
    ++tail;
  while (!is_subword_boundary(from, from.size() - tail) || !is_subword_boundary(to, to.size() - tail)) --tail;
  return {from.substr(start, from.size() - start - tail), to.substr(start, to.size() - start - tail)};
}

// Puts `to` in the place of the subwords `from`, in their case. Empty if the word lacks them.
std::string reword(std::string_view word, std::string_view from, std::string_view to) {
  for (size_t at = 0; !from.empty() && at + from.size() <= word.size(); ++at) {
    if ((word[at] | 0x20) != (from[0] | 0x20)) continue;
    const std::string_view found = word.substr(at, from.size());
    if (!absl::EqualsIgnoreCase(found, from) || !is_subword_boundary(word, at) ||
        !is_subword_boundary(word, at + from.size()))
      continue;
    std::string replacement(to);
    if (found != from && !to.empty()) {
      std::ranges::none_of(found, absl::ascii_islower) ? absl::AsciiStrToUpper(&replacement)
                                                       : absl::AsciiStrToLower(&replacement);
      if (absl::ascii_isupper(found[0])) replacement[0] = absl::ascii_toupper(replacement[0]);
    }
    return std::string(word).replace(at, from.size(), replacement);
  }
  return {};
}

// Of a plain decimal or hexadecimal number.
std::optional<int64_t> value_of(std::string_view text) {
  const bool is_hex = absl::ConsumePrefix(&text, "0x");
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, is_hex ? 16 : 10);
  return error == std::errc() && end == text.data() + text.size() ? std::optional<int64_t>(value) : std::nullopt;
}

std::string spelled_like(std::string_view model, int64_t value) {
  if (value < 0) return {};
  if (!model.starts_with("0x")) return std::to_string(value);
  const int digits = static_cast<int>(model.size()) - 2;
  return std::ranges::any_of(model, absl::ascii_isupper) ? absl::StrFormat("0x%0*X", digits, value)
                                                         : absl::StrFormat("0x%0*x", digits, value);
}

// Empty where the position can spell the word.
std::string_view text_in_passage(const Position& position, int source, uint32_t place) {
  switch (source) {
    case kBelow: return position.suffix()->text_at(place);
    case kInOtherEdits: return position.edits().text_at(place);
    case kInDeleted: return position.edits().original().text_at(place);
    default: return {};
  }
}

// If the passage goes on with a name that it used shortly before, this text may go on with the one in that place.
void add_renamed(const Position& position, const Passage& passage, int source, Pool& pool) {
  const Buffer& buffer = position.buffer();
  // What lies farther back than this from a place below the cursor may be the cursor's own line.
  const auto reach = static_cast<ptrdiff_t>(
      std::min<size_t>({source == kBelow ? TokenStream::kMargin : 96U, passage.place, buffer.cursor()}));
  const WordId* const there = passage.stream->words() + passage.place;
  const WordId* const here = buffer.stream().words() + buffer.cursor();
  for (ptrdiff_t back = 1; back <= reach; ++back) {
    if (there[-back] != *there) continue;
    // The two texts may have drifted apart by a few tokens.
    for (const ptrdiff_t drift : {0, 1, -1, 2, -2, 3, -3, 4, -4}) {
      const WordId* const match = here - back + drift;
      if (match >= here || type_of(match[-1]) != type_of(there[-back - 1]) ||
          (match + 1 < here && type_of(match[1]) != type_of(there[-back + 1])))
        continue;
      Candidate* const found = pool.entry(*match);
      if (found == nullptr) continue;
      raise(*match == *there && source <= kBelow ? found->evidence.same_as_in_passage : found->evidence.renamed[source],
            level_of(passage.score * (drift == 0 ? 2.0F : 1.0F)));
      found->prior += prior::kAnalogy * passage.score;
      return;
    }
  }
}

// If this text has `height` where the passage has `width`, then `set_width` there suggests `set_height` here.
void add_reworded(const Position& position, const Passage& passage, int source, Pool& pool) {
  constexpr int kMostPairs = 4;
  const Buffer& buffer = position.buffer();
  const auto spell = [&](uint32_t place) {
    const std::string_view known = text_in_passage(position, source, place);
    return known.empty() ? position.spelling_of(passage.stream->words()[place]) : known;
  };
  const std::string_view word = spell(passage.place);
  if (word.empty() || !is_suggestible(pool.type(), word)) return;
  const size_t reach = std::min<size_t>({TokenStream::kMargin, passage.place, buffer.cursor()});
  int pairs = 0;
  for (uint32_t back = 1; back <= reach && pairs < kMostPairs; ++back) {
    const WordId there = passage.stream->words()[passage.place - back];
    const Token& here = buffer.tokens()[buffer.cursor() - back];
    if (there == here.word || there < kFirstOpenWord || type_of(there) != here.type || there == passage.follower())
      continue;
    ++pairs;
    const auto [from, to] = difference(spell(passage.place - back), here.text(buffer.text()));
    if (to.find_first_of("\"'\\") != std::string_view::npos) continue;
    if (Candidate* const found = pool.coin(reword(word, from, to))) {
      raise(found->evidence.reworded[source], level_of(0.5F + 1.5F * passage.score));
      found->prior += prior::kRewordedAtAll + prior::kAnalogy * passage.score;
      return;
    }
  }
}

// The passage may have a few statements that this text does without.
void add_upcoming(const Position& position, const Passage& passage, int source, Pool& pool) {
  constexpr uint32_t kReach = 64;
  const WordId* const words = passage.stream->words();
  const auto end = static_cast<uint32_t>(std::min<size_t>(passage.place + kReach, passage.end));
  for (uint32_t place = passage.place + 1; place < end; ++place) {
    if (!plays_same_part(static_cast<TokenType>(passage.stream->types()[place - 1]), position.last_type())) continue;
    Candidate* const found = pool.entry(words[place], text_in_passage(position, source, place));
    if (found == nullptr) continue;
    const float weight = passage.score * 32 / static_cast<float>(32 + place - passage.place);
    raise(found->evidence.soon_in_passage[source], level_of(3 * weight));
    found->prior += prior::kSoonInPassage * weight;
  }
}

// The number after the passage's, and the next in the series that it forms with the one before it.
void add_numbers(const Position& position, const Passage& passage, Pool& pool) {
  const Buffer& buffer = position.buffer();
  const std::string_view text = position.spelling_of(passage.follower());
  const std::optional<int64_t> value = value_of(text);
  if (!value) return;
  if (Candidate* const found = pool.coin(spelled_like(text, *value + 1))) {
    found->evidence.incremented = level_of(2 * passage.score);
    found->prior += prior::kAnalogy * passage.score;
  }
  const size_t period = buffer.cursor() - passage.place;
  const int32_t earlier = buffer.earlier_place(kOneToken, static_cast<int32_t>(passage.place));
  const bool is_periodic = period <= passage.place && buffer.tokens()[passage.place - period].type == TokenType::Number;
  if (!is_periodic && earlier < 0) return;
  const std::optional<int64_t> before =
      value_of(buffer.tokens()[is_periodic ? passage.place - period : earlier].text(buffer.text()));
  if (!before || before == value) return;
  const bool doubles = *value == *before * 2 && *value > 2;
  if (Candidate* const found = pool.coin(spelled_like(text, doubles ? *value * 2 : *value * 2 - *before))) {
    found->evidence.continues_series = level_of(passage.score * (is_periodic ? 2.0F : 1.0F));
    found->prior += prior::kAnalogy * passage.score;
  }
}

void add_follower(const Position& position, const Passage& passage, int source, Pool& pool) {
  Candidate* const found = pool.entry(passage.follower(), text_in_passage(position, source, passage.place));
  if (found == nullptr) return;
  if (passage.vote > 0) pool.tally(*found, passage.vote);
  raise(found->evidence.passage_score[source], level_of(2 * passage.score));
  found->prior += prior::kPassageVote * passage.vote + prior::kPassageScore * passage.score;
}

}  // namespace

void from_passages(const Position& position, Pool& pool) {
  for (int source = 0; source < kPassageSourceCount; ++source) {
    const std::span<const Passage> passages = position.passages(source);
    bool wants_numbers = source == kAbove && pool.type() == TokenType::Number;
    for (size_t rank = 0; rank < passages.size(); ++rank) {
      const Passage& passage = passages[rank];
      const bool is_best = rank < Position::kBestPassages;
      if (is_best && pool.type() == TokenType::Identifier) add_upcoming(position, passage, source, pool);
      if (type_of(passage.follower()) != pool.type()) continue;
      add_follower(position, passage, source, pool);
      if (!is_best) continue;
      add_renamed(position, passage, source, pool);
      add_reworded(position, passage, source, pool);
      if (std::exchange(wants_numbers, false)) add_numbers(position, passage, pool);
    }
    pool.settle([&](Candidate& candidate, float votes) {
      candidate.evidence.passage_votes[source] = level_of(2 * std::sqrt(votes));
    });
  }
}

// As in `memcmp(line, "quit", 4)`.
void from_string_length(const Position& position, Pool& pool) {
  const std::span<const Token> tokens = position.buffer().tokens();
  if (pool.type() != TokenType::Number || tokens.size() < 2 || tokens.back().type != TokenType::Comma ||
      tokens[tokens.size() - 2].type != TokenType::String)
    return;
  const std::string_view text = tokens[tokens.size() - 2].text(position.buffer().text());
  if (Candidate* const found = pool.coin(std::to_string(std::ssize(text) - 2 - std::ranges::count(text, '\\')))) {
    found->evidence.is_string_length = kOn;
    found->prior += prior::kStringLength;
  }
}

}  // namespace foresee
