#include <gmock/gmock.h>
#include <unistd.h>

#include "project/walker.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/shell.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::UnorderedElementsAreArray;

class Ignoring : public testing::Test {
 protected:
  void SetUp() override {
    if (lines_from("command -v git || true").empty()) GTEST_SKIP() << "there is no git to compare with";
  }

  std::vector<std::string> git(const std::string& where, const std::string& arguments) const {
    fs::create_directories(folder_.path(where));
    return lines_from("git -C " + folder_.path(where) + " " + arguments);
  }

  std::vector<std::string> names(const std::string& root) const {
    std::vector<std::string> names;
    for (const SourceFile& file : open_codebase(folder_.path(root), {}).files)
      names.push_back(file.path.substr(folder_.path(root).size() + 1));
    return names;
  }

  void touch(std::initializer_list<const char*> names) const {
    for (const char* name : names) folder_.write(name, "int x;\n");
  }

  ScratchFolder folder_;
};

TEST_F(Ignoring, AgreesWithGitOnGeneratedTrees) {
  std::mt19937 random(11);
  const auto any_of = [&](std::initializer_list<const char*> all) { return all.begin()[random() % all.size()]; };
  const auto any_folder = [&] {
    std::string path;
    for (auto depth = random() % 4; depth > 0; --depth) path += any_of({"src/", "gen/", "a b/", "[x]/"});
    return path;
  };
  const auto any_rules = [&] {
    std::string rules;
    for (auto count = 1 + random() % 4; count > 0; --count) {
      rules += any_of({"", "", "!"});
      rules += any_of({"", "", "", "/", "**/", "src/", "*/", "gen/**/"});
      rules += any_of({"config.h", "Config.h", "main.c", "*.h", "m*", "?ain.[ch]", "gen", "gen/", "src/", "a b",
                       "src/*", "gen/**", "\\[x\\]/", "\\#1.c", "#1.c", "*/"});
      rules += any_of({"\n", "\n", "\r\n", "  \n"});
    }
    return rules;
  };
  for (int round = 0; round < 40; ++round) {
    const std::string root = "app" + std::to_string(round);
    git(root,
        "init -q && git -C " + folder_.path(root) + " config core.excludesFile " + folder_.path(root + ".ignore"));
    std::string tracked = "README";
    folder_.write(root + "/README", "");
    for (int i = 0; i < 40; ++i) {
      const std::string name = any_folder() + any_of({"config.h", "main.c", "main.h", "util.c", "#1.c"});
      folder_.write((fs::path(root) / name).string(), "");
      if (random() % 8 == 0) tracked += " '" + name + "'";
    }
    git(root, "--literal-pathspecs add -f " + tracked);
    for (int i = 0; i < 6; ++i) folder_.write(root + "/" + any_folder() + ".gitignore", any_rules());
    folder_.write(root + "/.git/info/exclude", any_rules());
    folder_.write(root + ".ignore", any_rules());
    const std::string listing = "ls-files -co --exclude-standard '*.c' '*.h'";
    EXPECT_THAT(names(root), UnorderedElementsAreArray(git(root, listing))) << round;
    const std::vector<std::string> part = git(root + "/src", listing);
    if (!part.empty()) {
      EXPECT_THAT(names(root + "/src"), UnorderedElementsAreArray(part)) << round;
    }
  }
}

TEST_F(Ignoring, GivesASubmoduleItsOwnRules) {
  touch({"app/a.c", "app/a.h", "app/deps/lib/b.h", "app/deps/lib/c.c", "app/deps/lib/old.c", "app/deps/loose/d.c"});
  folder_.write("app/.gitignore", "*.h\ndeps/\n");
  folder_.write("app/.foreseeignore", "old.c\n");
  git("app", "init -q");
  git("app/deps/loose", "init -q");
  git("app/deps/lib", "init -q --separate-git-dir " + folder_.path("lib.git"));
  folder_.write("lib.git/info/exclude", "c.c\n");
  git("app", "update-index --add --cacheinfo 160000," + std::string(40, '1') + ",deps/lib");
  EXPECT_THAT(names("app"), ElementsAre("a.c", "deps/lib/b.h"));
}

TEST_F(Ignoring, LetsForeseeignoreOverruleGit) {
  touch({"app/src/tracked.c", "app/src/gen/made.c", "app/src/gen/made.h"});
  folder_.write("app/.gitignore", "gen/\n*.h\n");
  folder_.write("app/.foreseeignore", "tracked.c\n!gen/\n");
  git("app", "init -q");
  git("app", "add src/tracked.c");
  EXPECT_THAT(names("app"), ElementsAre("src/gen/made.c"));
  EXPECT_THAT(names("app/src"), ElementsAre("gen/made.c"));
}

TEST_F(Ignoring, ServesARootThatItsCheckoutIgnores) {
  touch({"home/app/a.c"});
  folder_.write("home/.gitignore", "*\n");
  git("home", "init -q");
  EXPECT_THAT(names("home/app"), ElementsAre("a.c"));
}

TEST_F(Ignoring, ReadsACheckoutThatAnotherUserOwns) {
  touch({"app/a.c", "app/local.h", "app/tracked.h"});
  git("app", "init -q");
  git("app", "add tracked.h");
  folder_.write("app/.git/info/exclude", "*.h\n");
  constexpr uid_t kOther = 10001;
  if (chown(folder_.path("app").c_str(), kOther, kOther) != 0) GTEST_SKIP() << "only root can give a folder away";
  ASSERT_EQ(chown(folder_.path("app/.git").c_str(), kOther, kOther), 0);
  EXPECT_THAT(names("app"), ElementsAre("a.c", "tracked.h"));
}

}  // namespace
}  // namespace foresee
