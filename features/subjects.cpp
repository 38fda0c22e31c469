#include "features/subjects.hpp"

#include "features/neighbours.hpp"

namespace foresee {
namespace {

using enum TokenType;

// The first statement or declaration of some code, or its start.
struct Item {
  explicit Item(std::string_view code) : text(code.substr(0, 600)), tokens(lex(text)) {
    const auto ends = [](const Token& token) { return token.type == Semicolon || token.type == LeftBrace; };
    tokens.erase(std::ranges::find_if(tokens, ends), tokens.end());
  }

  // The last name in each item of a list, up to its closing parenthesis.
  std::vector<std::string> names_from(size_t first) const {
    std::vector<std::string> names(1);
    int depth = 0;
    for (const Token& token : std::span(tokens).subspan(first)) {
      depth += token.type == LeftParen ? 1 : token.type == RightParen ? -1 : 0;
      if (depth < 0) break;
      if (token.type == Comma && depth == 0) names.emplace_back();
      if (token.type == Identifier) names.back() = token.text(text);
    }
    return names;
  }

  size_t first_parenthesis() const { return std::ranges::find(tokens, LeftParen, &Token::type) - tokens.begin(); }

  std::string text;
  std::vector<Token> tokens;
};

std::string name_declared_in(std::string_view code) {
  const Item item(code);
  std::string name;
  for (const Token& token : std::span(item.tokens).first(item.first_parenthesis())) {
    if (token.type == Assign || token.type == Comma || token.type == LeftBracket) break;
    if (token.type == Identifier) name = token.text(item.text);
    if (token.layout.in_directive && !name.empty()) break;
  }
  return name;
}

// After #else or #endif.
std::string_view name_of_conditional(const Buffer& buffer) {
  const std::span<const Token> tokens = buffer.tokens();
  if (tokens.empty() || (tokens.back().type != HashEndif && tokens.back().type != HashElse)) return {};
  int depth = 0;
  for (size_t at = tokens.size() - 1; at-- > 0;) {
    const TokenType type = tokens[at].type;
    depth += type == HashEndif ? 1 : type == HashIf || type == HashIfdef || type == HashIfndef ? -1 : 0;
    if (depth >= 0) continue;
    for (++at; at < tokens.size() && !tokens[at].layout.starts_line; ++at) {
      if (tokens[at].type == Identifier && tokens[at].text(buffer.text()) != "defined")
        return tokens[at].text(buffer.text());
    }
    break;
  }
  return {};
}

// The latest call that is closed, and the first name in capitals that it was given.
std::pair<std::string_view, std::string_view> call_above(const Position& position) {
  const std::span<const Token> tokens = recent_tokens(position);
  const std::string_view text = position.buffer().text();
  std::string_view argument;
  int depth = 0;
  for (size_t at = tokens.size(); at-- > 1;) {
    if (tokens[at].type == RightParen) ++depth;
    if (depth > 0 && tokens[at].type == Identifier && std::ranges::none_of(tokens[at].text(text), absl::ascii_islower))
      argument = tokens[at].text(text);
    if (tokens[at].type != LeftParen || depth == 0) continue;
    --depth;
    if (tokens[at - 1].type == Identifier) return {tokens[at - 1].text(text), argument};
    argument = {};
  }
  return {};
}

}  // namespace

Subjects subjects_at(const Position& position, std::string_view code_below) {
  const Neighbours neighbours = neighbours_of(position);
  Subjects subjects;
  subjects[kConditionalSubject] = name_of_conditional(position.buffer());
  subjects[kFunctionSubject] = neighbours[kFunctionWords];
  std::tie(subjects[kCallSubject], subjects[kConstantSubject]) = call_above(position);
  subjects[kDeclaredBelowSubject] = name_declared_in(code_below);
  subjects[kFileSubject] = neighbours[kFileNameWords];
  subjects[kLastNameSubject] = neighbours[kLastNameWords];
  return subjects;
}

std::vector<std::string> parameters_in(std::string_view code) {
  const Item item(code);
  const size_t open = item.first_parenthesis();
  return open < item.tokens.size() ? item.names_from(open + 1) : std::vector<std::string>();
}

std::vector<std::string> arguments_in(std::string_view code) {
  const Item item(code);
  return !item.tokens.empty() && item.tokens[0].type == Comma ? item.names_from(1) : std::vector<std::string>();
}

}  // namespace foresee
