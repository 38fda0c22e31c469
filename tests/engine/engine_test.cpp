// The engine with the shipped model.
#include "engine/engine.hpp"

#include <gmock/gmock.h>

#include <future>

#include "engine/completion.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

using testing::Contains;
using testing::Each;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr const char* kShippedModel = FORESEE_SOURCE_DIR "/weights/model.safetensors";

std::vector<std::string> texts_of(const Completion& completion) {
  std::vector<std::string> texts;
  texts.reserve(completion.suggestions.size());
  for (const Suggestion& suggestion : completion.suggestions) texts.push_back(suggestion.text);
  return texts;
}

// The same, but for near ties that rounding may have turned round.
void expect_same(const Completion& got, const Completion& wanted) {
  ASSERT_EQ(got.suggestions.size(), wanted.suggestions.size());
  ASSERT_EQ(got.types.size(), wanted.types.size());
  for (size_t i = 0; i < got.suggestions.size(); ++i)
    EXPECT_NEAR(got.suggestions[i].probability, wanted.suggestions[i].probability, 1e-4);
  for (size_t i = 0; i < got.types.size(); ++i)
    EXPECT_NEAR(got.types[i].probability, wanted.types[i].probability, 1e-4);
  EXPECT_EQ(got.line.value_or(LinePrediction{}).text, wanted.line.value_or(LinePrediction{}).text);
}

class Completing : public testing::Test {
 protected:
  // $0 marks the cursor; without one it is at the end.
  Completion at(const std::string& snippet, const std::string& file = "") {
    const size_t cursor = std::min(snippet.find("$0"), snippet.size());
    return engine_.complete({std::string_view(snippet).substr(0, cursor),
                             std::string_view(snippet).substr(std::min(cursor + 2, snippet.size())),
                             file.empty() ? "" : folder_.path(file), 30, true, true});
  }
  std::string first_at(const std::string& snippet) { return texts_of(at(snippet)).at(0); }
  std::string line_at(const std::string& snippet) { return at(snippet).line.value_or(LinePrediction{"<none>"}).text; }

  void serve(const std::string& name) {
    engine_.add_project(folder_.path(name));
    ASSERT_TRUE(eventually([&] { return !engine_.status().indexing; }));
  }

  ScratchFolder folder_;
  Engine engine_{{kShippedModel}};
};

TEST_F(Completing, HelpsABeginnerWithALoneFile) {
  EXPECT_EQ(first_at("#include <stdio.h>\nint main(void) { pri"), "printf");
  EXPECT_THAT(line_at("int sum(int *a, int n) {\n    int total = 0;\n    for (int i = 0; i < n; "), StartsWith("i++)"));
}

TEST_F(Completing, GivesRoleDetailAndWhatIsReplaced) {
  const Suggestion first =
      at("struct node { int key; struct node *next; };\nvoid f(struct node *n) { n->ne").suggestions.at(0);
  EXPECT_EQ(std::tuple(first.text, first.typed, first.type, first.role, first.detail),
            std::tuple("next", "ne", "@ident", "member", "struct node *"));
}

TEST_F(Completing, FinishesKeywordsOperatorsAndDirectives) {
  EXPECT_EQ(first_at("int f(void) {\n    retu"), "return");
  EXPECT_EQ(first_at("struct s { int a; };\nint f(struct s *p) { return p-"), "->");
  EXPECT_EQ(first_at("#incl"), "#include");
  EXPECT_EQ(first_at("#  incl"), "#  include");
}

TEST_F(Completing, UsesTheHeadersOfAnIncludeFolder) {
  folder_.write("sdk/chip.h", "struct port { int mode; };\nint chip_reset(void);\n");
  Engine engine({kShippedModel, true, {{folder_.path("sdk")}}});
  EXPECT_EQ(texts_of(engine.complete({"#include <chip.h>\nvoid f(void) { struct port p; p."})).at(0), "mode");
  EXPECT_EQ(texts_of(engine.complete({"#include <chip.h>\nvoid f(void) { chip_r"})).at(0), "chip_reset");
  EXPECT_EQ(texts_of(engine.complete({"#include <chip"})).at(0), "<chip.h>");
}

TEST_F(Completing, KnowsWhatIsDeclaredBelow) {
  EXPECT_EQ(first_at("void f(void) {\n    zork_$0\n}\n\nstatic void zork_later(int n)\n{\n}\n"), "zork_later");
}

TEST_F(Completing, PutsUnusedCasesFirst) {
  EXPECT_EQ(first_at("enum mode { IDLE, BUSY, DONE };\nint f(enum mode m) {\n    switch (m) {\n    case IDLE:\n        "
                     "return 1;\n    case DONE:\n        return 2;\n    case "),
            "BUSY");
}

TEST_F(Completing, IsSilentInCommentsAndLiterals) {
  for (const char* snippet : {"int a; // a", "/* a ", "char *s = \"a", "char c = '"}) {
    const Completion completion = at(snippet);
    EXPECT_TRUE(completion.types.empty() && completion.suggestions.empty() && !completion.line) << snippet;
  }
}

TEST_F(Completing, LeavesTheSuffixAlone) {
  const std::string calls =
      "void f(int colour) {\n    paint(0, colour);\n    paint(2, colour);\n    paint(4, colour);\n    paint(6, ";
  EXPECT_EQ(line_at(calls), "colour);");
  EXPECT_EQ(line_at(calls + "$0);\n}"), "colour");
  EXPECT_EQ(line_at(calls + "col$0our);"), "<none>");
  EXPECT_EQ(line_at(calls + "colour);"), "<none>");
}

TEST_F(Completing, ClosesTheBracketsOfALineThatItGivesUp) {
  EXPECT_THAT(line_at("#include <stdio.h>\nint main(void) { pri"), testing::MatchesRegex(R"(ntf\((".*")?\);?)"));
}

TEST_F(Completing, KeepsItsPromisesAtEveryCut) {
  const std::string text = sample_source(1, 2) + "#define A(x) (x << 1.5)\n";
  for (size_t cut = 0; cut <= text.size(); ++cut) {
    const std::string prefix = text.substr(0, cut);
    SCOPED_TRACE(prefix);
    const Completion completion = at(prefix);
    double total = 0;
    std::set<std::string> seen;
    for (const Suggestion& suggestion : completion.suggestions) {
      total += suggestion.probability;
      ASSERT_TRUE(seen.insert(suggestion.text).second && prefix.ends_with(suggestion.typed) &&
                  suggestion.text != suggestion.typed);
      const std::string taken = prefix.substr(0, cut - suggestion.typed.size()) + suggestion.text;
      ASSERT_EQ(lex(taken).back().text(taken), suggestion.text);
    }
    ASSERT_LE(total, 1);
    ASSERT_TRUE(std::ranges::is_sorted(completion.suggestions, std::greater(), &Suggestion::probability));
    ASSERT_TRUE(std::ranges::is_sorted(completion.types, std::greater(), &RankedType::probability));
    ASSERT_TRUE(!completion.line || completion.line->text.starts_with(completion.line->ghost));
  }
}

TEST_F(Completing, CachesNeverChangeAnAnswer) {
  folder_.write("app/other.c", sample_source(7, 6));
  folder_.write("app/late.h", "struct unit8 { int from_header; };\nint from_late(void);\n");
  serve("app");
  const auto predictor = std::make_shared<const Predictor>(load_model(kShippedModel));
  const std::shared_ptr<const Index> index = index_near(open_codebase(folder_.path("app"), {}), "");
  const std::string path = folder_.path("app/main.c");
  std::mt19937 random(1);
  std::string text = sample_source(8, 8);
  size_t cursor = text.size() / 2;
  for (int round = 0; round < 250; ++round) {
    const auto edit = random() % 20;
    if (edit == 0) cursor = random() % text.size();
    if (edit == 1) text.erase(random() % text.size(), random() % 20);
    if (edit == 2)
      text.insert(text.find('\n', random() % (text.size() / 2)),
                  std::array{"\n#include \"late.h\"", " {", "\n#if 0", "\n#endif", " /* x */"}[random() % 5]);
    cursor = std::min(text.size(), edit < 6 ? cursor - std::min<size_t>(cursor, 2) : cursor + 1 + random() % 4);
    const CompletionRequest request{std::string_view(text).substr(0, cursor),
                                    round / 40 % 2 == 0 ? "" : std::string_view(text).substr(cursor),
                                    path,
                                    10,
                                    random() % 4 != 0,
                                    true};
    SCOPED_TRACE(request.prefix);
    Session fresh(predictor, index, path);
    expect_same(engine_.complete(request), complete_in(fresh, request));
    ASSERT_FALSE(HasFailure());
  }
}

TEST_F(Completing, AnswersAlikeFromManyThreads) {
  const std::string text = sample_source(3, 3);
  const auto ask = [&](size_t cut) {
    return engine_.complete({.prefix = std::string_view(text).substr(0, 200 + cut * 17), .line = true});
  };
  std::vector<std::future<Completion>> answers;
  answers.reserve(16);
  for (size_t cut = 0; cut < 16; ++cut) answers.push_back(std::async(std::launch::async, ask, cut));
  for (size_t cut = 0; cut < 16; ++cut) expect_same(answers[cut].get(), ask(cut));
}

TEST_F(Completing, KeepsProjectsAndBuffersApart) {
  folder_.write("bank/a.c", "int vault_phrase;");
  folder_.write("bank/inner/a.c", "int vault_inner;");
  folder_.write("app/a.c", "int vault_door;");
  serve("bank");
  serve("app");
  at("int vault_typed;\nint x = vault_", "app/other.c");
  const std::vector<std::string> texts = texts_of(at("int x = vault_", "app/main.c"));
  EXPECT_THAT(texts, Contains("vault_door"));
  EXPECT_THAT(texts, Each(Not(testing::AnyOf("vault_phrase", "vault_typed"))));
  EXPECT_THAT(texts_of(at("int x = vault_", "app/../elsewhere/main.c")), Each(Not(StartsWith("vault_"))));
  EXPECT_THAT(texts_of(at("int x = vault_")), Each(Not(StartsWith("vault_"))));
}

TEST_F(Completing, LeavesOutTheSavedCopyOfABufferWithNoPath) {
  const std::string text = sample_source(1, 6) + "int f(void) {\n    return ";
  folder_.write("app/a.c", text + "stale_name;\n}\n");
  folder_.write("app/b.c", sample_source(2, 6));
  serve("app");
  const std::string window = text.substr(text.find('\n', text.size() / 2));
  EXPECT_THAT(texts_of(at(window + "sta")), Not(Contains("stale_name")));
  expect_same(at(window), at(window, "app/a.c"));
  EXPECT_THAT(texts_of(at(sample_source(3, 6) + "int x = sta")), Contains("stale_name"));
}

TEST_F(Completing, PicksUpAProjectsModelAndSurvivesABadOne) {
  folder_.write("app/.foresee/model.safetensors", "damaged");
  serve("app");
  const auto top = [&] { return at("int f(void) { return 0", "app/a.c").types.at(0).probability; };
  const double shipped = top();
  save_model(random_model({.trunk = 8}, 1), project_model_path(folder_.path("app")));
  EXPECT_NE(top(), shipped);
  std::filesystem::remove(project_model_path(folder_.path("app")));
  EXPECT_NEAR(top(), shipped, 1e-5);
}

TEST_F(Completing, ReadsOnlyTheNearPartOfAHugeText) {
  std::string text;
  while (text.size() < 3 << 20) text += "int filler(void)\n{\n    return 1;\n}\n";
  EXPECT_EQ(first_at(text + "int f(int glyph_index) { return glyph_i"), "glyph_index");
  EXPECT_THAT(at(std::string(3 << 20, 'a')).types, Not(IsEmpty()));
}

}  // namespace
}  // namespace foresee
