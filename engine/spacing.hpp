// The blanks that go between two tokens on one line.
#pragma once

#include "engine/session.hpp"

namespace foresee {

// The space that a token would have before it, were it to follow after this gap.
Spacing spacing_of(Session& session, Hypothesis after, Gap gap);

// The blanks after the buffer's last token that bring a token of this type to the column of those above and below it.
// Two spaces if no line nearby has such a column.
std::string aligning_blanks(const Position& position, TokenType next);

}  // namespace foresee
