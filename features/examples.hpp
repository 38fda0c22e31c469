// Training examples: windows of tokens, with at each just what serving would have shown the network there.
#pragma once

#include "features/episode.hpp"
#include "features/pool.hpp"
#include "features/sequel.hpp"

namespace foresee {

constexpr int kWindowTokens = 192;
// The ranker trains on the candidates with the highest priors and a weighted sample of the rest.
constexpr int kTrainedCandidates = 32;

struct RankedPosition {
  int32_t position = 0;
  int32_t truth = -1;  // Among its candidates; -1 for none of them.
  uint32_t first_candidate = 0;
  uint32_t candidate_count = 0;
};

// One position of a window.
struct Row {
  TokenInput token;  // The one before it; blank where a stretch of text starts.
  GapInput gap_input;
  SequelInput sequel_input;
  TypeInput type_input;
  std::optional<Sequel> sequel;
  Gap gap = Gap::None;
  TokenType type = TokenType::End;  // End where the edit is done, and there is no gap or type to learn.
};

// A window may hold several stretches of text, one after another.
struct Example {
  std::vector<Row> rows;
  std::vector<RankedPosition> ranked;
  std::vector<CandidateInput> candidates;
  std::vector<float> log_weights;  // Of how many candidates each stands for.
};

// The window's position just after a token, or 0 if that is outside the window.
inline int32_t row_in_window(int32_t token_index, size_t first_token) {
  return std::max(0, token_index + 1 - static_cast<int32_t>(first_token));
}

// The space before token `index`, or after the last token.
Spacing spacing_before(const Buffer& buffer, size_t index);

// What a client sends with the text above the cursor.
struct Sent {
  bool lines_below = false;  // Where nothing is being edited. In an edit the suffix is always sent.
  bool original = false;
};

class ExampleMaker {
 public:
  ExampleMaker(const CommonWords& common, std::mt19937_64& random) : position_(common), random_(random) {}

  // Adds a file's tokens in [first, end), as when it is typed from the top. `below` holds the same text, or is null.
  void add_retyping(Buffer& buffer, Suffix* below, size_t first, size_t end);
  // Adds each edit, after some of the tokens that lead up to it.
  void add_episode(Buffer& buffer, const Episode& episode, Sent sent);

  // The windows that are full; with `all`, the last one too.
  std::vector<Example> take(bool all = false);

 private:
  // Adds the position before token `index`. The trunk reads on from the
  // last one if that was the position before.
  void add_row(Buffer& buffer, size_t index, const Suffix* suffix, const Original* original,
               std::optional<Sequel> sequel, bool ends_edit = false);
  void add_retyped_row(Buffer& buffer, size_t index, Suffix* below, size_t shift);
  void add_candidates(const Token& token);

  Position position_;
  Pool pool_;
  std::mt19937_64& random_;
  std::vector<Example> examples_;
  // The stretch that is being added.
  std::optional<size_t> next_index_;
  size_t first_token_ = 0;
  int32_t first_row_ = 0;
  TokenInput last_token_{};
};

}  // namespace foresee
