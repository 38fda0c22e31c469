// Spells on from the cursor, a byte at a time, for as long as the speller is fairly sure.
#pragma once

#include "engine/session.hpp"
#include "features/spelling.hpp"

namespace foresee {

// A comment, a string or a name that is under way, or about to be.
struct Unfinished {
  SpeltKind kind;
  Hypothesis before;
  Spacing spacing;    // Between that and its start.
  std::string typed;  // With its opening quote or `/*`.
};

// The comment or the string that the session's text ends in.
std::optional<Unfinished> unfinished_prose(Session& session);

// Whether the cursor has merely been moved there, so that nothing is to be written.
bool is_only_visited(const Unfinished& prose, Session& session);

Spelling spelling_of(const Unfinished& unfinished, Session& session, std::string_view typed);

// A place where a ghost may end.
struct Spelt {
  std::string text;
  float probability = 0;
  float last_step = 0;
  bool is_whole = false;  // It finishes the name or closes the string.
};

// Each is longer than the one before, and none is less likely than `least`. With no `line_end` they stay on the line.
std::vector<Spelt> spell(const Unfinished& unfinished, Session& session, float least, std::string_view line_end);

// What the speller gave the last few bytes before they were typed.
float probability_of_last_bytes(const Unfinished& unfinished, Session& session);

}  // namespace foresee
