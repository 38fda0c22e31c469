// Finds one lexeme at a time, with no memory of those before. `*limit` must be a NUL; earlier NULs are ordinary bytes.
#pragma once

#include "lexer/token.hpp"

namespace foresee {

struct Lexeme {
  enum class Kind : uint8_t { Token, Blank, Newline, Splice, Comment, Stray, End };
  const unsigned char* end;
  Kind kind;
  TokenType type;
  bool open;  // A comment or literal with no closing mark.
};

Lexeme scan(const unsigned char* at, const unsigned char* limit);

// Reads on after a `#` that starts a line. Where no directive's name follows, it gives the bare `#`.
Lexeme scan_directive_name(const unsigned char* at, const unsigned char* limit);

}  // namespace foresee
