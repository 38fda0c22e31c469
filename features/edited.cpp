// The words of the user's recent edits, and of the rest of the cursor's line.
#include "features/providers.hpp"

namespace foresee {
namespace {

void add_deleted(const RecentEdits& edits, Pool& pool) {
  const Original& original = edits.original();
  const PlaceRange deleted = edits.current().deleted;
  for (uint32_t place = deleted.begin; place < deleted.end; ++place) {
    Candidate* const found = pool.entry(original.stream().words()[place], original.text_at(place));
    if (found == nullptr || found->evidence.deleted_here != 0) continue;
    found->evidence.deleted_here = nearness_level(place - deleted.begin + 1);
    found->prior += prior::kDeletedHere;
  }
}

void add_other_edit(const RecentEdits& edits, size_t rank, Pool& pool) {
  const TokenEdit& other = edits.others()[rank];
  const WordId* const old_words = edits.original().stream().words();
  const std::span deleted_there(old_words + other.deleted.begin, other.deleted.size());
  const PlaceRange here = edits.current().deleted;
  const bool deletes_the_same = std::any_of(old_words + here.begin, old_words + here.end, [&](WordId word) {
    return word >= kFirstOpenWord && std::ranges::count(deleted_there, word) > 0;
  });
  for (uint32_t place = other.inserted.begin; place < other.inserted.end; ++place) {
    const WordId word = edits.stream().words()[place];
    Candidate* const found = pool.entry(word, edits.text_at(place));
    if (found == nullptr) continue;
    if (found->evidence.inserted_elsewhere == 0) found->prior += prior::kInsertedElsewhere;
    raise(found->evidence.inserted_elsewhere, nearness_level(rank + 1));
    if (deletes_the_same && std::ranges::count(deleted_there, word) == 0)
      raise(found->evidence.replaced_the_same, nearness_level(other.inserted.size()));
  }
}

}  // namespace

void from_edits(const Position& position, Pool& pool) {
  const RecentEdits& edits = position.edits();
  if (!edits.is_known()) return;
  add_deleted(edits, pool);
  for (size_t rank = 0; rank < edits.others().size(); ++rank) add_other_edit(edits, rank, pool);
  for (const TokenEdit& other : edits.others()) {
    for (uint32_t place = other.deleted.begin; place < other.deleted.end; ++place) {
      if (Candidate* const found = pool.entry(edits.original().stream().words()[place]))
        found->evidence.deleted_elsewhere = kOn;
    }
  }
  for (const Token& token : position.buffer().tokens().subspan(edits.current().inserted.begin)) {
    if (Candidate* const found = pool.entry(token.word)) found->evidence.typed_in_this_edit = kOn;
  }
}

void from_rest_of_line(const Position& position, Pool& pool) {
  constexpr size_t kMostTokens = 48;
  if (position.suffix() == nullptr) return;
  const std::span<const Token> rest = position.suffix()->rest_of_line();
  for (size_t at = 0; at < std::min(rest.size(), kMostTokens); ++at) {
    Candidate* const found = pool.entry(rest[at].word, rest[at].text(position.suffix()->text()));
    if (found == nullptr || found->evidence.in_rest_of_line != 0) continue;
    found->evidence.in_rest_of_line = nearness_level(at + 1);
    found->prior += prior::kInRestOfLine;
  }
}

}  // namespace foresee
