// What the engine must never offer, and how it finds a buffer's project and model. Any weights will do.
#include <gmock/gmock.h>

#include "engine/engine.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class Serving : public testing::Test {
 protected:
  void serve(const std::string& name) {
    engine_.add_project(folder_.path(name));
    ASSERT_TRUE(eventually([&] { return !engine_.status().indexing; }));
  }

  // All the text of the answer.
  std::string offered(const std::string& prefix, const std::string& path) {
    const Completion completion = engine_.complete({.prefix = prefix, .path = path, .limit = 100, .line = true});
    std::string text = completion.line.value_or(LinePrediction{}).text;
    for (const Suggestion& suggestion : completion.suggestions) text += " " + suggestion.text;
    return text;
  }

  const std::string model_ = FORESEE_SOURCE_DIR "/tests/formats/1/model.safetensors";
  ScratchFolder folder_;
  Engine engine_{{model_}};
};

TEST_F(Serving, OffersNoSecretOfAnotherFileNorOneRebuiltFromIt) {
  folder_.write("app/a.c",
                R"(void f(void) { c.prod_password = "prod walrus"; c.prod_title = "prod narwhal"; c.pin = 48213; }
void g(void) { show("prod walrus"); })");
  serve("app");
  const std::string path = folder_.path("app/b.c");
  EXPECT_THAT(offered("void f(void) { c.prod_title = ", path), HasSubstr("narwhal"));
  for (const char* typed : {"c.prod_password = ", "c.test_password = ", "show("})
    EXPECT_THAT(offered(std::string("void f(void) { ") + typed, path), Not(HasSubstr("walrus"))) << typed;
  EXPECT_THAT(offered("void f(void) { c.pin = 4", path), Not(HasSubstr("48213")));
  EXPECT_THAT(offered(R"(void f(void) { c.password = "own walrus"; d.password = )", path), HasSubstr("own walrus"));
}

TEST_F(Serving, FindsTheProjectThroughLinks) {
  folder_.write("src/app/lib/a.c", "int zebra_count;");
  folder_.write("outside/b.c", "");
  fs::create_symlink("src/app", folder_.path("app"));
  fs::create_symlink("src/app/lib/a.c", folder_.path("a.c"));
  fs::create_symlink("lib", folder_.path("src/app/alias"));
  fs::create_symlink("../../outside", folder_.path("src/app/vendor"));
  serve("src/app");
  const std::string prefix = "int f(void) { return zeb";
  for (const char* path : {"app/unsaved.c", "app/new/deep.c", "src/app/vendor/b.c"})
    EXPECT_THAT(offered(prefix, folder_.path(path)), HasSubstr("zebra_count")) << path;
  // Each of these is the file itself, whose saved copy the buffer replaces.
  for (const std::string& path : {folder_.path("app/lib/a.c"), folder_.path("a.c"), std::string("alias/a.c")})
    EXPECT_THAT(offered(prefix, path), Not(HasSubstr("zebra_count"))) << path;
  EXPECT_THAT(offered(prefix, folder_.path("outside/b.c")), Not(HasSubstr("zebra_count")));
}

TEST_F(Serving, SaysWhereItsModelComesFrom) {
  folder_.write("plain/a.c", "");
  folder_.write("tuned/.foresee/model.safetensors", "damaged");
  serve("plain");
  serve("tuned");
  EXPECT_EQ(engine_.status().model, "shipped");
  fs::copy_file(model_, project_model_path(folder_.path("tuned")), fs::copy_options::overwrite_existing);
  EXPECT_EQ(engine_.status().model, "project");
  EXPECT_EQ(engine_.model_origin(folder_.path("tuned/a.c")), "project");
  EXPECT_EQ(engine_.model_origin(folder_.path("plain/a.c")), "shipped");
  EXPECT_EQ(Models(model_, true).choose(folder_.path("tuned")).origin, "named");
}

}  // namespace
}  // namespace foresee
