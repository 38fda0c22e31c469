#include "server/language_guess.hpp"

#include <gtest/gtest.h>

namespace foresee {
namespace {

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
