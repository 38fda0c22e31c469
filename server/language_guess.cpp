#include "server/language_guess.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "lexer/lexer.hpp"
#include "lexer/text_window.hpp"

namespace foresee {
namespace {

using Line = std::span<const Token>;
using enum TokenType;

// Words that start a line in other languages and are followed there by a name, which in C only a type would be.
constexpr WordId kForeignOpeners[] = {
    name_id("class"),   name_id("def"),       name_id("echo"),      name_id("elif"),     name_id("export"),
    name_id("fn"),      name_id("from"),      name_id("func"),      name_id("function"), name_id("impl"),
    name_id("import"),  name_id("interface"), name_id("let"),       name_id("module"),   name_id("namespace"),
    name_id("package"), name_id("private"),   name_id("pub"),       name_id("public"),   name_id("require"),
    name_id("use"),     name_id("using"),     name_id("protected"), name_id("var"),      name_id("with"),
};

bool starts_with(Line line, std::initializer_list<TokenType> types) {
  return std::ranges::equal(line.first(std::min(line.size(), types.size())), types, {}, &Token::type);
}

// `a::b`, `=>`, `:=`, `===` and `!==` are several tokens each to a C lexer.
bool starts_with_foreign_operator(Line rest) {
  if (rest.size() < 2 || rest[1].layout.gap != Gap::None) return false;
  return starts_with(rest, {Identifier, Colon, Colon, Identifier}) || starts_with(rest, {Assign, Greater}) ||
         starts_with(rest, {Colon, Assign}) || starts_with(rest, {Equal, Assign}) ||
         starts_with(rest, {NotEqual, Assign});
}

bool starts_with_prose(Line rest) {
  return starts_with(rest, {Identifier, Identifier, Identifier, Identifier, Identifier, Identifier});
}

bool is_foreign(Line line) {
  if (line.size() < 2 || is_directive(line[0].type)) return false;
  const TokenType first = line[0].type;
  const TokenType second = line[1].type;
  const bool touching = line[1].layout.gap == Gap::None;
  const bool is_statement = line.back().type == Semicolon;
  const bool has_opener = std::ranges::count(kForeignOpeners, line[0].word) > 0;
  if (has_opener && (second == Identifier || second == String || is_keyword(second))) return true;
  if (line[0].word == name_id("local") && starts_with(line.subspan(1), {Identifier, Assign})) return true;
  if (starts_with(line, {Const, Identifier, Assign})) return true;
  if ((first == If || first == For || first == While) && second == Identifier && line.size() > 3 &&
      line[2].type != LeftParen) {
    return true;
  }
  if ((first == Hash || first == HashHash) && line.size() > 2 && second != Number) return true;  // Comments, headings.
  if (first == Less && touching) return true;                                                    // Markup.
  if ((first == String || first == Identifier) && second == Colon && touching && line.size() > 2 && !is_statement) {
    return true;  // JSON and YAML.
  }
  for (size_t i = 0; i < line.size(); ++i) {
    if (starts_with_foreign_operator(line.subspan(i)) || starts_with_prose(line.subspan(i))) return true;
  }
  return false;
}

// minuet starts its prompt with a comment such as `# language: python`.
bool is_declared_foreign(std::string_view prefix) {
  constexpr std::string_view kLabel = " language: ";
  constexpr size_t kLongestCommentMark = 4;
  const size_t label = prefix.substr(0, kLongestCommentMark + kLabel.size()).find(kLabel);
  if (label == std::string_view::npos) return false;
  const std::string_view rest = prefix.substr(label + kLabel.size());
  const std::string name = absl::AsciiStrToLower(rest.substr(0, rest.find_first_of(" \r\n")));
  return name != "c" && name != "cpp";  // Editors take a `.h` file for C++.
}

}  // namespace

bool is_plainly_not_c(std::string_view prefix, std::string_view suffix) {
  if (is_declared_foreign(prefix)) return true;
  constexpr size_t kBytesAbove = 4096;
  constexpr size_t kBytesBelow = 1024;
  // The break keeps a half-typed line from forming something odd with the text after it.
  std::string window(last_lines(prefix, kBytesAbove));
  window.append("\n").append(suffix.substr(0, kBytesBelow));
  const std::vector<Token> tokens = lex(window);

  int foreign_lines = 0;
  int c_lines = 0;
  for (auto start = tokens.begin(); start != tokens.end();) {
    const auto end = std::find_if(start + 1, tokens.end(), [](const Token& token) { return token.layout.starts_line; });
    const Line line(start, end);
    if (is_foreign(line)) {
      ++foreign_lines;
    } else if (is_directive(line.front().type) || line.back().type == Semicolon) {
      ++c_lines;
    }
    start = end;
  }
  // Java, JavaScript and Rust have many lines that pass for C, so a few foreign ones outweigh them.
  constexpr int kForeignWeight = 4;
  return foreign_lines >= (c_lines == 0 ? 1 : 2) && foreign_lines * kForeignWeight >= c_lines;
}

}  // namespace foresee
