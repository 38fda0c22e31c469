// How a buffer differs from its original, in tokens: the edit under way at the cursor, and the others near it. It is a
// function of the tokens before the cursor, the suffix and the original. Their lines are compared again only when the
// cursor's line is another.
#pragma once

#include "features/buffer.hpp"
#include "features/original.hpp"
#include "features/suffix.hpp"

namespace foresee {

struct PlaceRange {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
};

struct TokenEdit {
  PlaceRange deleted;   // In the original.
  PlaceRange inserted;  // In RecentEdits::stream(); for the edit under way, in the buffer.
};

class RecentEdits {
 public:
  void update(const Buffer& buffer, const Suffix* suffix, const Original* original);
  // Call when the suffix or the original is another.
  void forget() { is_compared_ = false; }

  // False with no original or an empty one, or with one that has little to do with the text at the cursor. The rest is
  // then empty.
  bool is_known() const { return is_known_; }
  const TokenEdit& current() const { return current_; }
  bool is_untouched() const { return is_known_ && current_.deleted.size() + current_.inserted.size() == 0; }
  // The nearest few.
  std::span<const TokenEdit> others() const { return others_; }
  // The part of the buffer that holds them, without the cursor's line.
  const TokenStream& stream() const { return stream_; }
  // Empty for a token above the cursor, which the buffer can spell.
  std::string_view text_at(uint32_t place) const;
  const Original& original() const { return *original_; }

 private:
  bool is_current(const Buffer& buffer, uint32_t line_start, const Suffix* suffix, const Original* original) const;
  void compare(const Buffer& buffer, uint32_t line_start);
  void add_edits(TokenEdit hunk, std::vector<TokenEdit>& edits) const;
  void find_current(const Buffer& buffer, uint32_t line_start);

  // What was compared.
  bool is_compared_ = false;
  const Suffix* suffix_ = nullptr;
  const Original* original_ = nullptr;
  size_t suffix_size_ = 0;
  std::vector<WordId> words_above_;
  std::vector<Gap> gaps_above_;

  // What that gave.
  bool is_comparable_ = false;
  TokenStream stream_;
  uint32_t first_token_ = 0;  // The buffer's token that `stream_` starts with.
  uint32_t first_below_ = 0;  // In `stream_`.
  TokenEdit hunk_;            // The changed lines around the cursor's; those inserted end where it begins.
  std::vector<TokenEdit> in_other_hunks_;

  bool is_known_ = false;
  TokenEdit current_;
  std::vector<TokenEdit> others_;
};

}  // namespace foresee
