#include <regex>

#include "tests/cli/program.hpp"
#include "tests/support/checkout.hpp"

namespace foresee {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Commands : public ProgramTest {
 protected:
  void write_project() const {
    for (unsigned seed = 0; seed < 12; ++seed)
      folder_.write("app/" + std::to_string(seed) + ".c", sample_source(seed, 48));
  }

  void expect_failure(const std::string& command, int status, const std::string& cause) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, status) << command;
    EXPECT_EQ(outcome.out, "") << command;
    EXPECT_THAT(outcome.err, HasSubstr(cause)) << command;
  }
};

TEST_F(Commands, TrainATinyModelFromScratchThenServeIt) {
  write_project();
  ASSERT_EQ(shell("foresee corpus app --out app.corpus").status, 0);
  const Outcome training = shell(
      "foresee train app.corpus --from-scratch --width 16 --layers 1 --head-width 48 --steps 130 --threads 1 --out "
      "tiny.safetensors");
  ASSERT_EQ(training.status, 0) << training.err;
  std::vector<double> losses;
  const std::regex loss(R"(held out: loss ([\d.]+))");
  for (std::sregex_iterator match(training.err.begin(), training.err.end(), loss); match != std::sregex_iterator();
       ++match)
    losses.push_back(std::stod((*match)[1]));
  ASSERT_GT(losses.size(), 2);
  EXPECT_LT(losses.back(), losses.front() / 3);

  const int port = start_daemon("--model tiny.safetensors --project app");
  const std::string text = sample_source(50, 3);
  const nlohmann::json request = {{"prefix", text.substr(0, text.rfind("== NULL") + 4)}, {"line", true}};
  const nlohmann::json reply = TestClient(port).ask(request_text("POST /complete", request.dump())).json();
  EXPECT_EQ(reply["suggestions"][0]["text"], "NULL");
  EXPECT_EQ(reply["line"]["text"], "ULL)");
  const Outcome end = stop_daemon();
  EXPECT_EQ(end.status, 0);
  EXPECT_THAT(end.err, Not(HasSubstr("NULL")));
}

TEST_F(Commands, NeverInstallAWorseModel) {
  write_project();
  const Outcome outcome = shell("foresee train app --from-scratch --width 8 --steps 1 --threads 1");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("before"), HasSubstr("nothing was written")));
  EXPECT_FALSE(std::filesystem::exists(folder_.path("app/.foresee/model.safetensors")));
  EXPECT_EQ(read_file(folder_.path("app/.foresee/.gitignore")), "*\n");
}

TEST_F(Commands, NameTheCauseOfAFailure) {
  folder_.write("small/a.c", "int a;");
  folder_.write("bad.safetensors", "nonsense and more");
  expect_failure("foresee serve --port 0 --project missing", 1, "missing: No such file");
  expect_failure("foresee serve --port 0 --include missing", 1, "missing: No such file");
  expect_failure("foresee serve --port 0 --model bad.safetensors", 1, "bad.safetensors: it is not a safetensors file");
  expect_failure("foresee serve --port " + std::to_string(start_daemon("")), 1, "in use");
  expect_failure("foresee lex missing.c", 1, "missing.c: No such file");
  expect_failure("foresee lex small", 1, "small: Is a directory");
  expect_failure("foresee train small", 1, "too little code");
  expect_failure("foresee eval bad.safetensors", 1, "not a corpus file");
  expect_failure("foresee parse --expr '1 / (2 - 2)' --eval", 1, "division by zero");
  expect_failure("foresee parse --expr '(1 +'", 1, "ends too early");
  expect_failure("foresee parse --expr '1 @+ 2'", 1, "a character that C does not use");
  expect_failure("foresee serve --port 99999", 2, "--port");
  expect_failure("foresee", 2, "subcommand");
}

TEST_F(Commands, LexAFileAlikeHoweverItIsSaved) {
  const std::string types = "#include @croc-dir\nint @ident\n;\n";
  EXPECT_EQ(
      shell("foresee lex " + folder_.write("a.c", "\xef\xbb\xbf#include <a.h>\r\n\r\nint a /* \xe9\r\n */ ;")).out,
      types);
  std::string wide = "\xff\xfe";
  for (const char letter : std::string("#include <a.h>\rint a\r;")) wide += {letter, '\0'};
  EXPECT_EQ(shell("foresee lex < " + folder_.write("b.c", wide)).out, types);
}

TEST_F(Commands, ShowWhereIncludesLeadAndWhatIsUndeclared) {
  folder_.write("app/lib/a.h", "#include \"gone.h\"\nint known;");
  folder_.write("app/.gitignore", "old/\n");
  folder_.write("app/old/b.c", "");
  folder_.write("app/main.c", "#include \"a.h\"\n#include <nowhere.h>\nint x = known + unknown;\n");
  EXPECT_EQ(shell("foresee parse app/main.c --project app --undeclared").out, "app/main.c:3:17: unknown\n");
  EXPECT_THAT(shell("foresee doctor app/main.c --project app").out,
              AllOf(HasSubstr("app/lib/a.h"), HasSubstr("\"gone.h\", in a.h: not found"),
                    HasSubstr("<nowhere.h>: not found"), HasSubstr("old/: an ignore rule")));
}

TEST_F(Commands, KeepSourceAsTextInTheTerminalAndInReports) {
  folder_.write("app/a.c", "char *a = \"\033[2J<script>\";\nchar *b = \"\033[2J<script>\";\nchar *c = ");
  for (const char* command :
       {"foresee complete app/a.c", "foresee parse app/a.c", "foresee parse app/a.c --dot", "foresee repl < app/a.c"}) {
    EXPECT_THAT(shell(command).out, AllOf(HasSubstr("[2J"), Not(HasSubstr("\033")))) << command;
  }
  const nlohmann::json report = nlohmann::json::parse(shell("foresee eval app --json --html page.html").out);
  EXPECT_GT(report["type@1"], 50);
  EXPECT_THAT(read_file(folder_.path("page.html")), AllOf(HasSubstr("&lt;script&gt;"), Not(HasSubstr("<script"))));
}

TEST_F(Commands, ReplayTheCommitsOfACheckout) {
  const ScratchCheckout checkout;
  for (int functions = 1; functions <= 4; ++functions) {
    checkout.write("a.c", sample_source(1, functions));
    checkout.commit();
  }
  const std::string eval = "foresee eval --positions 10 " + checkout.path();
  const nlohmann::json replay = nlohmann::json::parse(shell(eval + " --json --skip 1").out).at("replay");
  EXPECT_EQ(replay.at("commits"), 2);
  EXPECT_GT(replay.at("code"), replay.at("new_name"));
  EXPECT_EQ(replay.at("calibration").size(), 10);
  EXPECT_THAT(shell(eval + " --commits 2").out, HasSubstr("replay of 2 commits"));
  EXPECT_THAT(shell(eval + " --commits 0").out, AllOf(HasSubstr("token@1"), Not(HasSubstr("replay"))));
  expect_failure(eval + " --commits -1", 2, "--commits");
}

}  // namespace
}  // namespace foresee
