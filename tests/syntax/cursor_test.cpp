#include "tests/syntax/parsing.hpp"

namespace foresee {
namespace {

using enum TokenType;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

const std::string kNode = "struct node { int key; struct node *next; };\n";

TEST(Legal, OnlyANameFollowsAnArrow) {
  const ParsedAt parsed(kNode + "int f(struct node *n) { return n->$0");
  EXPECT_TRUE(parsed.allows(Identifier));
  EXPECT_EQ(parsed->legal.count(), 1);
}

TEST(Legal, ElseNeedsAnIf) {
  EXPECT_TRUE(ParsedAt("void f(int a) { if (a) while (a) a--; $0").allows(Else));
  EXPECT_FALSE(ParsedAt("void f(int a) { if (a) a--; a++; $0").allows(Else));
}

TEST(Legal, TheOpenBracketDecidesTheCloser) {
  const ParsedAt parsed("int f(int *a) { return f(a[1 $0");
  EXPECT_TRUE(parsed.allows(RightBracket));
  EXPECT_FALSE(parsed.allows(RightParen));
  EXPECT_FALSE(parsed.allows(Semicolon));
}

TEST(Legal, DirectivesStartLines) {
  EXPECT_TRUE(ParsedAt("int a;\n$0").allows(HashInclude));
  EXPECT_FALSE(ParsedAt("int a; $0").allows(HashInclude));
}

TEST(Recovery, AMistakeAboveLeavesTheScopeWhole) {
  const ParsedAt parsed(kNode + "int f(struct node *n) {\n  int a = (1 + ;\n  a = 2\n  ] a;\n  return n->$0");
  EXPECT_EQ(parsed->certainty, Certainty::Sure);
  EXPECT_THAT(parsed.members_of(parsed->record), ElementsAre("key", "next"));
}

TEST(Recovery, IsReportedUntilTheStatementEnds) {
  EXPECT_EQ(ParsedAt("void f(int a) { a = ) a + $0")->certainty, Certainty::Recovered);
}

TEST(Recovery, AWindowMayStartInsideAFunction) {
  EXPECT_THAT(members_at("    x, y);\n  }\n}\n" + kNode + "int g(struct node *n) { n->$0"), ElementsAre("key", "next"));
  EXPECT_TRUE(ParsedAt("    x = 1;\n    $0").allows(Return));
}

TEST(Recovery, ABraceInTheFirstColumnEndsTheFunction) {
  EXPECT_FALSE(ParsedAt("void f(int a) {\n  if (a) {\n    a++;\n}\nint b = $0").find("a"));
}

TEST(Recovery, DeepNestingEnds) {
  for (const char* piece :
       {"(", "{", "-", "a[", "f(", "struct {", "({", "(int)", "a ? ", "*(", "sizeof(struct {", "a = "}) {
    std::string text = "void f(void) { ";
    for (int i = 0; i < 5000; ++i) text += piece;
    EXPECT_TRUE(ParsedAt(text + "\n;\n}\nint last;\n")->legal.any()) << piece;
  }
}

TEST(Members, FlowThroughIndexingCallsAndCasts) {
  const std::string head =
      kNode + "struct box { struct node *all[4]; struct node *(*pick)(int); };\nvoid f(struct box *a, void *p) { ";
  for (const char* tail :
       {"a->all[1]->$0", "a->pick(1)->$0", "(*a->pick)(1)->next->$0", "((struct node *)p)->$0", "(**a->all).$0",
        "(p ? a->all[0] : 0)->$0", "(a->all[0] + 1)->$0", "(struct node){ .$0", "typeof(a->all[0]) q; q->$0"}) {
    EXPECT_THAT(members_at(head + tail), ElementsAre("key", "next")) << tail;
  }
}

TEST(Members, FlowThroughMacros) {
  const std::string head =
      "typedef struct { __IO uint32_t ODR, IDR; } GPIO_TypeDef;\n#define GPIOA ((GPIO_TypeDef *)BASE)\n#define LED "
      "GPIOA\n#define PORT(n) (&ports[n])\nGPIO_TypeDef ports[2];\nISR(tick) { ";
  for (const char* tail : {"GPIOA->$0", "LED->$0", "PORT(1)->$0", "container_of(p, GPIO_TypeDef, ODR)->$0"}) {
    EXPECT_THAT(members_at(head + tail), ElementsAre("ODR", "IDR")) << tail;
  }
}

TEST(Members, ComeFromEveryBranchAndFromMacrosThatStandForOne) {
  EXPECT_THAT(members_at("struct s {\n#ifdef A\n int a;\n#else\n struct t tim;\n#define time tim.sec\n#endif\n#if 0\n "
                         "int gone;\n#endif\n} v;\nint x = v.$0"),
              UnorderedElementsAre("a", "tim", "time"));
  EXPECT_THAT(
      members_at(
          "#ifdef A\ntypedef struct { int a; } t;\n#else\ntypedef struct { int b; } t;\n#endif\nt v; int x = v.$0"),
      UnorderedElementsAre("a", "b"));
}

TEST(Members, ComeFromXMacros) {
  EXPECT_THAT(members_at("#define FIELDS X(hits) \\\n X(misses)\nstruct s {\n#define X(name) long get_##name;\n  "
                         "FIELDS\n  int last;\n} v;\nint x = v.$0"),
              ElementsAre("get_hits", "get_misses", "last"));
}

TEST(Members, AreUncertainWhereAMacroMayAddSome) {
  const ParsedAt parsed("struct s {\n  HEAD\n  int a;\n} v;\nint x = v.$0");
  Members members;
  parsed->scope.list_members(parsed->record, members);
  EXPECT_TRUE(members.found);
  EXPECT_FALSE(members.certain);
}

TEST(Members, SurviveCircularDefinitions) {
  EXPECT_THAT(members_at("typedef a b;\ntypedef b a;\n#define P (*Q)\n#define Q (*P)\na v;\nint x = P.x + v.$0"),
              ElementsAre());
}

TEST(Wanted, ComesFromParametersAssignmentsAndReturns) {
  const std::string head = "void put(char *text, double level);\nlong f(float a) { ";
  EXPECT_EQ(ParsedAt(head + "put(0, $0")->want.type.base, Base::Double);
  EXPECT_EQ(ParsedAt(head + "put(0, $0")->want.name, "level");
  EXPECT_EQ(ParsedAt(head + "put(0, $0")->want.arity, Arity::Last);
  EXPECT_EQ(ParsedAt(head + "a = $0")->want.type.base, Base::Float);
  EXPECT_EQ(ParsedAt(head + "if (a == $0")->want.type.base, Base::Float);
  EXPECT_EQ(ParsedAt(head + "return $0")->want.type.base, Base::Long);
}

TEST(Wanted, ComesFromAFormatString) {
  const ParsedAt parsed("int say(const char *, ...);\nvoid f(void) { say(\"%d%% of %s\", 1, $0");
  EXPECT_EQ(parsed->want.type, kStringType);
  EXPECT_EQ(parsed->want.arity, Arity::Last);
}

TEST(Wanted, IsTheEnumOfASwitch) {
  const ParsedAt parsed("enum mode { OFF, ON };\nvoid f(enum mode m) { switch (m) { case OFF: break; case $0");
  EXPECT_THAT(parsed.members_of(parsed->want.type), ElementsAre("OFF", "ON"));
  EXPECT_EQ(parsed->cases->name, name_id("OFF"));
}

TEST(Scopes, EndWithTheirStatement) {
  EXPECT_TRUE(ParsedAt("void f(void) { for (int i = 0;;) if (i) i++; else $0").find("i"));
  EXPECT_FALSE(ParsedAt("void f(void) { for (int i = 0;;) i++; f($0").find("i"));
  EXPECT_FALSE(ParsedAt("void f(int a);\nint b = $0").find("a"));
}

TEST(Details, SpellTypesAsCDoes) {
  const ParsedAt parsed(
      "enum { N = 2 };\n#define M (N * 4)\nconst char *names[M]; int (*compare)(const void *, size_t n); unsigned long "
      "f(void); struct a *p;\n$0");
  EXPECT_EQ(parsed.find("names").detail(), "const char *[8]");
  EXPECT_EQ(parsed.find("compare").detail(), "int (*)(const void *, size_t)");
  EXPECT_EQ(parsed.find("f").detail(), "unsigned long (void)");
  EXPECT_EQ(parsed.find("p").detail(), "struct a *");
}

TEST(Conditionals, DeclareNothingWhereNoBuildGoes) {
  const ParsedAt parsed(
      "#if 0\nint a;\n#elif 2 > 1\nint b;\n#else\nint c;\n#endif\n#if defined(X) && 0\nint d;\n#endif\n#if X\nint "
      "e;\n#endif\n$0");
  for (const char* name : {"a", "c", "d"}) EXPECT_FALSE(parsed.find(name)) << name;
  for (const char* name : {"b", "e"}) EXPECT_TRUE(parsed.find(name)) << name;
}

TEST(Conditionals, DeclareNothingInALongDeadBranchEither) {
  std::string text = "void f(int kept) {\n#if 0\n  int gone;\n#define GONE 1\n  if (kept) {\n";
  for (int i = 0; i < 200; ++i) text += "    kept++;\n";
  const ParsedAt parsed(text + "#endif\n  $0");
  EXPECT_TRUE(parsed.find("kept"));
  EXPECT_FALSE(parsed.find("gone") || parsed.find("GONE"));
  EXPECT_EQ(parsed->depth, 1);
}

TEST(Conditionals, PreferTheBranchThatTheMacrosChoose) {
  EXPECT_EQ(ParsedAt("#define BITS 64\n#if BITS == 64\nlong word;\n#else\nint word;\n#endif\n$0").find("word").detail(),
            "long");
}

TEST(Roles, SurviveUnknownTypesAndMacros) {
  const std::string text =
      "API handle_t WINAPI open_it(IN const thing *from, __IO u32 flags UNUSED) {\n  each(it, from) {\n    widget *w = "
      "(widget *)it;\n    use(w);\n  }\nout:\n  goto out;\n}";
  for (const auto& [name, role] : {std::pair("handle_t", "type"),
                                   {"open_it", "function"},
                                   {"from", "parameter"},
                                   {"flags", "parameter"},
                                   {"u32", "type"},
                                   {"widget", "type"},
                                   {"w", "variable"},
                                   {"out", "label"}}) {
    EXPECT_EQ(role_of(text, name), role) << name;
  }
}

TEST(Roles, SurviveOldStyleDefinitionsAndXMacros) {
  const std::string text =
      "X(one, 1)\nX(two, 2)\nenum e { LIST(X) LAST };\nmain(argc, argv)\n  int argc;\n  char **argv;\n{\n  return argc "
      "+ LAST;\n}";
  EXPECT_EQ(role_of(text, "main"), "function");
  EXPECT_EQ(role_of(text, "argc"), "parameter");
  EXPECT_EQ(role_of(text, "LAST"), "constant");
}

TEST(Roles, SurviveTwoHeadsForOneFunction) {
  EXPECT_EQ(role_of("#ifdef A\nint f(int a)\n#else\nint f(int a, int b)\n#endif\n{\n  return a;\n}", "a"), "parameter");
}

TEST(Undeclared, ListsUsesWithNoDeclaration) {
  const std::string text = "int f(int a) { return a + b + g(a) + later(); }\nint later(void);";
  const std::vector<Token> tokens = lex(text);
  std::vector<std::string_view> names;
  for (const uint32_t index : annotate({text, tokens}).undeclared) names.push_back(tokens[index].text(text));
  EXPECT_THAT(names, ElementsAre("b", "g"));
}

}  // namespace
}  // namespace foresee
