// What comes straight after a token while someone edits: which space and then code, a comment, or nothing more.
#pragma once

#include "lexer/token.hpp"

namespace foresee {

// Models are trained on this list, so it never changes.
enum class Sequel : uint8_t {
  Touching,
  Space,
  Wide,
  Comment,  // On the same line; or a backslash that continues it.
  // The next line starts with a statement or the like, with `}`, with a `case`, or with a comment.
  Statement,
  Closing,
  Case,
  CommentBelow,
  // The same after a blank line.
  StatementApart,
  ClosingApart,
  CaseApart,
  CommentApart,
  // The edit ends, and the suffix takes over.
  Done,
  DoneAfterBlanks,
  DoneAfterBreak,
};
constexpr int kSequelCount = static_cast<int>(Sequel::DoneAfterBreak) + 1;
using SequelProbabilities = std::array<float, kSequelCount>;

constexpr int index_of(Sequel sequel) { return static_cast<int>(sequel); }
constexpr bool is_done(Sequel sequel) { return sequel >= Sequel::Done; }
constexpr bool is_apart(Sequel sequel) { return sequel >= Sequel::StatementApart && sequel < Sequel::Done; }
constexpr bool breaks_line(Sequel sequel) { return sequel >= Sequel::Statement && sequel < Sequel::Done; }

// `space` is the blanks and comments between a token and the next, whose type is End if the edit ends instead.
Sequel sequel_of(std::string_view space, TokenType next);

size_t count_breaks(std::string_view text);

// What follows the last comment in `space`.
std::string_view after_last_comment(std::string_view space);

// Keeps only what can still come once `typed`, some blanks and line ends, has been.
SequelProbabilities given_typed(SequelProbabilities probabilities, std::string_view typed);
SequelProbabilities given_not_done(SequelProbabilities probabilities);

}  // namespace foresee
