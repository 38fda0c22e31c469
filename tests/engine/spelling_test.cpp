// The ghost in comments, strings and new names, with a speller that is sure of the longest match.
#include "engine/spelling.hpp"
#include "engine/speller_training.hpp"
#include "project/walker.hpp"
#include "tests/engine/completing.hpp"

namespace foresee {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Spellings = Completing;

const std::string kMessage =
    "void fail(const char *);\nvoid a(void) { fail(\"Out of memory\"); }\nvoid b(void) { fail(";

TEST_F(Spellings, GoOnInAStringWhetherItIsClosedOrNot) {
  EXPECT_THAT(ghost_at(kMessage + "\"Out$0\n"), StartsWith(" of memory\""));
  EXPECT_EQ(ghost_at(kMessage + "\"Out$0\") }\n"), " of memory");
  const Completion completion = at(kMessage + "\"Out");
  EXPECT_TRUE(completion.types.empty() && completion.suggestions.empty() && !completion.line);
}

TEST_F(Spellings, GoOnIntoTheCodeAfterAString) {
  believe("fail(\"Out of memory\");\n");
  EXPECT_EQ(ghost_at(kMessage + "\"Out"), " of memory\");");
}

TEST_F(Spellings, FinishANameInACommentUnlessCommentsAreOff) {
  const std::string prefix = "int ring_buffer_reserve;\n/* Call ring_buffer_res";
  EXPECT_THAT(ghost_at(prefix), StartsWith("erve"));
  EXPECT_EQ(engine_->complete({.prefix = prefix, .ghost = true, .comments = false}).ghost->text, "");
  EXPECT_NE(engine_->complete({.prefix = kMessage + "\"Out", .ghost = true, .comments = false}).ghost->text, "");
}

TEST_F(Spellings, SpanLinesInTheFilesOwnLineEnds) {
  EXPECT_EQ(ghost_at("/* All of the first line\r\n * and the second */\r\nint a;\r\n/* All of the first$0\r\n"),
            " line\r\n * and the second */");
  EXPECT_EQ(ghost_at("// All of the first line\n// and the second\nint a;\n// All of the first$0\n"), " line");
}

TEST_F(Spellings, KeepQuietWhereTheCursorOnlyPasses) {
  const std::string above = "/* the same long phrase again */\nint a;\n/* the same long";
  EXPECT_EQ(ghost_at(above + "$0 talk */\n"), "");
  EXPECT_EQ(ghost_at(above + "$0 */\n", above + " */\n"), "");
  EXPECT_THAT(ghost_at(above + "$0 */\n", "int a;\n"), StartsWith(" phrase again"));
}

TEST_F(Spellings, NeverEndInsideACharacter) {
  const std::string ghost = ghost_at("// Dies ist die Größe\n// Dies ist die Grüße\n// Dies ist d");
  EXPECT_THAT(ghost, StartsWith("ie "));
  EXPECT_TRUE(is_utf8(ghost)) << ghost;
  EXPECT_TRUE(is_utf8(ghost_at("// Dies ist die Gr\xf6\xdf vom Ding\n// Dies ist d")));
}

TEST_F(Spellings, KeepAFormatInAgreementWithItsArguments) {
  const std::string above = "void say(const char *, ...);\nvoid f(int n, char *s) {\n  say(\"the value is %d!\", n);\n";
  EXPECT_THAT(ghost_at(above + "  say(\"the value$0\", n);\n}"), HasSubstr("%d"));
  EXPECT_THAT(ghost_at(above + "  say(\"the value$0\", s);\n}"), Not(HasSubstr("%d")));
}

TEST_F(Spellings, NeverDeclareANameTwice) {
  believe("int total_count;");
  EXPECT_THAT(ghost_at("int total_count;\nvoid f(void) {\n  int total_c"), StartsWith("ount"));
  for (const char* snippet :
       {"void f(void) {\n  int total_count;\n  int total_c", "struct s {\n  int total_count;\n  int total_c",
        "enum { total_count, total_c", "int total_count(void) { return 1; }\nint total_c"})
    EXPECT_THAT(ghost_at(snippet), Not(HasSubstr("ount"))) << snippet;
}

TEST_F(Spellings, KnowTheProjectsMessagesButNeitherItsSecretsNorTheSavedCopy) {
  folder_.write("app/a.c", R"(void f(void) { say("could not reach the relay"); }
const char *db_password = "green horse window";
// We left green horse window here.
// The admin password is walrus tusk.
// attach("attic room", "quiet lamp oil");
)");
  folder_.write("app/b.c", "// only the saved copy says this\n");
  serve("app");
  const auto ghost_after = [&](const std::string& prefix) { return at(prefix, "app/b.c").ghost->text; };
  EXPECT_THAT(ghost_after("char *s = \"could not r"), StartsWith("each the relay"));
  for (const char* prefix : {"char *s = \"green horse w", "// green horse w", "// We left g", "// password is w",
                             "// attach(\"attic room\", \"qu", "// only the saved c"})
    EXPECT_EQ(ghost_after(prefix), "") << prefix;
}

// Without any padding.
std::string bytes_of(const SpellerInput& input) {
  const auto of = [](const auto& part) { return std::string(reinterpret_cast<const char*>(&part), sizeof part); };
  return of(input.rows) + of(input.features) + of(input.symbols) + of(input.letters);
}

class SpellerTraining : public testing::Test {
 protected:
  std::vector<SpellerSample> samples_of(const std::string& before, size_t place, const std::string& typed) {
    std::mt19937_64 random(1);
    return speller_samples_of({index_, "", {before, {{place, place, typed}}}}, predictor_, random);
  }

  const std::shared_ptr<const Predictor> predictor_ = load_predictor(kReleasedModel);
  const std::shared_ptr<const Index> index_ = index_near({}, "");
};

TEST_F(SpellerTraining, SeesWhatServingSees) {
  const std::string above = "void f(int fd) {\n  say(\"first: %d\", fd);\n", below = "\n}\n";
  for (const std::string typed : {"  /* say the first,\n   * again */", "  \"first: %d again\"", "  // say fd"}) {
    const std::vector<SpellerSample> samples = samples_of(above + below, above.size(), typed);
    ASSERT_GT(samples.size(), 6);
    Session session(predictor_, index_, "");
    size_t at = typed[2] == '"' ? 3 : 4;
    for (const SpellerSample& sample : samples) {
      const auto served = [&](const std::string& original) {
        session.set_text(above + typed.substr(0, at), below, original);
        const Unfinished prose = unfinished_prose(session).value();
        return bytes_of(spelling_of(prose, session, prose.typed).input());
      };
      // Training sometimes does without the original.
      EXPECT_THAT(bytes_of(sample.input), testing::AnyOf(served(above + below), served(""))) << typed.substr(0, at);
      EXPECT_EQ(sample.symbol, typed[at++]);
    }
  }
}

TEST_F(SpellerTraining, LearnsNoSecret) {
  std::string learnt;
  for (const SpellerSample& sample :
       samples_of("int a;\n", 0,
                  "char *password = \"green horse\", *text = \"a message\";\n"
                  "/* green horse */ /* passphrase: blue mare */ /* was \"red foal\" */\n"))
    learnt += static_cast<char>(sample.symbol);
  EXPECT_THAT(learnt, HasSubstr("a message"));
  EXPECT_THAT(learnt, Not(testing::ContainsRegex("green|mare|foal")));
}

TEST_F(SpellerTraining, LearnsWordsThatNoFileAtHandHas) {
  const ScratchFolder folder;
  for (int file = 0; file < 3; ++file)
    folder.write(std::to_string(file) + ".c", sample_source(file, 1) + "\n// a marmalade sandwich\nint last;\n");
  Model model = random_model({.word = 2, .input = 8, .trunk = 8, .type_head = 8, .ranker = 8}, 1);
  const Weights network = model.weights;
  train_speller(model, Dataset({open_codebase(folder.path(), {})}, 1), {.steps = 120});
  EXPECT_EQ(model.weights, network);

  Model borrower = load_model(kReleasedModel);
  borrow_speller(borrower, unpack_model(pack_model(model, false)));
  Session session(predictor_of(borrower), index_, "");
  session.set_text("// a marma", "");
  const std::vector<Spelt> spelt = spell(*unfinished_prose(session), session, 0.01F, "");
  ASSERT_FALSE(spelt.empty());
  EXPECT_THAT(spelt.back().text, StartsWith("lade"));
}

}  // namespace
}  // namespace foresee
