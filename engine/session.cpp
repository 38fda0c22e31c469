#include "engine/session.hpp"

#include <cmath>
#include <map>

#include "features/candidates.hpp"
#include "features/describers.hpp"

namespace foresee {
namespace {

// The trunk reads between one and two strides before the cursor's line, about as much as it saw in training.
constexpr size_t kStride = 40;
constexpr size_t kMostSteps = 160;

// The first token of the cursor's line, or on a very long line a token that is not far back.
size_t line_anchor(const Buffer& buffer) {
  constexpr size_t kLongestLine = 48;
  constexpr size_t kPace = 16;
  const std::span<const Token> tokens = buffer.all_tokens();
  if (buffer.text_end().layout.gap == Gap::Line) return tokens.size();
  for (size_t back = 1; back <= std::min(tokens.size(), kLongestLine); ++back) {
    if (tokens[tokens.size() - back].layout.gap == Gap::Line) return tokens.size() - back;
  }
  return (tokens.size() - 3) / kPace * kPace;
}

// Only there can `##` stand.
bool ends_in_define(std::span<const Token> tokens) {
  const auto first = std::find_if(tokens.rbegin(), tokens.rend(), [](const Token& token) {
    return token.layout.starts_line || !token.layout.in_directive;
  });
  return first != tokens.rend() && first->type == TokenType::HashDefine;
}

}  // namespace

// What follows one kind of space.
struct Session::Prediction {
  TypePrediction types;
  std::array<std::optional<Ranking>, kOpenTypeCount> rankings;
};

struct Step {
  Step* parent = nullptr;  // Null for the root.
  size_t token_count = 0;
  Token token;
  std::string text;  // Of the token and the space before it.

  std::optional<TokenInput> unread;  // Until the trunk has read it.
  TrunkState state;
  std::vector<float> memory;

  std::optional<std::array<float, kGapCount>> gaps;
  std::optional<SequelProbabilities> sequels;
  absl::flat_hash_map<uint64_t, Letters> letters;
  std::map<std::string, Session::Prediction, std::less<>> predictions;  // By the space before the next token.
  std::map<std::string, std::unique_ptr<Step>, std::less<>> children;   // By their text.
};

struct Session::Pools {
  Pool scratch;
  // Where a word is being typed, kept from letter to letter, with the scores of the further words so far.
  const Ranking* typed_in = nullptr;
  Pool of_typed;
  absl::flat_hash_map<WordId, float> logits;
};

const Token& Hypothesis::last_token() const { return step_->token; }

std::string_view Hypothesis::last_text() const {
  return std::string_view(step_->text).substr(step_->text.size() - step_->token.length);
}

Session::Session(std::shared_ptr<const Predictor> predictor, std::shared_ptr<const Index> index, std::string path)
    : predictor_(std::move(predictor)), buffer_(std::move(index), std::move(path)), position_(predictor_->common()) {}

Session::~Session() = default;

void Session::rest() { pools_.reset(); }

void Session::move_to(std::shared_ptr<const Index> index) {
  if (index == buffer_.view().index()) return;
  buffer_.move_to(std::move(index));
  if (std::exchange(original_is_saved_copy_, false)) original_.reset();
  root_.reset();
}

void Session::set_text(std::string_view prefix, std::string_view suffix, std::optional<std::string_view> original) {
  used_at_ = std::chrono::steady_clock::now();
  if (suffix != (suffix_ ? suffix_->text() : "")) {
    suffix_.reset();
    if (!suffix.empty()) suffix_.emplace(std::string(suffix));
    position_.forget_edits();
    root_.reset();
  }
  set_original(original);
  const size_t unchanged_tokens = buffer_.set_text(prefix);
  if (root_ && unchanged_tokens < root_->token_count) root_.reset();
  position_is_at_ = {};
  move_root(line_anchor(buffer_));
  cursor_ = at(buffer_.all_tokens().size()).step_;
}

void Session::set_original(std::optional<std::string_view> text) {
  if (original_is_saved_copy_ ? !text : text && original_ && original_->text() == *text) return;
  original_is_saved_copy_ = !text;
  original_ = text ? Original(std::string(*text)) : Original::saved_in(*buffer_.view().index(), buffer_.view().path());
  position_.forget_edits();
  root_.reset();
}

void Session::move_root(size_t anchor) {
  const size_t start = (std::max(anchor, kStride) - kStride) / kStride * kStride;
  const bool goes_on = root_ && start == window_start_ && anchor >= root_->token_count;
  if (goes_on && anchor == root_->token_count && step_count_ < kMostSteps) return;
  const std::span<const Token> tokens = buffer_.all_tokens();
  std::vector<TokenInput> inputs(goes_on ? 0 : 1);
  for (size_t index = goes_on ? root_->token_count : start; index < anchor; ++index) {
    buffer_.seek(index);
    position_.parse(buffer_, suffix(), tokens[index].layout.starts_line);
    inputs.push_back(position_.token_input(tokens[index]));
  }
  auto root = std::make_unique<Step>(nullptr, anchor, anchor > 0 ? tokens[anchor - 1] : Token{});
  root->text = root->token.text(buffer_.text());
  if (goes_on) root->state = std::move(root_->state);
  if (!goes_on) memories_.clear();
  root_.reset();
  std::ranges::copy(predictor_->advance(inputs, std::array{&root->state}), std::back_inserter(memories_));
  root_ = std::move(root);
  window_start_ = start;
  step_count_ = 0;
  if (pools_) pools_->typed_in = nullptr;
}

size_t Session::first_position() const { return root_->token_count; }

Hypothesis Session::at(size_t count) {
  Step* step = root_.get();
  while (step->token_count < count) {
    const size_t start = step->token.end_offset();
    const size_t end = buffer_.all_tokens()[step->token_count].end_offset();
    const std::string_view text = std::string_view(buffer_.text()).substr(start, end - start);
    const auto known = step->children.find(text);
    step = known != step->children.end() ? known->second.get() : &child_in_buffer(*step, text);
  }
  return Hypothesis(step);
}

std::optional<Hypothesis> Session::fork(Hypothesis from, std::string_view text) {
  Step& parent = *from.step_;
  if (const auto known = parent.children.find(text); known != parent.children.end())
    return Hypothesis(known->second.get());
  write_to_buffer(parent, text);
  const std::span<const Token> tokens = buffer_.all_tokens();
  const size_t count = parent.token_count;
  const bool is_one_more = tokens.size() == count + 1 && tokens.back().end_offset() == buffer_.text().size() &&
                           (count == 0 || tokens[count - 1] == parent.token);
  return is_one_more ? std::optional(Hypothesis(&child_in_buffer(parent, text))) : std::nullopt;
}

// The buffer has the token after the parent.
Step& Session::child_in_buffer(Step& parent, std::string_view text) {
  const Token token = buffer_.all_tokens()[parent.token_count];
  auto child = std::make_unique<Step>(&parent, parent.token_count + 1, token, std::string(text));
  child->unread = parsed(Hypothesis(&parent), token.layout.starts_line).token_input(token);
  ++step_count_;
  return *(parent.children[child->text] = std::move(child));
}

// Makes the buffer start with a step's tokens; with `more`, makes it end right after that.
void Session::write_to_buffer(const Step& step, std::string_view more) {
  const size_t start = root_->token.end_offset();
  std::string text(step.token.end_offset() - start, ' ');
  for (const Step* each = &step; each->parent != nullptr; each = each->parent)
    each->text.copy(&text[each->parent->token.end_offset() - start], each->text.size());
  text += more;
  const size_t same = common_prefix_length(std::string_view(buffer_.text()).substr(start), text);
  const std::span<const Token> tokens = buffer_.all_tokens();
  const bool has_token =
      step.token_count == 0 || (step.token_count <= tokens.size() && tokens[step.token_count - 1] == step.token);
  if (same == text.size() && has_token && more.empty()) return;
  // The position points into the text, which may move.
  position_is_at_ = {};
  buffer_.replace_from(start + same, std::string_view(text).substr(same));
}

const Position& Session::parsed(Hypothesis after, bool starts_line) {
  if (position_is_at_ != decltype(position_is_at_)(after.step_, starts_line)) {
    write_to_buffer(*after.step_);
    buffer_.seek(after.step_->token_count);
    position_.parse(buffer_, suffix(), starts_line, original_ ? &*original_ : nullptr);
    position_is_at_ = {after.step_, starts_line};
    is_gathered_ = false;
  }
  return position_;
}

const Position& Session::gathered(Hypothesis after, bool starts_line) {
  parsed(after, starts_line);
  if (!std::exchange(is_gathered_, true)) position_.gather();
  return position_;
}

void Session::advance(std::span<const Hypothesis> hypotheses) {
  std::vector<Step*> steps;
  std::vector<TokenInput> inputs;
  std::vector<TrunkState*> states;
  for (const Hypothesis hypothesis : hypotheses) {
    Step& step = *hypothesis.step_;
    if (!step.unread) continue;
    advance(std::array{Hypothesis(step.parent)});
    step.state = step.parent->state;
    steps.push_back(&step);
    inputs.push_back(*std::exchange(step.unread, std::nullopt));
    states.push_back(&step.state);
  }
  const std::vector<float> memories = predictor_->advance(inputs, states);
  const size_t width = predictor_->memory_width();
  for (size_t row = 0; row < steps.size(); ++row)
    std::ranges::copy(std::span(memories).subspan(row * width, width), std::back_inserter(steps[row]->memory));
}

const std::array<float, kGapCount>& Session::gaps(Hypothesis after) {
  Step& step = *after.step_;
  if (!step.gaps) {
    advance({&after, 1});
    step.gaps = predictor_->predict_gap(step.state, gathered(after, false).gap_input());
  }
  return *step.gaps;
}

const SequelProbabilities& Session::sequels(Hypothesis after) {
  Step& step = *after.step_;
  if (!step.sequels) {
    advance({&after, 1});
    const Position& position = gathered(after, false);
    step.sequels = predictor_->predict_sequel(step.state, position.gap_input(), position.sequel_input());
  }
  return *step.sequels;
}

Session::Prediction& Session::prediction(Hypothesis after, const Spacing& spacing) {
  Step& step = *after.step_;
  if (const auto found = step.predictions.find(spacing.text); found != step.predictions.end()) return found->second;
  advance({&after, 1});
  const Position& position = gathered(after, spacing.layout.starts_line);
  Prediction predicted{predictor_->predict_type(step.state, position.type_input(spacing.layout))};
  if (spacing.layout.starts_line || !ends_in_define(position.buffer().tokens()))
    predicted.types.probabilities[index_of(TokenType::HashHash)] = 0;
  ++step_count_;
  return step.predictions.emplace(spacing.text, std::move(predicted)).first->second;
}

const std::array<float, kTokenTypeCount>& Session::types(Hypothesis after, const Spacing& spacing) {
  return prediction(after, spacing).types.probabilities;
}

Session::Pools& Session::pools() {
  if (!pools_) pools_ = std::make_unique<Pools>();
  return *pools_;
}

std::vector<float> Session::score(Hypothesis after, const Prediction& prediction, TokenType type,
                                  std::vector<CandidateInput> inputs) {
  const size_t width = predictor_->memory_width();
  std::vector<float> memories = memories_;
  memories.resize((after.step_->token_count - window_start_ + 1) * width);
  for (const Step* step = after.step_; step->parent != nullptr; step = step->parent)
    std::ranges::copy(step->memory, &memories[(step->token_count - window_start_) * width]);
  for (CandidateInput& input : inputs) input.last_token = row_in_window(input.last_token, window_start_);
  return predictor_->rank(prediction.types, type, inputs, memories);
}

const Ranking& Session::ranking(Hypothesis after, const Spacing& spacing, TokenType type) {
  Prediction& predicted = prediction(after, spacing);
  std::optional<Ranking>& kept = predicted.rankings[index_of(type)];
  if (kept) return *kept;
  const Position& position = gathered(after, spacing.layout.starts_line);
  const std::vector<const Candidate*> candidates = nominate(position, type, pools().scratch);
  const std::vector<float> logits = score(after, predicted, type, describe(position, candidates));
  const float largest = std::ranges::max(logits);
  float total = 0;
  for (const float logit : logits) total += std::exp(logit - largest);
  Ranking& ranking = kept.emplace();
  ranking.log_total = largest + std::log(total);
  ranking.none = std::exp(logits.back() - ranking.log_total);
  std::vector<std::pair<float, size_t>> order;
  order.reserve(candidates.size());
  for (size_t i = 0; i < candidates.size(); ++i) order.emplace_back(ranking.log_total - logits[i], i);
  std::ranges::sort(order);
  ranking.choices.reserve(candidates.size());
  for (const auto& [surprise, i] : order)
    ranking.choices.push_back({std::string(candidates[i]->text), candidates[i]->word, std::exp(-surprise)});
  return ranking;
}

std::vector<Choice> Session::more_choices(Hypothesis after, const Spacing& spacing, TokenType type,
                                          std::string_view typed) {
  const Ranking& first = ranking(after, spacing, type);
  const Position& position = gathered(after, spacing.layout.starts_line);
  Pools& kept = pools();
  if (std::exchange(kept.typed_in, &first) != &first) {
    nominate(position, type, kept.of_typed);
    kept.logits.clear();
  }
  const std::vector<const Candidate*> candidates = nominate_more(position, kept.of_typed, typed, kept.scratch);
  std::vector<const Candidate*> unscored = candidates;
  std::erase_if(unscored, [&](const Candidate* candidate) { return kept.logits.contains(candidate->word); });
  const std::vector<float> logits = score(after, prediction(after, spacing), type, describe(position, unscored));
  for (size_t i = 0; i < unscored.size(); ++i) kept.logits[unscored[i]->word] = logits[i];

  std::vector<Choice> choices;
  float total = 0;
  for (const Candidate* candidate : candidates) {
    const float share = std::exp(std::min(kept.logits[candidate->word] - first.log_total, 0.0F));
    total += choices.emplace_back(std::string(candidate->text), candidate->word, share).probability;
  }
  for (Choice& choice : choices) choice.probability *= first.none / (first.none + total);
  return choices;
}

Letters Session::letters(Hypothesis after, uint64_t key, const std::function<SpellerInput()>& input) {
  constexpr size_t kMostKept = 512;
  Step& step = *after.step_;
  if (const auto known = step.letters.find(key); known != step.letters.end()) return known->second;
  advance({&after, 1});
  const std::array<float, 256> probabilities = predictor_->spell(step.state, input());
  std::array<Letter, 256> all;
  for (size_t byte = 0; byte < all.size(); ++byte) all[byte] = {static_cast<char>(byte), probabilities[byte]};
  Letters best;
  std::ranges::partial_sort_copy(all, best, std::greater(), &Letter::probability, &Letter::probability);
  if (step.letters.size() == kMostKept) step.letters.clear();
  return step.letters[key] = best;
}

std::vector<float> Session::output(Hypothesis after) {
  advance({&after, 1});
  const std::span<const float> output = predictor_->output_of(after.step_->state);
  return {output.begin(), output.end()};
}

std::vector<Contribution> Session::explain(Hypothesis after, const Spacing& spacing, TokenType type,
                                           std::string_view word) {
  const Prediction& predicted = prediction(after, spacing);
  const Position& position = gathered(after, spacing.layout.starts_line);
  Pool& pool = pools().scratch;
  nominate(position, type, pool);
  const std::array<const Candidate*, 1> candidate = {pool.entry(word_id(type, word), word)};
  if (candidate[0] == nullptr) return {};
  // The candidate as it is, and then without each of its features in turn.
  const Schema schema = CandidateFeatures::schema();
  std::vector<CandidateInput> inputs(schema.size() + 1, describe(position, candidate)[0]);
  for (size_t i = 0, offset = 0; i < schema.size(); offset += schema[i++].width)
    std::fill_n(reinterpret_cast<Level*>(&inputs[i + 1].features) + offset, schema[i].width, 0);
  const std::vector<float> logits = score(after, predicted, type, std::move(inputs));
  std::vector<Contribution> contributions;
  for (size_t i = 0; i < schema.size(); ++i) {
    if (logits[i + 1] != logits[0]) contributions.push_back({schema[i], logits[0] - logits[i + 1]});
  }
  std::ranges::stable_sort(contributions, std::greater(),
                           [](const Contribution& each) { return std::abs(each.logit); });
  return contributions;
}

}  // namespace foresee
