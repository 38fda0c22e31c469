// A running project follows all that its answers depend on.
#include <gmock/gmock.h>

#include "project/project.hpp"
#include "project/view.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;

class Following : public testing::Test {
 protected:
  void start(ProjectOptions options = {}, const std::string& root = "app") {
    folder_.write(root + "/main.c", "");
    project_.emplace(folder_.path(root), std::move(options));
    ASSERT_TRUE(eventually([&] { return !project_->progress().indexing; }));
  }

  // Whether a buffer that includes the header comes to see the name. No file of the project includes it.
  bool comes_to_include(std::string_view header, std::string_view name, bool wanted = true) const {
    return eventually([&] {
      ProjectView view(project_->index(), project_->root() + "/main.c");
      view.include(0, header);
      const Binding binding = view.find_included(name_id(name), 1);
      return (binding[kOrdinary] || binding[kMacros]) == wanted;
    });
  }

  bool comes_to_declare(std::string_view name, bool wanted = true) const {
    return eventually([&] {
      return static_cast<bool>(ProjectView(project_->index(), "").find_elsewhere(name_id(name))[kOrdinary]) == wanted;
    });
  }

  void swap_in(const std::string& fresh, const std::string& place) const {
    fs::rename(folder_.path(place), folder_.path("retired" + std::to_string(retired_++)));
    fs::rename(folder_.path(fresh), folder_.path(place));
  }

  ScratchFolder folder_;
  std::optional<Project> project_;
  mutable int retired_ = 0;
};

TEST_F(Following, AnIgnoredHeader) {
  folder_.write("app/.gitignore", "build/\n");
  start();
  ASSERT_TRUE(comes_to_include("\"config.h\"", "first", false));
  folder_.write("app/build/config.h", "int first;");
  EXPECT_TRUE(comes_to_include("\"config.h\"", "first"));
  folder_.write("app/build/config.h", "int other;");
  EXPECT_TRUE(comes_to_include("\"config.h\"", "other"));
  fs::remove_all(folder_.path("app/build"));
  folder_.write("app/build/config.h", "int third;");
  EXPECT_TRUE(comes_to_include("\"config.h\"", "third"));
}

TEST_F(Following, AHeaderUnderAnIncludeFolder) {
  folder_.write("sdk/include/other.h", "");
  start({.include_folders = {folder_.path("sdk/include")}});
  ASSERT_TRUE(comes_to_include("<hal/gpio/pin.h>", "first", false));
  folder_.write("sdk/include/hal/gpio/pin.h", "int first;");
  EXPECT_TRUE(comes_to_include("<hal/gpio/pin.h>", "first"));
  folder_.write("next/include/hal/gpio/pin.h", "int second;");
  swap_in("next", "sdk");
  EXPECT_TRUE(comes_to_include("<hal/gpio/pin.h>", "second"));
  fs::remove(folder_.path("sdk/include/hal/gpio/pin.h"));
  EXPECT_TRUE(comes_to_include("<hal/gpio/pin.h>", "second", false));
}

TEST_F(Following, ACompilationDatabaseBehindALink) {
  const auto generate = [&](const std::string& flags) {
    folder_.write("out/compile_commands.json", R"([{"directory": ")" + folder_.path("app") +
                                                   R"(", "file": "main.c", "command": "cc )" + flags + R"( main.c"}])");
  };
  generate("-DFIRST");
  fs::create_directories(folder_.path("app"));
  fs::create_symlink("../out", folder_.path("app/build"));
  start();
  ASSERT_TRUE(comes_to_include("<made.h>", "FIRST"));
  generate("-DSECOND -I../generated/");
  EXPECT_TRUE(comes_to_include("<made.h>", "SECOND"));
  folder_.write("generated/made.h", "int made_later;");
  EXPECT_TRUE(comes_to_include("<made.h>", "made_later"));
}

TEST_F(Following, AFolderThatIsSwappedForAnother) {
  const auto date = fs::last_write_time(folder_.write("app/src/deep/a.c", "int first;"));
  start();
  ASSERT_TRUE(comes_to_declare("first"));
  fs::last_write_time(folder_.write("new/deep/a.c", "int other;"), date);
  swap_in("new", "app/src");
  EXPECT_TRUE(comes_to_declare("other"));
  folder_.write("app/src/deep/a.c", "int third;");
  EXPECT_TRUE(comes_to_declare("third"));
}

TEST_F(Following, AFolderAboveTheRootThatIsSwapped) {
  start({}, "work/app");
  folder_.write("new/app/lib/a.c", "int first;");
  swap_in("new", "work");
  EXPECT_TRUE(comes_to_declare("first"));
}

TEST_F(Following, RulesFromOutsideTheRoot) {
  folder_.write("top/.git/HEAD", "ref: refs/heads/main\n");
  for (const char* part : {"top/.git/objects", "top/.git/refs"}) fs::create_directories(folder_.path(part));
  folder_.write("top/app/a.c", "int first;");
  start({}, "top/app");
  ASSERT_TRUE(comes_to_declare("first"));
  folder_.write("top/.git/info/exclude", "a.c\n");
  EXPECT_TRUE(comes_to_declare("first", false));
  folder_.write("top/.gitignore", "!a.c\n");
  EXPECT_TRUE(comes_to_declare("first"));
}

TEST_F(Following, GoesOnAfterMemoryRanOut) {
  struct Scarce : Storage {
    std::optional<SourceFile> locate(const std::string& path) const override { return disk_storage()->locate(path); }
    std::string read(const std::string& path) const override {
      if (is_short) throw std::bad_alloc();
      return disk_storage()->read(path);
    }
    std::atomic<bool> is_short = true;
  };
  const auto storage = std::make_shared<Scarce>();
  folder_.write("app/a.c", "int first;");
  project_.emplace(folder_.path("app"), ProjectOptions(), storage);
  ASSERT_TRUE(eventually([&] { return project_->progress().problem == "out of memory while indexing"; }));
  storage->is_short = false;
  EXPECT_TRUE(comes_to_declare("first"));
  EXPECT_TRUE(eventually([&] { return project_->progress().problem.empty(); }));
  folder_.write("app/a.c", "int second;");
  EXPECT_TRUE(comes_to_declare("second"));
}

}  // namespace
}  // namespace foresee
