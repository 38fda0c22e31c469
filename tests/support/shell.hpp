// Asks another program, for tests that compare with it.
#pragma once

#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <string>
#include <vector>

namespace foresee {

// The lines that a shell command prints. The test fails if the command does.
inline std::vector<std::string> lines_from(const std::string& command) {
  FILE* const pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  std::string output;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) output += static_cast<char>(byte);
  EXPECT_EQ(pclose(pipe), 0) << command;
  return absl::StrSplit(output, '\n', absl::SkipEmpty());
}

}  // namespace foresee
