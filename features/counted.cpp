// The words that followed the cursor's contexts before: in the buffer, in the project, and in C at large.
#include <cmath>

#include "features/providers.hpp"

namespace foresee {
namespace {

// The root lifts the tail, since a word that followed once in a hundred times is still worth a look.
float prior_of(int context, float share) { return prior::kOfContext[context] * std::sqrt(share); }

uint32_t total_of(std::span<const Follower> followers, TokenType type) {
  uint32_t total = 0;
  for (size_t i = 0; i < followers.size() && followers[i].is_type(); ++i)
    total += followers[i].type() == type ? followers[i].count : 0;
  return total;
}

// Gives how often any word of the pool's type followed.
float tally_followers(const NearShard& shard, int context, uint32_t key, Pool& pool) {
  const std::span<const Follower> followers = shard.statistics->followers(context).find(key);
  const std::span<const Follower> own = shard.left_out.followers[context].find(key);
  const auto total = static_cast<float>(total_of(followers, pool.type()) - total_of(own, pool.type()));
  if (total == 0) return 0;
  for (const Follower& follower : followers) {
    if (follower.is_type()) continue;
    const auto mine = std::ranges::lower_bound(own, follower.word, {}, &Follower::word);
    const uint32_t count = follower.count - (mine != own.end() && mine->word == follower.word ? mine->count : 0);
    Candidate* const found = count > 0 ? pool.entry(follower.word) : nullptr;
    if (found == nullptr) continue;
    pool.tally(*found, static_cast<float>(count));
    found->prior += prior::kFollowedInProject * prior_of(context, static_cast<float>(count) / (total + 1));
  }
  return total;
}

}  // namespace

void from_buffer(const Position& position, Pool& pool) {
  const Buffer& buffer = position.buffer();
  const WordId* const words = buffer.stream().words();
  for (int context = 0; context < kContextCount; ++context) {
    const std::span<const uint32_t> places = position.buffer_places(context);
    float total = 0;
    for (size_t rank = 0; rank < places.size(); ++rank) {
      const float weight = Position::recency_weight(rank);
      total += type_of(words[places[rank]]) == pool.type() ? weight : 0;
      Candidate* const found = pool.entry(words[places[rank]]);
      if (found == nullptr) continue;
      pool.tally(*found, weight);
      if (found->evidence.buffer[context].count++ > 0) continue;
      found->evidence.buffer_nearness[context] = nearness_level(buffer.cursor() - places[rank]);
      found->prior += prior::kFollowedInBuffer * prior_of(context, weight / static_cast<float>(places.size()));
    }
    pool.settle([&](Candidate& candidate, float weight) {
      Share& share = candidate.evidence.buffer[context];
      share = {level_of(2 * weight / (total + 0.3F)), count_level(share.count)};
    });
  }
}

void from_project(const Position& position, Pool& pool) {
  for (int context = 0; context < kCountedContexts; ++context) {
    float total = 0;
    for (const NearShard& shard : position.buffer().view().near_shards())
      total += tally_followers(shard, context, position.keys()[context], pool);
    pool.settle([&](Candidate& candidate, float count) {
      candidate.evidence.project[context] = {level_of(2 * std::sqrt(count / (total + 0.5F))),
                                             count_level(static_cast<uint32_t>(count))};
    });
  }
}

void from_common_words(const Position& position, Pool& pool) {
  for (int context = 0; context < kCommonContexts; ++context) {
    const std::span<const Follower> followers = position.common().followers(context).find(position.keys()[context]);
    const auto total = static_cast<float>(total_of(followers, pool.type()) + 4);
    for (const Follower& follower : followers) {
      Candidate* const found = pool.entry(follower.word);
      if (found == nullptr) continue;
      const float share = static_cast<float>(follower.count) / total;
      found->evidence.common[context] = level_of(2 * std::sqrt(share));
      found->prior += prior::kFollowedInCommon * prior_of(context, share);
    }
  }
}

}  // namespace foresee
