// The words around the cursor, and the project's names that are spelt like them.
#include <cmath>

#include "features/neighbours.hpp"
#include "features/providers.hpp"

namespace foresee {
namespace {

bool selects_member(TokenType type) { return type == TokenType::Arrow || type == TokenType::Dot; }

}  // namespace

void from_recent_words(const Position& position, Pool& pool) {
  constexpr ptrdiff_t kRecentTokens = 400;
  const TokenStream& stream = position.buffer().stream();
  const ptrdiff_t cursor = std::ssize(stream);
  const bool wants_member = selects_member(position.last_type());
  uint32_t rank = 0;
  for (ptrdiff_t at = cursor - 1; at >= 0 && cursor - at <= kRecentTokens; --at) {
    Candidate* const found = pool.entry(stream.words()[at]);
    if (found == nullptr || found->evidence.recency_rank != 0) continue;
    found->evidence.recency_rank = nearness_level(++rank);
    const bool is_alike = selects_member(static_cast<TokenType>(stream.types()[at - 1])) == wants_member;
    found->prior += (is_alike ? prior::kRecent : prior::kRecentInOtherPart) / std::sqrt(static_cast<float>(rank));
  }
}

void from_text_below(const Position& position, Pool& pool) {
  constexpr size_t kNearTokens = 300;
  if (position.suffix() == nullptr) return;
  const std::span<const Token> tokens = position.suffix()->below();
  const bool wants_label = position.context().slot == Slot::Label;
  for (size_t at = 0; at < std::min(tokens.size(), wants_label ? kNearTokens * 10 : kNearTokens); ++at) {
    const Token& token = tokens[at];
    if (wants_label && token.type == TokenType::RightBrace && token.layout.indent == 0) break;
    const bool is_label = token.layout.starts_line && at + 1 < tokens.size() && tokens[at + 1].type == TokenType::Colon;
    Candidate* const found =
        at < kNearTokens || is_label ? pool.entry(token.word, token.text(position.suffix()->text())) : nullptr;
    if (found == nullptr) continue;
    Evidence& evidence = found->evidence;
    pool.tally(*found, 1);
    if (evidence.below_nearness == 0) {
      evidence.below_nearness = nearness_level(at + 1);
      found->prior += prior::kBelow / std::sqrt(static_cast<float>(at + 4));
    }
    if (at > 0 && tokens[at - 1].word == position.last_word() && evidence.below_after_same_token == 0) {
      evidence.below_after_same_token = nearness_level(at);
      found->prior += prior::kBelowAfterSameToken;
    }
    if (is_label) evidence.label_below = kOn;
    if (is_label && wants_label) found->prior += prior::kLabelBelow;
  }
  pool.settle([](Candidate& candidate, float uses) {
    candidate.evidence.below_uses = count_level(static_cast<uint32_t>(uses));
  });
}

// Only a rare subword says enough.
void from_subwords(const Position& position, Pool& pool) {
  if (pool.type() != TokenType::Identifier || position.members_only()) return;
  const Neighbours neighbours = neighbours_of(position);
  for (const NearShard& shard : position.buffer().view().near_shards()) {
    for (const Neighbour neighbour :
         {kLastNameWords, kWantedNameWords, kHeadWords, kFunctionWords, kPreviousHeadWords}) {
      for_each_subword(neighbours[neighbour], [&](uint32_t subword) {
        const std::span<const Follower> names = shard.statistics->names_by_subword().find(subword);
        if (names.size() >= Statistics::kMostNamesOfSubword) return;
        const float each = prior::kSharesSubword / std::sqrt(static_cast<float>(names.size() + 2));
        for (const Follower& name : names) pool.add(name.word, each);
      });
    }
  }
}

}  // namespace foresee
