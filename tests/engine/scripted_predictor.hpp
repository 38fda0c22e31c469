// Stands in for the network, so that tests of the engine say what it believes and no retraining breaks them.
#pragma once

#include <cmath>

#include "lexer/lexer.hpp"
#include "model/predictor.hpp"

namespace foresee {

// It knows one text by heart, and is fairly sure of what follows the longest run of the last tokens that occurs there.
// Where none does, it expects a name a little more than anything else, and prefers the names that were used lately.
class ScriptedPredictor : public Predictor {
 public:
  explicit ScriptedPredictor(const std::string& script = "", float certainty = 0.98F)
      : script_(lex(script)), certainty_(certainty) {
    for (const Token& token : script_)
      keys_.push_back(key_of(token.type, common_.vocabulary().parts_of(token.word, token.text(script))));
  }

  const CommonWords& common() const override { return common_; }
  size_t memory_width() const override { return 1; }

  std::vector<float> advance(std::span<const TokenInput> tokens, std::span<TrunkState* const> states) const override {
    for (size_t i = 0; i < tokens.size(); ++i) {
      const auto& types = tokens[i].features.type.levels;
      const auto type = static_cast<TokenType>(std::ranges::find(types, kOn) - types.begin());
      states[i % states.size()]->push_back(key_of(type, tokens[i].word));
    }
    return std::vector<float>(tokens.size());
  }

  std::array<float, kGapCount> predict_gap(const TrunkState& state, const GapInput&) const override {
    const size_t next = next_in_script(state);
    return sure_of<kGapCount>(static_cast<size_t>(next < script_.size() ? script_[next].layout.gap : Gap::Line),
                              certainty_);
  }

  SequelProbabilities predict_sequel(const TrunkState& state, const GapInput&, const SequelInput&) const override {
    const size_t next = next_in_script(state);
    if (next == script_.size()) return sure_of<kSequelCount>(index_of(Sequel::Done), 0.3F);
    const std::array<std::string_view, kGapCount> spaces = {"", " ", "  ", "\n"};
    return sure_of<kSequelCount>(
        index_of(sequel_of(spaces[static_cast<size_t>(script_[next].layout.gap)], script_[next].type)), certainty_);
  }

  std::vector<float> judge(std::span<const GateInput> ghosts) const override {
    return std::vector<float>(ghosts.size());
  }

  TypePrediction predict_type(const TrunkState& state, const TypeInput&) const override {
    const size_t next = next_in_script(state);
    if (next == script_.size()) return {sure_of<kTokenTypeCount>(index_of(TokenType::Identifier), 0.3F), {0}};
    return {sure_of<kTokenTypeCount>(index_of(script_[next].type), certainty_), {keys_[next]}};
  }

  std::vector<float> rank(const TypePrediction& position, TokenType type, std::span<const CandidateInput> candidates,
                          std::span<const float>) const override {
    std::vector<float> logits;
    for (const CandidateInput& candidate : candidates) {
      const float nearness = static_cast<float>(candidate.features.nearness) / kOn;
      logits.push_back(key_of(type, candidate.word) == position.hidden[0] ? 10 + 5 * nearness : nearness);
    }
    logits.push_back(0);
    return logits;
  }

  std::span<const float> output_of(const TrunkState& state) const override { return state; }

  // It is sure of the byte that the longest match goes on with, if that is long.
  std::array<float, 256> spell(const TrunkState&, const SpellerInput& input) const override {
    std::array<float, 256> probabilities{};
    float total = 0.05F;
    for (size_t i = 0; i < input.letters.size(); ++i) {
      float longest = 0;
      for (const LetterVotes& votes : std::span(input.letters[i].votes).first(kMatchesResumed))
        longest = std::max<float>(longest, votes.longest_exact);
      const float weight = longest > kOn ? std::exp(std::min(longest - kOn, 180.0F) / 5) : 0;
      probabilities[input.symbols[i]] += weight;
      total += weight;
    }
    for (float& probability : probabilities) probability /= total;
    return probabilities;
  }

 private:
  static float key_of(TokenType type, const WordParts& parts) {
    return static_cast<float>(1 + hash_pair(index_of(type), parts[1]) % 1'000'000);
  }

  template <size_t size>
  static std::array<float, size> sure_of(size_t choice, float certainty) {
    std::array<float, size> probabilities{};
    probabilities.fill((1 - certainty) / (size - 1));
    probabilities[choice] = certainty;
    return probabilities;
  }

  // The script's size if it does not have the last token.
  size_t next_in_script(const TrunkState& state) const {
    size_t best = script_.size();
    size_t longest = 0;
    for (size_t end = 1; end <= keys_.size(); ++end) {
      size_t length = 0;
      while (length < std::min(end, state.size()) && keys_[end - 1 - length] == state[state.size() - 1 - length])
        ++length;
      if (length > longest) std::tie(best, longest) = std::pair(end, length);
    }
    return best;
  }

  CommonWords common_;
  std::vector<Token> script_;
  std::vector<float> keys_;
  float certainty_;
};

}  // namespace foresee
