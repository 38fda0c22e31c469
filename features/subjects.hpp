// The few names that a comment, a message or a new name is likeliest to spell out.
#pragma once

#include "features/position.hpp"

namespace foresee {

// Any may be empty.
using Subjects = std::array<std::string, kSubjectCount>;

// `code_below` is what follows the comment or the literal.
Subjects subjects_at(const Position& position, std::string_view code_below);

// Of the function that `code` starts by declaring.
std::vector<std::string> parameters_in(std::string_view code);

// The last name of each argument that `code` starts with, as in `, a->b, c);`. It is empty for one that has none.
std::vector<std::string> arguments_in(std::string_view code);

}  // namespace foresee
