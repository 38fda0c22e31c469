#include "engine/indentation.hpp"

#include "tests/engine/completing.hpp"

namespace foresee {
namespace {

std::string indented(std::string_view above, const std::string& line = "x") {
  return Indenter(above).before(lex(line)[0].type) + line;
}

TEST_F(Completing, IndentsTheGhostOfAnEmptyLineOnly) {
  believe("a();\n  return;\n}");
  EXPECT_THAT(ghost_at("void f() {\r\n  a();\r\n"), testing::StartsWith("  return;"));
  EXPECT_THAT(ghost_at("void f() {\n  a();\n  "), testing::StartsWith("return;"));
}

TEST(Indentation, ABlockIsIndentedAsTheFileDoes) {
  EXPECT_EQ(indented("void f() {\n"), "    x");
  EXPECT_EQ(indented("void f()\n{\n\tif (a) {\n"), "\t\tx");
  EXPECT_EQ(indented("void f() {\n  if (a &&\n      b) { // why\n\n"), "    x");
  EXPECT_EQ(indented("void f()\n{\n  if (a)\n    {\n"), "      x");
  EXPECT_EQ(indented("\tb();\n\tif (a) {\n"), "\t\tx");
}

TEST(Indentation, AStatementReturnsToWhereTheLastBegan) {
  EXPECT_EQ(indented("void f() {\n  if (a)\n"), "    x");
  EXPECT_EQ(indented("void f() {\n  if (a)\n    b(1,\n      2);\n#endif\n/* c */\n"), "  x");
  EXPECT_EQ(indented("void f() {\n  for (;;) {\n    b();\n  }\n"), "  x");
  EXPECT_EQ(indented("void f() {\n  b(1,\n"), "    x");
  EXPECT_EQ(indented("void f() {\n  b();\nout:\n"), "  x");
  EXPECT_EQ(indented("int a[] = {\n  1,\n"), "  x");
  EXPECT_EQ(indented("static int\n"), "x");
}

TEST(Indentation, FollowsTheFilesHabitsForBracketsCasesAndBlankLines) {
  EXPECT_EQ(indented("void f() {\n  a(1,\n    2);\n  long_one(1,\n"), "           x");
  EXPECT_EQ(indented("void f() {\n  switch (a) {\n    case 1:;\n  }\n  switch (b) {\n", "case"), "    case");
  EXPECT_EQ(Indenter("int a;\n\n\nvoid f() {\n\n  a++;\n}").blank_lines(), 2);
  EXPECT_EQ(Indenter("int a;\n\n\nvoid f() {\n  a++;").blank_lines(), 1);
}

TEST(Indentation, TheFirstTokenCanMoveTheLineOut) {
  const std::string_view above = "void f() {\n  switch (a) {\n    case 1:\n      break;\n";
  EXPECT_EQ(indented(above, "}"), "  }");
  EXPECT_EQ(indented(above, "case "), "    case ");
  EXPECT_EQ(indented(above, "#endif"), "#endif");
  EXPECT_EQ(indented("void f()\n", "{"), "{");
}

}  // namespace
}  // namespace foresee
