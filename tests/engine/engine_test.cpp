#include <future>

#include "engine/completion.hpp"
#include "tests/engine/completing.hpp"

namespace foresee {
namespace {

using testing::Contains;
using testing::Each;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

void expect_same(const Completion& got, const Completion& wanted) {
  ASSERT_EQ(texts_of(got), texts_of(wanted));
  ASSERT_EQ(got.types.size(), wanted.types.size());
  for (size_t i = 0; i < got.suggestions.size(); ++i)
    EXPECT_EQ(got.suggestions[i].probability, wanted.suggestions[i].probability);
  for (size_t i = 0; i < got.types.size(); ++i) EXPECT_EQ(got.types[i].probability, wanted.types[i].probability);
  EXPECT_EQ(got.ghost.value_or(Ghost{}).text, wanted.ghost.value_or(Ghost{}).text);
  EXPECT_EQ(got.line.value_or(LinePrediction{}).text, wanted.line.value_or(LinePrediction{}).text);
}

TEST_F(Completing, GivesRoleDetailAndWhatIsReplaced) {
  const Suggestion first =
      at("struct node { int key; struct node *next; };\nvoid f(struct node *n) { n->ne").suggestions.at(0);
  EXPECT_EQ(std::tuple(first.text, first.typed, first.type, first.role, first.detail),
            std::tuple("next", "ne", "@ident", "member", "struct node *"));
}

TEST_F(Completing, FinishesKeywordsOperatorsAndDirectives) {
  believe("#include <a.h>\n{ return p->a; }");
  EXPECT_EQ(first_at("int f(void) {\n    retu"), "return");
  EXPECT_EQ(first_at("struct s { int a; };\nint f(struct s *p) { return p-"), "->");
  EXPECT_EQ(first_at("}\n#include <a.h>\n#includ"), "#include");
  EXPECT_EQ(first_at("#  includ"), "#  include");
}

TEST_F(Completing, UsesTheHeadersOfAnIncludeFolder) {
  folder_.write("sdk/chip.h", "struct port { int mode; };\nint chip_reset(void);\n");
  believe("#include <chip.h>\np.mode", 0.98F, {{folder_.path("sdk")}});
  EXPECT_EQ(first_at("#include <chip.h>\nvoid f(void) { struct port p; p."), "mode");
  EXPECT_EQ(first_at("#include <chip.h>\nvoid f(void) { chip_r"), "chip_reset");
  EXPECT_EQ(first_at("#include <chip"), "<chip.h>");
}

TEST_F(Completing, KnowsWhatIsDeclaredBelow) {
  EXPECT_EQ(first_at("void f(void) {\n    zork_$0\n}\n\nstatic void zork_later(int n)\n{\n}\n"), "zork_later");
}

TEST_F(Completing, IsSilentInCommentsAndLiterals) {
  for (const char* snippet : {"int a; // a", "/* a ", "char *s = \"a", "char c = '"}) {
    const Completion completion = at(snippet);
    EXPECT_TRUE(completion.types.empty() && completion.suggestions.empty() && !completion.line) << snippet;
  }
}

TEST_F(Completing, LeavesTheSuffixAlone) {
  believe("paint(6, colour);\n}");
  const std::string calls =
      "void f(int colour) {\n    paint(0, colour);\n    paint(2, colour);\n    paint(4, colour);\n    paint(6, ";
  EXPECT_EQ(line_at(calls), "colour);");
  EXPECT_EQ(line_at(calls + "$0);\n}"), "colour");
  EXPECT_EQ(line_at(calls + "col$0our);"), "<none>");
  EXPECT_EQ(line_at(calls + "colour);"), "<none>");
}

TEST_F(Completing, ClosesTheBracketsOfALineThatItGivesUp) {
  believe("print(a[1 + 1 + 1 + 1 + 1 + 1 + 1 + 1]);", 0.8F);
  EXPECT_THAT(line_at("int a[1];\nvoid print(int n) { pri"), testing::MatchesRegex(R"(nt\(a\[1[ +1]*\]\))"));
}

TEST_F(Completing, KeepsItsPromisesAtEveryCut) {
  use_model(kReleasedModel);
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
  use_model(kReleasedModel);
  folder_.write("app/other.c", sample_source(7, 6));
  folder_.write("app/late.h", "struct unit8 { int from_header; };\nint from_late(void);\n");
  serve("app");
  const auto predictor = load_predictor(kReleasedModel);
  const std::shared_ptr<const Index> index = index_near(open_codebase(folder_.path("app"), {}), "");
  const std::string path = folder_.path("app/main.c");
  std::mt19937 random(1);
  std::string text = sample_source(8, 8);
  const std::string original = text;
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
                                    true,
                                    true,
                                    round / 25 % 2 == 0 ? std::optional<std::string_view>(original) : std::nullopt};
    SCOPED_TRACE(request.prefix);
    Session fresh(predictor, index, path);
    expect_same(engine_->complete(request), complete_in(fresh, request));
    ASSERT_FALSE(HasFailure());
  }
}

TEST_F(Completing, AnswersAfterASaveAsIfItHadStartedOver) {
  const std::string prefix =
      "#include \"a.h\"\n" + sample_source(1, 3) + "int f(void) {\n    thing * one;\n    return one->";
  folder_.write("app/main.c", prefix + "first;\n}\n");
  const std::string path = folder_.path("app/main.c");
  const auto predictor = load_predictor(kReleasedModel);
  const auto cache = std::make_shared<DeclarationCache>();
  const auto index = [&] {
    Index built{std::make_shared<const Catalog>(open_codebase(folder_.path("app"), {}), cache)};
    built.shards.push_back(
        std::make_shared<const Shard>(build_shard(*built.catalog, built.catalog->codebase().files, true, 1)));
    return std::make_shared<const Index>(built);
  };
  Session kept(predictor, index(), path);
  for (const auto& [file, text] : {std::pair<std::string, std::string>("b.c", sample_source(2, 3)),
                                   {"z.h", "typedef struct { int far; } thing;"},
                                   {"a.h", "int thing;"},
                                   {"a.h", "typedef struct { int near; } thing;"},
                                   {"main.c", "int shorter;"}}) {
    complete_in(kept, {prefix});
    folder_.write("app/" + file, text);
    kept.move_to(index());
    Session fresh(predictor, kept.buffer().view().index(), path);
    expect_same(complete_in(kept, {.prefix = prefix, .line = true}),
                complete_in(fresh, {.prefix = prefix, .line = true}));
  }
  EXPECT_THAT(texts_of(complete_in(kept, {prefix})), Contains("near"));
}

TEST_F(Completing, ExtendsHypothesesTogetherAsItDoesAlone) {
  const auto predictor = load_predictor(kReleasedModel);
  const auto types_after = [&](bool together) {
    Session session(predictor, index_of_no_project({}), "");
    complete_in(session, {"int f(int a, int b) {\n    return a"});
    const Hypothesis start = session.cursor();
    const std::array forks = {*session.fork(start, " +"), *session.fork(start, ";"), *session.fork(start, " ==")};
    EXPECT_FALSE(session.fork(start, "b"));
    if (together) session.advance(forks);
    std::vector<std::array<float, kTokenTypeCount>> types;
    types.reserve(forks.size());
    for (const Hypothesis fork : forks) types.push_back(session.types(fork, {{.gap = Gap::Space}, " "}));
    return types;
  };
  EXPECT_EQ(types_after(true), types_after(false));
  EXPECT_NE(types_after(true)[0], types_after(true)[1]);
}

TEST_F(Completing, ExplainsARankByTheFeaturesThatMadeIt) {
  Session session(std::make_shared<ScriptedPredictor>(), index_of_no_project({}), "");
  complete_in(session, {"int width;\nint area = "});
  const std::vector<Contribution> reasons =
      session.explain(session.cursor(), {{.gap = Gap::Space}, " "}, TokenType::Identifier, "width");
  ASSERT_EQ(reasons.size(), 1);
  EXPECT_EQ(reasons[0].feature.name, "nearness");
  EXPECT_GT(reasons[0].logit, 0);
}

TEST_F(Completing, AnswersAlikeFromManyThreads) {
  use_model(kReleasedModel);
  const std::string text = sample_source(3, 3);
  const auto ask = [&](size_t cut) {
    return engine_->complete({.prefix = std::string_view(text).substr(0, 200 + cut * 17), .line = true});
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
  use_model(kReleasedModel);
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
