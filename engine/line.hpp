// Predicts the rest of a line, a token at a time.
#pragma once

#include "engine/completer.hpp"
#include "engine/session.hpp"

namespace foresee {

// How the line starts, as the reading of the half-typed token has decided.
struct LineStart {
  Hypothesis hypothesis;
  std::string completion;  // What finishes that token, if it is not finished.
  float probability = 1;
  std::optional<Spacing> spacing;  // When the cursor stands at the start of the next token.
};

// `rest` is what the cursor's line holds after the cursor.
std::optional<LinePrediction> predict_line(Session& session, const LineStart& start, std::string_view rest);

// The space that a token would have before it, were it to follow after this gap.
Spacing spacing_of(Session& session, Hypothesis after, Gap gap);

}  // namespace foresee
