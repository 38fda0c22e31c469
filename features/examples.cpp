#include "features/examples.hpp"

#include <cmath>

#include "features/candidates.hpp"
#include "features/describers.hpp"

namespace foresee {
namespace {

// An edit in the text that it leads to.
struct PlacedEdit {
  size_t begin, end;              // In bytes.
  size_t first_token, end_token;  // Those that it types, even in part.
  size_t suffix_offset;           // In the text before.
  bool is_code;                   // It neither starts nor ends inside a comment or a literal.
};

size_t end_of_token_before(std::span<const Token> tokens, size_t index) {
  return index > 0 ? tokens[index - 1].end_offset() : 0;
}

bool is_in_code(const Buffer& buffer, size_t next_token, size_t offset) {
  const size_t start = end_of_token_before(buffer.all_tokens(), next_token);
  std::vector<Token> tokens;
  return offset < start || lex_rest(buffer.text().substr(start, offset - start), tokens).ending <= Ending::Token;
}

std::vector<PlacedEdit> place_edits(const Buffer& buffer, std::span<const TextEdit> edits) {
  const std::span<const Token> tokens = buffer.all_tokens();
  const auto first_past = [&](size_t offset) -> size_t {
    return std::ranges::upper_bound(tokens, offset, {}, &Token::end_offset) - tokens.begin();
  };
  std::vector<PlacedEdit> placed;
  size_t shift = 0;  // It may wrap around, as does what it is added to.
  for (const TextEdit& edit : edits) {
    const size_t begin = edit.begin + shift;
    const size_t end = begin + edit.text.size();
    const size_t first = first_past(begin);
    const size_t last = first_past(end);
    const bool cuts_token = last < tokens.size() && tokens[last].byte_offset < end;
    placed.push_back({begin, end, first, last, edit.end,
                      !cuts_token && is_in_code(buffer, first, begin) && is_in_code(buffer, last, end)});
    shift = end - edit.end;
  }
  return placed;
}

// Of the position before a token, up to `end`. Comments before `typed_from` are not part of the edit.
Sequel sequel_before(const Buffer& buffer, size_t index, size_t typed_from, size_t end) {
  const std::span<const Token> tokens = buffer.all_tokens();
  const std::string_view text = buffer.text();
  const bool is_done = index == tokens.size() || tokens[index].byte_offset >= end;
  size_t start = end_of_token_before(tokens, index);
  if (!is_done) end = tokens[index].byte_offset;
  if (const size_t old_end = std::min(typed_from, end); old_end > start)
    start = old_end - after_last_comment(text.substr(start, old_end - start)).size();
  return sequel_of(text.substr(start, end - start), is_done ? TokenType::End : tokens[index].type);
}

}  // namespace

Spacing spacing_before(const Buffer& buffer, size_t index) {
  const std::span<const Token> tokens = buffer.all_tokens();
  const size_t start = end_of_token_before(tokens, index);
  if (index == tokens.size()) return {buffer.text_end().layout, buffer.text().substr(start)};
  return {tokens[index].layout, buffer.text().substr(start, tokens[index].byte_offset - start)};
}

void ExampleMaker::add_retyping(Buffer& buffer, Suffix* below, size_t first, size_t end) {
  next_index_.reset();
  for (size_t index = first; index < end; ++index) add_retyped_row(buffer, index, below, 0);
}

// `shift` is how much further on the token stands in the buffer than in `below`.
void ExampleMaker::add_retyped_row(Buffer& buffer, size_t index, Suffix* below, size_t shift) {
  if (below == nullptr) return add_row(buffer, index, nullptr, nullptr, sequel_before(buffer, index, 0, SIZE_MAX));
  const std::span<const Token> tokens = buffer.all_tokens();
  const size_t offset = std::min(tokens[index].byte_offset - shift, below->text().size());
  below->start_at(std::min(below->text().find_first_of("\r\n", offset), below->text().size()));
  // Which lines are below depends on whether the line ends here, so the sequel cannot be learnt.
  add_row(buffer, index, below, nullptr, std::nullopt);
}

void ExampleMaker::add_episode(Buffer& buffer, const Episode& episode, Sent sent) {
  // The cursor also rests where nothing is to be typed, far more often than an edit starts.
  constexpr uint64_t kTokensForOneRest = 10;
  if (episode.edits.empty()) return;
  buffer.set_text(apply_edits(episode.before, episode.edits));
  const std::span<const Token> tokens = buffer.all_tokens();
  Suffix suffix(episode.before);
  const Original whole_original(episode.original.value_or(episode.before));
  const Original* const original = sent.original ? &whole_original : nullptr;
  position_.forget_edits();
  next_index_.reset();
  size_t index = 0;
  size_t shift = 0;
  for (const PlacedEdit& edit : place_edits(buffer, episode.edits)) {
    if (edit.is_code) {
      const size_t lead_in = 24 + random_() % 24;
      for (index = std::max(index, edit.first_token - std::min(edit.first_token, lead_in)); index < edit.first_token;
           ++index) {
        const bool rests =
            random_() % kTokensForOneRest == 0 && !tokens[index].layout.after_comment && !episode.original;
        const size_t gap = end_of_token_before(tokens, index);
        const size_t cursor = random_() % 2 == 0 ? gap : tokens[index].byte_offset;
        if (!rests || cursor - shift > episode.before.size()) {
          add_retyped_row(buffer, index, sent.lines_below ? &suffix : nullptr, shift);
          continue;
        }
        suffix.start_at(cursor - shift);
        add_row(buffer, index, &suffix, original, sequel_before(buffer, index, cursor, cursor), true);
      }
      suffix.start_at(edit.suffix_offset);
      for (; index <= edit.end_token; ++index)
        add_row(buffer, index, &suffix, original, sequel_before(buffer, index, edit.begin, edit.end),
                index == edit.end_token);
    }
    index = std::max(index, edit.end_token + 1);
    shift = edit.end - edit.suffix_offset;
  }
}

void ExampleMaker::add_row(Buffer& buffer, size_t index, const Suffix* suffix, const Original* original,
                           std::optional<Sequel> sequel, bool ends_edit) {
  if (examples_.empty() || examples_.back().rows.size() == kWindowTokens) {
    examples_.emplace_back().rows.reserve(kWindowTokens);
    next_index_.reset();
  }
  std::vector<Row>& rows = examples_.back().rows;
  if (std::exchange(next_index_, index + 1) != index) {
    first_token_ = index;
    first_row_ = static_cast<int32_t>(rows.size());
    last_token_ = {};
  }
  const std::span<const Token> tokens = buffer.all_tokens();
  buffer.seek(index);
  position_.parse(buffer, suffix, index < tokens.size() && tokens[index].layout.starts_line, original);
  position_.gather();
  Row& row = rows.emplace_back(last_token_, position_.gap_input());
  if (sequel) row.sequel_input = position_.sequel_input();
  row.sequel = sequel;
  if (index == tokens.size()) return;
  const Token& token = tokens[index];
  last_token_ = position_.token_input(token);
  // Where an edit ends, with a comment or without, the next token is the suffix's own.
  if (ends_edit) return;
  row.type_input = position_.type_input(token.layout);
  row.gap = token.layout.gap;
  row.type = token.type;
  if (is_open(token.type)) add_candidates(token);
}

void ExampleMaker::add_candidates(const Token& token) {
  constexpr size_t kAlwaysKept = 22;
  std::vector<const Candidate*> kept = nominate(position_, token.type, pool_);
  const size_t nominated = kept.size();
  if (nominated == 0) return;
  size_t certain = kept.size();
  if (kept.size() > kTrainedCandidates) {
    certain = kAlwaysKept;
    const auto truth = std::ranges::find(kept.begin() + kAlwaysKept, kept.end(), token.word, &Candidate::word);
    if (truth != kept.end()) std::swap(kept[certain++], *truth);
    for (size_t i = certain; i < kTrainedCandidates; ++i) std::swap(kept[i], kept[i + random_() % (kept.size() - i)]);
    kept.resize(kTrainedCandidates);
  }
  Example& example = examples_.back();
  RankedPosition ranked{static_cast<int32_t>(example.rows.size() - 1), -1,
                        static_cast<uint32_t>(example.candidates.size()), static_cast<uint32_t>(kept.size())};
  const std::vector<CandidateInput> inputs = describe(position_, kept);
  for (size_t i = 0; i < kept.size(); ++i) {
    if (kept[i]->word == token.word) ranked.truth = static_cast<int32_t>(i);
    const int32_t row = row_in_window(inputs[i].last_token, first_token_);
    example.candidates.emplace_back(inputs[i]).last_token = row == 0 ? 0 : first_row_ + row;
    example.log_weights.push_back(
        i < certain ? 0
                    : std::log(static_cast<float>(nominated - certain) / static_cast<float>(kept.size() - certain)));
  }
  example.ranked.push_back(ranked);
}

std::vector<Example> ExampleMaker::take(bool all) {
  std::vector<Example> taken = std::exchange(examples_, {});
  if (!all && !taken.empty() && taken.back().rows.size() < kWindowTokens) {
    examples_.push_back(std::move(taken.back()));
    taken.pop_back();
  }
  return taken;
}

}  // namespace foresee
