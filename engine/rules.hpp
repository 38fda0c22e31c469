// What a search must not write, however likely the model finds it.
#pragma once

#include "features/position.hpp"

namespace foresee {

enum class Ruling : uint8_t {
  Allowed,
  Forbidden,
  LeftToSuffix,  // The text after the cursor has it, so the search is over.
};

// `closers` are those of the brackets that the search has opened, the innermost last.
Ruling rule_on(const Position& position, std::span<const TokenType> closers, TokenType type, std::string_view text,
               const Spacing& spacing);

// Whether the position's line, were it to end with this word, would be a copy of the first line below.
bool copies_line_below(const Position& position, WordId word, bool starts_line);

// End for a token that opens nothing.
// Whether the line below stands outside the innermost block, which nothing has closed.
bool is_block_left_open(const Position& position);

// Whether the name would be declared here, and its scope has it already.
bool redeclares(const Position& position, WordId name);

TokenType closer_of(TokenType opener);

}  // namespace foresee
