#include "project/text_edits.hpp"

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <random>

namespace foresee {
namespace {

// The text before, with each edit as [removed|added].
std::string marked(std::string_view before, std::string_view after) {
  std::vector<TextEdit> edits = find_edits(before, after);
  for (TextEdit& edit : edits)
    edit.text = absl::StrCat("[", before.substr(edit.begin, edit.end - edit.begin), "|", edit.text, "]");
  return apply_edits(before, edits);
}

std::string numbered_lines(std::string_view start, int count) {
  std::string text;
  for (int number = 0; number < count; ++number) absl::StrAppend(&text, start, number, ";\n");
  return text;
}

TEST(TextEdits, ChangeALikeLineByWholeWords) {
  EXPECT_EQ(marked("f(tree, key);\n", "f(tree, depth, key);\n"), "f(tree, [|depth, ]key);\n");
  EXPECT_EQ(marked("return old_count + 1;\n", "return new_count + 1;\n"), "return [old_count|new_count] + 1;\n");
  EXPECT_EQ(marked("/* café noir */\n", "/* cafè noir */\n"), "/* [café|cafè] noir */\n");
}

TEST(TextEdits, OpenWholeLinesFromTheEndOfTheLineAbove) {
  EXPECT_EQ(marked("a;\nb;\n", "a;\nx;\ny;\nb;\n"), "a;[|\nx;\ny;]\nb;\n");
  EXPECT_EQ(marked("a;\nx;\nb;\n", "a;\nb;\n"), "a;[\nx;|]\nb;\n");
  EXPECT_EQ(marked("a;\nreturn 0;\n", "a;\nfree(p);\n"), "a;[\nreturn 0;|\nfree(p);]\n");
  EXPECT_EQ(marked("a;\r\nb;\r\n", "a;\r\nx;\r\nb;\r\n"), "a;[|\r\nx;]\r\nb;\r\n");
  EXPECT_EQ(marked("a;\n", "x;\na;\n"), "[|x;\n]a;\n");
}

TEST(TextEdits, PairEachLineWithTheLikest) {
  EXPECT_EQ(marked("{\nsend(peer, reply);\n}\n", "{\nlock(peer);\nsend(peer, reply, 0);\nunlock(peer);\n}\n"),
            "{[|\nlock(peer);]\nsend(peer, reply[|, 0]);[|\nunlock(peer);]\n}\n");
}

TEST(TextEdits, AreTypedUnlessTheyAreBlanksOrLong) {
  const auto typed = [](const std::string& before, const std::string& after) {
    const std::vector<TextEdit> edits = find_edits(before, after);
    EXPECT_EQ(edits.size(), 1);
    return is_typed(before, edits.at(0));
  };
  EXPECT_TRUE(typed("a = 1;\n", "a = 2;\n"));
  EXPECT_FALSE(typed("  a = 1;\n", "\ta = 1;\n"));
  EXPECT_FALSE(typed("a;\nb;\n", "a;\n\nb;\n"));
  EXPECT_TRUE(typed("a;\n", "a;\n" + numbered_lines("x", 80)));
  EXPECT_FALSE(typed("a;\n", "a;\n" + numbered_lines("x", 81)));
  EXPECT_FALSE(typed(numbered_lines("value_x", 41), numbered_lines("value_y", 41)));
}

TEST(TextEdits, CountLinesAsGitDoes) { EXPECT_EQ(count_changed_lines("a\nb\nc\n", "a\nB\nc\nd\n"), 3); }

TEST(TextEdits, TogetherGiveTheTextAfter) {
  std::mt19937 random(1);
  const std::vector<std::string> pieces = {"\n", "\n", "\r\n", "\r", " ", "a", "count", "(", "é", std::string(1, '\0')};
  const auto some_text = [&](unsigned most_pieces) {
    std::string text;
    for (auto count = random() % most_pieces; count > 0; --count) text += pieces[random() % pieces.size()];
    return text;
  };
  for (int round = 0; round < 3000; ++round) {
    const std::string before = some_text(40);
    std::string after = before;
    for (auto changes = random() % 4; changes > 0; --changes)
      after.replace(random() % (after.size() + 1), random() % 5, some_text(5));
    const std::vector<TextEdit> edits = find_edits(before, after);
    for (size_t i = 0; i < edits.size(); ++i) {
      ASSERT_LE(i == 0 ? 0 : edits[i - 1].end, edits[i].begin);
      ASSERT_LE(edits[i].begin, edits[i].end);
    }
    ASSERT_EQ(apply_edits(before, edits), after) << before;
  }
}

}  // namespace
}  // namespace foresee
