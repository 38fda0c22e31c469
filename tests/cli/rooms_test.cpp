// All rooms share one include root, so nothing but this test stops a stray #include.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <regex>
#include <sstream>

#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

const std::vector<std::string> kRooms = {"platform", "lexer",  "syntax", "project", "features",
                                         "model",    "engine", "server", "cli"};

bool may_include(const std::string& room, const std::string& header) {
  const std::string folder = header.substr(0, header.find('/'));
  if (folder == "ATen" || folder == "torch" || folder == "c10") return room == "model";
  if (header == "httplib.h") return room == "server";
  if (folder == "linux" || header == "malloc.h") return room == "platform";
  if (header == "model/network.hpp") return room == "model";
  if (header == "syntax/grammar.hpp") return room == "syntax";
  const auto other = std::ranges::find(kRooms, folder);
  if (other == kRooms.end()) return true;
  // The server sees the engine through one interface, and so needs no LibTorch.
  if (room == "server" && folder != room)
    return header == "engine/completer.hpp" || folder == "lexer" || folder == "platform";
  return other <= std::ranges::find(kRooms, room);
}

TEST(Rooms, IncludeOnlyThoseBeforeThem) {
  size_t includes = 0;
  for (const std::string& room : kRooms) {
    for (const auto& file : std::filesystem::directory_iterator(FORESEE_SOURCE_DIR "/" + room)) {
      std::istringstream lines(read_file(file));
      for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("#include ")) continue;
        ++includes;
        EXPECT_TRUE(may_include(room, line.substr(10, line.find_last_of("\">") - 10))) << file << ": " << line;
      }
    }
  }
  EXPECT_GT(includes, 100);
}

// The rooms share one namespace, and the linker would merge two types of one name without a word.
TEST(Rooms, DefineEachTypeOnce) {
  const std::regex definition(R"(^(?:struct|class|enum class|enum) (\w+) .*\{)");
  std::map<std::string, std::filesystem::path> homes;
  for (const std::string& room : kRooms) {
    for (const auto& file : std::filesystem::directory_iterator(FORESEE_SOURCE_DIR "/" + room)) {
      std::istringstream lines(file.path().extension() == ".hpp" ? read_file(file) : "");
      std::smatch match;
      for (std::string line; std::getline(lines, line);) {
        if (!std::regex_search(line, match, definition)) continue;
        EXPECT_EQ(homes.emplace(match[1], file).first->second, file.path()) << line;
      }
    }
  }
  EXPECT_GT(homes.size(), 50);
}

}  // namespace
}  // namespace foresee
