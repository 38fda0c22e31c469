// A parser for half-typed, unpreprocessed C. It always gives a result. docs/grammar.ebnf has the grammar.
//
// Text is read an item at a time: a declaration, a simple statement, the head of an `if`, one initializer. Between two
// items all of the parser's state is a few indices into tables that only grow, so it can go back to any of them. An
// answer depends on the tokens before the cursor alone, never on what was parsed before.
#pragma once

#include <memory>
#include <span>

#include "syntax/cursor.hpp"
#include "syntax/expander.hpp"
#include "syntax/expression.hpp"

namespace foresee {

// The declarations under the cursor: those of `table` from token `from_token` on.
struct DeclaredBelow {
  const SymbolTable* table = nullptr;
  uint32_t from_token = 0;
};

class Grammar;

class Parser {
 public:
  explicit Parser(Surroundings* surroundings = nullptr);
  ~Parser();

  // Call when tokens from `token_index` on have changed.
  void forget_from(size_t token_index);

  // The cursor is after the source's last token, on a new line or not.
  const CursorContext& analyse(Source source, bool starts_line, DeclaredBelow below = {});

 private:
  std::unique_ptr<Grammar> grammar_;
};

// What a file offers to others. Function bodies are skipped.
struct Declarations {
  SymbolTable symbols;
  std::vector<std::string> includes;  // With their delimiters.
  bool is_guarded = false;            // Against being included twice.
};

Declarations read_declarations(Source source, Surroundings* surroundings = nullptr);

struct Annotations {
  std::vector<Role> roles;           // One a token.
  std::vector<uint32_t> undeclared;  // Indices of tokens.
  std::vector<OutlineRow> outline;
};

Annotations annotate(Source source, Surroundings* surroundings = nullptr, bool with_outline = false);

class ExpressionError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ParsedExpression {
  ExpressionTree tree;  // Points into the source's text.
  NodeId root = kNoNode;
  std::shared_ptr<const Grammar> owner;  // Of what the expression itself declares, and of its macros' expansions.
};

// Strict, unlike the rest: throws ExpressionError unless the source is exactly one expression.
ParsedExpression parse_expression(Source source);

}  // namespace foresee
