#include "project/redaction.hpp"

#include <utility>

#include "lexer/lexer.hpp"
#include "syntax/parser.hpp"

namespace foresee {
namespace {

std::string_view redacted_token(const Token& token, std::string_view text, const NameSet& kept) {
  switch (token.type) {
    case TokenType::Identifier:
      return kept.contains(token.word) || text.starts_with("__") || text == "defined" ? text : "_";
    case TokenType::Number: return text == "0" ? "0" : "1";
    case TokenType::Character: return "'1'";
    case TokenType::String:
    case TokenType::HeaderName: return "\"\"";
    default: return name_of(token.type);
  }
}

}  // namespace

void add_declared_names(const std::string& text, NameSet& names) {
  const Declarations declarations = read_declarations({text, lex(text)});
  for (SymbolIndex index = 0; std::cmp_less(index, declarations.symbols.size()); ++index)
    names.insert(declarations.symbols[index].name);
}

std::string redact(const std::string& text, const NameSet& kept) {
  std::string redacted;
  TokenType previous = TokenType::End;
  for (const Token& token : lex(text)) {
    if (token.layout.starts_line) {
      if (!redacted.empty()) redacted += '\n';
    } else if (token.layout.gap != Gap::None || token.layout.after_comment) {
      redacted += ' ';
    }
    const bool is_included = takes_header(previous) && !token.layout.starts_line;
    redacted += is_included ? token.text(text) : redacted_token(token, token.text(text), kept);
    previous = token.type;
  }
  return redacted.empty() ? redacted : redacted + '\n';
}

}  // namespace foresee
