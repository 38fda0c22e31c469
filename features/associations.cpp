// The names that came soon after those near the cursor, wherever else these occur: `va_start` after `va_list`, the
// unlock after the lock. Unlike a passage, such a place need not resemble the cursor's token for token.
#include <cmath>

#include "features/candidates.hpp"

namespace foresee {
namespace {

constexpr size_t kMostCues = 16;
constexpr size_t kFollowedCues = 6;
constexpr size_t kPlacesOfCue = 8;

// The latest use of each name that is not far back, the weightiest first. Nearer and rarer names weigh more.
template <typename Count>
void find_cues(const Buffer& buffer, const Count& other_uses, std::vector<Cue>& cues) {
  constexpr uint32_t kFarthestBack = 96;
  cues.clear();
  for (uint32_t back = 1; back <= std::min<size_t>(buffer.cursor(), kFarthestBack) && cues.size() < kMostCues; ++back) {
    const WordId word = buffer.stream().words()[buffer.cursor() - back];
    if (!is_name(word) || std::ranges::find(cues, word, &Cue::word) != cues.end()) continue;
    if (const uint32_t uses = other_uses(word); uses > 0)
      cues.push_back({word, back, 1 / (static_cast<float>(back + 12) * static_cast<float>(count_level(uses + 4)))});
  }
  std::ranges::sort(cues, std::greater(), [](const Cue& cue) { return std::pair(cue.weight, cue.distance); });
  float total = 0;
  for (const Cue& cue : cues) total += cue.weight;
  for (Cue& cue : cues) cue.weight /= total;
}

// The weight of the cues that are among some words.
float weight_among(std::span<const Cue> cues, std::span<const WordId> words) {
  float weight = 0;
  for (const Cue& cue : cues) {
    uint32_t matches = 0;  // Counted with no early exit, so that the loop is vectorised.
    for (const WordId word : words) matches += word == cue.word ? 1 : 0;
    weight += matches > 0 ? cue.weight : 0;
  }
  return weight;
}

}  // namespace

void Candidates::from_associations() {
  const Buffer& buffer = position_->buffer();
  const auto followed = [&] { return std::span(cues_).first(std::min(cues_.size(), kFollowedCues)); };
  find_cues(buffer, [&](WordId word) { return buffer.uses_of(word).count - 1; }, cues_);
  for (const Cue& cue : followed()) {
    const auto latest = static_cast<int32_t>(buffer.cursor() - cue.distance);
    places_.clear();
    for (int32_t use = buffer.earlier_use(latest); use >= 0 && places_.size() < kPlacesOfCue;
         use = buffer.earlier_use(use))
      places_.push_back(use);
    add_associates(cue, kAbove, buffer.stream(), latest, latest);
  }
  find_cues(buffer, [&](WordId word) { return buffer.view().count_of(word).first; }, cues_);
  for (const Cue& cue : followed()) {
    for (const NearShard& shard : buffer.view().near_shards()) {
      places_.clear();
      shard.statistics->find_uses(cue.word, shard.left_out, kPlacesOfCue, places_);
      add_associates(cue, kInProject, shard.statistics->stream(), shard.left_out.begin, shard.left_out.end);
      if (!places_.empty()) break;
    }
  }
  for (Candidate& candidate : entries_) {
    for (const Association& association : candidate.evidence.associations)
      candidate.promise += 0.6F * std::sqrt(association.mean);
  }
}

// Reads around each of `places_`, though never into or across the hidden range. A name counts once for each place, and
// most if it stands as far after the cue as the cursor does, behind the same type of token.
void Candidates::add_associates(const Cue& cue, int source, const TokenStream& stream, uint32_t hidden_begin,
                                uint32_t hidden_end) {
  constexpr uint32_t kReach = 36;
  constexpr uint32_t kCompanyReach = 64;
  const Buffer& buffer = position_->buffer();
  const uint8_t before = buffer.stream().types()[buffer.cursor() - 1];
  const float share = 1 / (static_cast<float>(places_.size()) + 0.5F);
  const uint32_t first_reading = readings_ + 1;
  for (const uint32_t place : places_) {
    ++readings_;
    const uint32_t low = place < hidden_begin ? 0 : hidden_end;
    const uint32_t high = place < hidden_begin ? hidden_begin : static_cast<uint32_t>(stream.size());
    const uint32_t aligned = place + cue.distance;
    const auto within = [&](int64_t offset) {
      return static_cast<uint32_t>(std::clamp<int64_t>(aligned + offset, low, high));
    };
    const float company =
        weight_among(cues_, {stream.words() + within(-int64_t{kCompanyReach}), stream.words() + within(4)});
    for (uint32_t at = std::max(place + 1, within(-int64_t{kReach})); at < within(kReach); ++at) {
      if (stream.types()[at] != index_of(TokenType::Identifier)) continue;
      const uint8_t there = stream.types()[at - 1];
      if (!plays_same_part(static_cast<TokenType>(there), static_cast<TokenType>(before))) continue;
      Candidate* const found = entry(stream.words()[at]);
      if (found == nullptr) continue;
      Association& association = found->evidence.associations[source];
      if (association.reading < first_reading) association.of_cue = 0;
      if (std::exchange(association.reading, readings_) != readings_) association.of_reading = 0;
      const float fit =
          (there == before ? 16.0F : 4.0F) / static_cast<float>(16 + std::max(at, aligned) - std::min(at, aligned));
      const float gain = share * std::max(0.0F, fit - association.of_reading);
      association.of_reading = std::max(association.of_reading, fit);
      association.of_cue += gain;
      association.mean += gain * cue.weight;
      association.strongest = std::max(association.strongest, association.of_cue);
      association.in_company += gain * company * company * company;
      association.in_best_company = std::max(association.in_best_company, fit * company * company);
    }
  }
}

}  // namespace foresee
