// The program on a machine that is short of something.
#include "tests/cli/program.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Faults : public ProgramTest {
 protected:
  static bool suggests(int port, const std::string& name) {
    const std::string prefix = "int f(void) { return " + name.substr(0, 4);
    return TestClient(port).ask(request_text("POST /complete", prefix)).body.find(name) != std::string::npos;
  }
};

// A user namespace has limits of its own, and without a map of users even root has no rights in it.
class FaultsInANamespace : public Faults {
 protected:
  void SetUp() override {
    if (shell("unshare --map-root-user true").status != 0) GTEST_SKIP() << "this system has no user namespaces";
  }
};

TEST_F(Faults, AFullDiskLeavesTheOldFileWhole) {
  for (unsigned seed = 0; seed < 12; ++seed)
    folder_.write("app/" + std::to_string(seed) + ".c", sample_source(seed, 48));
  for (const std::string command : {"corpus app", "train app --from-scratch --width 8 --steps 1 --threads 1"}) {
    folder_.write("out/file", "old");
    const Outcome outcome = shell("trap '' XFSZ; ulimit -f 4; foresee " + command + " --out out/file");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write out/file"));
    EXPECT_EQ(read_file(folder_.path("out/file")), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path("out")), {}), 1);
  }
}

TEST_F(FaultsInANamespace, WhatCannotBeReadIsSkippedAndNamed) {
  folder_.write("app/open.c", "int open_name;");
  fs::permissions(folder_.write("app/shut.c", "int shut_name;"), fs::perms::none);
  fs::create_directory(folder_.path("app/locked"));
  fs::permissions(folder_.path("app/locked"), fs::perms::none);
  const auto suggestions_for = [&](const std::string& typed) {
    return shell("printf 'int x = " + typed + "' | unshare --user foresee complete --project app").out;
  };
  EXPECT_THAT(suggestions_for("open_"), HasSubstr("open_name"));
  EXPECT_THAT(suggestions_for("shut_"), testing::Not(HasSubstr("shut_name")));
  EXPECT_THAT(shell("unshare --user foresee doctor app/open.c --project app").out,
              testing::AllOf(HasSubstr("shut.c: it cannot be read"), HasSubstr("locked/: Permission denied")));
}

TEST_F(FaultsInANamespace, FoldersPastTheLimitOfWatchesStillShowChanges) {
  for (const std::string name : {"a", "b", "c", "d"}) folder_.write("app/" + name + "/file.c", "int x;");
  const int port = start_daemon(
      "--project app", R"(unshare --map-root-user sh -c 'echo 1 >/proc/sys/user/max_inotify_watches && exec "$@"' sh)");
  folder_.write("app/c/deep/new.c", "int zebra_count;");
  EXPECT_TRUE(eventually([&] { return suggests(port, "zebra_count"); }));
  EXPECT_THAT(stop_daemon().err, HasSubstr("checked every few seconds"));
}

}  // namespace
}  // namespace foresee
