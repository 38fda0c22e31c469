#include "features/matches.hpp"

namespace foresee {
namespace {

constexpr size_t kLongestMatch = 48;

std::string folded_copy(std::string_view text) {
  std::string copy(text.size(), ' ');
  std::ranges::transform(text, copy.begin(), folded);
  return copy;
}

bool is_in_subword(char byte) { return folded(byte) != ' '; }
bool is_in_name(char byte) { return is_in_subword(byte) || byte == '_'; }

// Calls `visit` with the offsets that follow up to `most` occurrences, starting from the text's end or its start.
template <typename Visit>
size_t scan(std::string_view text, std::string_view needle, bool from_end, size_t most, const Visit& visit) {
  constexpr size_t kBlock = 64;
  if (needle.empty() || text.size() <= needle.size()) return 0;
  const size_t starts = text.size() - needle.size();
  const size_t middle = needle.size() / 2, last = needle.size() - 1;
  const char first_byte = needle[0], middle_byte = needle[middle], last_byte = needle[last];
  size_t found = 0;
  for (size_t done = 0; done < starts && found < most; done += kBlock) {
    const size_t count = std::min(kBlock, starts - done);
    const size_t first = from_end ? starts - done - count : done;
    const char* const block = &text[first];
    // With no branch the compiler tests a block in a few instructions, and most have nothing.
    uint8_t may_hold = count < kBlock ? 1 : 0;
    for (size_t i = 0; count == kBlock && i < kBlock; ++i) {
      may_hold |= static_cast<uint8_t>(block[i] == first_byte) & static_cast<uint8_t>(block[i + last] == last_byte) &
                  static_cast<uint8_t>(block[i + middle] == middle_byte);
    }
    for (size_t i = 0; may_hold != 0 && i < count && found < most; ++i) {
      const size_t start = first + (from_end ? count - 1 - i : i);
      if (text[start] != first_byte || text[start + last] != last_byte || !text.substr(start).starts_with(needle))
        continue;
      visit(start + needle.size());
      ++found;
    }
  }
  return found;
}

}  // namespace

size_t subword_length(std::string_view text) {
  size_t length = 0;
  while (length < std::min(text.size(), kLongestMatch) && is_in_subword(text[text.size() - 1 - length])) {
    const size_t start = text.size() - ++length;
    if (start > 0 && absl::ascii_isupper(text[start]) && absl::ascii_islower(text[start - 1])) break;
  }
  return length;
}

size_t common_ending(std::string_view first, std::string_view second, size_t most) {
  most = std::min({most, first.size(), second.size()});
  return std::mismatch(first.rbegin(), first.rbegin() + static_cast<ptrdiff_t>(most), second.rbegin()).first -
         first.rbegin();
}

size_t common_folded_ending(std::string_view first, std::string_view second, size_t most) {
  most = std::min({most, first.size(), second.size()});
  size_t length = 0;
  while (length < most && folded(first[first.size() - 1 - length]) == folded(second[second.size() - 1 - length]))
    ++length;
  return length;
}

Matcher::Matcher(std::string above, std::string below, std::string deleted, std::span<const NearShard> shards)
    : above_(std::move(above)),
      below_(std::move(below)),
      deleted_(std::move(deleted) + kEndSymbol),
      folded_above_(folded_copy(above_)),
      folded_below_(folded_copy(below_)),
      folded_deleted_(folded_copy(deleted_)),
      shards_(shards) {}

void Matcher::push(char byte) {
  above_ += byte;
  folded_above_ += folded(byte);
}

std::span<const Match> Matcher::find() {
  matches_.clear();
  const size_t subword = subword_length(above_);
  for (const Place& place : places_after(above_.size(), true)) {
    const std::string_view before = text_of(place).substr(0, place.offset);
    const size_t length = common_folded_ending(above_, before, kLongestMatch);
    if (length > 0) {
      add(place, place.source, common_ending(above_, before, kLongestMatch), length,
          length >= subword && subword_length(before) == subword);
    }
  }
  for (bool (*const is_in_word)(char) : {is_in_subword, is_in_name}) {
    constexpr size_t kFarthestBack = 64;
    size_t words = 0;
    for (size_t end = above_.size(); end > 0 && above_.size() - end < kFarthestBack && words < 2; --end) {
      if (!is_in_word(above_[end - 1]) || (end < above_.size() && is_in_word(above_[end]))) continue;
      add_resumed(end, is_in_word);
      ++words;
    }
  }
  return matches_;
}

// Places that may follow the first `end` bytes of the text above.
std::vector<Matcher::Place> Matcher::places_after(size_t end, bool with_short_contexts) const {
  constexpr size_t kNearBytes = 6000;
  constexpr size_t kMostPlaces = 24;
  const std::string_view exact = std::string_view(above_).substr(0, end);
  const std::string_view plain = std::string_view(folded_above_).substr(0, end);
  const auto last = [](std::string_view text, size_t count) {
    return text.substr(text.size() - std::min(count, text.size()));
  };
  std::vector<Place> places;
  for (const auto& [source, text, folded_text] :
       {std::tuple<MatchSource, std::string_view, std::string_view>(kMatchesAbove, exact, plain),
        {kMatchesBelow, below_, folded_below_},
        {kMatchesInDeleted, deleted_, folded_deleted_}}) {
    const bool from_end = source != kMatchesBelow;
    const auto look = [&, from = source](std::string_view where, std::string_view needle, size_t reach) {
      const size_t skipped = from_end ? where.size() - std::min(reach, where.size()) : 0;
      return scan(where.substr(skipped, reach), needle, from_end, kMostPlaces,
                  [&](size_t offset) { places.push_back({from, static_cast<uint32_t>(skipped + offset), nullptr}); });
    };
    if (with_short_contexts) {
      const size_t subword = subword_length(exact);
      const bool follows_separator = subword < end && plain[end - 1 - subword] == ' ';
      if (subword > 0)
        look(folded_text, last(plain, std::min<size_t>(subword + (follows_separator ? 1 : 0), 3)), kNearBytes);
      if (subword < 2) look(text, last(exact, 2), kNearBytes);
    }
    if (look(folded_text, last(plain, 4), SIZE_MAX) == kMostPlaces) look(text, last(exact, 10), SIZE_MAX);
  }
  std::vector<uint32_t> offsets;
  for (const NearShard& shard : shards_) {
    offsets.clear();
    shard.statistics->prose().find(exact, shard.left_out.prose, offsets);
    for (const uint32_t offset : offsets) places.push_back({kMatchesInProject, offset, &shard});
  }
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

// Where the text before a word has been written with another word, and has then gone on as it does here.
void Matcher::add_resumed(size_t word_end, bool (*is_in_word)(char)) {
  constexpr size_t kShortestLead = 4;
  size_t start = word_end;
  while (start > 0 && word_end - start < kLongestMatch && is_in_word(above_[start - 1])) --start;
  const std::string_view lead = std::string_view(above_).substr(0, start);
  const std::string_view tail = std::string_view(above_).substr(word_end);
  const auto [known, is_new] = before_words_.try_emplace(start);
  if (is_new) known->second = places_after(start, false);
  for (Place place : known->second) {
    const std::string_view text = text_of(place);
    const size_t word = place.offset;
    while (place.offset < text.size() && place.offset - word < kLongestMatch && is_in_word(text[place.offset]))
      ++place.offset;
    if (place.offset == word || !text.substr(place.offset).starts_with(tail)) continue;
    const size_t lead_length = common_ending(lead, text.substr(0, word), kLongestMatch);
    place.offset += tail.size();
    if (lead_length >= kShortestLead && place.offset < text.size())
      add(place, kMatchesResumed, lead_length, std::min(tail.size(), kLongestMatch), !tail.empty());
  }
}

std::string_view Matcher::text_of(const Place& place) const {
  if (place.shard != nullptr) return place.shard->statistics->prose().text();
  return place.source == kMatchesAbove ? above_ : place.source == kMatchesBelow ? below_ : deleted_;
}

void Matcher::add(const Place& place, MatchSource source, size_t exact_length, size_t folded_length, bool is_aligned) {
  const std::string_view text = text_of(place);
  size_t distance = place.source == kMatchesBelow ? place.offset : text.size() - place.offset;
  if (place.shard != nullptr) {
    const auto& [own, hidden] = std::tie(place.shard->left_out.prose, place.shard->left_out.secret_prose);
    const auto holds_it = [&](PlaceSpan span) { return span.holds(place.offset); };
    if (holds_it(own) || std::ranges::any_of(hidden, holds_it)) return;
    distance = (place.offset < own.begin ? own.begin - place.offset : place.offset - own.end) / 16;
  }
  matches_.push_back({source, text[place.offset], static_cast<uint8_t>(exact_length),
                      static_cast<uint8_t>(folded_length), is_aligned, static_cast<uint32_t>(distance)});
}

}  // namespace foresee
