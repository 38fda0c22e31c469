// Answers one request from a session.
#pragma once

#include "engine/ghost.hpp"
#include "engine/session.hpp"

namespace foresee {

// `proposals`, if given, gets all that the ghost was chosen from.
Completion complete_in(Session& session, const CompletionRequest& request, std::vector<Proposal>* proposals = nullptr);

// What made the rank of a name that was suggested after `prefix`; nothing for any other suggestion.
std::vector<Contribution> explain_in(Session& session, std::string_view prefix, const Suggestion& suggestion);

}  // namespace foresee
