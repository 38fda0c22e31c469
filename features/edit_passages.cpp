#include "features/edit_passages.hpp"

namespace foresee {
namespace {

// Of `count` pairs of words, half for each that has one type and half for each that is the same. 1 for no pairs.
float agreement(const WordId* first, const WordId* second, uint32_t count) {
  float sum = 0;
  for (uint32_t i = 0; i < count; ++i)
    sum += first[i] == second[i] ? 1 : type_of(first[i]) == type_of(second[i]) ? 0.5F : 0;
  return count == 0 ? 1 : sum / static_cast<float>(count);
}

// How far the last few tokens typed in this edit agree with those before a place.
float agreement_of_typed(const Buffer& buffer, uint32_t typed, const TokenStream& stream, uint32_t place) {
  const uint32_t count = std::min(typed, 8U);
  return agreement(buffer.stream().words() + buffer.cursor() - count, stream.words() + place - count, count);
}

float agreement_of_deleted(const TokenStream& old, PlaceRange first, PlaceRange second) {
  if (first.size() == 0 || second.size() == 0) return first.size() == second.size() ? 0.5F : 0;
  const auto [shorter, longer] = std::minmax({first.size(), second.size()});
  return agreement(old.words() + first.begin, old.words() + second.begin, shorter) * static_cast<float>(shorter) /
         static_cast<float>(longer);
}

float agreement_after(const TokenStream& old, uint32_t first, uint32_t second) {
  const auto left = static_cast<uint32_t>(old.size() - std::max(first, second));
  const auto over = [&](uint32_t count) {
    return agreement(old.words() + first, old.words() + second, std::min(left, count));
  };
  return (over(2) + over(8)) / 2;
}

// The place as far into `range` as this edit has got, and the others that follow a token like the last one.
void add_places(const Buffer& buffer, const TokenStream& stream, PlaceRange range, uint32_t typed, float aligned_score,
                const Likeness& likeness, std::vector<Passage>& passages) {
  constexpr float kUnaligned = 0.75F;
  const uint8_t last_type = *(buffer.stream().types() + buffer.cursor() - 1);
  for (uint32_t place = range.begin; place < range.end; ++place) {
    float score = *(stream.types() + place - 1) == last_type ? kUnaligned * likeness.score(stream, place) : 0;
    if (place == range.begin + typed) score = std::max(score, aligned_score);
    if (score > 0) passages.push_back({&stream, place, range.end, score, 0});
  }
}

}  // namespace

Repetition find_in_other_edits(const RecentEdits& edits, const Buffer& buffer, std::vector<Passage>& passages) {
  Repetition best;
  if (edits.others().empty()) return best;
  const TokenEdit& current = edits.current();
  const TokenStream& old = edits.original().stream();
  const uint32_t typed = current.inserted.size();
  const Likeness at_start(buffer.stream(), current.inserted.begin);
  const Likeness at_cursor(buffer.stream(), buffer.cursor());
  for (const TokenEdit& other : edits.others()) {
    const float after = agreement_after(old, current.deleted.end, other.deleted.end);
    const float site = 0.35F * at_start.score(edits.stream(), other.inserted.begin) + 0.3F * after +
                       0.35F * agreement_of_deleted(old, current.deleted, other.deleted);
    // The more has been typed alike, the less it matters where.
    const float trust = site + (1 - site) * static_cast<float>(std::min(typed, 8U)) / 12;
    const float aligned = typed > other.inserted.size()
                              ? 0
                              : trust * agreement_of_typed(buffer, typed, edits.stream(), other.inserted.begin + typed);
    add_places(buffer, edits.stream(), other.inserted, typed, aligned, at_cursor, passages);
    best.site = std::max(best.site, site);
    if (typed == other.inserted.size()) best.ends_here = std::max(best.ends_here, aligned);
    best.ends_alike = std::max(best.ends_alike, after * at_cursor.score(edits.stream(), other.inserted.end));
  }
  return best;
}

void find_in_deleted(const RecentEdits& edits, const Buffer& buffer, std::vector<Passage>& passages) {
  const auto& [deleted, inserted] = edits.current();
  if (deleted.size() == 0) return;
  const TokenStream& old = edits.original().stream();
  const uint32_t typed = inserted.size();
  const float aligned =
      typed < deleted.size() ? 0.3F + 0.6F * agreement_of_typed(buffer, typed, old, deleted.begin + typed) : 0;
  add_places(buffer, old, deleted, typed, aligned, Likeness(buffer.stream(), buffer.cursor()), passages);
}

}  // namespace foresee
