// Turns any bytes, cut anywhere, into tokens. It never fails: stray bytes are skipped, and a literal that is left open
// ends with its line.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lexer/token.hpp"

namespace foresee {

// What the end of a text, where the cursor stands, is inside of or touching.
enum class Ending : uint8_t { Blank, Token, Comment, Literal };

struct TextEnd {
  Ending ending = Ending::Blank;
  Layout layout;  // What a token appended to the text would have.
};

// Appends to `tokens` those of `text` that follow its last one. The text is a string because the scanner needs the NUL.
TextEnd lex_rest(const std::string& text, std::vector<Token>& tokens);

std::vector<Token> lex(const std::string& text);

// How many of a text's tokens are sure to stay as they are while its first `unchanged_bytes` do.
size_t count_stable_tokens(std::span<const Token> tokens, size_t unchanged_bytes);

// Whether `right`, written straight after the token `left`, would run into it, as `-` does into `-`.
bool runs_together(std::string_view left, std::string_view right);

// Of the comment that `text` starts with, closed or not, or of whatever else it starts with.
size_t comment_length(std::string_view text);

// In blanks and comments that end inside one.
size_t start_of_last_comment(const std::string& space);

bool is_utf8(std::string_view text);

// Finds the line and the byte column, both from 1, of offsets that are given in rising order.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}
  std::pair<size_t, size_t> locate(size_t byte_offset);

 private:
  std::string_view text_;
  size_t at_ = 0;
  size_t line_ = 1;
  size_t line_start_ = 0;
};

// The columns that the start of a line takes up, with tab stops every eight.
size_t width_of(std::string_view line);

// The text with each backslash-newline removed.
std::string without_splices(std::string_view text);

// A file's bytes as the lexer reads them: UTF-16 with a byte order mark becomes UTF-8, and the mark goes.
// Any 8-bit encoding passes as it is.
std::string decode_source(std::string bytes);

}  // namespace foresee
