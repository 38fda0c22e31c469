#include "engine/session.hpp"

#include <cmath>

namespace foresee {
namespace {

// The trunk reads between one and two strides before the cursor's line, about as much as it saw in training.
constexpr size_t kStride = 40;
constexpr size_t kMostSteps = 96;

}  // namespace

Session::Session(std::shared_ptr<const Predictor> predictor, std::shared_ptr<const Index> index, std::string path)
    : predictor_(std::move(predictor)),
      buffer_(std::move(index), std::move(path)),
      position_(predictor_->common(), predictor_->shape().parsed) {}

void Session::set_text(std::string_view prefix, std::string_view below) {
  if (below != (below_ ? below_->text() : "")) {
    below.empty() ? below_.reset() : void(below_.emplace(std::string(below)));
    root_.reset();
  }
  if (buffer_.set_text(prefix) < anchor_) root_.reset();
  position_is_at_.reset();
  move_anchor(line_anchor());
}

void Session::replace_from(size_t byte_offset, std::string_view tail) {
  buffer_.replace_from(byte_offset, tail);
  position_is_at_.reset();
}

// The first token of the cursor's line, or on a very long line a token that is not far back.
size_t Session::line_anchor() const {
  constexpr size_t kLongestLine = 48;
  constexpr size_t kPace = 16;
  const std::span<const Token> tokens = buffer_.all_tokens();
  if (buffer_.text_end().layout.gap == Gap::Line) return tokens.size();
  for (size_t back = 1; back <= std::min(tokens.size(), kLongestLine); ++back) {
    if (tokens[tokens.size() - back].layout.gap == Gap::Line) return tokens.size() - back;
  }
  return (tokens.size() - 3) / kPace * kPace;
}

void Session::move_anchor(size_t anchor) {
  const size_t start = (std::max(anchor, kStride) - kStride) / kStride * kStride;
  const bool goes_on = root_ && start == window_start_ && anchor >= anchor_;
  if (goes_on && anchor == anchor_ && step_count_ < kMostSteps) return;
  std::vector<TokenInput> inputs(goes_on ? 0 : 1);
  for (size_t index = goes_on ? anchor_ : start; index < anchor; ++index) inputs.push_back(input_of(index));
  auto root = std::make_unique<Step>();
  if (goes_on) root->state = std::move(root_->state);
  memories_.resize(goes_on ? (anchor_ - start + 1) * predictor_->shape().memory : 0);
  root_.reset();
  predictor_->advance(inputs, root->state, memories_);
  root_ = std::move(root);
  window_start_ = start;
  anchor_ = anchor;
  step_count_ = 0;
}

TokenInput Session::input_of(size_t token_index) {
  const Token& token = buffer_.all_tokens()[token_index];
  return parsed(token_index, token.layout.starts_line).token_input(token);
}

const Position& Session::parsed(size_t count, bool starts_line) {
  if (position_is_at_ != std::pair(count, starts_line)) {
    buffer_.seek(count);
    position_.parse(buffer_, below_ ? &*below_ : nullptr, starts_line);
    position_is_at_ = {count, starts_line};
    is_gathered_ = false;
  }
  return position_;
}

const Position& Session::gathered(size_t count, bool starts_line) {
  parsed(count, starts_line);
  if (!std::exchange(is_gathered_, true)) position_.gather();
  return position_;
}

Session::Step& Session::step_at(size_t count) {
  const std::span<const Token> tokens = buffer_.all_tokens();
  memories_.resize((anchor_ - window_start_ + 1) * predictor_->shape().memory);
  Step* step = root_.get();
  for (size_t index = anchor_; index < count; ++index) {
    const size_t start = index > 0 ? tokens[index - 1].end_offset() : 0;
    const std::string_view text = std::string_view(buffer_.text()).substr(start, tokens[index].end_offset() - start);
    auto child = step->children.find(text);
    if (child == step->children.end()) {
      auto next = std::make_unique<Step>(step->state);
      const TokenInput input = input_of(index);
      predictor_->advance({&input, 1}, next->state, next->memory);
      child = step->children.emplace(text, std::move(next)).first;
      ++step_count_;
    }
    step = child->second.get();
    memories_.insert(memories_.end(), step->memory.begin(), step->memory.end());
  }
  return *step;
}

const std::array<float, kGapCount>& Session::gaps(size_t count) {
  Step& step = step_at(count);
  if (!step.gaps) step.gaps = predictor_->predict_gap(step.state, gathered(count, false).gap_input());
  return *step.gaps;
}

Session::Outlook& Session::outlook_at(size_t count, const Spacing& spacing) {
  Step& step = step_at(count);
  auto found = step.outlooks.find(spacing.text);
  if (found == step.outlooks.end()) {
    const TypeInput input = gathered(count, spacing.layout.starts_line).type_input(spacing.layout);
    found = step.outlooks.emplace(spacing.text, Outlook{predictor_->predict_type(step.state, input)}).first;
    ++step_count_;
  }
  return found->second;
}

const std::array<float, kTokenTypeCount>& Session::types(size_t count, const Spacing& spacing) {
  return outlook_at(count, spacing).types.probabilities;
}

std::vector<float> Session::score(const Outlook& outlook, TokenType type,
                                  std::span<const Candidate* const> candidates) {
  std::vector<CandidateInput> inputs;
  inputs.reserve(candidates.size());
  for (const Candidate* candidate : candidates)
    inputs.push_back(in_window(candidates_.input_of(*candidate), window_start_));
  return predictor_->rank(outlook.types, type, inputs, memories_);
}

const Ranking& Session::ranking(size_t count, const Spacing& spacing, TokenType type) {
  Outlook& outlook = outlook_at(count, spacing);
  std::optional<Ranking>& kept = outlook.rankings[index_of(type)];
  if (kept) return *kept;
  const auto candidates = candidates_.nominate(gathered(count, spacing.layout.starts_line), type);
  const std::vector<float> logits = score(outlook, type, candidates);
  const float largest = std::ranges::max(logits);
  float total = 0;
  for (const float logit : logits) total += std::exp(logit - largest);
  Ranking& ranking = kept.emplace();
  ranking.log_total = largest + std::log(total);
  ranking.none = std::exp(logits.back() - ranking.log_total);
  ranking.choices.reserve(candidates.size());
  for (size_t i = 0; i < candidates.size(); ++i) {
    ranking.choices.push_back(
        {std::string(candidates[i]->text), candidates[i]->word, std::exp(logits[i] - ranking.log_total)});
  }
  std::ranges::stable_sort(ranking.choices, std::greater(), &Choice::probability);
  return ranking;
}

std::vector<Choice> Session::more_choices(size_t count, const Spacing& spacing, TokenType type,
                                          std::string_view typed) {
  constexpr size_t kMostMore = 32;
  const Ranking& first = ranking(count, spacing, type);
  const Outlook& outlook = outlook_at(count, spacing);
  candidates_.nominate(gathered(count, spacing.layout.starts_line), type);
  const auto candidates = candidates_.nominate_more(typed, kMostMore);
  const std::vector<float> logits = score(outlook, type, candidates);
  std::vector<Choice> choices;
  float total = 0;
  for (size_t i = 0; i < candidates.size(); ++i) {
    choices.push_back(
        {std::string(candidates[i]->text), candidates[i]->word, std::exp(std::min(logits[i] - first.log_total, 0.0F))});
    total += choices.back().probability;
  }
  for (Choice& choice : choices) choice.probability *= first.none / (first.none + total);
  return choices;
}

}  // namespace foresee
