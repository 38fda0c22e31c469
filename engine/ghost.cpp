#include "engine/ghost.hpp"

#include <cmath>

#include "project/words.hpp"

namespace foresee {
namespace {

// These were chosen by replaying commits other than the ones that are measured on.
constexpr float kCostOfWrong = 2.4F;  // To its reader, in keys.
constexpr float kKeyToTake = 0.5F;    // Less than one, since the menu that `keys_for` counts on is often shut.
constexpr float kKeysPerLetter = 0.15F;
constexpr float kKeysPerSpeltLetter = 0.85F;
constexpr float kGrowth = 0.7F;
constexpr float kLeastInCode = 0.5F;
constexpr float kLeastInProse = 0.69F;
// Of a logit. The gate seldom goes past this on real edits, and guesses wildly in buffers unlike those that it saw.
constexpr float kLargestCorrection = 1;

bool is_spelt(const Proposal& proposal) { return proposal.facts.spelt_length > 0; }

bool is_prose(const Proposal& proposal) {
  return is_spelt(proposal) && proposal.facts.spelt.levels[static_cast<size_t>(SpeltKind::Name)] == 0;
}

// About how many keys it would take without this ghost. Shorter ghosts and the menu would still help, so a word counts
// for far less than its letters, and a long text for less than its parts.
float keys_for(std::string_view text, float keys_per_letter) {
  float keys = 0;
  bool indents = false;
  for (size_t at = 0; at < text.size(); ++at) {
    indents = text[at] == '\r' || text[at] == '\n' || (indents && absl::ascii_isblank(text[at]));
    if (indents && text[at] != '\n') continue;
    const auto in_word = [&](size_t index) { return absl::ascii_isalnum(text[index]) || text[index] == '_'; };
    keys += at > 0 && in_word(at) && in_word(at - 1) ? keys_per_letter : 1;
  }
  return std::pow(keys, kGrowth);
}

std::string_view first_line_of(std::string_view text) {
  return text.substr(0, text.find_first_of("\r\n", text.find_first_not_of("\r\n")));
}

}  // namespace

Level surprise_level(float probability) { return level_of(-std::log(std::max(probability, 1e-9F)) / 2); }

void note_step(GateInput& facts, std::string_view text, float probability, float step) {
  if (facts.characters == 0) facts.first_surprise = surprise_level(step);
  facts.characters = count_level(text.size());
  facts.surprise = surprise_level(probability);
  facts.probability = level_of(2 * probability);
  facts.last_surprise = surprise_level(step);
  raise(facts.worst_surprise, facts.last_surprise);
  facts.starts_with_break = flag(text.starts_with('\n') || text.starts_with('\r'));
}

void note_spelling(GateInput& facts, SpeltKind kind, std::string_view spelt, float last_step) {
  uint32_t words = 0;
  for_each_subword_text(spelt, [&](std::string_view) { ++words; });
  facts.spelt.set(kind);
  facts.spelt_length = count_level(spelt.size());
  facts.spelt_words = count_level(words);
  facts.last_surprise = surprise_level(last_step);
}

float logit_of(float probability) {
  probability = std::clamp(probability, 1e-3F, 1 - 1e-3F);
  return std::log(probability / (1 - probability));
}

Ghost choose_ghost(std::span<const Proposal> proposals, const Predictor& predictor) {
  std::vector<GateInput> inputs;
  inputs.reserve(proposals.size());
  for (const Proposal& proposal : proposals) inputs.push_back(proposal.facts);
  std::vector<float> probabilities = predictor.judge(inputs);
  for (size_t i = 0; i < proposals.size(); ++i) {
    const float correction = std::clamp(probabilities[i], -kLargestCorrection, kLargestCorrection);
    probabilities[i] = 1 / (1 + std::exp(-correction - logit_of(proposals[i].probability)));
  }

  Ghost best;
  float most_saved = 0;
  for (size_t i = 0; i < proposals.size(); ++i) {
    const Proposal& proposal = proposals[i];
    const float probability = probabilities[i];
    // Taking one character saves nothing.
    if (proposal.text.size() < 2 || probability < (is_prose(proposal) ? kLeastInProse : kLeastInCode)) continue;
    // Its first line can be taken alone.
    const std::string_view first_line = first_line_of(proposal.text);
    const auto first =
        static_cast<size_t>(std::ranges::find(proposals, first_line, &Proposal::text) - proposals.begin());
    const float of_first_line = first < proposals.size() ? std::max(probability, probabilities[first]) : probability;
    const float keys_per_letter = is_spelt(proposal) ? kKeysPerSpeltLetter : kKeysPerLetter;
    const float first_keys = keys_for(first_line, keys_per_letter);
    const float saved = of_first_line * (first_keys - kKeyToTake) +
                        probability * (keys_for(proposal.text, keys_per_letter) - first_keys) -
                        (1 - probability) * kCostOfWrong;
    if (saved <= most_saved) continue;
    most_saved = saved;
    best = {proposal.text, probability};
  }
  return best;
}

}  // namespace foresee
