// The JSON that the routes answer with and `--json` prints: one line of valid UTF-8, whatever bytes the source held.
#pragma once

#include <span>
#include <string>

#include "engine/completer.hpp"

namespace foresee {

std::string completion_json(const Completion& completion);
std::string tokens_json(std::span<const ClassifiedToken> tokens);
std::string health_json(const IndexStatus& status);
std::string error_json(std::string_view message);

}  // namespace foresee
