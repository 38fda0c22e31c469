// The text to show at the cursor unasked, for the protocols that take just one insertion.
#pragma once

#include "engine/completer.hpp"

namespace foresee {

// Empty when nothing is likely enough. On an empty line it brings its indentation.
std::string ghost_at(Completer& completer, CompletionRequest request);

}  // namespace foresee
