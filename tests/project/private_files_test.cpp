// What a corpus leaves out, and who can read the files that are written.
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "project/corpus.hpp"
#include "project/safe_file.hpp"
#include "project/view.hpp"
#include "project/walker.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class PrivateFiles : public testing::Test {
 protected:
  ~PrivateFiles() override { umask(old_umask_); }

  Codebase packed(const std::vector<std::string>& include_folders = {}) const {
    write_corpus(std::vector{open_codebase(folder_.path("app"), include_folders)}, folder_.path("all.corpus"));
    return read_corpus(folder_.path("all.corpus")).at(0);
  }

  mode_t mode_of(const std::string& name) const { return permissions_of(folder_.path(name)).value_or(kPublic).mode; }
  void set_mode(const std::string& name, mode_t mode) const { chmod(folder_.path(name).c_str(), mode); }

  mode_t mode_of_model(const std::string& name) const {
    SafeFile(folder_.path(name), permissions_for(folder_.path(name), std::array{folder_.path("app/src/a.c")})).commit();
    return mode_of(name);
  }

  const mode_t old_umask_ = umask(022);
  ScratchFolder folder_;
};

TEST_F(PrivateFiles, ACorpusHasOnlyTheDeclarationsOfAnExcludedHeader) {
  folder_.write("app/main.c", "#include \"local.h\"\n/* public */ const char *name = \"public\";");
  folder_.write("app/.foreseeignore", "local*.h\n");
  folder_.write("app/local.h", R"(// hidden-1
#include "local_more.h"
#define WIFI_KEY "hidden-2" /* hidden-3 */
#define DOOR_PIN 90417
#define BARE hidden4
#define TWICE(x) \
  ((x) * 2)
#if 0
the word is hidden5
#endif
#warning hidden6
struct login { char letters[90417]; };
static const struct login admin = {{'Z', 0x90417}};
)");
  folder_.write("app/local_more.h", "const char *motto = L\"hidden-7\";");
  const Codebase copy = packed();
  EXPECT_THAT(copy.storage->read(folder_.path("app/main.c")), HasSubstr("/* public */"));
  const std::string headers =
      copy.storage->read(folder_.path("app/local.h")) + copy.storage->read(folder_.path("app/local_more.h"));
  for (const char* text : {"hidden", "90417", "'Z'"}) EXPECT_THAT(headers, Not(HasSubstr(text)));
  ProjectView view(index_near(copy, ""), folder_.path("app/main.c"));
  view.include(0, "\"local.h\"");
  EXPECT_EQ(view.find_included(name_id("WIFI_KEY"), 1)[kMacros].extra(), "\"\"");
  EXPECT_EQ(view.find_included(name_id("TWICE"), 1)[kMacros].extra(), "((x) * 1)");
  EXPECT_EQ(view.find_included(name_id("login"), 1)[kTags].last_child().name(), "letters");
  EXPECT_EQ(view.find_included(name_id("motto"), 1)[kOrdinary].detail(), "const char *");
}

TEST_F(PrivateFiles, ACorpusHeedsTheRulesOfAnIncludeFolder) {
  folder_.write("app/main.c", "#include <chip.h>\n#include <site/keys.h>\n");
  folder_.write("sdk/.gitignore", "site/\n");
  folder_.write("sdk/chip.h", "#define PINS 40");
  folder_.write("sdk/site/keys.h", "#define KEY \"hidden\"");
  const Codebase copy = packed({folder_.path("sdk")});
  EXPECT_EQ(copy.storage->read(folder_.path("sdk/chip.h")), "#define PINS 40");
  EXPECT_EQ(copy.storage->read(folder_.path("sdk/site/keys.h")), "#define KEY \"\"\n");
}

TEST_F(PrivateFiles, ACorpusHasNoValuesOfDefines) {
  folder_.write("app/main.c", "typedef int word;");
  folder_.write("app/compile_flags.txt", "-DKEY=\"hidden\"\n-DPIN=90417\n-DBARE=hidden\n-DOFF=0\n-DCELL=const word\n");
  EXPECT_EQ(packed().flags.build->units.at(0).defines,
            "#define KEY \"\"\n#define PIN 1\n#define BARE _\n#define OFF 0\n#define CELL const word\n");
}

TEST_F(PrivateFiles, ANewOneIsItsOwnersAndAReplacedOneKeepsItsMode) {
  SafeFile(folder_.path("out")).commit();
  EXPECT_EQ(mode_of("out"), 0600);
  for (const mode_t mode : {0400, 0640, 0664}) {
    set_mode("out", mode);
    SafeFile(folder_.path("out")).commit();
    EXPECT_EQ(mode_of("out"), mode);
  }
}

TEST_F(PrivateFiles, AModelIsNoMoreReadableThanItsSources) {
  folder_.write("app/src/a.c", "");
  fs::create_directories(folder_.path("app/.foresee"));
  EXPECT_EQ(mode_of_model("app/.foresee/open"), 0644);
  set_mode("app/src/a.c", 0640);
  EXPECT_EQ(mode_of_model("app/.foresee/shared"), 0640);
  set_mode("app/src/a.c", 0644);
  EXPECT_EQ(mode_of_model("app/.foresee/shared"), 0640);
  set_mode("app/src", 0700);
  EXPECT_EQ(mode_of_model("app/.foresee/open"), 0600);

  const ScratchFolder elsewhere;
  set_mode("app/src", 0755);
  EXPECT_EQ(mode_of_model(elsewhere.path("model")), 0600) << "a scratch folder is its owner's alone";
}

TEST_F(PrivateFiles, AModelTakesTheGroupOfItsSources) {
  constexpr gid_t kTeam = 10001;
  if (chown(folder_.write("app/src/a.c", "").c_str(), -1, kTeam) != 0) GTEST_SKIP() << "only root has every group";
  set_mode("app/src/a.c", 0640);
  EXPECT_EQ(mode_of_model("app/model"), 0640);
  EXPECT_EQ(permissions_of(folder_.path("app/model")).value_or(kPublic).group, kTeam);
}

TEST_F(PrivateFiles, WhatAKilledWriterLeftIsRemoved) {
  const std::array abandoned = {folder_.write("out.foresee.part77", ""), folder_.write(".foresee/out.part77", "")};
  const std::string users = folder_.write("out.part1", "");
  SafeFile living(folder_.path("out"));
  EXPECT_THROW(SafeFile(folder_.path("out")), std::system_error) << "it took the living writer's part";
  EXPECT_NO_THROW(living.commit());
  SafeFile(folder_.path(".foresee/out")).commit();
  for (const std::string& part : abandoned) EXPECT_FALSE(fs::exists(part)) << part;
  EXPECT_TRUE(fs::exists(users));
}

}  // namespace
}  // namespace foresee
