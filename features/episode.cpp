#include "features/episode.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>

#include "lexer/lexer.hpp"

namespace foresee {
namespace {

using enum TokenType;

// Picks what to take out of a text. Each hole is an edit of that text, which the episode undoes.
class HoleMaker {
 public:
  HoleMaker(const std::string& text, std::mt19937_64& random) : text_(text), tokens_(lex(text)), random_(random) {
    for (const Token& token : tokens_) ++uses_[token.word];
  }

  Episode make();

 private:
  size_t end_of_run(size_t first, const std::function<bool(size_t)>& ends_before) const;
  std::optional<TextEdit> statements_at(size_t first);
  std::optional<TextEdit> operand_at(size_t first);
  std::optional<TextEdit> bracketed_at(size_t first);
  std::vector<TextEdit> renaming_from(size_t first);
  std::vector<TextEdit> repeats_from(size_t first);
  Episode undoing(std::span<const TextEdit> holes) const;

  const std::string& text_;
  const std::vector<Token> tokens_;
  std::mt19937_64& random_;
  absl::flat_hash_map<WordId, int> uses_;
};

// The first token after `first`, and outside its brackets, that ends the run or closes an outer bracket. 0 if it is
// far.
size_t HoleMaker::end_of_run(size_t first, const std::function<bool(size_t)>& ends_before) const {
  constexpr size_t kLongest = 120;
  int depth = 0;
  for (size_t at = first; at < std::min(tokens_.size(), first + kLongest); ++at) {
    const TokenType type = tokens_[at].type;
    const bool closes = type == RightParen || type == RightBracket || type == RightBrace;
    if (depth == 0 && (closes || (at > first && ends_before(at)))) return at > first ? at : 0;
    depth += closes ? -1 : type == LeftParen || type == LeftBracket || type == LeftBrace ? 1 : 0;
  }
  return 0;
}

std::optional<TextEdit> HoleMaker::statements_at(size_t first) {
  const auto starts_statement = [&](size_t at) {
    const TokenType before = tokens_[at - 1].type;
    return tokens_[at].layout.starts_line && (before == Semicolon || before == LeftBrace || before == RightBrace);
  };
  if (!starts_statement(first) || tokens_[first].layout.after_comment) return std::nullopt;
  size_t wanted = 1 + random_() % 2 * (random_() % 4);
  const size_t end = end_of_run(first, [&](size_t at) { return starts_statement(at) && --wanted == 0; });
  if (end == 0 || !starts_statement(end) || tokens_[end].layout.after_comment) return std::nullopt;
  // A declaration that is left with no use would give the answer away.
  const auto gives_away = [&](const Token& token) { return token.type == Identifier && uses_.at(token.word) == 2; };
  if (std::any_of(&tokens_[first], &tokens_[end], gives_away)) return std::nullopt;
  return TextEdit{tokens_[first - 1].end_offset(), tokens_[end - 1].end_offset()};
}

// With the comma or the operator that joins it to the others.
std::optional<TextEdit> HoleMaker::operand_at(size_t first) {
  const TokenType joint = tokens_[first - 1].type;
  if ((joint != Comma && joint != AndAnd && joint != OrOr && joint != Pipe) || tokens_[first].layout.gap == Gap::Line)
    return std::nullopt;
  const size_t end =
      end_of_run(first, [&](size_t at) { return tokens_[at].type == joint || tokens_[at].type == Semicolon; });
  if (end == 0) return std::nullopt;
  if (tokens_[end].type == joint && end + 1 < tokens_.size() && tokens_[end + 1].layout.gap == Gap::Space)
    return TextEdit{tokens_[first].byte_offset, tokens_[end + 1].byte_offset};
  return TextEdit{tokens_[first - 2].end_offset(), tokens_[end - 1].end_offset()};
}

// What is typed between the brackets of an editor that closes them.
std::optional<TextEdit> HoleMaker::bracketed_at(size_t first) {
  const size_t end = tokens_[first - 1].type == LeftParen ? end_of_run(first, [](size_t) { return false; }) : 0;
  if (end == 0 || tokens_[end].type != RightParen) return std::nullopt;
  return TextEdit{tokens_[first - 1].end_offset(), tokens_[end].byte_offset};
}

// The next few uses of a name had another one.
std::vector<TextEdit> HoleMaker::renaming_from(size_t first) {
  constexpr size_t kMostUses = 4;
  while (first < tokens_.size() && tokens_[first].type != Identifier) ++first;
  std::vector<TextEdit> holes;
  for (size_t at = first; at < tokens_.size() && holes.size() < kMostUses; ++at) {
    const Token& token = tokens_[at];
    if (token.word != tokens_[first].word) continue;
    const std::string_view name = token.text(text_);
    holes.push_back(
        {token.byte_offset, token.end_offset(), std::string(name.substr(0, name.rfind('_') + 1)) + "former"});
  }
  return holes;
}

// The first operand or statement that recurs soon, with its recurrences: one change that is made in several places.
std::vector<TextEdit> HoleMaker::repeats_from(size_t first) {
  constexpr size_t kMostRepeats = 4;
  constexpr size_t kReachTokens = 1500;
  constexpr size_t kShortestBytes = 6;
  const bool of_operands = random_() % 2 == 0;
  std::vector<TextEdit> holes;
  for (size_t at = first; at < std::min(tokens_.size(), first + kReachTokens); ++at) {
    const std::optional<TextEdit> hole = of_operands ? operand_at(at) : statements_at(at);
    if (hole && hole->end - hole->begin >= kShortestBytes) holes.push_back(*hole);
  }
  const auto text_of = [&](const TextEdit& hole) {
    return std::string_view(text_).substr(hole.begin, hole.end - hole.begin);
  };
  for (const TextEdit& start : holes) {
    std::vector<TextEdit> repeats = {start};
    for (const TextEdit& hole : holes) {
      if (repeats.size() < kMostRepeats && hole.begin > repeats.back().end && text_of(hole) == text_of(start))
        repeats.push_back(hole);
    }
    if (repeats.size() > 1) return repeats;
  }
  return {};
}

Episode HoleMaker::undoing(std::span<const TextEdit> holes) const {
  Episode episode{apply_edits(text_, holes)};
  size_t shift = 0;  // It may wrap around, as does what it is added to.
  for (const TextEdit& hole : holes) {
    episode.edits.push_back(
        {hole.begin + shift, hole.begin + shift + hole.text.size(), text_.substr(hole.begin, hole.end - hole.begin)});
    shift += hole.text.size() - (hole.end - hole.begin);
  }
  return episode;
}

Episode HoleMaker::make() {
  constexpr size_t kMostHoles = 6;
  constexpr size_t kFewestTokens = 8;
  if (tokens_.size() < kFewestTokens) return {text_};
  size_t at = 2 + random_() % (tokens_.size() - 2);
  const auto kind = random_() % 12;
  if (kind == 0) return undoing(renaming_from(at));
  if (kind >= 10) return undoing(repeats_from(at));
  const bool is_auto_closed = kind < 4;
  std::vector<TextEdit> holes;
  for (; at < tokens_.size() && holes.size() < kMostHoles; ++at) {
    const std::optional<TextEdit> hole = is_auto_closed ? bracketed_at(at)
                                         : kind < 6     ? operand_at(at)
                                                        : statements_at(at);
    if (!hole || (!holes.empty() && hole->begin < holes.back().end)) continue;
    holes.push_back(*hole);
    while (at < tokens_.size() && (tokens_[at].byte_offset < hole->end || tokens_[at].layout.gap != Gap::Line)) ++at;
    at += random_() % 40;
  }
  Episode episode = undoing(holes);
  if (!is_auto_closed) return episode;
  // The brackets are on lines that are being written, so the original lacks them.
  std::vector<TextEdit> lines;
  for (const TextEdit& hole : holes) {
    const size_t begin = text_.rfind('\n', hole.begin);
    const size_t end = std::min(text_.find_first_of("\r\n", hole.end), text_.size());
    if (begin != std::string::npos && (lines.empty() || begin >= lines.back().end)) lines.push_back({begin, end});
  }
  episode.original = apply_edits(text_, lines);
  return episode;
}

}  // namespace

Episode some_real_edits(std::string_view before, std::span<const TextEdit> edits, std::mt19937_64& random) {
  constexpr size_t kMostEdits = 10;
  if (edits.empty()) return {std::string(before)};
  const size_t count = std::min<size_t>(edits.size(), 1 + random() % kMostEdits);
  const size_t first = random() % (edits.size() - count + 1);
  const std::span<const TextEdit> chosen = edits.subspan(first, count);
  // Nobody watches the edits that change blanks alone, or very much.
  std::vector<TextEdit> done(edits.begin(), edits.begin() + static_cast<ptrdiff_t>(first));
  size_t shift = 0;  // It may wrap around, as does what it is added to.
  for (const TextEdit& edit : done) shift += edit.text.size() - (edit.end - edit.begin);
  Episode episode;
  for (const TextEdit& edit : chosen) {
    if (is_typed(before, edit)) {
      episode.edits.push_back({edit.begin + shift, edit.end + shift, edit.text});
    } else {
      done.push_back(edit);
      shift += edit.text.size() - (edit.end - edit.begin);
    }
  }
  episode.before = apply_edits(before, done);
  return episode;
}

Episode some_made_edits(const std::string& text, std::mt19937_64& random) { return HoleMaker(text, random).make(); }

}  // namespace foresee
