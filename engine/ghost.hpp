// Chooses what to show from what a search proposes.
#pragma once

#include "engine/completer.hpp"
#include "model/predictor.hpp"

namespace foresee {

struct Proposal {
  enum class Ending : uint8_t { Token, Blank, LineBreak, InsideName };

  std::string text;
  float probability = 0;  // As the search has it.
  GateInput facts{};
};

// A probability as the gate reads it.
Level surprise_level(float probability);
// Adds to a proposal's facts one more step, which leads to this text.
void note_step(GateInput& facts, std::string_view text, float probability, float step);
// Says that the speller wrote its last part, which is `spelt`.
void note_spelling(GateInput& facts, SpeltKind kind, std::string_view spelt, float last_step);
// What the gate's verdict is added to.
float logit_of(float probability);

// The gate corrects each probability, and the text that is expected to save the most keys wins, if any is worth the
// risk of being wrong.
Ghost choose_ghost(std::span<const Proposal> proposals, const Predictor& predictor);

}  // namespace foresee
