// The ghost, and the text from before the latest edits, over HTTP.
#include "tests/server/http_fixture.hpp"

namespace foresee {
namespace {

using nlohmann::json;
using GhostRoutes = HttpFixture;

TEST_F(GhostRoutes, CompletePassesTheOriginalAndGivesTheGhost) {
  std::mutex mutex;
  std::vector<std::pair<bool, std::optional<std::string>>> asked;
  completer.on_complete = [&](const CompletionRequest& request) {
    const std::scoped_lock lock(mutex);
    asked.emplace_back(request.ghost, request.original);
  };
  completer.answer.ghost = Ghost{"\r\n\tb();", 0.5};
  EXPECT_EQ(post("/complete", R"({"prefix": "a();", "ghost": true, "original": "old"})").json()["ghost"],
            json({{"text", "\r\n\tb();"}, {"probability", 0.5}}));
  post("/complete", R"({"prefix": "", "original": ""})");
  post("/complete", R"({"prefix": "", "original": null})");
  EXPECT_THAT(post("/complete", R"({"prefix": "", "original": 1})").message(), testing::HasSubstr("`original`"));
  const std::scoped_lock lock(mutex);
  EXPECT_THAT(asked,
              testing::ElementsAre(std::pair(true, "old"), std::pair(false, ""), std::pair(false, std::nullopt)));
}

TEST_F(GhostRoutes, InfillEndsWhereTheIndentationDoes) {
  const std::string first = "{", body = first + "\r\n\t\ta();\r\n\r\n\t\tb();", all = body + "\r\n\t}";
  completer.answer.ghost = Ghost{all};
  for (const auto& [blanks, content] : std::map<int, std::string>{{0, all}, {1, all}, {2, body}, {3, first}}) {
    EXPECT_EQ(post("/infill", json{{"prompt", "\tif (a) "}, {"n_indent", blanks}}.dump()).json()["content"], content);
  }
  EXPECT_EQ(post("/v1/completions", R"({"prompt": "if (a) "})").json()["choices"][0]["text"], all);
}

}  // namespace
}  // namespace foresee
