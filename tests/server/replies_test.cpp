#include "server/replies.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace foresee {
namespace {

TEST(Replies, CompletionHasEveryField) {
  const Completion completion{
      .types = {{"@ident", 0.75}, {"(", 0.125}},
      .suggestions = {{"next", "ne", "@ident", "member", "struct node *", 0.5}, {"(", "", "(", "", "", 0.125}},
      .line = LinePrediction{"xt = NULL;", "xt = ", 0.25}};
  EXPECT_EQ(
      completion_json(completion),
      R"({"types":[{"type":"@ident","probability":0.75},{"type":"(","probability":0.125}],"suggestions":[)"
      R"({"text":"next","typed":"ne","type":"@ident","role":"member","detail":"struct node *","probability":0.5},)"
      R"({"text":"(","typed":"","type":"(","role":null,"detail":null,"probability":0.125}],)"
      R"("line":{"text":"xt = NULL;","ghost":"xt = ","probability":0.25}})");
}

TEST(Replies, EmptyCompletion) { EXPECT_EQ(completion_json({}), R"({"types":[],"suggestions":[],"line":null})"); }

TEST(Replies, ProbabilityIsAlwaysANumber) {
  EXPECT_EQ(completion_json({.types = {{";", std::nan("")}}}),
            R"({"types":[{"type":";","probability":0}],"suggestions":[],"line":null})");
}

TEST(Replies, AnyBytesBecomeValidUtf8) {
  const ClassifiedToken tokens[] = {{"@string", "\"degr\xe9 \\ \x01 é\"", "", 2, 7}};
  EXPECT_EQ(tokens_json(tokens),
            R"({"tokens":[{"type":"@string","text":"\"degr� \\ \u0001 é\"","role":null,"line":2,"column":7}]})");
}

}  // namespace
}  // namespace foresee
