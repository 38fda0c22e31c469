// Cuts a file that must stay private down to what its declarations need.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <string>

#include "lexer/token.hpp"

namespace foresee {

using NameSet = absl::flat_hash_set<WordId>;

void add_declared_names(const std::string& text, NameSet& names);

// The text without its comments. Each string is emptied, each other literal but 0 becomes 1, and each name that is not
// in `kept` becomes `_`, since a bare word can be a value too: `-DPASSWORD=hunter2`. Includes stay.
std::string redact(const std::string& text, const NameSet& kept);

}  // namespace foresee
