// Runs the commands that the README and the manual show, and compares what they print.
#include <regex>

#include "tests/cli/program.hpp"

namespace foresee {
namespace {

struct Shown {
  std::string command;
  std::string output;
};

// In a `console` block a command follows "$ ", and goes on after a line that ends in a backslash.
std::vector<Shown> commands_in(const std::string& page) {
  std::vector<Shown> commands;
  std::istringstream lines(read_file(FORESEE_SOURCE_DIR "/" + page));
  bool in_block = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      in_block = line == "```console";
    } else if (in_block && line.starts_with("$ ")) {
      commands.push_back({line.substr(2)});
    } else if (in_block) {
      commands.back().command.ends_with('\\') ? commands.back().command += "\n" + line
                                              : commands.back().output += line + "\n";
    }
  }
  return commands;
}

// Without white space, and with numbers to one decimal, since the last digits differ between processors.
std::string essence_of(const std::string& output) {
  return std::regex_replace(output, std::regex(R"(\s+|(\d\.\d)\d+)"), "$1");
}

class Docs : public ProgramTest, public testing::WithParamInterface<const char*> {};

TEST_P(Docs, ShowWhatTheCommandsPrint) {
  const std::string port = std::to_string(start_daemon(""));
  const std::vector<Shown> commands = commands_in(GetParam());
  ASSERT_FALSE(commands.empty());
  for (const auto& [command, output] : commands) {
    const Outcome outcome = shell(std::regex_replace(command, std::regex("7878"), port));
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    // "..." stands for what is left out.
    const std::string printed = essence_of(outcome.out);
    const std::string wanted = essence_of(output);
    const size_t gap = wanted.find("...");
    EXPECT_EQ(printed.substr(0, gap), wanted.substr(0, gap)) << command;
  }
}

INSTANTIATE_TEST_SUITE_P(Pages, Docs, testing::Values("README.md", "docs/api.md", "docs/commands.md"));

}  // namespace
}  // namespace foresee
