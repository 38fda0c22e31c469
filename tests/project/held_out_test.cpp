#include "project/held_out.hpp"

#include <gmock/gmock.h>

#include "project/walker.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/shell.hpp"

namespace foresee {
namespace {

TEST(HeldOutFiles, AreThoseOfTheBenchmarks) {
  if (lines_from("command -v python3 || true").empty()) GTEST_SKIP() << "the benchmarks need python3";
  for (const int count : {1, 7, 8, 43}) {
    const ScratchFolder folder;
    for (int i = 0; i < count; ++i)
      folder.write("app/part" + std::to_string(i % 3) + "/" + std::to_string(i) + ".c", "int x;");
    folder.write("app/all.h", "int x;");
    folder.write("app/table.c", std::string(200'001, ' '));
    std::vector codebases = {open_codebase(folder.path("app"), {})};
    std::vector<std::string> ours;
    for (const HeldOutFile& held : hold_out(codebases, kHeldOutShare, kMostHeldOut))
      ours.push_back("copy" + held.file.path.substr(folder.path("app").size()));
    EXPECT_THAT(ours, testing::UnorderedElementsAreArray(lines_from(
                          "cd " + folder.path() + " && PYTHONPATH='" FORESEE_SOURCE_DIR "/bench' python3 -B -c '" +
                          R"(from cases import *; [print(s.path) for s in split(Path("app"), Path("copy"))]')")));
    EXPECT_EQ(codebases[0].files.size() + ours.size(), count + 2);
  }
}

}  // namespace
}  // namespace foresee
