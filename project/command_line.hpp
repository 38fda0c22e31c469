// The part of a compiler's command line that concerns the preprocessor.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace foresee {

// As a shell would, but nothing is expanded, and a backslash that escapes nothing stays, as in a Windows path.
std::vector<std::string> split_command(std::string_view command);

// Paths are as they were written.
struct PreprocessorFlags {
  std::vector<std::string> quote_folders;
  std::vector<std::string> folders;  // In the order of the search.
  std::vector<std::string> forced;
  std::string defines;  // As #define lines.
  std::string sysroot;
  bool uses_system_folders = true;
};

// Gives the text of the file that `@name` stands for.
using ReadResponseFile = std::function<std::string(const std::string& name)>;

PreprocessorFlags read_command_line(std::span<const std::string> arguments, const ReadResponseFile& read);

}  // namespace foresee
