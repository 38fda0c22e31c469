// What the commands share: reading their input, and printing users' text safely.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace foresee {

// The decoded text of a file, or of standard input for "-".
std::string read_input(const std::string& file);

// The canonical path of a file; empty for standard input.
std::string path_of_input(const std::string& file);

// With control characters spelled out, so that source text cannot steer the terminal.
std::string printable(std::string_view text);

}  // namespace foresee
