// What follows what in a group of files. One file can be left out of the answers, with no rebuild. A literal that may
// be a secret leaves no trace but its type, so nothing can offer it or build on it.
#pragma once

#include <algorithm>

#include "project/contexts.hpp"
#include "project/prose.hpp"
#include "project/secret_places.hpp"
#include "project/tables.hpp"
#include "project/words.hpp"

namespace foresee {

// A file, lexed for counting.
struct CountedFile {
  CountedFile() = default;
  CountedFile(std::string_view text, std::span<const Token> tokens);

  std::vector<WordId> words;
  std::vector<Gap> gaps;
  Lexicon lexicon;
  SecretClues clues;
  std::vector<ProsePiece> prose;
};

// What one file added to the statistics, to subtract from them.
struct LeftOut {
  uint32_t begin = 0;  // Its places. For a file that is not among them, an empty range where it would be.
  uint32_t end = 0;
  std::array<FollowerTable, kCountedContexts> followers;
  absl::flat_hash_map<WordId, uint32_t> counts;
  PlaceSpan prose;
  std::vector<PlaceSpan> secret_prose;  // Strings that only other files show to be secrets.
};

class Statistics {
 public:
  // A subword with this many names or more says little, and its list is cut short.
  static constexpr size_t kMostNamesOfSubword = 48;

  Statistics(std::vector<CountedFile> files, int threads);

  // `present` is false for a file that would come just before file number `file`.
  LeftOut leave_out(size_t file, bool present) const;

  // Leaves out, too, the spellings of what another group of files has found to be secrets.
  void leave_out_secrets_of(const Statistics& other, LeftOut& left_out) const;

  std::pair<uint32_t, uint32_t> places_of(size_t file) const { return {file_starts_[file], file_starts_[file + 1]}; }
  // Says where a file lies among these, for tables that were counted when it lay elsewhere.
  void place(size_t file, bool present, LeftOut& left_out) const;
  // The literals that are secrets here, or in a further file given what these declare.
  absl::flat_hash_set<WordId> secrets_with(const SecretClues& further) const;

  size_t file_at(uint32_t place) const {
    return std::ranges::upper_bound(file_starts_, place) - file_starts_.begin() - 1;
  }
  const TokenStream& stream() const { return stream_; }
  const Prose& prose() const { return prose_; }
  const Lexicon& lexicon() const { return lexicon_; }
  const FollowerTable& followers(int context) const { return followers_[context]; }
  const PlaceTable& places(size_t placed_context) const { return places_[placed_context]; }
  // Adds up to `most` places of a name, the nearest to the file that is left out.
  void find_uses(WordId name, const LeftOut& left_out, size_t most, std::vector<uint32_t>& places) const;
  // The key is a subword's hash, and the followers are the names that have it.
  const FollowerTable& names_by_subword() const { return names_by_subword_; }
  size_t memory_bytes() const;

 private:
  void index_prose(std::span<const std::vector<ProsePiece>> files);
  void index_subwords();
  void index_uses();

  TokenStream stream_;
  std::vector<uint32_t> file_starts_;
  Lexicon lexicon_;
  absl::flat_hash_set<WordId> secrets_;
  SecretClues secret_slots_;
  Prose prose_;
  std::array<FollowerTable, kCountedContexts> followers_;
  std::array<PlaceTable, kPlacedContexts.size()> places_;
  PlaceTable uses_;
  FollowerTable names_by_subword_;
};

// Counts what follows each key, where `keys[i]` is the context of `words[i]`.
std::vector<KeyedFollower> count_followers(std::span<const uint32_t> keys, const WordId* words, const Gap* gaps);

// The key of every context at every position of a stream that is cut into files at `file_starts`, a column a context.
using KeyColumns = std::array<std::vector<uint32_t>, kContextCount>;
KeyColumns key_columns(const WordId* words, const Gap* gaps, std::span<const uint32_t> file_starts, int threads);

}  // namespace foresee
