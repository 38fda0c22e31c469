// The names that came soon after those near the cursor, wherever else these occur: `va_start` after `va_list`, the
// unlock after the lock. Unlike a passage, such a place need not resemble the cursor's token for token.
#include <cmath>

#include "features/providers.hpp"

namespace foresee {
namespace {

constexpr size_t kMostCues = 16;
constexpr size_t kFollowedCues = 6;
constexpr size_t kPlacesOfCue = 8;

// A name shortly before the cursor, whose other uses may show what comes next.
struct Cue {
  WordId word;
  uint32_t distance;
  float weight;
};

// The latest use of each name that is not far back, the weightiest first. Nearer and rarer names weigh more.
template <typename Count>
std::vector<Cue> find_cues(const Buffer& buffer, const Count& other_uses) {
  constexpr uint32_t kFarthestBack = 96;
  std::vector<Cue> cues;
  cues.reserve(kMostCues);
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
  return cues;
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

// Sums how often each name came after the cues' other uses, in one source.
class Associates {
 public:
  Associates(std::vector<Cue> cues, TokenType last_type, Pool& pool)
      : cues_(std::move(cues)), last_type_(last_type), pool_(pool) {}

  std::span<const Cue> followed_cues() const { return std::span(cues_).first(std::min(cues_.size(), kFollowedCues)); }
  void read(const Cue& cue, std::span<const uint32_t> places, const TokenStream& stream, uint32_t hidden_begin,
            uint32_t hidden_end);
  void note_evidence(int source);

 private:
  struct Sums {
    float mean = 0, strongest = 0, in_context = 0, in_best_context = 0;
    float of_cue = 0, of_reading = 0;  // Those under way.
    uint32_t reading = 0;              // The last that met the name.
  };

  const std::vector<Cue> cues_;
  const TokenType last_type_;
  Pool& pool_;
  std::vector<Sums> sums_;  // For each of the pool's entries.
  uint32_t readings_ = 0;
};

// Reads around each of `places`, though never into or across the hidden range. A name counts once for each place, and
// most if it stands as far after the cue as the cursor does, behind the same type of token.
void Associates::read(const Cue& cue, std::span<const uint32_t> places, const TokenStream& stream,
                      uint32_t hidden_begin, uint32_t hidden_end) {
  constexpr uint32_t kReach = 36;
  constexpr uint32_t kContextReach = 64;
  const float share = 1 / (static_cast<float>(places.size()) + 0.5F);
  const uint32_t first_reading = readings_ + 1;
  for (const uint32_t place : places) {
    ++readings_;
    const uint32_t low = place < hidden_begin ? 0 : hidden_end;
    const uint32_t high = place < hidden_begin ? hidden_begin : static_cast<uint32_t>(stream.size());
    const uint32_t aligned = place + cue.distance;
    const auto within = [&](int64_t offset) {
      return static_cast<uint32_t>(std::clamp<int64_t>(aligned + offset, low, high));
    };
    const float context =
        weight_among(cues_, {stream.words() + within(-int64_t{kContextReach}), stream.words() + within(4)});
    for (uint32_t at = std::max(place + 1, within(-int64_t{kReach})); at < within(kReach); ++at) {
      if (stream.types()[at] != index_of(TokenType::Identifier)) continue;
      const auto there = static_cast<TokenType>(stream.types()[at - 1]);
      if (!plays_same_part(there, last_type_)) continue;
      Candidate* const found = pool_.entry(stream.words()[at]);
      if (found == nullptr) continue;
      sums_.resize(pool_.entries().size());
      Sums& sums = sums_[found - pool_.entries().data()];
      if (sums.reading < first_reading) sums.of_cue = 0;
      if (std::exchange(sums.reading, readings_) != readings_) sums.of_reading = 0;
      const float fit =
          (there == last_type_ ? 16.0F : 4.0F) / static_cast<float>(16 + std::max(at, aligned) - std::min(at, aligned));
      const float gain = share * std::max(0.0F, fit - sums.of_reading);
      sums.of_reading = std::max(sums.of_reading, fit);
      sums.of_cue += gain;
      sums.mean += gain * cue.weight;
      sums.strongest = std::max(sums.strongest, sums.of_cue);
      sums.in_context += gain * context * context * context;
      sums.in_best_context = std::max(sums.in_best_context, fit * context * context);
    }
  }
}

void Associates::note_evidence(int source) {
  for (size_t i = 0; i < sums_.size(); ++i) {
    const Sums& sums = sums_[i];
    if (sums.reading == 0) continue;
    Candidate& candidate = pool_.entries()[i];
    candidate.evidence.associations[source] = {
        level_of(3 * std::sqrt(sums.mean)), level_of(2 * std::sqrt(sums.strongest)),
        level_of(2 * std::sqrt(sums.in_context)), level_of(2 * std::sqrt(sums.in_best_context))};
    candidate.prior += prior::kAssociated * std::sqrt(sums.mean);
  }
}

}  // namespace

void from_associations(const Position& position, Pool& pool) {
  if (pool.type() != TokenType::Identifier) return;
  const Buffer& buffer = position.buffer();
  std::vector<uint32_t> places;
  Associates above(find_cues(buffer, [&](WordId word) { return buffer.uses_of(word).count - 1; }), position.last_type(),
                   pool);
  for (const Cue& cue : above.followed_cues()) {
    const auto latest = static_cast<int32_t>(buffer.cursor() - cue.distance);
    places.clear();
    for (int32_t use = buffer.earlier_use(latest); use >= 0 && places.size() < kPlacesOfCue;
         use = buffer.earlier_use(use))
      places.push_back(use);
    above.read(cue, places, buffer.stream(), latest, latest);
  }
  above.note_evidence(kAbove);

  Associates in_project(find_cues(buffer, [&](WordId word) { return buffer.view().count_of(word).first; }),
                        position.last_type(), pool);
  for (const Cue& cue : in_project.followed_cues()) {
    for (const NearShard& shard : buffer.view().near_shards()) {
      places.clear();
      shard.statistics->find_uses(cue.word, shard.left_out, kPlacesOfCue, places);
      in_project.read(cue, places, shard.statistics->stream(), shard.left_out.begin, shard.left_out.end);
      if (!places.empty()) break;
    }
  }
  in_project.note_evidence(kInProject);
}

}  // namespace foresee
