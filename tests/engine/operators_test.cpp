#include <absl/strings/str_cat.h>

#include "tests/engine/completing.hpp"

namespace foresee {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

TEST_F(Completing, PastesOnlyInADefine) {
  const std::string pasting = "#define NAME(a) a ## _t\n";
  believe(pasting);
  EXPECT_EQ(first_at("#define NAME(a) a "), "##");
  for (const std::string start : {"int a ", "#if a ", "#define A\nint a "}) {
    believe(start + "## b;");
    for (const char* typed : {"", "#"}) EXPECT_THAT(texts_of(at(start + typed)), Not(Contains("##"))) << start;
    EXPECT_THAT(line_at(start), Not(HasSubstr("##"))) << start;
  }
}

TEST_F(Completing, OffersOnlyMembersAfterADotOnAPointer) {
  const std::string head = "struct job { int cost, due; };\nint f(struct job *next, int other) { return next";
  for (const std::string access : {".", "->"}) {
    std::vector<std::string> names;
    for (const Suggestion& suggestion : at(head + access).suggestions) {
      if (suggestion.type != "@ident") continue;
      names.push_back(suggestion.text);
      EXPECT_EQ(suggestion.needs_other_operator, access == ".");
    }
    EXPECT_THAT(names, testing::UnorderedElementsAre("cost", "due"));
  }
}

TEST_F(Completing, FindsAnyOfThousandsOfMembersAndLocals) {
  std::string members;
  for (int i = 0; i < 5000; ++i) absl::StrAppend(&members, "  int filler", i, ";\n");
  for (const std::string& body : {"  int wanted;\n" + members, members + "  int wanted;\n"}) {
    EXPECT_THAT(texts_of(at("struct {\n" + body + "} v;\nint x = v.wan")), Contains("wanted"));
    EXPECT_THAT(texts_of(at("int f(void) {\n" + body + "  return wan")), Contains("wanted"));
  }
}

}  // namespace
}  // namespace foresee
