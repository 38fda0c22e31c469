// The engine as a language server, as docs/lsp.md describes it.
#pragma once

#include "engine/completer.hpp"

namespace foresee {

// Serves until `exit`, the end of the input or the death of the client's process. Returns the exit status: 0 if the
// client asked for `shutdown` first, otherwise 1. Nothing else may write to `output_fd`, so point the log elsewhere,
// and ignore SIGPIPE, which a client that has left would raise.
int run_lsp(Completer& completer, int input_fd, int output_fd);

}  // namespace foresee
