// What the speller sees at each byte of a comment, a string or a name, for training and serving alike.
#pragma once

#include "features/matches.hpp"
#include "features/subjects.hpp"

namespace foresee {

// A comment, a string or a name that starts after a position's last token.
struct SpellingSite {
  SpeltKind kind;
  std::string_view lead;  // The blanks and comments before it.
  std::string_view suffix;
  std::string_view original;  // Empty if it is not known.
  // What the ranker thinks a string or a name is, and the chance that it is none of those.
  std::vector<std::pair<std::string_view, float>> choices;
  float none = 1;
};

// The part of `suffix` that belongs to the comment or the string that the cursor is in, without what closes it.
std::string_view rest_of_spelling(SpeltKind kind, std::string_view suffix);

// What the speller is to predict where this byte follows. A name and a line comment end with kEndSymbol.
char symbol_of(SpeltKind kind, char byte);

// The start of the original that `suffix` follows, if it is there.
std::optional<std::string_view> original_before(std::string_view suffix, std::string_view original);

class Spelling {
 public:
  // The site's texts and the position's index must outlive it. `typed` has the opening quote or `/*`.
  Spelling(const Position& position, SpellingSite site, std::string_view typed);

  void push(char byte) { matcher_.push(byte); }
  // The chance that the ranker does not know the word.
  float unknown_share() const;
  SpellerInput input();

 private:
  std::string_view typed() const { return matcher_.text().substr(start_); }
  void describe_place(SpellingFeatures& features) const;
  void find_changing_subjects();
  SpellerRows rows() const;

  SpellingSite site_;
  SpellingFeatures fixed_{};  // Those that no byte changes.
  WordId callee_ = kNoWord;
  std::string deleted_;
  Subjects subjects_;
  std::vector<std::string> names_below_;  // The parameters under a comment, or the arguments after a string.
  Matcher matcher_;
  size_t start_;
};

}  // namespace foresee
