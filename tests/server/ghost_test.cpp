#include "server/ghost.hpp"

#include <gtest/gtest.h>

#include "server/language_guess.hpp"
#include "tests/server/fake_completer.hpp"

namespace foresee {
namespace {

std::string shown(std::string_view prefix, const std::string& ghost = "x", std::string_view suffix = "\n") {
  FakeCompleter completer;
  completer.answer.line->ghost = ghost;
  return ghost_at(completer, {prefix, suffix});
}

TEST(Ghost, TheEngineSeesTheIndentedLine) {
  FakeCompleter completer;
  EXPECT_EQ(ghost_at(completer, {"void f() {\r\n  a();\r\n"}), "  xt = ");
  EXPECT_EQ(completer.last().prefix, "void f() {\r\n  a();\r\n  ");
}

TEST(Ghost, OnlyAnEmptyLineIsIndented) {
  EXPECT_EQ(shown("void f() {\n  "), "x");
  EXPECT_EQ(shown("void f() {\n", "x", "  a();\n"), "x");
  EXPECT_EQ(shown("void f() {\n", ""), "");
  EXPECT_EQ(shown(""), "x");
}

TEST(Ghost, ABlockIsIndentedAsTheFileDoes) {
  EXPECT_EQ(shown("void f() {\n"), "    x");
  EXPECT_EQ(shown("void f()\n{\n\tif (a) {\n"), "\t\tx");
  EXPECT_EQ(shown("void f() {\n  if (a &&\n      b) { // why\n\n"), "    x");
  EXPECT_EQ(shown("void f()\n{\n  if (a)\n    {\n"), "      x");
  EXPECT_EQ(shown("\tb();\n\tif (a) {\n"), "\t\tx");
}

TEST(Ghost, AStatementReturnsToWhereTheLastBegan) {
  EXPECT_EQ(shown("void f() {\n  if (a)\n"), "    x");
  EXPECT_EQ(shown("void f() {\n  if (a)\n    b(1,\n      2);\n#endif\n/* c */\n"), "  x");
  EXPECT_EQ(shown("void f() {\n  for (;;) {\n    b();\n  }\n"), "  x");
  EXPECT_EQ(shown("void f() {\n  b(1,\n"), "    x");
  EXPECT_EQ(shown("void f() {\n  b();\nout:\n"), "  x");
  EXPECT_EQ(shown("int a[] = {\n  1,\n"), "  x");
  EXPECT_EQ(shown("static int\n"), "x");
}

TEST(Ghost, TheFirstTokenCanMoveTheLineOut) {
  const std::string_view above = "void f() {\n  switch (a) {\n    case 1:\n      break;\n";
  EXPECT_EQ(shown(above, "}"), "  }");
  EXPECT_EQ(shown(above, "case "), "    case ");
  EXPECT_EQ(shown(above, "#endif"), "#endif");
  EXPECT_EQ(shown("void f()\n", "{"), "{");
}

TEST(LanguageGuess, OtherLanguages) {
  for (const char* text : {
           "import os\n\ndef main(args):\n    return len(",
           "use std::io;\nfn main() {\n    let a = 1;\n    f(a);\n    ",
           "const fs = require('fs');\nconst twice = (a) => 2 * a;\nf(",
           "package main\n\nfunc main() {\n\ta := 1\n\t",
           "import java.util.List;\npublic class A {\n  private int a;\n  ",
           "#!/bin/sh\n# Copies the files.\ncp a ",
           "{\n  \"name\": \"a\",\n  ",
           "<html>\n<body>\n",
           "This is a note about the way that it works.\nIt ",
           "// language: rust\nf(",
       }) {
    EXPECT_TRUE(is_plainly_not_c(text, "")) << text;
  }
}

TEST(LanguageGuess, InDoubtItIsC) {
  for (const char* text : {
           "",
           "ret",
           "// language: c\n// indentation: use 4 spaces for a tab\nint ",
           " * so that the window opens in the middle of a comment\n */\nint ",
           "#include <stdio.h>\n#  define A 1\nlocal void f(int class, int let) {\n  class = let;\n  out: return;\n",
           "[[gnu::pure]] int f(void);\nint g(void) {\n  asm(\"\" ::: \"memory\");\n",
           "struct a {\n  unsigned b: 1;\n  ",
       }) {
    EXPECT_FALSE(is_plainly_not_c(text, "")) << text;
  }
}

}  // namespace
}  // namespace foresee
