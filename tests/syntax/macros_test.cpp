// What macros declare, and which branch of an #if counts.
#include <absl/strings/str_cat.h>

#include <random>

#include "tests/syntax/parsing.hpp"

namespace foresee {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

const std::string kJob = "struct job { int cost, due; };\n";

std::string detail_of(const std::string& text, std::string_view name) {
  const ParsedAt parsed(text + "\n$0");
  return parsed.find(name) ? parsed.find(name).detail() : "undeclared";
}

TEST(MacrosDeclare, TheTypeOfAMember) {
  const std::string head =
      "#define LINK(type) struct { struct type *next, **back; }\n#define HEAD(name, type) struct name { struct type "
      "*first; }\nHEAD(jobs, job) queue;\nstruct job { int cost; LINK(job) link;\n  LINK(other)\n    more; };\n";
  EXPECT_THAT(members_at(head + "int a = queue.$0"), ElementsAre("first"));
  EXPECT_THAT(members_at(head + "int a = queue.first->link.$0"), ElementsAre("next", "back"));
  EXPECT_THAT(members_at(head + "int a = queue.first->link.next->$0"), ElementsAre("cost", "link", "more"));
  EXPECT_THAT(members_at(head + "void f(struct jobs *all) { all->$0"), ElementsAre("first"));
}

TEST(MacrosDeclare, WholeMembers) {
  const ParsedAt parsed(
      "#define BASE long references; void *kind;\n#define GROUP(name, ...) union { struct { __VA_ARGS__ }; struct { "
      "__VA_ARGS__ } name; }\nstruct s {\n  BASE\n  GROUP(route, int from; int to;);\n  int last;\n} v;\nint x = v.$0");
  Members members;
  parsed->scope.list_members(parsed->record, members);
  EXPECT_TRUE(members.certain);
  EXPECT_THAT(parsed.members_of(parsed->record), ElementsAre("references", "kind", "from", "to", "route", "last"));
}

TEST(MacrosDeclare, VariablesAndFunctionsOfAnyShape) {
  const std::string head = kJob +
                           "#define API(type) extern __attribute__((used)) type\n#define NAME(x) lib_##x\n#define "
                           "ARGS(list) list\n#define AT(name, address) volatile struct job name\n#define INIT struct "
                           "job *\n#define LIST_OF(type) struct type##_list\n";
  EXPECT_EQ(detail_of(head + "API(struct job *) current(int id);", "current"), "struct job *(int)");
  EXPECT_EQ(detail_of(head + "API(struct job *)\ncurrent(void);", "current"), "struct job *(void)");
  EXPECT_EQ(detail_of(head + "API(long) first, second;", "second"), "long");
  EXPECT_EQ(detail_of(head + "int NAME(open)(char *path);", "lib_open"), "int (char *)");
  EXPECT_EQ(detail_of(head + "int shut ARGS((int fd));", "shut"), "int (int)");
  EXPECT_EQ(detail_of(head + "#define __kept(x) __attribute__((used)) x\nlong __kept(seed);", "seed"), "long");
  EXPECT_EQ(detail_of("#define QUIET(x) int x; _Pragma(\"pop\")\nQUIET(a)\nQUIET(b)", "b"), "int");
  EXPECT_EQ(detail_of(head + "static AT(panel, 0x90);", "panel"), "struct job");
  EXPECT_EQ(detail_of(head + "void run(int n, LIST_OF(job) *all);", "run"), "void (int, struct job_list *)");
  EXPECT_EQ(detail_of(head + "LIST_OF(job) all[] = {{0}}, *one;", "one"), "struct job_list *");
}

TEST(MacrosDeclare, SeveralItemsThatAreKnownOnTheNextLine) {
  const std::string text =
      "#define CLASS(Name, name) typedef struct _##Name Name; \\\n static inline Name *name##_cast(void *p) { int "
      "inner; return p; }\nCLASS(Lamp, lamp)\nCLASS(Fan, fan)";
  EXPECT_EQ(detail_of(text, "lamp_cast"), "Lamp *(void *)");
  EXPECT_EQ(detail_of(text, "Fan"), "struct _Fan");
  EXPECT_EQ(detail_of(text, "inner"), "undeclared");
}

TEST(MacrosDeclare, TheHeadOfATypeOrAFunction) {
  const std::string head = kJob +
                           "#define PACKED_STRUCT struct __attribute__((packed))\n#define WIRE PACKED_STRUCT\n#define "
                           "HANDLER(name) static int on_##name(struct job *event)\n";
  EXPECT_THAT(members_at(head + "typedef PACKED_STRUCT { int a; WIRE { int b; } in; } t;\nt v; int x = v.in.$0"),
              ElementsAre("b"));
  EXPECT_EQ(detail_of(head + "WIRE frame {\n  int a;\n} last;", "last"), "struct frame");
  EXPECT_THAT(members_at(head + "HANDLER(tick)\n{\n  return event->$0"), ElementsAre("cost", "due"));
  const std::string text = head + "HANDLER(tick) { int inner; }\nint after;";
  const Declarations declarations = read_declarations({text, lex(text)});
  for (const char* name : {"on_tick", "after"})
    EXPECT_TRUE(find_in(declarations.symbols, name_id(name), Origin::File)[kOrdinary]) << name;
}

TEST(MacrosDeclare, Locals) {
  const std::string head =
      kJob +
      "typedef struct job *job_auto;\n#define CLEAN(f) __attribute__((cleanup(f)))\n#define TYPE(T) T##_auto\n#define "
      "owned(T) CLEAN(drop_##T) TYPE(T)\n#define LOCAL(name) struct job name = {0}\n#define ENTER struct job *self = "
      "0;\n#define each(it, all) for (struct job *it = all; it; ++it)\nvoid f(void) {\n  ";
  for (const char* tail :
       {"owned(job) a = 0;\n  a->$0", "owned(job) a = 0, b = a->$0", "owned(job) a = 0, b = 0; b->$0",
        "LOCAL(a);\n  a.$0", "ENTER\n  self->$0", "each(a, 0) a->$0", "each(a, 0) {\n a->$0"}) {
    EXPECT_THAT(members_at(head + tail), ElementsAre("cost", "due")) << tail;
  }
  EXPECT_FALSE(ParsedAt(head + "each(a, 0) { }\n  f($0").find("a"));
  EXPECT_EQ(ParsedAt(head + "owned(job) a = $0")->want.name, "a");
}

TEST(MacrosDeclare, Enumerators) {
  const std::string text =
      "#define OPS(X) X(PUSH) X(POP)\n#define AS_ENUM(name) OP_##name,\n#define ONE(name) OP_##name\nenum op {\n  "
      "OPS(AS_ENUM)\n  ONE(JUMP) = 8,\n  ONE(HALT)\n};\n";
  const ParsedAt parsed(text + "void f(enum op o) { switch (o) { case $0");
  EXPECT_THAT(parsed.members_of(parsed->want.type), ElementsAre("OP_PUSH", "OP_POP", "OP_JUMP", "OP_HALT"));
  EXPECT_EQ(parsed.find("OP_HALT")->value, 9);
  EXPECT_EQ(parsed.find("OP_POP").detail(), "enum op");
}

TEST(MacrosDeclare, NothingInPlaceOfAFunctionOfTheirOwnName) {
  const std::string text =
      "#define put(c) put_fast(c, 1)\nint put(int c);\n#define GET(c) get(c)\n#undef GET\nint GET(int);";
  const Declarations declarations = read_declarations({text, lex(text)});
  for (const char* name : {"put", "GET"})
    EXPECT_EQ(find_in(declarations.symbols, name_id(name), Origin::File)[kOrdinary].detail(), "int (int)") << name;
}

TEST(MacrosDeclare, NoOldStyleFunctionIfTheyAreUnknownAndTakeALiteral) {
  EXPECT_THAT(members_at("Pragma(\"a\")\ntypedef int id;\ntypedef union { id a; } u;\nint f(void) { u v; v.$0"),
              ElementsAre("a"));
}

TEST(MacrosDeclare, WithTheRolesOfTheTypedTokens) {
  const std::string text = "#define API(type) extern type\ntypedef int id;\nAPI(id) find(int key);";
  for (const auto& [name, role] :
       {std::pair("API", "macro"), {"id", "type"}, {"find", "function"}, {"key", "parameter"}})
    EXPECT_EQ(role_of(text, name), role) << name;
}

TEST(MacrosDeclare, AfterOneThatDoublesItself) {
  std::string text = kJob + "#define M0 int a;\n#define DECLARE(name) struct job name\n";
  for (int i = 1; i <= 60; ++i) absl::StrAppend(&text, "#define M", i, " M", i - 1, " M", i - 1, "\n");
  EXPECT_THAT(members_at(text + "M60;\nM60;\nM60;\nDECLARE(v);\nint x = v.$0"), ElementsAre("cost", "due"));
}

TEST(MacrosDeclare, TheSameWhetherResumedOrNot) {
  const std::vector<std::string> lines = {"#define T(x) struct x\n",
                                          "#define D(x) int x;\n",
                                          "#undef D\n",
                                          "D(a)\n",
                                          "#define F(x) void x(int p)\n",
                                          "#define E(x) x,\n",
                                          "T(s) {\n",
                                          "} v;\n",
                                          "F(g) {\n",
                                          "}\n",
                                          "T(s) w = ",
                                          "0;\n",
                                          "enum e {\n",
                                          "E(k)\n",
                                          "#ifndef D\n",
                                          "#else\n",
                                          "#endif\n",
                                          "D(\n",
                                          ")",
                                          "#define D\n",
                                          "auto q = w;\n"};
  std::mt19937 random(3);
  for (int round = 0; round < 150; ++round) {
    std::string text;
    for (int i = 0; i < 30; ++i) text += lines[random() % lines.size()];
    const std::vector<Token> tokens = lex(text);
    Parser resumed;
    for (size_t count = 0; count <= tokens.size(); ++count) {
      const Source source{text, std::span(tokens).first(count)};
      const bool starts_line = random() % 2 == 0;
      Parser fresh;
      const CursorContext& got = resumed.analyse(source, starts_line);
      const CursorContext& wanted = fresh.analyse(source, starts_line);
      ASSERT_EQ(std::tuple(got.legal, got.slot, got.depth, got.scope.locals, got.scope.file->size(), got.scope.doubt),
                std::tuple(wanted.legal, wanted.slot, wanted.depth, wanted.scope.locals, wanted.scope.file->size(),
                           wanted.scope.doubt))
          << count << " tokens of\n"
          << text;
    }
  }
}

TEST(Values, FlowThroughNestedMacrosAndCastsToTypedefs) {
  const std::string head =
      kJob +
      "typedef struct job *PJOB;\n#define BLOCK ((PJOB)0x4000)\n#define CAST(p, T) ((T *)(p))\n#define "
      "JOB(p) CAST(p, struct job)\n#define FIRST JOB(0)\n#define ONCE(x) ({ typeof(x) y = (x); y; "
      "})\nvoid f(struct job *j) { ";
  for (const char* tail : {"BLOCK->$0", "JOB(0)->$0", "FIRST->$0", "ONCE(j)->$0", "typeof(JOB(0)) k; k->$0"})
    EXPECT_THAT(members_at(head + tail), ElementsAre("cost", "due")) << tail;
}

TEST(Branches, ThatTheKnownMacrosChooseHideTheOthers) {
  const std::string types =
      "#if defined(A)\ntypedef struct { int a; } t;\n#elif CHIP == 2\ntypedef struct { int b;\n#if CHIP > "
      "2\n int c;\n#endif\n} t;\n#else\ntypedef struct { int d; } t;\n#endif\nt v;\n";
  EXPECT_THAT(members_at("#define CHIP 2\n" + types + "int x = v.$0"), ElementsAre("b"));
  EXPECT_THAT(members_at(types + "int x = v.$0"), UnorderedElementsAre("a", "b", "c", "d"));
  // The build may override a default, and code for another build needs that build's members.
  for (const std::string& text :
       {"int i;\n#ifndef CHIP\n#define CHIP 2\n#endif\n" + types, "#define CHIP 2\n" + types + "#ifdef OTHER\n",
        "#define CHIP 2\n#undef CHIP\n" + types})
    EXPECT_THAT(members_at(text + "int x = v.$0"), UnorderedElementsAre("a", "b", "c", "d")) << text;
}

TEST(Branches, AreWeighedAsACompilerWouldWithNoFlags) {
  const std::string text = "#ifndef WINDOWS\nlong handle;\n#else\n#define WIDE\nchar handle;\n";
  EXPECT_EQ(detail_of(text, "handle"), "char");
  EXPECT_EQ(detail_of(text + "#endif", "handle"), "long");
  EXPECT_EQ(detail_of(text + "#endif\n#ifndef WIDE\nint size;\n#else\nshort size;\n#endif", "size"), "int");
  EXPECT_EQ(detail_of("#define HAS __has_attribute\n#if HAS(cleanup)\nint v;\n#else\nchar v;\n#endif", "v"), "int");
  EXPECT_EQ(detail_of("#if __GNUC__ > 3\nint size;\n#else\nshort size;\n#endif", "size"), "int");
  EXPECT_EQ(
      detail_of("#define AT_LEAST(n) (V >= n)\n#define V 2\n#if AT_LEAST(2)\nint v;\n#else\nchar v;\n#endif", "v"),
      "int");
}

TEST(Language, AutoTakesTheTypeOfItsInitializer) {
  const std::string head = kJob + "#define let __auto_type\nstruct job *find(void), all[2];\nvoid f(void) { ";
  for (const char* tail : {"auto j = find(); j->$0", "const __auto_type j = *find(); j.$0", "let j = all; j->$0",
                           "for (auto j = find(); j->$0"})
    EXPECT_THAT(members_at(head + tail), ElementsAre("cost", "due")) << tail;
  EXPECT_EQ(detail_of(head + "auto j = all;", "j"), "struct job *");
}

TEST(Language, GenericSelectsByType) {
  const std::string head =
      kJob +
      "struct size { int w; };\nstruct job by_id(int);\nstruct size by_name(char *);\n#define get(k) "
      "_Generic((k), char *: by_name, default: by_id)(k)\nvoid f(char name[4], long id) { ";
  EXPECT_THAT(members_at(head + "get(name).$0"), ElementsAre("w"));
  EXPECT_THAT(members_at(head + "get(id).$0"), ElementsAre("cost", "due"));
  EXPECT_THAT(members_at(head + "_Generic(id, int: by_name(0), long: by_id(0)).$0"), ElementsAre("cost", "due"));
}

TEST(Language, PaddingHasNoName) {
  EXPECT_THAT(
      members_at(
          "struct { uint32_t : 3; __IOM u32 : 2; __u8 a : 1; word : 4, b : 1; unsigned c : 1; } v; int x = v.$0"),
      ElementsAre("a", "b", "c"));
}

TEST(Language, UnnamedMembersMayHaveATagOrATypedef) {
  EXPECT_THAT(
      members_at(kJob + "typedef struct { int t; } base;\nstruct { union u { int a; }; struct job; base; enum e { K "
                        "}; } v; int x = v.$0"),
      ElementsAre("a", "cost", "due", "t"));
}

TEST(Language, SmallChipsPlaceTheirVariables) {
  for (const char* line :
       {"__xdata __at (0x40) struct job v;", "__at 0x40 struct job v;", "struct job __at(BASE + 1) v;",
        "__xdata __at BASE job_t v;", "__no_init struct job v @ 0x40;", "struct job u @ \"RAM\", v @ (BASE + 1);",
        "struct job xdata v _at_ 0x40;", "__no_init volatile union { char all; struct job v; } @ 0x87;",
        "#define REG(name, at) struct job name @ at\nREG(v, 0x40);", "void f(struct job v) interrupt 4 using 1 {"}) {
    const ParsedAt parsed(absl::StrCat(kJob, "typedef struct job job_t;\n", line, "\nint x = v.$0"));
    EXPECT_THAT(parsed.members_of(parsed->record), ElementsAre("cost", "due")) << line;
  }
}

TEST(Language, AStructMayHaveThousandsOfMembers) {
  std::string text = kJob + "struct big {\n  struct job first;\n";
  for (int i = 0; i < 5000; ++i) absl::StrAppend(&text, "  int m", i, ";\n");
  EXPECT_EQ(members_at(text + "} v;\nint x = v.$0").size(), 5001);
  EXPECT_THAT(members_at(text + "} v;\nint x = v.first.$0"), ElementsAre("cost", "due"));
}

TEST(Language, AFunctionMayHaveThousandsOfLocals) {
  std::string text =
      kJob + "void e(int earlier) {}\nvoid f(struct job *given) {\n  struct job first;\n  { int gone; }\n";
  for (int i = 0; i < 3000; ++i) absl::StrAppend(&text, "  int v", i, ";\n");
  EXPECT_THAT(members_at(text + "  given->$0"), ElementsAre("cost", "due"));
  EXPECT_THAT(members_at(text + "  { first.$0"), ElementsAre("cost", "due"));
  for (const char* name : {"earlier", "gone"}) EXPECT_FALSE(ParsedAt(text + "$0").find(name)) << name;
}

TEST(Language, TheWrongOperatorStillLeadsToTheMembers) {
  const std::string head = kJob + "typedef struct job *handle;\nvoid f(handle p, struct job j, struct job all[2]) { ";
  for (const auto& [tail, is_wrong] :
       {std::pair("p.$0", true), {"j->$0", true}, {"p->$0", false}, {"j.$0", false}, {"all->$0", false}}) {
    const ParsedAt parsed(head + tail);
    EXPECT_THAT(parsed.members_of(parsed->record), ElementsAre("cost", "due")) << tail;
    EXPECT_EQ(parsed->has_wrong_operator, is_wrong) << tail;
  }
}

}  // namespace
}  // namespace foresee
