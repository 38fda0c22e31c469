#include "features/describers.hpp"

namespace foresee {

std::vector<CandidateInput> describe(const Position& position, std::span<const Candidate* const> candidates) {
  if (candidates.empty()) return {};
  SymbolDescriber symbols(position);
  const SpellingDescriber spellings(position);
  std::vector<CandidateInput> inputs(candidates.size());
  for (size_t i = 0; i < candidates.size(); ++i) {
    const Candidate& candidate = *candidates[i];
    CandidateInput& input = inputs[i];
    input.word = position.common().vocabulary().parts_of(candidate.word, candidate.text);
    input.features.type.set(type_of(candidate.word));
    input.features.evidence = candidate.evidence;
    describe_uses(position, candidate.word, input);
    if (is_name(candidate.word)) symbols.describe(candidate, input.features);
    spellings.describe(candidate.text, input.features);
  }
  return inputs;
}

}  // namespace foresee
