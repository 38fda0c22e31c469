#include "features/candidates.hpp"

#include "features/providers.hpp"

namespace foresee {
namespace {

constexpr size_t kMostNames = 96;
constexpr size_t kMostLiterals = 24;
constexpr size_t kMostFurther = 32;

// Members come first, since after `->` on a known struct they close the pool to all other names.
constexpr std::array kProviders = {from_members,      from_buffer,        from_recent_words, from_project,
                                   from_common_words, from_string_length, from_passages,     from_text_below,
                                   from_associations, from_scope,         from_siblings,     from_subwords,
                                   from_edits,        from_rest_of_line};

}  // namespace

std::vector<const Candidate*> nominate(const Position& position, TokenType type, Pool& pool) {
  pool.reset(type);
  for (const auto provider : kProviders) provider(position, pool);
  return pool.pick(position, type == TokenType::Identifier ? kMostNames : kMostLiterals);
}

std::vector<const Candidate*> nominate_more(const Position& position, Pool& first, std::string_view typed, Pool& pool) {
  pool.reset_from(first, position, typed);
  from_prefix(position, typed, pool);
  return pool.pick(position, kMostFurther, typed);
}

}  // namespace foresee
