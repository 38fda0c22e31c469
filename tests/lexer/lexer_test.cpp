#include "lexer/lexer.hpp"

#include <gtest/gtest.h>

#include <random>

namespace foresee {
namespace {

std::string types_of(const std::string& text) {
  std::string types;
  for (const Token& token : lex(text)) types += std::string(types.empty() ? "" : " ") + name_of(token.type).data();
  return types;
}

Ending ending_of(const std::string& text) {
  std::vector<Token> tokens;
  return lex_rest(text, tokens).ending;
}

TEST(Lexer, NamesTypes) {
  EXPECT_EQ(types_of(R"(int main(){ print("Hello, world!\n"); })"), "int @ident ( ) { @ident ( @string ) ; }");
}

TEST(Lexer, EveryFixedSpellingIsItsOwnType) {
  for (int type = kOpenTypeCount; type < kTokenTypeCount; ++type) {
    const std::string spelling(kTokenTypeNames[type]);
    EXPECT_EQ(types_of(spelling), spelling);
  }
}

TEST(Lexer, ReadsLiterals) {
  EXPECT_EQ(types_of(R"(1'000 0x1p-3 .5e+2f 0b10wb u8"a\"" L'\'' 'ab')"), "@num @num @num @num @string @char @char");
}

TEST(Lexer, ReadsDigraphsAndForeignNames) {
  EXPECT_EQ(types_of("<% <: :> %> caf\\u00e9 gr\xf6\xdf a$b"), "{ [ ] } @ident @ident @ident");
}

TEST(Lexer, TakesANoBreakSpaceForASpace) {
  const std::vector<Token> tokens = lex("\u00a0\u00a0int\u00a0voil\u00e0\u00a0;");
  ASSERT_EQ(tokens.size(), 3);
  EXPECT_EQ(tokens[0].layout.indent, 2);
  EXPECT_EQ(tokens[1].layout.gap, Gap::Space);
  EXPECT_EQ(tokens[1].word, name_id("voil\u00e0"));
}

TEST(Lexer, FindsDirectivesOnlyAtTheStartOfALine) {
  EXPECT_EQ(types_of("#  include <a/b.h>\n#define S(if) #if\n# /* */ endif\n#iffy"),
            "#include @croc-dir #define @ident ( if ) # if #endif # @ident");
  EXPECT_EQ(types_of("#include\n<a>"), "#include < @ident >");
}

TEST(Lexer, JoinsSplicedTokens) {
  EXPECT_EQ(types_of("unsig\\\nned x <\\\r\n< 1 /\\\n* c *\\\n/ ;\n#def\\\nine"), "unsigned @ident << @num ; #define");
  EXPECT_EQ(lex("na\\\nme")[0].word, name_id("name"));
}

TEST(Lexer, EndsAnOpenLiteralWithItsLine) { EXPECT_EQ(types_of("#error can't\nint"), "#error @ident @char int"); }

TEST(Lexer, SkipsStrayBytes) { EXPECT_EQ(types_of(std::string("a\0b @ ` \\ c", 11)), "@ident @ident @ident"); }

TEST(Lexer, KnowsWhereTheCursorIs) {
  EXPECT_EQ(ending_of("int co"), Ending::Token);
  EXPECT_EQ(ending_of("int "), Ending::Blank);
  EXPECT_EQ(ending_of("/* a *"), Ending::Comment);
  EXPECT_EQ(ending_of("/* a */"), Ending::Blank);
  EXPECT_EQ(ending_of("// a\\\nb"), Ending::Comment);
  EXPECT_EQ(ending_of("// a\n"), Ending::Blank);
  EXPECT_EQ(ending_of("\"a\\\""), Ending::Literal);
  EXPECT_EQ(ending_of("\"a\""), Ending::Token);
  EXPECT_EQ(ending_of("#include <st"), Ending::Literal);
}

TEST(Lexer, LayoutIsTheSameForAnyLineEnd) {
  const std::vector<Token> clean = lex("a\n\n\tb /*c*/ c\n");
  EXPECT_TRUE(clean[1].layout.after_blank_line);
  EXPECT_EQ(clean[1].layout.indent, 8);
  EXPECT_TRUE(clean[2].layout.after_comment);
  for (const char* text : {"a\r\n\r\n\tb /*c*/ c\r\n", "a\r\r\tb /*c*/ c\r"}) {
    const std::vector<Token> tokens = lex(text);
    ASSERT_EQ(tokens.size(), clean.size());
    for (size_t i = 0; i < clean.size(); ++i) EXPECT_EQ(tokens[i].layout, clean[i].layout);
  }
}

TEST(Lexer, DecodesByteOrderMarks) {
  EXPECT_EQ(decode_source(std::string("\xff\xfex\0\xe9\0", 6)), "x\xc3\xa9");
  EXPECT_EQ(decode_source(std::string("\xfe\xff\0x\xd8\0", 6)), "x\xef\xbf\xbd");
  EXPECT_EQ(decode_source("\xef\xbb\xbfx"), "x");
  EXPECT_EQ(decode_source("\xe9"), "\xe9");
}

TEST(Lexer, KnowsWhatRunsTogether) {
  EXPECT_TRUE(runs_together("return", "x"));
  EXPECT_TRUE(runs_together("-", "-"));
  EXPECT_TRUE(runs_together("/", "*"));
  EXPECT_TRUE(runs_together("1", "."));
  EXPECT_TRUE(runs_together("#if", "x"));
  EXPECT_FALSE(runs_together("#include", "<a.h>"));
  EXPECT_FALSE(runs_together("x", "->"));
}

TEST(Lexer, ResumingEqualsStartingOver) {
  const std::vector<std::string> pieces = {"a", "1", "'", "\"", ".", "\\", "\n", "\r", " ",       "/",   "*",
                                           "#", "<", ">", "%",  ":", "e",  "+",  "u8", "include", "\\\n"};
  std::mt19937 random(1);
  for (int round = 0; round < 20000; ++round) {
    std::string text;
    for (int i = 0; i < 14; ++i) text += pieces[random() % pieces.size()];
    const size_t cut = random() % text.size();
    std::vector<Token> tokens = lex(text.substr(0, cut));
    tokens.resize(count_stable_tokens(tokens, cut));
    lex_rest(text, tokens);
    ASSERT_EQ(tokens, lex(text)) << testing::PrintToString(text) << " cut at " << cut;
  }
}

}  // namespace
}  // namespace foresee
