// One buffer between keystrokes: its parse, the trunk's states, and the predictions made from the cursor's line on,
// those for text that was only predicted too. What is kept changes the time of an answer and never the answer.
// For one thread at a time.
#pragma once

#include "features/examples.hpp"
#include "model/predictor.hpp"

namespace foresee {

struct Choice {
  std::string text;
  WordId word = kNoWord;
  float probability = 0;  // Given its type.
};

// The words of one open type at one position.
struct Ranking {
  std::vector<Choice> choices;  // The likeliest first.
  float none = 1;               // That it is none of them.
  float log_total = 0;          // Of the ranker's exponentiated scores, which puts later candidates on the same scale.
};

// What one feature of a candidate adds to its score.
struct Contribution {
  Feature feature;
  float logit = 0;
};

struct Letter {
  char symbol = 0;
  float probability = 0;
};
// The likeliest next bytes, in order.
using Letters = std::array<Letter, 8>;

struct Step;

// A position: the buffer up to one of its last tokens, and any further tokens that a search has supposed. It is a node
// of the session's tree, so copying one is free, and it lasts until the next set_text().
class Hypothesis {
 public:
  // The token that it ends with, and its text. The type is End at the start of the buffer.
  const Token& last_token() const;
  std::string_view last_text() const;

 private:
  friend class Session;
  explicit Hypothesis(Step* step) : step_(step) {}
  Step* step_;
};

class Session {
 public:
  Session(std::shared_ptr<const Predictor> predictor, std::shared_ptr<const Index> index, std::string path);
  ~Session();

  // Takes a newer index of the same project, at the cost of what that changes for this buffer.
  void move_to(std::shared_ptr<const Index> index);
  // With no original, the saved copy stands in if the index has one.
  void set_text(std::string_view prefix, std::string_view suffix, std::optional<std::string_view> original = {});

  // After the prefix's first `count` tokens, which may leave out those of the cursor's line. Call it before any fork().
  Hypothesis at(size_t count);
  // The least count that at() takes.
  size_t first_position() const;
  // After all of them.
  Hypothesis cursor() const { return Hypothesis(cursor_); }
  // One token further on; `text` has the blanks before it too. Nothing if it would not be read as one more token.
  std::optional<Hypothesis> fork(Hypothesis from, std::string_view text);
  // Has the trunk read their last tokens in one batch. The calls below do that for one if it is still to be done.
  void advance(std::span<const Hypothesis> hypotheses);

  // Results last as long as the hypothesis.
  const std::array<float, kGapCount>& gaps(Hypothesis after);
  const SequelProbabilities& sequels(Hypothesis after);
  const std::array<float, kTokenTypeCount>& types(Hypothesis after, const Spacing& spacing);
  const Ranking& ranking(Hypothesis after, const Spacing& spacing, TokenType type);
  // Further words that start with `typed`, which take their probability from the ranking's `none`.
  std::vector<Choice> more_choices(Hypothesis after, const Spacing& spacing, TokenType type, std::string_view typed);
  // The speller's opinion somewhere in what follows. `key` tells one such place from another.
  Letters letters(Hypothesis after, uint64_t key, const std::function<SpellerInput()>& input);
  // What the heads read of the trunk there.
  std::vector<float> output(Hypothesis after);
  // What speaks for and against a word, the strongest first. Empty if it is no candidate.
  std::vector<Contribution> explain(Hypothesis after, const Spacing& spacing, TokenType type, std::string_view word);
  // Lasts until the next call. The buffer then starts with the hypothesis's text.
  const Position& parsed(Hypothesis after, bool starts_line);
  // The same, with what the tables and the edits say.
  const Position& gathered(Hypothesis after, bool starts_line);

  // Frees the working memory, which is worth keeping for the buffer in use alone.
  void rest();

  std::chrono::steady_clock::time_point used_at() const { return used_at_; }
  // Its text is the prefix until a fork is asked about.
  const Buffer& buffer() const { return buffer_; }
  const Suffix* suffix() const { return suffix_ ? &*suffix_ : nullptr; }
  // Empty if there is none, and for the saved copy.
  std::string_view original_text() const { return original_ ? std::string_view(original_->text()) : ""; }
  const std::shared_ptr<const Predictor>& predictor() const { return predictor_; }

 private:
  struct Pools;
  struct Prediction;
  friend Step;

  void set_original(std::optional<std::string_view> text);
  void move_root(size_t anchor);
  Step& child_in_buffer(Step& parent, std::string_view text);
  void write_to_buffer(const Step& step, std::string_view more = {});
  Prediction& prediction(Hypothesis after, const Spacing& spacing);
  Pools& pools();
  std::vector<float> score(Hypothesis after, const Prediction& prediction, TokenType type,
                           std::vector<CandidateInput> inputs);

  std::shared_ptr<const Predictor> predictor_;
  std::chrono::steady_clock::time_point used_at_;
  Buffer buffer_;
  std::optional<Suffix> suffix_;
  std::optional<Original> original_;
  bool original_is_saved_copy_ = false;
  Position position_;
  std::pair<const Step*, bool> position_is_at_;
  bool is_gathered_ = false;
  std::unique_ptr<Pools> pools_;

  // The trunk has read the tokens from `window_start_` up to the root.
  size_t window_start_ = 0;
  std::unique_ptr<Step> root_;
  Step* cursor_ = nullptr;
  size_t step_count_ = 0;
  std::vector<float> memories_;  // A row for the window's start, and for each token after it up to the root.
};

}  // namespace foresee
