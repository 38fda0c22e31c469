// One buffer between keystrokes: its parse, the trunk's states, and the predictions made on the cursor's line, those
// for text that was only predicted too. What is kept changes the time of an answer and never the answer.
// For one thread at a time.
#pragma once

#include <map>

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

class Session {
 public:
  Session(std::shared_ptr<const Predictor> predictor, std::shared_ptr<const Index> index, std::string path);

  // `below` is the lines under the cursor's.
  void set_text(std::string_view prefix, std::string_view below);
  // For trying out what may follow on the cursor's line.
  void replace_from(size_t byte_offset, std::string_view tail);

  // Each is about the position after `count` tokens, on the cursor's line. A result lasts until the next set_text().
  const std::array<float, kGapCount>& gaps(size_t count);
  const std::array<float, kTokenTypeCount>& types(size_t count, const Spacing& spacing);
  const Ranking& ranking(size_t count, const Spacing& spacing, TokenType type);
  // Further words that start with `typed`, which take their probability from the ranking's `none`.
  std::vector<Choice> more_choices(size_t count, const Spacing& spacing, TokenType type, std::string_view typed);
  // Lasts until the next call.
  const Position& parsed(size_t count, bool starts_line);

  // Frees the working memory, which is worth keeping for the buffer in use alone.
  void rest() { candidates_ = {}; }

  const Buffer& buffer() const { return buffer_; }
  const std::shared_ptr<const Predictor>& predictor() const { return predictor_; }

 private:
  // What follows one kind of space.
  struct Outlook {
    TypePrediction types;
    std::array<std::optional<Ranking>, kOpenTypeCount> rankings;
  };

  // A position on the cursor's line. Its children are named by their token and the space before it.
  struct Step {
    TrunkState state;
    std::vector<float> memory;
    std::optional<std::array<float, kGapCount>> gaps;
    std::map<std::string, Outlook, std::less<>> outlooks;
    std::map<std::string, std::unique_ptr<Step>, std::less<>> children;
  };

  size_t line_anchor() const;
  void move_anchor(size_t anchor);
  TokenInput input_of(size_t token_index);
  Step& step_at(size_t count);
  Outlook& outlook_at(size_t count, const Spacing& spacing);
  const Position& gathered(size_t count, bool starts_line);
  std::vector<float> score(const Outlook& outlook, TokenType type, std::span<const Candidate* const> candidates);

  std::shared_ptr<const Predictor> predictor_;
  Buffer buffer_;
  std::optional<TextBelow> below_;
  Position position_;
  std::optional<std::pair<size_t, bool>> position_is_at_;
  bool is_gathered_ = false;
  Candidates candidates_;

  // The trunk has read the tokens from `window_start_` up to `anchor_`, where the root stands.
  size_t window_start_ = 0;
  size_t anchor_ = 0;
  std::unique_ptr<Step> root_;
  size_t step_count_ = 0;
  std::vector<float> memories_;  // A row for the window's start and each token after it, up to the last step asked for.
};

}  // namespace foresee
