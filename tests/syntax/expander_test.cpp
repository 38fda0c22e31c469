#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <set>

#include "tests/support/scratch.hpp"
#include "tests/syntax/parsing.hpp"

namespace foresee {
namespace {

std::string spelled(Source source) {
  return absl::StrJoin(source.tokens, " ",
                       [&](std::string* out, const Token& token) { out->append(token.text(source.text)); });
}

// The lines after the directives, expanded, with one blank between tokens.
std::string expanded(const std::string& text, size_t budget = 100'000) {
  const std::vector<Token> tokens = lex(text);
  const Declarations macros = read_declarations({text, tokens});
  const auto use = std::ranges::find_if(tokens, [](const Token& token) { return !token.layout.in_directive; });
  const auto find = [&](WordId name) { return find_in(macros.symbols, name, Origin::File)[kMacros]; };
  Expansion out;
  const bool is_whole = expand_macros({text, tokens}, use - tokens.begin(), tokens.size(), find, budget, out);
  return is_whole ? spelled(out.source()) : "refused";
}

TEST(Expander, ExpandsArgumentsFirstUnlessTheyArePastedOrQuoted) {
  const std::string head = "#define N 4\n#define JOIN(a, b) a##b\n#define LATE(a, b) JOIN(a, b)\n#define TEXT(a) #a\n";
  EXPECT_EQ(expanded(head + "JOIN(x, N) LATE(x, N) TEXT(N) JOIN(, N) JOIN(,) JOIN(<<, =)"), "xN x4 \"N\" 4 <<=");
}

TEST(Expander, QuotesWithSingleBlanksAndEscapes) {
  EXPECT_EQ(expanded("#define TEXT(...) #__VA_ARGS__\nTEXT(  a/**/+b ,\n \"\\n\" '\"'  )"), R"("a +b , \"\\n\" '\"'")");
}

TEST(Expander, NeverEntersAMacroTwice) {
  EXPECT_EQ(expanded("#define a a b\n#define b a\n#define same(x) x\nsame(same(a))"), "a a");
}

TEST(Expander, LetsTheLastNameTakeArgumentsThatFollow) {
  EXPECT_EQ(expanded("#define pick(x) twice\n#define twice(x) x x\npick(1)(2) twice"), "2 2 twice");
}

TEST(Expander, KnowsEachFormOfVariableArguments) {
  const std::string head =
      "#define OPT(a, ...) f(a __VA_OPT__(,) __VA_ARGS__)\n#define GNU(a, rest...) f(a, ##rest)\n#define NOTHING\n";
  EXPECT_EQ(expanded(head + "OPT(1) OPT(1, NOTHING) OPT(1, 2, 3)"), "f ( 1 ) f ( 1 ) f ( 1 , 2 , 3 )");
  EXPECT_EQ(expanded(head + "GNU(1) GNU(1, 2, 3)"), "f ( 1 ) f ( 1 , 2 , 3 )");
}

TEST(Expander, ReadsABodyOfSeveralLinesWithAnyLineEnds) {
  EXPECT_EQ(expanded("#define TWO(default) default \\\r\n un\\\r\nit // why\r\nTWO(1)"), "1 unit");
}

TEST(Expander, RefusesWrongArguments) {
  for (const char* use : {"TWO(1)", "TWO(1, 2, 3)", "TWO(1, (2)", "NONE(1)"}) {
    EXPECT_EQ(expanded(absl::StrCat("#define TWO(a, b) a\n#define NONE() 0\n", use)), "refused") << use;
  }
}

TEST(Expander, GivesUpOnWhatDoublesItselfOrNestsTooDeeply) {
  std::string doubling = "#define M0 x\n#define P0(a) a\n";
  for (int i = 1; i <= 60; ++i) {
    absl::StrAppend(&doubling, "#define M", i, " M", i - 1, " M", i - 1, "\n#define P", i, "(a) P", i - 1, "(a##a)\n");
  }
  EXPECT_EQ(expanded(doubling + "M2 P2(y)"), "x x x x yyyy");
  EXPECT_EQ(expanded(doubling + "M60"), "refused");
  EXPECT_EQ(expanded(doubling + "P60(y)"), "refused");
  std::string nested = "#define F(a) a\n";
  for (int i = 0; i < 5000; ++i) nested += "F(";
  EXPECT_EQ(expanded(nested + std::string(5000, ')'), SIZE_MAX), "refused");
}

// Writes a few macros that use each other, and a line that uses them.
class MacroWriter {
 public:
  std::string write(int number) {
    prefix_ = absl::StrCat("m", number, "_");
    for (Shape& shape : shapes_) shape = {static_cast<int>(pick(4)) - 1, pick(3) == 0};
    std::string text;
    for (size_t i = 0; i < shapes_.size(); ++i) {
      operands_.clear();
      for (int parameter = 0; parameter < shapes_[i].parameters; ++parameter)
        operands_.push_back(absl::StrCat("p", parameter));
      std::vector<std::string> parameters = operands_;
      variadic_ = shapes_[i].parameters >= 0 && shapes_[i].variadic;
      if (variadic_) parameters.emplace_back("...");
      if (variadic_) operands_.emplace_back("__VA_ARGS__");
      const std::string list = shapes_[i].parameters < 0 ? "" : "(" + absl::StrJoin(parameters, ",") + ")";
      absl::StrAppend(&text, "#define ", prefix_, i, list, " ", run(2, true), "\n");
    }
    operands_.clear();
    variadic_ = false;
    return absl::StrCat(text, use(3, false), " ", use(3, false), " ", run(2, false), " ;\n");
  }

 private:
  struct Shape {
    int parameters;  // -1 for no parentheses.
    bool variadic;
  };

  size_t pick(size_t count) { return random_() % count; }

  std::string word() {
    if (!operands_.empty() && pick(2) == 0) return operands_[pick(operands_.size())];
    return std::array<std::string, 5>{"x", prefix_, "1", "2", absl::StrCat(prefix_, pick(shapes_.size()))}[pick(5)];
  }

  std::string use(int depth, bool in_body) {
    const size_t macro = pick(shapes_.size());
    const Shape shape = shapes_[macro];
    std::vector<std::string> arguments(std::max(shape.parameters, 0) + (shape.variadic ? pick(3) : 0));
    for (std::string& argument : arguments) argument = pick(5) == 0 ? "" : run(depth - 1, in_body);
    return absl::StrCat(prefix_, macro, shape.parameters < 0 ? "" : "(" + absl::StrJoin(arguments, ",") + ")");
  }

  std::string term(int depth, bool in_body) {
    const size_t kind = pick(12);
    if (kind < 3 && depth > 0) return use(depth, in_body);
    if (kind == 3 && depth > 0) return "(" + run(depth - 1, in_body) + ")";
    if (kind == 4 && in_body) return word() + " ## " + word() + (pick(4) == 0 ? " ## " + word() : "");
    if (kind == 5 && !operands_.empty()) return "#" + operands_[pick(operands_.size())];
    if (kind == 6 && variadic_) return "(x , ## __VA_ARGS__)";
    if (kind == 7 && variadic_) {
      variadic_ = false;
      const std::string optional = "__VA_OPT__(" + run(depth - 1, in_body) + ")";
      variadic_ = true;
      return std::array{optional, optional, "x ## " + optional, optional + " ## 1", "#" + optional}[pick(5)];
    }
    return kind == 8 ? std::array{"+", "\"s\\n\"", "'c'"}[pick(3)] : word();
  }

  std::string run(int depth, bool in_body) {
    std::string text = term(depth, in_body);
    for (size_t more = pick(3); more > 0; --more) text += " " + term(depth, in_body);
    return text;
  }

  std::mt19937 random_{13};
  std::string prefix_;
  std::array<Shape, 5> shapes_{};
  std::vector<std::string> operands_;
  bool variadic_ = false;
};

// The standard leaves open where a quoted expansion has blanks.
std::string without_blanks_in_strings(const std::string& text) {
  std::vector<std::string> words;
  for (const Token& token : lex(text)) std::erase(words.emplace_back(token.text(text)), ' ');
  return absl::StrJoin(words, " ");
}

TEST(Expander, AgreesWithTheCompilerOnGeneratedMacros) {
  constexpr int kCases = 3000;
  constexpr int kLinesPerCase = 7;
  MacroWriter writer;
  std::vector<std::string> cases;
  cases.reserve(kCases);
  for (int number = 0; number < kCases; ++number) cases.push_back(writer.write(number));
  const ScratchFolder folder;
  const std::string source = folder.write("cases.c", absl::StrJoin(cases, "next_case\n"));
  // It fails, since some cases paste what makes no token or miscount arguments. Those are left out.
  std::ignore = std::system(  // NOLINT(bugprone-command-processor)
      absl::StrCat("'" FORESEE_COMPILER "' -E -P -x c -w -fno-diagnostics-show-caret '", source, "' > '", source,
                   ".out' 2> '", source, ".log'")
          .c_str());
  std::set<int> faulty;
  for (const std::string_view line : absl::StrSplit(read_file(source + ".log"), '\n')) {
    if (line.starts_with(source + ":"))
      faulty.insert((std::stoi(std::string(line.substr(source.size() + 1, 9))) - 1) / kLinesPerCase);
  }
  const std::vector<std::string> outputs = absl::StrSplit(read_file(source + ".out"), "next_case");
  ASSERT_EQ(outputs.size(), kCases);
  ASSERT_LT(faulty.size(), kCases / 2);
  for (int number = 0; number < kCases; ++number) {
    if (faulty.contains(number)) continue;
    ASSERT_EQ(without_blanks_in_strings(expanded(cases[number], 10'000'000)),
              without_blanks_in_strings(outputs[number]))
        << cases[number];
  }
}

}  // namespace
}  // namespace foresee
