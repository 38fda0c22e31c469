// What the ghost shows and never shows, with a model that is sure of a script.
#include "engine/completion.hpp"
#include "engine/gate_training.hpp"
#include "engine/rules.hpp"
#include "model/gate.hpp"
#include "project/walker.hpp"
#include "tests/engine/completing.hpp"

namespace foresee {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Ghosts = Completing;

TEST_F(Ghosts, SpanLinesInTheFilesOwnWayAndStopWithTheBlock) {
  believe("if (b) {\n  stop(b);\n  return;\n}\nagain();\n", 0.995F);
  EXPECT_EQ(ghost_at("void stop(int), again(void);\nvoid f(int b) {\n\tif (b) {$0\n\tb++;\n}\n"),
            "\n\t\tstop(b);\n\t\treturn;\n\t}");
  EXPECT_EQ(ghost_at("void stop(int), again(void);\r\nvoid f(int b) {\r\n  if (b) {$0\r\n  b++;\r\n}\r\n"),
            "\r\n    stop(b);\r\n    return;\r\n  }");
}

TEST_F(Ghosts, KnowWhenABlockIsStillToBeClosed) {
  const auto is_open_above = [](const std::string& suffix) {
    Session session(std::make_shared<ScriptedPredictor>(), index_near({}, ""), "");
    session.set_text("void f(int b) {\n  if (b) {\n    b--;", suffix);
    return is_block_left_open(session.parsed(session.cursor(), false));
  };
  for (const char* suffix : {"\n  return;\n}", "\n}"}) EXPECT_TRUE(is_open_above(suffix)) << suffix;
  for (const char* suffix : {"\n  }\n}", "\n    b++;", "\n#endif\n", "\nout:\n", ""})
    EXPECT_FALSE(is_open_above(suffix)) << suffix;
}

TEST_F(Ghosts, LeaveOutWhatIsBelow) {
  believe("if (b) {\n  stop(b);\n  return;\n}\n", 0.995F);
  const std::string above = "void stop(int);\nvoid f(int b) {\n  if (b) {$0";
  EXPECT_THAT(ghost_at(above + "\n  }\n}\n"), testing::AllOf(HasSubstr("return;"), Not(HasSubstr("}"))));
  EXPECT_EQ(ghost_at(above + "\n    return;\n  }\n}\n"), "\n    stop(b);");
  EXPECT_EQ(ghost_at(above + "\n    stop(b);\n  }\n}\n"), "");
}

TEST_F(Ghosts, StayOnALineThatGoesOnAfterTheCursor) {
  believe("stop(b);\nreturn;\n", 0.995F);
  EXPECT_EQ(ghost_at("void stop(int);\nvoid f(int b) {\n  stop($0 /* why */\n}\n"), "b);");
}

TEST_F(Ghosts, NeverStandInsideATokenOrAgainstAComment) {
  believe("#include <stdlib.h>\n#define A\nint f(struct s *p, int count) { return p->left == count; }");
  const std::string above = "struct s { int left; };\nint f(struct s *p, int count) { return ";
  for (const std::string& snippet : {above + "p-$0>left; }",
                                     above + "p->left =$0= 1; }",
                                     above + "p->left == cou$0nt; }",
                                     above + "p /* a */$0\n}",
                                     above + "1$00; }",
                                     {"#def$0ine A\n"},
                                     {"#$0include <a.h>\n"},
                                     {"#include <stdl$0ib.h>\n"}}) {
    const Completion completion = at(snippet);
    EXPECT_EQ(completion.ghost->text, "") << snippet;
    EXPECT_FALSE(completion.line) << snippet;
  }
}

TEST_F(Ghosts, ComeBeforeAWordOnceTheUserHasChangedSomething) {
  believe("draw(width, height);");
  const std::string above = "void f(int width, int height) {\n  draw(";
  const std::string original = above + "height);\n}\n";
  EXPECT_EQ(ghost_at(above + "wi$0height);\n}\n", original), "dth, ");
  EXPECT_EQ(ghost_at(above + "$0height);\n}\n", original), "");
  EXPECT_EQ(ghost_at(above + "hei$0ght);\n}\n", original), "");
}

TEST_F(Ghosts, DoNotOfferBackWhatWasJustDeleted) {
  believe("lock();\ntrace();\n");
  const std::string above = "void lock(void), trace(void);\nvoid f(void) {\n  lock();\n  ";
  const std::string original = above + "trace();\n}\n";
  EXPECT_EQ(ghost_at(above + "$0\n}\n", original), "");
  EXPECT_THAT(ghost_at(above + "$0\n}\n", above + "\n}\n"), StartsWith("trace();"));
  EXPECT_THAT(ghost_at(above + "tr$0\n}\n", original), StartsWith("ace();"));
}

TEST_F(Ghosts, TakeTheSavedCopyForTheOriginal) {
  believe("draw(width, height);");
  const std::string above = "void f(int width, int height) {\n  draw(";
  folder_.write("app/a.c", above + "height);\n}\n");
  serve("app");
  EXPECT_EQ(at(above + "$0height);\n}\n", "app/a.c").ghost->text, "");
  EXPECT_EQ(at(above + "$0height);\n}\n", "app/b.c").ghost->text, "width, ");
}

TEST_F(Ghosts, PadToTheColumnOfTheLinesAround) {
  believe("int    status;\n");
  const std::string above = "int status;\nvoid f(void) {\n    char     *p;\n    long      count;\n    int";
  EXPECT_THAT(ghost_at(above + "$0\n}"), StartsWith("       status;"));
  EXPECT_THAT(ghost_at(above + "   $0\n}"), StartsWith("    status;"));
  believe("int    *status;\n");
  EXPECT_THAT(ghost_at(above + " $0\n}"), StartsWith("     *status;"));
}

TEST_F(Ghosts, EndWithTheStartThatTheLikelyNamesShare) {
  EXPECT_EQ(ghost_at("int ring_buffer_open, ring_buffer_shut, ring_buffer_peek;\nint x = ri"), "ng_buffer_");
}

TEST_F(Ghosts, DoNotGoRoundInCircles) {
  believe("x = A | B | A | B | A | B | A | B;");
  EXPECT_THAT(line_at("enum { A, B };\nint x = A | B "), Not(HasSubstr("A")));
  believe("f(a, b, a, b, a, b, a, b, a, b, a, b)");
  EXPECT_THAT(line_at("int a, b;\nvoid g(void) { f("), Not(HasSubstr("a, b, a, b, a, b, a")));
}

TEST_F(Ghosts, CloseNoBracketInTheMiddleOfAnExpression) {
  believe("if (letter == unknown)");
  const std::string line = line_at("void f(int letter) {\n  if");
  EXPECT_THAT(line, StartsWith(" (letter"));
  EXPECT_THAT(line, Not(testing::ContainsRegex("== ?\\)")));
}

// At random holes in a file, with a real network.
TEST_F(Ghosts, HaveOnlyLegalTokensAndLeaveAWholeLineWhole) {
  use_model(kReleasedModel);
  const std::string text = sample_source(4, 10);
  const std::vector<Token> tokens = lex(text);
  std::mt19937 random(2);
  size_t shown = 0;
  for (int round = 0; round < 400; ++round) {
    const size_t first = 10 + random() % (tokens.size() - 20);
    const std::string prefix = text.substr(0, tokens[first].byte_offset);
    const std::string suffix = text.substr(tokens[first + random() % 4].end_offset());
    const Completion completion = at(prefix + "$0" + suffix);
    const std::string& ghost = completion.ghost->text;
    if (ghost.empty()) continue;
    ++shown;
    const bool is_whole_line = completion.line && completion.line->text == ghost && !suffix.starts_with('\n');
    const std::string written = prefix + ghost + (is_whole_line ? suffix : "");
    const std::vector<Token> all = lex(written);
    Parser parser;
    for (size_t index = first;
         index < all.size() && (index == 0 || all[index - 1].end_offset() <= prefix.size() + ghost.size()); ++index) {
      const CursorContext& context =
          parser.analyse({written, std::span(all).first(index)}, all[index].layout.starts_line);
      ASSERT_TRUE(context.legal[index_of(all[index].type)]) << prefix << "<<" << ghost << ">>" << suffix.substr(0, 20);
    }
  }
  EXPECT_GT(shown, 100);
}

TEST(Gates, LearnWhichGhostsTheSearchIsTooSureOf) {
  Model model = random_model({.word = 2, .input = 8, .trunk = 8, .type_head = 8, .ranker = 8}, 1);
  std::vector<GateSample> samples(40'000, {{}, logit_of(0.65F), false});
  for (size_t i = 0; i < samples.size(); ++i) {
    samples[i].facts.previous_surprise = flag(i % 2 == 0);
    samples[i].facts.ending.set(Proposal::Ending::Token);
    samples[i].is_right = i / 2 % 100 < (i % 2 == 0 ? 30 : 65);
  }
  fit_gate(model, samples, 0);
  const auto predictor = predictor_of(model);
  const auto ghost_for = [&](const GateSample& sample) {
    return choose_ghost(std::array{Proposal{"next->left = NULL;", 0.65F, sample.facts}}, *predictor);
  };
  EXPECT_EQ(ghost_for(samples[0]).text, "");
  EXPECT_NEAR(ghost_for(samples[1]).probability, 0.65, 0.03);
}

TEST(Gates, AreTrainedOnEditsAndLeaveTheRestAlone) {
  const ScratchFolder folder;
  for (unsigned seed = 0; seed < 3; ++seed) folder.write(std::to_string(seed) + ".c", sample_source(seed, 20));
  const Model before = load_model(kReleasedModel);
  Model after = before;
  train_gate(after, Dataset({open_codebase(folder.path(), {})}, 1), {.keys = 400});
  const std::vector<WeightSpec> specs = weights_of(before.shape);
  for (size_t i = 0; i < specs.size(); ++i)
    EXPECT_EQ(after.weights[i] != before.weights[i], is_of_gate(specs[i])) << specs[i].name;
}

}  // namespace
}  // namespace foresee
