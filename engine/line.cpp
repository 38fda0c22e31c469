#include "engine/line.hpp"

#include <numeric>

namespace foresee {
namespace {

using enum TokenType;

// A ghost is shown as far as it is this likely. Of all such ghosts, seven in eight are then right.
constexpr float kGhostProbability = 0.55F;
// A line that has become this unlikely is not worth the time to finish.
constexpr float kHopelessProbability = 0.02F;
constexpr int kLongestLine = 40;

struct Next {
  float probability = 0;
  TokenType type = End;  // End for the end of the line.
  std::string blanks;
  std::string text;
};

TokenType closer_of(TokenType opener) {
  return opener == LeftParen     ? RightParen
         : opener == LeftBracket ? RightBracket
         : opener == LeftBrace   ? RightBrace
                                 : End;
}

size_t column_at(std::string_view text, size_t offset) {
  constexpr size_t kLongest = 256;
  const std::string_view before = text.substr(0, offset).substr(offset - std::min(offset, kLongest));
  return width_of(before.substr(before.find_last_of("\r\n") + 1));
}

// Blanks that reach the column at which the nearest line above has a token after a wide gap.
std::string aligning_blanks(const Buffer& buffer) {
  constexpr size_t kFarthestBack = 48;
  const std::span<const Token> tokens = buffer.tokens();
  const size_t here = column_at(buffer.text(), tokens.back().end_offset());
  std::string blanks = "  ";
  bool found = false;
  for (size_t index = tokens.size() - 1; index > 0 && tokens.size() - index < kFarthestBack; --index) {
    if (found && tokens[index].layout.gap == Gap::Line) break;
    const size_t column =
        tokens[index].layout.gap == Gap::Wide ? column_at(buffer.text(), tokens[index].byte_offset) : 0;
    if (column <= here + 1) continue;
    const bool uses_tabs = buffer.text()[tokens[index].byte_offset - 1] == '\t';
    blanks = uses_tabs ? std::string(column / 8 - here / 8, '\t') : std::string(column - here, ' ');
    found = true;
  }
  return blanks;
}

class LineSearch {
 public:
  LineSearch(Session& session, Hypothesis start, std::string_view rest)
      : session_(session), end_(start), rest_(lex(std::string(rest))) {}
  std::optional<LinePrediction> run(const LineStart& start);

 private:
  Next best_next(const std::optional<Spacing>& typed);
  void consider(const Spacing& spacing, float gap_probability, Next& best);
  bool may_follow(TokenType type, std::string_view text, const Spacing& spacing);
  bool reaches_rest(const Next& next) const;

  Session& session_;
  Hypothesis end_;
  const std::vector<Token> rest_;
  std::vector<TokenType> closers_;  // Of the brackets that the prediction has opened.
};

std::optional<LinePrediction> LineSearch::run(const LineStart& start) {
  LinePrediction line{start.completion, {}, start.probability};
  for (int count = 0;; ++count) {
    if (line.probability >= kGhostProbability) line.ghost = line.text;
    const Next next = best_next(count == 0 ? start.spacing : std::nullopt);
    const bool gives_up =
        count == kLongestLine || (line.probability * next.probability < kHopelessProbability && !line.text.empty());
    if (gives_up || next.type == End || reaches_rest(next)) {
      line.probability *= next.probability;
      // Where the model itself ends the line, the brackets close on a later one.
      for (; (gives_up || !rest_.empty()) && !closers_.empty(); closers_.pop_back())
        line.text += name_of(closers_.back());
      break;
    }
    if (!closers_.empty() && next.type == closers_.back()) closers_.pop_back();
    if (closer_of(next.type) != End) closers_.push_back(closer_of(next.type));
    const std::optional<Hypothesis> longer = session_.fork(end_, next.blanks + next.text);
    if (!longer) break;
    end_ = *longer;
    line.probability *= next.probability;
    line.text += (count == 0 && start.spacing ? "" : next.blanks) + next.text;
  }
  return line.text.empty() ? std::nullopt : std::optional(line);
}

Next LineSearch::best_next(const std::optional<Spacing>& typed) {
  Next best;
  if (typed) {
    consider(*typed, 1, best);
    return best;
  }
  const std::array<float, kGapCount> gaps = session_.gaps(end_);
  best.probability = gaps[static_cast<int>(Gap::Line)];
  std::array order = {Gap::None, Gap::Space, Gap::Wide};
  std::ranges::stable_sort(order, std::greater(), [&](Gap gap) { return gaps[static_cast<int>(gap)]; });
  for (const Gap gap : order) {
    if (gaps[static_cast<int>(gap)] > best.probability)
      consider(spacing_of(session_, end_, gap), gaps[static_cast<int>(gap)], best);
  }
  return best;
}

void LineSearch::consider(const Spacing& spacing, float gap_probability, Next& best) {
  const std::array<float, kTokenTypeCount>& types = session_.types(end_, spacing);
  const auto offer = [&](TokenType type, std::string_view text, float probability) {
    if (probability > best.probability && may_follow(type, text, spacing))
      best = {probability, type, std::string(spacing.text), std::string(text)};
  };
  // Words are ranked only if their type is likelier than the best token so far, so the likeliest type goes first.
  const auto likeliest = static_cast<int>(std::ranges::max_element(types) - types.begin());
  for (int turn = kTokenTypeCount; turn >= 0; --turn) {
    const int index = turn == kTokenTypeCount ? likeliest : turn;
    const auto type = static_cast<TokenType>(index);
    const float probability = gap_probability * types[index];
    if (probability <= best.probability) continue;
    if (!is_open(type)) {
      offer(type, name_of(type), probability);
    } else if (const Ranking& ranking = session_.ranking(end_, spacing, type); !ranking.choices.empty()) {
      offer(type, ranking.choices.front().text, probability * ranking.choices.front().probability);
    }
  }
}

bool LineSearch::may_follow(TokenType type, std::string_view text, const Spacing& spacing) {
  if (is_directive(type) && !spacing.layout.starts_line) return false;
  if (spacing.text.empty() && runs_together(end_.last_text(), text)) return false;
  if (type != RightParen && type != RightBracket && type != RightBrace && type != Semicolon) return true;
  const Position& position = session_.parsed(end_, spacing.layout.starts_line);
  const std::span<const Token> tokens = position.buffer().tokens();
  const int32_t open = position.trail().open_bracket;
  if (type == Semicolon)
    return closers_.empty() || closers_.back() == RightBrace || (open > 0 && tokens[open - 1].type == For);
  if (!closers_.empty()) return type == closers_.back();
  // The trail forgets a bracket at a brace, as in `call((struct point){1, 2}`.
  return open < 0 || type == closer_of(tokens[open].type);
}

// Whether the text after the cursor takes over here.
bool LineSearch::reaches_rest(const Next& next) const {
  if (rest_.empty() || !closers_.empty()) return false;
  const bool ends_something = next.type == RightParen || next.type == RightBracket || next.type == RightBrace ||
                              next.type == Semicolon || next.type == LeftBrace;
  return ends_something || word_id(next.type, next.text) == rest_.front().word;
}

}  // namespace

Spacing spacing_of(Session& session, Hypothesis after, Gap gap) {
  const Token& last = after.last_token();
  Layout layout{.gap = gap, .in_directive = last.layout.in_directive, .indent = last.layout.indent};
  std::string blanks = gap == Gap::Space  ? " "
                       : gap == Gap::Wide ? aligning_blanks(session.parsed(after, false).buffer())
                                          : "";
  if (gap == Gap::Line) {
    layout = {.gap = gap,
              .starts_line = true,
              .indent = static_cast<uint8_t>(std::min(255, last.layout.indent + (last.type == LeftBrace ? 4 : 0)))};
    blanks = "\n" + std::string(layout.indent, ' ');
  }
  return {layout, blanks};
}

std::optional<LinePrediction> predict_line(Session& session, const LineStart& start, std::string_view rest) {
  return LineSearch(session, start.hypothesis, rest).run(start);
}

}  // namespace foresee
