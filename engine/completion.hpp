// Answers one request from a session.
#pragma once

#include "engine/completer.hpp"
#include "engine/session.hpp"

namespace foresee {

Completion complete_in(Session& session, const CompletionRequest& request);

}  // namespace foresee
