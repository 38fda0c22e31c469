// The playground's page, built into the program.
#pragma once

#include <string>

namespace foresee {

std::string_view playground_html();

// Lets the page run its own script and style, call the daemon, and nothing else.
std::string playground_security_policy();

}  // namespace foresee
