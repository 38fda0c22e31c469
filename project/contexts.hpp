// The ways of describing what precedes a token. Each is hashed to a key, under which the buffer and the project record
// what followed. A model is trained on these, so a change here needs a new model format.
#pragma once

#include <span>
#include <vector>

#include "lexer/token.hpp"

namespace foresee {

enum Context : uint8_t {
  kOneToken,
  kTwoTokens,
  kThreeTokens,
  kArgument,  // The callee and the argument's number; outside a call, the statement's head.
  kLastName,
  kFourTypes,
  kLastStatement,     // The heads of the previous statement and of this one.
  kEarlierStatement,  // Likewise with the one before the previous.
  kLastMember,
  kTwoNames,
  kFourTokens,
  kEightTokens,
  kTwelveTypes,
  kContextCount,
};

// A project counts the followers of the first contexts, and keeps the places of the rare ones from kTwoNames on.
// A model carries counts for the first few, from all the code that it learnt from.
constexpr int kCountedContexts = kTwoNames + 1;
constexpr int kCommonContexts = kLastName + 1;
constexpr std::array kPlacedContexts = {kEightTokens, kFourTokens, kTwoNames, kTwelveTypes, kLastName, kLastStatement};

using ContextKeys = std::array<uint32_t, kContextCount>;

// What a position remembers of the tokens before it, beyond the last few.
struct Trail {
  int32_t open_bracket = -1;  // The innermost open `(` or `[`.
  uint32_t statement_start = 0;
  WordId last_name = kNoWord;
  WordId name_before = kNoWord;
  WordId last_member = kNoWord;
  WordId head = kNoWord;  // The statement's first callee, or else its first name.
  WordId previous_head = kNoWord;
  WordId earlier_head = kNoWord;
  uint16_t argument = 0;
  uint8_t bracket_depth = 0;
  bool head_is_callee = false;
};

// Tokens without their text, in columns. Indices may go kMargin below zero, where there are only blanks.
class TokenStream {
 public:
  static constexpr int kMargin = 32;

  TokenStream() { resize(0); }
  void resize(size_t size);
  void reserve(size_t size);
  void push(WordId word, Gap gap);

  size_t size() const { return words_.size() - kMargin; }
  const WordId* words() const { return words_.data() + kMargin; }
  const uint8_t* types() const { return types_.data() + kMargin; }
  const uint8_t* prints() const { return prints_.data() + kMargin; }  // A byte of each word, for quick comparison.
  const Gap* gaps() const { return gaps_.data() + kMargin; }
  size_t memory_bytes() const { return words_.capacity() * 7; }

 private:
  std::vector<WordId> words_;
  std::vector<uint8_t> types_;
  std::vector<uint8_t> prints_;
  std::vector<Gap> gaps_;
};

// `words` are a text's tokens, and `trails` has one entry for each position up to that of its last token.
// Gives the trail after that token.
Trail next_trail(std::span<const WordId> words, std::span<const Trail> trails, Gap gap);

// The keys of the position after `words`.
ContextKeys keys_after(std::span<const WordId> words, const Trail& trail);

// Calls `visit(position, keys)` for each token of a text.
template <typename Visit>
void for_each_context(std::span<const WordId> words, const Gap* gaps, const Visit& visit) {
  std::vector<Trail> trails(1);
  trails.reserve(words.size() + 1);
  for (size_t position = 0; position < words.size(); ++position) {
    visit(position, keys_after(words.first(position), trails.back()));
    trails.push_back(next_trail(words.first(position + 1), trails, gaps[position]));
  }
}

}  // namespace foresee
