#include "engine/replay.hpp"

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <mutex>

#include "engine/sampling.hpp"
#include "project/walker.hpp"
#include "tests/support/checkout.hpp"

namespace foresee {
namespace {

using testing::ElementsAre;

Change change_of(const std::string& before, const std::string& after) {
  return {"/a.c", before, find_edits(before, after)};
}

// Offers a ghost wherever the prefix ends in its key.
Ask offering(std::map<std::string, std::string> ghosts) {
  return [ghosts = std::move(ghosts)](const CompletionRequest& request) {
    Completion completion;
    for (const auto& [before, ghost] : ghosts) {
      if (request.prefix.ends_with(before)) completion.ghost = Ghost{ghost, 0.75};
    }
    return completion;
  };
}

TypingReport typed(const Change& change, const Ask& ask, NewNames new_names = {}) {
  Typist typist(ask);
  typist.make(change, new_names);
  return typist.report();
}

MATCHER_P2(IsRate, hits, count, "") { return std::abs(arg.hits - hits) < 1e-9 && std::cmp_equal(arg.count, count); }

TEST(Typing, CostsAKeyForEachCharacterButIndentation) {
  for (const std::string end : {"\n", "\r\n"}) {
    const std::string line = "    f(old, \"é\", fresh, fresh); /* why */";
    TypingReport report =
        typed(change_of("{" + end + "}", "{" + end + line + end + "}"), offering({}), {"fresh", "why"});
    EXPECT_THAT(report.figures["saved"], IsRate(0, 37));
    EXPECT_THAT(report.figures["string"], IsRate(0, 3));
    EXPECT_THAT(report.figures["comment"], IsRate(0, 9));
    EXPECT_THAT(report.figures["new_name"], IsRate(0, 5));
    EXPECT_THAT(report.figures["code"], IsRate(0, 20));
  }
}

TEST(Typing, TakesARightGhostWithOneKey) {
  TypingReport report = typed(change_of("{\n}\n", "{\n  free(p);\n}\n"), offering({{"fr", "ee(p);"}}));
  EXPECT_THAT(report.figures["saved"], IsRate(5, 9));
  EXPECT_THAT(report.figures["right"], IsRate(1, 1));
  EXPECT_THAT(report.figures["taken"], IsRate(0.06, 1));
  EXPECT_THAT(report.calibration[7].claimed, IsRate(0.75, 1));
  EXPECT_THAT(report.calibration[7].right, IsRate(1, 1));
}

TEST(Typing, TakesTheFirstLineOfAGhostThatGoesWrongLater) {
  TypingReport report = typed(change_of("{\n}\n", "{\n  a();\n  b();\n}\n"), offering({{"{", "\n  a();\n  c();"}}));
  EXPECT_THAT(report.figures["saved"], IsRate(4, 10));
  EXPECT_THAT(report.figures["right"], IsRate(0, 1));
}

TEST(Typing, TakesTheFirstSuggestion) {
  const Ask ask = [](const CompletionRequest& request) {
    Completion completion;
    if (request.prefix.ends_with("co")) completion.suggestions = {{"count", "co"}, {"count)", "co"}};
    return completion;
  };
  EXPECT_THAT(typed(change_of("return f(a);\n", "return f(count);\n"), ask).figures["saved"], IsRate(2, 5));
}

TEST(Typing, CountsAWrongGhostOnceWhileItStays) {
  const Ask ask = offering({{"(", "abx"}, {"(a", "bx"}, {"(ab", "x"}, {"(abc", "y"}});
  EXPECT_THAT(typed(change_of("return f();\n", "return f(abcd);\n"), ask).figures["right"], IsRate(0, 2));
}

TEST(Typing, CallsAGhostWrongOnceTheEditIsDone) {
  const Ask ask = offering({{"f(a", ", b"}});
  EXPECT_THAT(typed(change_of("return f();\n", "return f(a);\n"), ask).figures["right"], IsRate(0, 1));
  EXPECT_THAT(typed(change_of("return f(a, b);\n", "return f(a);\n"), ask).figures["right"], IsRate(0, 1));
}

TEST(Typing, ShowsEachRequestToItsObserver) {
  const Change change = change_of("int a = 1;\n;\nint b = 2;\n", "int a = 34;\n;\nint b = 5;\n");
  std::vector<std::string> seen;
  NewNames none;
  Typist(offering({}), [&](const Keystroke& key) {
    EXPECT_TRUE(key.request.ghost);
    EXPECT_EQ(key.request.original, change.before);
    seen.push_back(absl::StrCat(key.request.prefix.substr(8), "[", key.wanted, "]", key.request.suffix));
  }).make(change, none);
  EXPECT_THAT(seen, ElementsAre("[34];\n;\nint b = 2;\n", "3[4];\n;\nint b = 2;\n", "34[];\n;\nint b = 2;\n",
                                "34;\n;\nint b = [5];\n", "34;\n;\nint b = 5[];\n"));
}

TEST(Typing, LooksOnlyWithinLines) {
  Typist typist(offering({{"a", "x"}, {";", "x"}}));
  typist.look_through(change_of(" a; \n\n", ""), 100);
  EXPECT_THAT(typist.report().figures.at("idle"), IsRate(1, 3));
  EXPECT_FALSE(typist.report().figures.contains("right"));
}

TEST(Sampling, DrawsWhatPythonDoes) {
  EXPECT_THAT(sample_numbers(12345, 1000, 4), ElementsAre(10, 426, 750, 839));
  EXPECT_THAT(sample_numbers(1, 2, 4), ElementsAre(0, 1));
  EXPECT_THAT(sample_numbers(1, 0, 4), ElementsAre());
}

TEST(Replaying, KnowsWhatWasSavedAndNothingOfTheFuture) {
  const ScratchCheckout checkout;
  const std::string header = checkout.write("z.h", "int known;\n"), source = checkout.write("a.c", "int a;\n");
  checkout.commit();
  checkout.write("z.h", "int known;\nint fresh;\n");
  checkout.write("a.c", "int a;\nint *b = &fresh, *c = &known;\n");
  checkout.commit();
  checkout.write("z.h", "int known;\nint fresh;\nint later;\n");
  checkout.commit();
  const std::shared_ptr<const History> history = History::open(open_codebase(checkout.path(), {}));

  std::mutex mutex;
  std::vector<std::pair<std::string, std::string>> opened;
  const OpenBuffer open = [&](const std::shared_ptr<const Index>& index, const std::string& path) {
    const std::scoped_lock lock(mutex);
    opened.emplace_back(path, index->catalog->codebase().storage->read(header));
    return offering({});
  };
  ReplayReport report = replay(*history, open, {.skip = 1});
  EXPECT_EQ(report.commits, 1);
  EXPECT_THAT(opened, ElementsAre(std::pair(header, "int known;\n"), std::pair(source, "int known;\nint fresh;\n")));
  EXPECT_EQ(report.typing.figures["new_name"].count, 7) << "fresh, b and c";
  EXPECT_EQ(replay(*history, open, {}).commits, 2);
  EXPECT_EQ(replay(*history, open, {.commits = 1}).commits, 1);
  EXPECT_EQ(replay(*history, open, {.skip = 9}).commits, 0);
}

}  // namespace
}  // namespace foresee
