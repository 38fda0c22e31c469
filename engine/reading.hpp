// Reads the token at the cursor both ways, as half typed and as finished, and ranks what each reading offers.
#pragma once

#include "engine/search.hpp"

namespace foresee {

class Reading {
 public:
  Reading(Session& session, bool partial);

  bool is_silent() const { return is_silent_; }
  Completion lists(size_t limit);
  // After lists(). Nothing is to be searched for if it has no openings.
  SearchStart search_start();
  // The starts that the likely completions share.
  std::vector<Proposal> partial_names(const GateInput& facts) const;

 private:
  struct Option {
    std::string text;
    TokenType type = TokenType::End;
    float probability = 0;
    bool replaces_typed = false;
    bool starts_line = false;
  };

  void add_next_tokens(const Spacing& spacing, float weight, std::string_view touching);
  float add_completions();
  float add_words(TokenType type, float type_probability, const Spacing& spacing);
  float probability_of_token(size_t index);
  GateInput facts();
  void describe(const Option& option, Suggestion& suggestion);

  Session& session_;
  size_t count_;        // Of the prefix's tokens.
  size_t typed_index_;  // The first of those that may be half typed.
  std::string typed_;
  bool is_silent_ = false;
  float finished_ = 1;  // That what is typed is a whole token.
  float unknown_ = 0;   // That it starts a word that exists nowhere.
  float total_ = 1;     // Of all readings.
  std::array<float, kTokenTypeCount> types_{};
  std::vector<Option> options_;
};

}  // namespace foresee
