// What the program writes, and how it lives and ends.
#include "tests/cli/program.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class SafeDefaults : public ProgramTest {
 protected:
  SafeDefaults() {
    for (unsigned seed = 0; seed < 12; ++seed)
      folder_.write("app/" + std::to_string(seed) + ".c", sample_source(seed, 48));
  }

  Outcome train(const std::string& arguments) {
    return shell("umask 022; foresee train --from-scratch --width 8 --steps 1 --threads 1 " + arguments);
  }
  int mode_of(const std::string& name) const { return static_cast<int>(fs::status(folder_.path(name)).permissions()); }
};

TEST_F(SafeDefaults, TrainChangesNoFileThatItDidNotMake) {
  folder_.write("app/.gitignore", "build/\n");
  fs::create_symlink(".", folder_.path("app/.foresee"));
  EXPECT_THAT(train("app").err, HasSubstr(".foresee is a link"));
  EXPECT_EQ(read_file(folder_.path("app/.gitignore")), "build/\n");

  fs::remove(folder_.path("app/.foresee"));
  folder_.write("app/.foresee/.gitignore", "# The team shares its model.\n");
  const std::string abandoned = folder_.write("app/.foresee/model.safetensors.checkpoint.foresee.part77", "");
  EXPECT_THAT(train("app").err, HasSubstr("leaves the model for git to commit"));
  EXPECT_EQ(read_file(folder_.path("app/.foresee/.gitignore")), "# The team shares its model.\n");
  EXPECT_FALSE(fs::exists(abandoned));
}

TEST_F(SafeDefaults, AModelIsAsPrivateAsWhatItLearntFrom) {
  ASSERT_EQ(shell("chmod -R u=rwX,go=rX app; umask 022; foresee corpus app --out app.corpus").status, 0);
  EXPECT_EQ(mode_of("app.corpus"), 0600);
  ASSERT_EQ(train("app.corpus --out from_corpus").status, 0);
  EXPECT_EQ(mode_of("from_corpus"), 0600);
  ASSERT_EQ(train("app --out from_folder").status, 0);
  EXPECT_EQ(mode_of("from_folder"), 0644);
}

TEST_F(SafeDefaults, AHangUpEndsTheDaemonUnlessItIsUnderNohup) {
  const std::string hang_up =
      " foresee serve --port 0 >log &\n"
      "until grep -qs listening log; do sleep 0.05; done; kill -HUP $!\n";
  EXPECT_EQ(shell(hang_up + "wait $!").status, 0);
  EXPECT_THAT(shell("rm log; nohup" + hang_up + "sleep 0.5; curl -s $(cut -d' ' -f3 log)/health; kill $!").out,
              HasSubstr("\"ok\""));
}

// How much is too little depends on the machine, so the limit rises until the daemon starts.
TEST_F(SafeDefaults, ADaemonThatStartsUnderAMemoryLimitSurvivesItsFirstRequest) {
  const Outcome outcome = shell(R"sh(
    for limit in $(seq 300000 30000 3000000); do
      (ulimit -v $limit; exec foresee serve --port 0) >log 2>errors &
      while kill -0 $! 2>/dev/null && ! grep -qs listening log; do sleep 0.05; done
      grep -q listening log && break
      if grep -q MKL log errors; then grep -q 'the network cannot run' errors || echo "no clear refusal at $limit"; fi
    done
    curl -s -o /dev/null -w '%{http_code}' $(cut -d' ' -f3 log)/complete -d 'int main(void) { ret'
    kill $!)sh");
  EXPECT_THAT(outcome.out, testing::AnyOf("200", "503"));
}

}  // namespace
}  // namespace foresee
