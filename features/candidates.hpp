// The names or literals that may come next at a position. Providers nominate them, their priors pick those worth
// showing to the ranker, and the ranker alone orders them.
#pragma once

#include "features/pool.hpp"

namespace foresee {

// Fills the pool anew, and gives the words for the ranker, by falling prior. They last as long as the pool stays.
std::vector<const Candidate*> nominate(const Position& position, TokenType type, Pool& pool);

// Further words that start with `typed`. `first` is what nominate() filled at this position, and stays fit for more.
std::vector<const Candidate*> nominate_more(const Position& position, Pool& first, std::string_view typed, Pool& pool);

}  // namespace foresee
