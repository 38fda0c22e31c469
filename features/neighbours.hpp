// The texts near a cursor whose subwords the next word may share.
#pragma once

#include "features/position.hpp"

namespace foresee {

using Neighbours = std::array<std::string_view, kNeighbourCount>;

constexpr size_t kLongestNeighbour = 240;

// The tokens in which the recent names and the last string are looked for.
std::span<const Token> recent_tokens(const Position& position);

// kRecentWords stays empty, since it stands for several texts.
Neighbours neighbours_of(const Position& position);

}  // namespace foresee
