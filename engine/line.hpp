// Predicts the rest of a line, a token at a time.
#pragma once

#include "engine/completer.hpp"
#include "engine/session.hpp"

namespace foresee {

// How the line starts, as the reading of the half-typed token has decided.
struct LineStart {
  std::string completion;  // What finishes that token, if it is not finished.
  float probability = 1;
  bool gap_is_open = false;  // False when the cursor stands at the start of the next token.
};

// Changes the session's text. `rest` is what the cursor's line holds after the cursor.
std::optional<LinePrediction> predict_line(Session& session, const LineStart& start, std::string_view rest);

// The space that a token would have before it, were it to follow the buffer's last one after this gap.
// `blanks` gets the text that the result points into.
Spacing spacing_of(const Buffer& buffer, Gap gap, std::string& blanks);

}  // namespace foresee
