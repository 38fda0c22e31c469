// Asks the parser about snippets in which $0 marks the cursor.
#pragma once

#include <gmock/gmock.h>

#include "lexer/lexer.hpp"
#include "syntax/parser.hpp"

namespace foresee {

class ParsedAt {
 public:
  explicit ParsedAt(const std::string& snippet) : text_(snippet.substr(0, snippet.find("$0"))) {
    const TextEnd end = lex_rest(text_, tokens_);
    context_ = &parser_.analyse({text_, tokens_}, end.layout.starts_line);
  }

  const CursorContext* operator->() const { return context_; }
  bool allows(TokenType type) const { return context_->legal[index_of(type)]; }
  SymbolRef find(std::string_view name) const { return context_->scope.find_meaning(name_id(name)); }

  std::vector<std::string> members_of(CType type) const {
    Members members;
    context_->scope.list_members(type, members);
    std::vector<std::string> names;
    names.reserve(members.list.size());
    for (const SymbolRef& member : members.list) names.emplace_back(member.name());
    return names;
  }

 private:
  std::string text_;
  std::vector<Token> tokens_;
  Parser parser_;
  const CursorContext* context_;
};

inline std::vector<std::string> members_at(const std::string& snippet) {
  const ParsedAt parsed(snippet);
  return parsed.members_of(parsed->record);
}

// Of the last use of a name.
inline std::string role_of(const std::string& text, std::string_view name) {
  const std::vector<Token> tokens = lex(text);
  const std::vector<Role> roles = annotate({text, tokens}).roles;
  for (size_t i = tokens.size(); i-- > 0;) {
    if (tokens[i].text(text) == name) return std::string(name_of(roles[i]));
  }
  return "absent";
}

}  // namespace foresee
