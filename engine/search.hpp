// A beam search for what follows the cursor: the rest of its line, and the texts that might be shown as the ghost.
#pragma once

#include "engine/ghost.hpp"
#include "engine/spelling.hpp"

namespace foresee {

// One reading of the token at the cursor.
struct Opening {
  Hypothesis hypothesis;
  std::string completion;  // What finishes that token, if it is not finished.
  float probability = 1;
  std::optional<GateInput> facts;  // If they are not the start's.
};

struct SearchStart {
  std::vector<Opening> openings;
  std::optional<Unfinished> unfinished;  // For the speller to go on with,
  float unfinished_share = 1;            // and the chance that the text at the cursor is such a thing.
  std::optional<Spacing> typed;          // When the cursor stands between two tokens.
  std::span<const WordId> deleted;       // What the user has just deleted here, if nothing is typed in its place yet.
  GateInput facts{};                     // Those that all proposals share.
};

struct SearchGoal {
  bool line = false;
  bool ghost = false;
  bool indents = false;       // The cursor's line is empty, and what is written brings its indentation.
  std::string_view line_end;  // Empty if what is written must stay on the cursor's line.
};

struct SearchResult {
  std::optional<LinePrediction> line;  // Without its ghost.
  std::vector<Proposal> proposals;
};

// Less likely texts are not proposed.
constexpr float kLeastProposed = 0.3F;

SearchResult search(Session& session, const SearchStart& start, const SearchGoal& goal);

// The longer starts of the likeliest word that end with an underscore, each with the probability of all the words that
// share it: `ngx_http_` is often far surer than any name.
std::vector<Choice> shared_starts(std::span<const Choice> choices, size_t typed_length);

}  // namespace foresee
