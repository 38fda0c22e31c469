// The sources of candidates. Each is a function of the position that adds words to a pool and notes its evidence.
#pragma once

#include "features/pool.hpp"
#include "features/priors.hpp"

namespace foresee {

// counted.cpp
void from_buffer(const Position& position, Pool& pool);
void from_project(const Position& position, Pool& pool);
void from_common_words(const Position& position, Pool& pool);

// nearby.cpp
void from_recent_words(const Position& position, Pool& pool);
void from_text_below(const Position& position, Pool& pool);
void from_subwords(const Position& position, Pool& pool);

// analogies.cpp
void from_passages(const Position& position, Pool& pool);
void from_string_length(const Position& position, Pool& pool);

// associations.cpp
void from_associations(const Position& position, Pool& pool);

// edited.cpp
void from_edits(const Position& position, Pool& pool);
void from_rest_of_line(const Position& position, Pool& pool);

// declared.cpp
void from_members(const Position& position, Pool& pool);
void from_scope(const Position& position, Pool& pool);
void from_siblings(const Position& position, Pool& pool);

// by_prefix.cpp: all that starts with `typed`.
void from_prefix(const Position& position, std::string_view typed, Pool& pool);

// Whether words after these two tokens are alike: both members, both starts of statements, or neither.
inline bool plays_same_part(TokenType first, TokenType second) {
  const auto part = [](TokenType type) {
    using enum TokenType;
    return type == Dot || type == Arrow ? 1 : type == Semicolon || type == LeftBrace || type == RightBrace ? 2 : 0;
  };
  return part(first) == part(second);
}

}  // namespace foresee
