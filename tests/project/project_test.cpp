#include "project/project.hpp"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "project/corpus.hpp"
#include "project/view.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

class Projects : public testing::Test {
 protected:
  Codebase open() const { return open_codebase(folder_.path("app"), {}); }

  std::vector<std::string> names() const {
    std::vector<std::string> names;
    for (const SourceFile& file : open().files) names.push_back(file.path.substr(folder_.path("app").size() + 1));
    return names;
  }

  // Where an #include in app/src/main.c leads.
  std::string resolve(std::string_view header) const {
    const Catalog catalog(open());
    const std::string path = folder_.path("app/src/main.c");
    const Header* const found = catalog.find(header, path, *catalog.flags_of(path).includes);
    return found == nullptr   ? "nowhere"
           : found->is_system ? "system"
                              : found->file.path.substr(folder_.path().size() + 1);
  }

  bool declares(const Project& project, std::string_view name) const {
    return static_cast<bool>(ProjectView(project.index(), "").find_elsewhere(name_id(name))[kOrdinary]);
  }

  void touch(std::initializer_list<const char*> names) const {
    for (const char* name : names) folder_.write(name, "int x;\n");
  }

  ScratchFolder folder_;
};

TEST_F(Projects, FollowIgnoreRulesWithoutGit) {
  touch({"app/a.c", "app/a.txt", "app/gen/b.c", "app/lib/c.tmp.c", "app/lib/keep.tmp.c", "app/lib/old/d.h",
         "app/old/e.h", "app/vendor/f.c"});
  folder_.write("app/.gitignore", "/gen/\r\n");
  folder_.write("app/lib/.gitignore", "*.tmp.c\n!keep.tmp.c\n");
  folder_.write("app/.foreseeignore", "# bundled\nvendor\n");
  folder_.write("app/lib/.foreseeignore", "old/\n");
  EXPECT_THAT(names(), ElementsAre("a.c", "lib/keep.tmp.c", "old/e.h"));
}

TEST_F(Projects, SetAsideARuleThatLeavesNoSourceAtAll) {
  touch({"app/lib/a.c", "app/lib/a.mod.c", "app/old/b.c"});
  folder_.write("app/.gitignore", "*.mod.c\n/*\n!/debian/\n");
  folder_.write("app/.foreseeignore", "/old\n");
  EXPECT_THAT(names(), ElementsAre("lib/a.c"));
  folder_.write("app/.gitignore", "/*\n!/old/\n");
  folder_.write("app/.foreseeignore", "");
  EXPECT_THAT(names(), ElementsAre("old/b.c"));
}

TEST_F(Projects, SkipWhatIsNoSourceFile) {
  touch({"app/a.c", "outside/b.c"});
  ASSERT_EQ(mkfifo(folder_.path("app/pipe.c").c_str(), 0600), 0);
  fs::create_symlink("../outside/b.c", folder_.path("app/link.c"));
  fs::create_symlink(".", folder_.path("app/loop"));
  fs::resize_file(folder_.write("app/huge.c", ""), uint64_t{2} << 30);
  EXPECT_THAT(names(), ElementsAre("a.c"));
  EXPECT_EQ(resolve("\"../pipe.c\""), "nowhere");
  EXPECT_EQ(disk_storage()->read(folder_.path("app/huge.c")), "");
}

TEST_F(Projects, NameAMissingFolder) {
  EXPECT_THAT([&] { open(); }, testing::ThrowsMessage<InputError>(HasSubstr("app: No such file")));
}

TEST_F(Projects, IncludeTheNearestHeader) {
  touch({"app/src/net/log.h", "app/tools/log.h", "app/util/time.h", "app/include/app/api.h", "app/build/config.h"});
  folder_.write("app/.gitignore", "build\n");
  EXPECT_EQ(resolve("\"log.h\""), "app/src/net/log.h");
  EXPECT_EQ(resolve("<app/api.h>"), "app/include/app/api.h");
  EXPECT_EQ(resolve("\"time.h\""), "app/util/time.h");
  EXPECT_EQ(resolve("\"config.h\""), "app/build/config.h");
}

TEST_F(Projects, IncludeTheHeaderOfTheBuffersOwnPlatform) {
  folder_.write("app/core/core.h", "#include <port.h>\n");
  folder_.write("app/os/unix/port.h", "int on_unix;");
  folder_.write("app/os/win/port.h", "int on_windows;");
  ProjectView view(index_near(open(), ""), folder_.path("app/os/win/io.c"));
  view.include(0, "<core.h>");
  EXPECT_TRUE(view.find_included(name_id("on_windows"), 1)[kOrdinary]);
  EXPECT_FALSE(view.find_included(name_id("on_unix"), 1)[kOrdinary]);
}

TEST_F(Projects, IncludeNothingFromOutside) {
  touch({"app/src/a.h", "app/.env", "outside/keys.h"});
  fs::create_symlink("../outside", folder_.path("app/door"));
  fs::create_symlink("../outside/keys.h", folder_.path("app/keys.h"));
  for (const std::string& name : {std::string("../../outside/keys.h"),
                                  folder_.path("outside/keys.h"),
                                  {"door/keys.h"},
                                  {"keys.h"},
                                  {"../.env"}}) {
    EXPECT_EQ(resolve('"' + name + '"'), "nowhere") << name;
  }
  EXPECT_THAT(Catalog(open()).header_names("<../outside/", ""), ElementsAre());
}

TEST_F(Projects, UseACompilationDatabase) {
  touch({"app/src/main.c", "sdk dir/chip.h", "root/usr/include/board.h", "root/usr/include/time.h", "app/util/time.h"});
  folder_.write("app/compile_commands.json", R"([{"directory": ")" + folder_.path("app") + R"(", "file": "src/main.c",
    "command": "cc -I '../sdk dir' --sysroot=../root -DBITS=64 -D FAST -c src/main.c"}])");
  EXPECT_EQ(resolve("<chip.h>"), "sdk dir/chip.h");
  EXPECT_EQ(resolve("<board.h>"), "system");
  EXPECT_EQ(resolve("<time.h>"), "system");
  EXPECT_EQ(open().flags.build->units.at(0).defines, "#define BITS 64\n#define FAST 1\n");
}

TEST_F(Projects, CompleteHeaderNames) {
  touch({"app/src/check.h", "app/lib/chess.h", "app/include/chip/io.h"});
  EXPECT_THAT(Catalog(open()).header_names("\"ch", folder_.path("app/src/main.c")),
              IsSupersetOf({"\"check.h\"", "\"chess.h\"", "\"chip/io.h\""}));
}

TEST_F(Projects, FollowSavedNewRenamedAndDeletedFiles) {
  folder_.write("app/a.c", "int first;");
  const Project project(folder_.path("app"), {});
  ASSERT_TRUE(eventually([&] { return declares(project, "first"); }));
  folder_.write("app/a.c", "int second;");
  EXPECT_TRUE(eventually([&] { return declares(project, "second") && !declares(project, "first"); }));
  folder_.write("app/new/deep/b.h", "int third;");
  EXPECT_TRUE(eventually([&] { return declares(project, "third"); }));
  fs::rename(folder_.path("app/new"), folder_.path("app/moved"));
  folder_.write("app/moved/deep/b.h", "int fourth;");
  EXPECT_TRUE(eventually([&] { return declares(project, "fourth") && !declares(project, "third"); }));
  folder_.write("app/.foreseeignore", "moved\n");
  EXPECT_TRUE(eventually([&] { return !declares(project, "fourth"); }));
  fs::remove(folder_.path("app/a.c"));
  EXPECT_TRUE(eventually([&] { return !declares(project, "second"); }));
}

TEST_F(Projects, OutliveTheirFolder) {
  folder_.write("app/lib/a.c", "int first;");
  const Project project(folder_.path("app"), {});
  ASSERT_TRUE(eventually([&] { return declares(project, "first"); }));
  fs::remove_all(folder_.path("app"));
  EXPECT_TRUE(eventually([&] { return !declares(project, "first"); }));
  folder_.write("app/b.c", "int back;");
  EXPECT_TRUE(eventually([&] { return declares(project, "back"); }));
}

TEST_F(Projects, KeepOnlyDeclarationsOfDistantFoldersWhenMemoryIsShort) {
  const std::string filler = "/*" + std::string(900'000, ' ') + "*/";
  for (const std::string part : {"a", "b", "c", "d"}) {
    for (int i = 0; i < 6; ++i)
      folder_.write("app/" + part + "/" + std::to_string(i) + ".c", "int in_" + part + ";" + filler);
  }
  Project project(folder_.path("app"), {.memory_bytes = 64 << 20});
  const auto has_statistics_of = [&](const std::string& part) {
    project.focus(folder_.path("app/" + part + "/0.c"));
    return eventually([&] {
      return !project.progress().indexing &&
             ProjectView(project.index(), folder_.path("app/" + part + "/0.c")).count_of(name_id("in_" + part)).first ==
                 5;
    });
  };
  ASSERT_TRUE(has_statistics_of("a"));
  EXPECT_TRUE(declares(project, "in_d"));
  EXPECT_EQ(project.index()->shards.back()->statistics, nullptr);
  EXPECT_TRUE(has_statistics_of("d"));
  EXPECT_EQ(project.index()->shards.front()->statistics, nullptr);
}

TEST_F(Projects, ComeBackWholeFromACorpus) {
  folder_.write("app/caf\xe9.c", "#include <chip.h>\nint a;");
  folder_.write("sdk/chip.h", "int chip_id;");
  const std::vector<Codebase> original = {open_codebase(folder_.path("app"), {folder_.path("sdk")})};
  write_corpus(original, folder_.path("all.corpus"));
  fs::remove_all(folder_.path("app"));
  fs::remove_all(folder_.path("sdk"));
  const Codebase copy = read_corpus(folder_.path("all.corpus")).at(0);
  EXPECT_EQ(copy.storage->read(copy.files.at(0).path), "#include <chip.h>\nint a;");
  ProjectView view(index_near(copy, ""), "");
  view.include(0, "<chip.h>");
  EXPECT_TRUE(view.find_included(name_id("chip_id"), 1)[kOrdinary]);
}

TEST_F(Projects, RefuseADamagedCorpus) {
  touch({"app/a.c"});
  write_corpus(std::vector{open()}, folder_.path("all.corpus"));
  const std::string bytes = read_file(folder_.path("all.corpus"));
  const auto use = [&](const std::string& damaged) {
    const Codebase codebase = read_corpus(folder_.write("bad.corpus", damaged)).at(0);
    return codebase.storage->read(codebase.files.at(0).path);
  };
  for (size_t at = 0; at < bytes.size(); at += 3) {
    EXPECT_THROW(use(bytes.substr(0, at)), InputError) << at;
    EXPECT_THROW(use(std::string(bytes).replace(at, 1, 1, static_cast<char>(~bytes[at]))), InputError) << at;
  }
  EXPECT_THAT([&] { use(std::string(bytes).replace(15, 1, "7")); },
              testing::ThrowsMessage<InputError>(HasSubstr("format 7")));
}

TEST(Corpus, OpensTheFirstFormat) {
  const Codebase codebase = read_corpus(FORESEE_SOURCE_DIR "/tests/formats/first.corpus").at(0);
  EXPECT_THAT(codebase.storage->read(codebase.files.at(0).path), HasSubstr("int answer"));
}

TEST(Partition, KeepsFoldersWholeWhereTheyFit) {
  const std::vector<SourceFile> files = {{"/p/a/1.c", 4}, {"/p/b/1.c", 4}, {"/p/b/2.c", 4},
                                         {"/p/c/1.c", 6}, {"/p/c/2.c", 6}, {"/p/d.c", 20}};
  std::vector<size_t> sizes;
  for (const auto run : partition_files(files, 10)) sizes.push_back(run.size());
  EXPECT_THAT(sizes, ElementsAre(1, 2, 1, 1, 1));
}

}  // namespace
}  // namespace foresee
