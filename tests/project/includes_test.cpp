// Which header an #include leads to, and what it declares there.
#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <future>

#include "lexer/lexer.hpp"
#include "project/corpus.hpp"
#include "project/view.hpp"
#include "project/walker.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Names = std::vector<std::string>;

// Those that may follow the text.
Names members_after(const std::string& text, Surroundings& surroundings) {
  Parser parser(&surroundings);
  const std::vector<Token> tokens = lex(text);
  const CursorContext& context = parser.analyse({text, tokens}, false);
  Members members;
  context.scope.list_members(context.record, members);
  Names names;
  for (const SymbolRef& member : members.list) names.emplace_back(member.name());
  return names;
}

class Includes : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& text) const { folder_.write("app/" + name, text); }
  // A header whose `struct which` has one member, which tells it from its namesakes.
  void write_marked(const std::string& name, const std::string& mark) const {
    write(name, "struct which { int " + mark + "; };\n");
  }
  void write_database(const std::string& name, const std::vector<std::pair<std::string, std::string>>& flags) const {
    std::string text;
    for (const auto& [file, some] : flags) {
      absl::StrAppend(&text, text.empty() ? "[" : ",", R"({"directory": ")", folder_.path("app"), R"(", "file": ")",
                      file, R"(", "command": "cc )", some, " -c ", file, "\"}");
    }
    write(name, text + "]");
  }

  Codebase open() const { return open_codebase(folder_.path("app"), extra_folders_, database_); }
  std::shared_ptr<const Catalog> catalog() const { return std::make_shared<const Catalog>(open(), cache_); }

  // Through the includes alone, with no help from the rest of the project.
  Names members(const std::string& text, const std::string& path = "src/main.c") const {
    Imports imports(catalog(), folder_.path("app/" + path));
    return members_after(text, imports);
  }
  Names mark_of(const std::string& head, const std::string& path = "src/main.c") const {
    return members(head + "\nint x = ((struct which *)0)->", path);
  }

  ScratchFolder folder_;
  std::vector<std::string> extra_folders_;
  std::string database_;
  std::shared_ptr<DeclarationCache> cache_ = std::make_shared<DeclarationCache>();
};

TEST_F(Includes, AHeaderSeesTheMacrosOfItsOwnIncludesAndOfThoseBeforeIt) {
  write("list.h", "#define LINK(type) struct { struct type *next, *back; }\n");
  write("object.h", "#define HEAD int references;\n");
  write("job.h", "#include \"object.h\"\nstruct job {\n  HEAD\n  LINK(job) link;\n} one;\n");
  EXPECT_THAT(members("#include \"list.h\"\n#include \"job.h\"\nint x = one.link.next->"),
              ElementsAre("references", "link"));
  EXPECT_THAT(members("#include \"job.h\"\n#include \"list.h\"\nint x = one.link."), IsEmpty());
  EXPECT_THAT(members("#define LINK(t) struct { int own; }\n#include \"job.h\"\nint x = one.link."),
              ElementsAre("own"));
}

TEST_F(Includes, AHeaderIsReadAgainWhenAMacroThatItUsedChanges) {
  write("job.h", "#include \"head.h\"\nstruct which { HEAD };\n");
  write("head.h", "#define HEAD int first;\n");
  EXPECT_THAT(mark_of("#include \"job.h\""), ElementsAre("first"));
  write("head.h", "#define HEAD long second;\n");
  EXPECT_THAT(mark_of("#include \"job.h\""), ElementsAre("second"));
}

TEST_F(Includes, AListOfXMacrosDeclaresEachTimeAndInsideAType) {
  write("parts.def", "#ifndef PART\n#define PART(name)\n#endif\nPART(wheel)\nPART(door)\n#undef PART\n");
  write("car.h",
        "struct which {\n#define PART(name) int name##s;\n#include \"parts.def\"\n};\nenum part {\n#define PART(name) "
        "IS_##name,\n#include \"parts.def\"\n  COUNT\n};\n#define PART(name) struct which old_##name;\n#include "
        "\"parts.def\"\n#define PART(name) struct which new_##name;\n#include \"parts.def\"\n");
  for (const char* variable : {"old_door", "new_wheel"})
    EXPECT_THAT(members(absl::StrCat("#include \"car.h\"\nint x = ", variable, ".")), ElementsAre("wheels", "doors"));
  EXPECT_THAT(mark_of("struct which {\n#define PART(name) int name;\n#include \"parts.def\"\n};"),
              ElementsAre("wheel", "door"));
  Imports imports(catalog(), "");
  imports.include(0, "\"car.h\"");
  EXPECT_EQ(imports.find_included(name_id("IS_door"), 1)[kOrdinary].detail(), "enum part");
  EXPECT_EQ(imports.find_included(name_id("COUNT"), 1)[kOrdinary]->value, 2);
}

TEST_F(Includes, TheKnownMacrosChooseTheChip) {
  for (const std::string chip : {"a", "b", "c"})
    write(chip + ".h", "struct which { int " + chip + "; };\nint only_" + chip + ";");
  write("family.h",
        "#ifndef FAMILY_H\n#define FAMILY_H\n#if defined(CHIP_A)\n#include \"a.h\"\n#elif CHIP == 2\n#include "
        "\"b.h\"\n#else\n#include \"c.h\"\n#endif\n#endif\n");
  write("board.h", "#define CHIP 2\n#include \"family.h\"\n");
  EXPECT_THAT(mark_of("#define CHIP_A\n#include \"family.h\""), ElementsAre("a"));
  EXPECT_THAT(mark_of("#include \"board.h\""), ElementsAre("b"));
  EXPECT_THAT(mark_of("#include \"family.h\""), ElementsAre("c"));
  EXPECT_THAT(mark_of("#define CHIP_A\n#undef CHIP_A\n#include \"family.h\""), ElementsAre("c"));
  EXPECT_THAT(mark_of("#define B\n#ifdef A\n#include \"a.h\"\n#elif defined(B)\n#include \"b.h\"\n#endif"),
              ElementsAre("b"));
  const auto declares = [&](const char* header, const char* name) {
    Imports imports(catalog(), "");
    imports.include(0, header);
    return static_cast<bool>(imports.find_included(name_id(name), 1)[kOrdinary]);
  };
  EXPECT_FALSE(declares("\"board.h\"", "only_a") || declares("\"board.h\"", "only_c"));
  EXPECT_TRUE(declares("\"family.h\"", "only_a"));
}

TEST_F(Includes, FollowAnEditOfADefineAboveThem) {
  write("pick.h", "#if WIDE\nstruct which { int wide; };\n#else\nstruct which { int narrow; };\n#endif\n");
  Imports imports(catalog(), "");
  const std::string rest = "\n#include \"pick.h\"\nint x = ((struct which *)0)->";
  EXPECT_THAT(members_after("#define WIDE 1" + rest, imports), ElementsAre("wide"));
  EXPECT_THAT(members_after("#define WIDE 0" + rest, imports), ElementsAre("narrow"));
}

TEST_F(Includes, AHeaderThatWasFirstMetInAnUntakenBranchStillCounts) {
  write("config.h", "#ifndef CONFIG_H\n#define CONFIG_H\n#define WIDE 1\n#endif\n");
  write("pick.h", "#if WIDE\nstruct which { int wide; };\n#else\nstruct which { int narrow; };\n#endif\n");
  EXPECT_THAT(mark_of("#ifdef X\n#include \"config.h\"\n#endif\n#include \"config.h\"\n#include \"pick.h\""),
              ElementsAre("wide"));
}

TEST_F(Includes, MayBeNamedByAMacro) {
  write_marked("boards/b.h", "b");
  write("hub.h", "#define TEXT(x) #x\n#define NAME(x) TEXT(boards/x.h)\n#include NAME(BOARD)\n");
  EXPECT_THAT(mark_of("#define FILE <boards/b.h>\n#include FILE"), ElementsAre("b"));
  EXPECT_THAT(mark_of("#define BOARD b\n#include \"hub.h\""), ElementsAre("b"));
  write("compile_flags.txt", "-DCONFIG=\"boards/b.h\"\n");
  EXPECT_THAT(mark_of("#include CONFIG"), ElementsAre("b"));
}

// Headers that include each other at random, and test and define the same few macros.
TEST_F(Includes, DeclareTheSameWhoeverAskedFirst) {
  std::mt19937 random(5);
  const auto some_lines = [&](int count) {
    std::string text;
    for (int line = 0; line < count; ++line) {
      const std::string a = std::to_string(random() % 3);
      const std::string b = std::to_string(random() % 6);
      const std::string include = "#include \"" + b + ".h\"\n";
      text += std::array{include,
                         include,
                         absl::StrCat("#define M", a, " ", b, "\n"),
                         absl::StrCat("#undef M", a, "\n"),
                         absl::StrCat("#define D", a, "(x) long x##", b, ";\n"),
                         absl::StrCat("D", a, "(v)\n"),
                         absl::StrCat("#if M", a, " > 2\n", include, "#else\nchar v", b, ";\n#endif\n")}[random() % 7];
    }
    return text;
  };
  const auto declared = [](const std::shared_ptr<const Catalog>& catalog, const std::string& text) {
    Imports imports(catalog, "");
    read_declarations({text, lex(text)}, &imports);
    std::vector<SymbolRef> symbols;
    imports.find_included_with_prefix("", UINT32_MAX, SIZE_MAX, symbols);
    Names all;
    for (const SymbolRef& symbol : symbols)
      all.push_back(absl::StrCat(symbol.name(), " ", symbol.extra(), symbol.detail(), int{symbol->doubt}));
    return all;
  };
  for (int round = 0; round < 20; ++round) {
    for (int header = 0; header < 6; ++header) write(absl::StrCat(header, ".h"), some_lines(8));
    const Codebase codebase = open();
    const auto shared = std::make_shared<const Catalog>(codebase);
    for (int asker = 0; asker < 20; ++asker) {
      const std::string text = some_lines(6);
      ASSERT_EQ(declared(shared, text), declared(std::make_shared<const Catalog>(codebase), text)) << text;
    }
  }
}

TEST_F(Includes, EndInAChainOfAnyLength) {
  for (int i = 0; i < 400; ++i)
    write(absl::StrCat(i, ".h"), absl::StrCat("#include \"", i + 1, ".h\"\n#include \"", i + 1, ".h\"\n"));
  write_marked("100.h", "deep");
  EXPECT_THAT(mark_of("#include \"0.h\""), ElementsAre("deep"));
  EXPECT_THAT(mark_of("#include \"101.h\""), IsEmpty());
}

TEST_F(Includes, FlagsBelongToAFileOrItsNearestNeighbour) {
  write_marked("alpha/pins.h", "alpha");
  write_marked("beta/pins.h", "beta");
  write_database("compile_commands.json",
                 {{"src/a.c", "-Ialpha"}, {"src/b.c", "-I beta -Ialpha"}, {"boot/c.c", "-Ibeta"}});
  for (const auto& [path, mark] :
       {std::pair("src/a.c", "alpha"), {"src/b.c", "beta"}, {"src/b.h", "beta"}, {"boot/new/d.c", "beta"}})
    EXPECT_THAT(mark_of("#include <pins.h>", path), ElementsAre(mark)) << path;
}

TEST_F(Includes, TakeEachKindOfFlag) {
  write("pick.h", "#if WIDE\nstruct which { int wide; };\n#else\nstruct which { int narrow; };\n#endif\n");
  write("out/wide.h", "#define WIDE 1\n");
  write("out/flags.rsp", "@out/more.rsp\r\n@out/flags.rsp\r\n");
  write("out/more.rsp", "\"-DWIDE=(1 + 1)\"");
  for (const char* flags :
       {"-DWIDE", "-DWIDE=0 -D WIDE=1", "-UWIDE -DWIDE", "-include out/wide.h", "-imacros out/wide.h",
        "-Iout --include=wide.h", "-Xclang -include -Xclang out/wide.h", "-Wp,-DWIDE", "@out/flags.rsp"}) {
    write_database("compile_commands.json", {{"src/main.c", flags}, {"src/other.c", "-DWIDE=0"}});
    EXPECT_THAT(mark_of("#include \"pick.h\""), ElementsAre("wide")) << flags;
    EXPECT_THAT(mark_of("#include \"pick.h\"", "src/other.c"), ElementsAre("narrow")) << flags;
  }
  write_database("compile_commands.json", {{"src/main.c", "-DWIDE -U WIDE"}});
  EXPECT_THAT(mark_of("#include \"pick.h\""), testing::UnorderedElementsAre("wide", "narrow"));
}

TEST_F(Includes, TheSystemsHeadersGiveWayWhereTheBuildHasOthers) {
  write_marked("rtos/time.h", "own");
  write_marked("../root/usr/include/time.h", "system");
  for (const auto& [flags, mark] : {std::pair("--sysroot=../root", "system"),
                                    {"--sysroot=../root -iquote rtos", "system"},
                                    {"--sysroot ../root -nostdinc", "own"},
                                    {"--sysroot=/no/such/folder", "own"}}) {
    write_database("compile_commands.json", {{"src/main.c", flags}});
    EXPECT_THAT(mark_of("#include <time.h>"), ElementsAre(mark)) << flags;
  }
}

TEST_F(Includes, ALibrarysHeadersFindEachOtherThroughItsFolder) {
  write("../root/usr/include/xml2/xml/tree.h", "#include <xml/node.h>\n");
  write_marked("../root/usr/include/xml2/xml/node.h", "node");
  write("compile_flags.txt", "--sysroot=../root\n-I=/usr/include/xml2\n");
  EXPECT_THAT(mark_of("#include <xml/tree.h>"), ElementsAre("node"));
}

TEST_F(Includes, AWrapperReachesTheNextHeaderOfItsName) {
  write("first/io.h", "#include_next <io.h>\n");
  write("second/io.h", "#include_next <io.h>\n");
  write_marked("third/io.h", "third");
  write("compile_flags.txt", "-Ifirst\n-Isecond\n-Ithird\n");
  EXPECT_THAT(mark_of("#include <io.h>"), ElementsAre("third"));
}

TEST_F(Includes, TheDatabaseIsFoundInAnyBuildFolderOrNamed) {
  write_marked("src/near/pins.h", "guessed");
  write_marked("far/pins.h", "built");
  for (const std::string folder :
       {"out", "cmake-build-debug", "_b", "build/arm", "out/build/x64", "firmware/Build", "../away"}) {
    write_database(folder + "/compile_commands.json", {{"src/main.c", "-Ifar"}});
    if (folder == "../away") {
      EXPECT_THAT(mark_of("#include \"pins.h\""), ElementsAre("guessed"));
      database_ = folder_.path("away/compile_commands.json");
    }
    EXPECT_THAT(mark_of("#include \"pins.h\""), ElementsAre("built")) << folder;
    std::filesystem::remove(folder_.path("app/" + folder + "/compile_commands.json"));
  }
}

TEST_F(Includes, BuildFilesAreReadAsPeopleSaveThem) {
  write_marked("src/near/pins.h", "guessed");
  write_marked("far/inc/pins.h", "built");
  write("src/main.c", "");
  const auto in_utf16 = [](std::string_view text) {
    std::string bytes = "\xff\xfe";
    for (const char byte : text) bytes += {byte, '\0'};
    return bytes;
  };
  const std::string database = R"([{"directory": ".", "file": "src/main.c", "arguments": ["cc", "-Ifar/inc"]}])";
  const std::pair<const char*, std::string> files[] = {
      {"compile_flags.txt", "-Ifar/inc \t\r\n\r\n"},
      {"compile_flags.txt", " -I far\\inc\r"},
      {"compile_flags.txt", in_utf16("-I\r\nfar/inc\r\n")},
      {"compile_commands.json", in_utf16(database + " \r\n")},
      {"compile_commands.json", "\xef\xbb\xbf" + database},
      {"compile_commands.json", "[{\"directory\": \".\", \"file\": \"caf\xe9.c\", \"command\": \"cc -Ifar/inc\"}]"},
      {"compile_commands.json",
       R"([{"directory": "/no/where/build", "file": "../src/main.c", "command": "cc -I/no/where/far/inc"}])"},
      {"compile_commands.json",
       R"([{"directory": "C:\\fw", "file": "C:\\fw\\src\\main.c", "command": "C:\\vc\\CL.exe /IC:\\fw\\far\\inc"}])"}};
  for (const auto& [name, text] : files) {
    write(name, text);
    EXPECT_THAT(mark_of("#include \"pins.h\""), ElementsAre("built")) << text;
  }
}

TEST_F(Includes, MayBeSpeltAsOnWindows) {
  write_marked("inc/board.h", "board");
  write_marked("other/Board.H", "other");
  write_marked("../sdk/Sub/Chip.h", "chip");
  extra_folders_ = {folder_.path("sdk")};
  for (const auto& [name, mark] : {std::pair(R"("..\inc\Board.H")", "board"),
                                   {R"("..\\inc\\board.h")", "board"},
                                   {"<INC/BOARD.H>", "board"},
                                   {"\"Board.H\"", "other"},
                                   {R"(<sub\chip.h>)", "chip"}})
    EXPECT_THAT(mark_of(absl::StrCat("#include ", name)), ElementsAre(mark)) << name;
  write("MAIN.C", "");
  EXPECT_EQ(open().files.size(), 3);
}

TEST_F(Includes, FindHeadersThatAreNotIndexedEvenFromACorpus) {
  write(".gitignore", ".pio\nmanaged_components/\nchips.h\n");
  write(".pio/libdeps/uno/Hygro/src/hygro.h", "#include \"util/more.h\"");
  write_marked(".pio/libdeps/uno/Hygro/src/util/more.h", "hygro");
  write_marked("fw/managed_components/vendor__led/include/led.h", "led");
  write("sdk/device/chip.h", std::string(20 << 20, ' ') + "struct which { int chip; };");
  write_marked("far/pins.h", "built");
  write_marked("src/near/pins.h", "guessed");
  write("src/main.c",
        "#include <hygro.h>\n#include <led.h>\n#include <chip.h>\n#define PINS <pins.h>\n#include PINS\n");
  write_database("compile_commands.json", {{"src/main.c", "-Ifar"}});
  write_corpus(std::vector{open()}, folder_.path("all.corpus"));
  for (const Codebase& codebase : {open(), read_corpus(folder_.path("all.corpus")).at(0)}) {
    for (const auto& [name, mark] :
         {std::pair("hygro", "hygro"), {"led", "led"}, {"chip", "chip"}, {"pins", "built"}}) {
      Imports imports(std::make_shared<const Catalog>(codebase), folder_.path("app/src/main.c"));
      EXPECT_THAT(members_after(absl::StrCat("#include <", name, ".h>\nint x = ((struct which *)0)->"), imports),
                  ElementsAre(mark));
    }
  }
}

TEST(Corpus, OfTheSecondFormatHasEachFilesFlags) {
  const Codebase codebase = read_corpus(FORESEE_SOURCE_DIR "/tests/formats/2/flags.corpus").at(0);
  const auto members = [&](const std::string& source, const std::string& tag) {
    const std::string path = codebase.root + "/src/" + source;
    Imports imports(std::make_shared<const Catalog>(codebase), path);
    return members_after(codebase.storage->read(path) + "int x = ((struct " + tag + " *)0)->", imports);
  };
  EXPECT_THAT(members("a.c", "which"), ElementsAre("alpha"));
  EXPECT_THAT(members("b.c", "which"), ElementsAre("beta"));
  EXPECT_THAT(members("c.c", "which"), ElementsAre("beta_wide"));
  EXPECT_THAT(members("a.c", "led"), ElementsAre("level"));
}

TEST_F(Includes, FlagsLeadNowhereOutsideTheIncludeFolders) {
  write_marked("../outside/keys.h", "key");
  write("compile_flags.txt", "-include\n../outside/keys.h\n");
  EXPECT_THAT(mark_of("#define KEYS \"../../outside/keys.h\"\n#include KEYS\n#include \"..\\..\\outside\\KEYS.H\""),
              IsEmpty());
  EXPECT_THAT(members("struct {\n#include \"../../outside/keys.h\"\n} v;\nint x = v."), IsEmpty());
}

// Stalls in reading one header until it is let go.
class StallingStorage : public Storage {
 public:
  std::optional<SourceFile> locate(const std::string& path) const override { return disk_storage()->locate(path); }
  std::string read(const std::string& path) const override {
    if (path.ends_with("slow.h")) {
      stalled.set_value();
      go.get_future().wait();
    }
    return disk_storage()->read(path);
  }

  mutable std::promise<void> stalled, go;
};

TEST_F(Includes, OneBuffersSlowHeaderStopsNoOther) {
  write_marked("slow.h", "slow");
  write("quick.h", "#include \"inner.h\"");
  write_marked("inner.h", "quick");
  Codebase codebase = open();
  const auto storage = std::make_shared<StallingStorage>();
  codebase.storage = storage;
  const auto shared = std::make_shared<const Catalog>(codebase);
  const auto ask = [&](const std::string& header) {
    Imports imports(shared, "");
    return members_after("#include <" + header + ">\nint x = ((struct which *)0)->", imports);
  };
  std::future<Names> slow = std::async(std::launch::async, ask, "slow.h");
  storage->stalled.get_future().wait();
  std::future<Names> quick = std::async(std::launch::async, ask, "quick.h");
  EXPECT_EQ(quick.wait_for(std::chrono::seconds(20)), std::future_status::ready);
  storage->go.set_value();
  EXPECT_THAT(quick.get(), ElementsAre("quick"));
  EXPECT_THAT(slow.get(), ElementsAre("slow"));
}

}  // namespace
}  // namespace foresee
