#include "features/recent_edits.hpp"

#include "project/text_edits.hpp"

namespace foresee {
namespace {

constexpr size_t kMostComparedTokens = 60'000;
constexpr size_t kLongestEdit = 800;
constexpr size_t kMostOthers = 12;

// The start of each line in a range, and the range's end.
std::vector<uint32_t> line_starts(const TokenStream& stream, PlaceRange range) {
  std::vector<uint32_t> starts;
  for (uint32_t place = range.begin; place < range.end; ++place) {
    if (place == range.begin || stream.gaps()[place] == Gap::Line) starts.push_back(place);
  }
  starts.push_back(range.end);
  return starts;
}

uint32_t start_of_line(const TokenStream& stream, uint32_t place, uint32_t first = 0) {
  while (place > first && stream.gaps()[place] != Gap::Line) --place;
  return place;
}

// A short line of text for each line of tokens, which is what git can compare.
void add_digests(const TokenStream& stream, std::span<const uint32_t> starts, std::string& text) {
  for (size_t line = 0; line + 1 < starts.size(); ++line) {
    uint64_t hash = 1;
    for (uint32_t place = starts[line]; place < starts[line + 1]; ++place)
      hash = (hash + stream.words()[place]) * 0x9e3779b97f4a7c15;
    for (int shift = 28; shift < 64; shift += 6) text += static_cast<char>('0' + (hash >> shift & 63));
    text += '\n';
  }
}

void trim_start(const WordId* old_words, const WordId* new_words, TokenEdit& edit) {
  auto& [deleted, inserted] = edit;
  while (deleted.size() > 0 && inserted.size() > 0 && old_words[deleted.begin] == new_words[inserted.begin]) {
    ++deleted.begin;
    ++inserted.begin;
  }
}

}  // namespace

void RecentEdits::update(const Buffer& buffer, const Suffix* suffix, const Original* original) {
  is_known_ = false;
  current_ = {};
  others_.clear();
  if (original == nullptr || original->stream().size() == 0) return;
  // The cursor's line is that of its last token, so that blanks typed since change nothing.
  const uint32_t line_start = buffer.cursor() == 0 ? 0 : start_of_line(buffer.stream(), buffer.cursor() - 1);
  if (!is_current(buffer, line_start, suffix, original)) {
    suffix_ = suffix;
    original_ = original;
    suffix_size_ = suffix != nullptr ? suffix->tokens().size() : 0;
    words_above_.assign(buffer.stream().words(), buffer.stream().words() + line_start);
    gaps_above_.assign(buffer.stream().gaps(), buffer.stream().gaps() + line_start);
    compare(buffer, line_start);
    is_compared_ = true;
  }
  if (is_comparable_) find_current(buffer, line_start);
}

bool RecentEdits::is_current(const Buffer& buffer, uint32_t line_start, const Suffix* suffix,
                             const Original* original) const {
  return is_compared_ && suffix == suffix_ && original == original_ && line_start == words_above_.size() &&
         (suffix == nullptr || suffix->tokens().size() == suffix_size_) &&
         std::ranges::equal(words_above_, std::span(buffer.stream().words(), line_start)) &&
         std::ranges::equal(gaps_above_, std::span(buffer.stream().gaps(), line_start));
}

void RecentEdits::compare(const Buffer& buffer, uint32_t line_start) {
  const TokenStream& old = original_->stream();
  const std::span<const Token> below = suffix_ != nullptr ? suffix_->below() : std::span<const Token>();
  // The whole lines that both end with, and then those that both start with. In that order, a line that is typed above
  // its twin counts as the new one.
  size_t tail = 0;
  while (tail < std::min(below.size(), old.size()) &&
         below[below.size() - 1 - tail].word == old.words()[old.size() - 1 - tail])
    ++tail;
  while (tail > 0 && (below[below.size() - tail].layout.gap != Gap::Line || old.gaps()[old.size() - tail] != Gap::Line))
    --tail;
  const auto old_end = static_cast<uint32_t>(old.size() - tail);
  auto head = static_cast<uint32_t>(
      std::mismatch(words_above_.begin(), words_above_.end(), old.words(), old.words() + old_end).first -
      words_above_.begin());
  while (head > 0 && (buffer.stream().gaps()[head] != Gap::Line || (head < old_end && old.gaps()[head] != Gap::Line)))
    --head;
  is_comparable_ = old_end - head + line_start - head + below.size() - tail <= kMostComparedTokens;
  if (!is_comparable_) return;

  first_token_ = head - std::min<uint32_t>(head, TokenStream::kMargin);
  stream_.resize(0);
  for (uint32_t token = first_token_; token < line_start; ++token)
    stream_.push(words_above_[token], gaps_above_[token]);
  first_below_ = stream_.size();
  for (const Token& token : below.first(below.size() - tail)) stream_.push(token.word, token.layout.gap);

  const std::vector<uint32_t> old_lines = line_starts(old, {head, old_end});
  std::vector<uint32_t> new_lines = line_starts(stream_, {head - first_token_, first_below_});
  const size_t cursor_line = new_lines.size() - 1;  // It has no tokens here, and a digest that matches none.
  const std::vector<uint32_t> lines_below = line_starts(stream_, {first_below_, static_cast<uint32_t>(stream_.size())});
  std::string old_digests;
  std::string new_digests;
  add_digests(old, old_lines, old_digests);
  add_digests(stream_, new_lines, new_digests);
  add_digests(stream_, lines_below, new_digests += "\n");
  new_lines.insert(new_lines.end(), lines_below.begin(), lines_below.end());

  in_other_hunks_.clear();
  for (const Hunk& lines : find_hunks(old_digests, new_digests)) {
    const size_t new_end = lines.new_start + lines.new_count;
    TokenEdit hunk{{old_lines[lines.old_start], old_lines[lines.old_start + lines.old_count]},
                   {new_lines[lines.new_start], new_lines[new_end]}};
    if (cursor_line < lines.new_start || cursor_line >= new_end) {
      add_edits(hunk, in_other_hunks_);
      continue;
    }
    // Changed lines just below the cursor's are taken to replace as many old ones, if that leaves it one.
    const size_t count_below = new_end - cursor_line - 1;
    const uint32_t split =
        old_lines[lines.old_start + lines.old_count - (lines.old_count > count_below ? count_below : 0)];
    add_edits({{split, hunk.deleted.end}, {first_below_, hunk.inserted.end}}, in_other_hunks_);
    hunk_ = {{hunk.deleted.begin, split}, {hunk.inserted.begin, first_below_}};
  }
}

// Line by line if as many lines come as go. Tokens that stay at either end are no part of an edit.
void RecentEdits::add_edits(TokenEdit hunk, std::vector<TokenEdit>& edits) const {
  const TokenStream& old = original_->stream();
  if (hunk.deleted.size() + hunk.inserted.size() > kLongestEdit) return;
  std::vector<uint32_t> olds = line_starts(old, hunk.deleted);
  std::vector<uint32_t> news = line_starts(stream_, hunk.inserted);
  if (olds.size() != news.size()) {
    olds = {hunk.deleted.begin, hunk.deleted.end};
    news = {hunk.inserted.begin, hunk.inserted.end};
  }
  for (size_t line = 0; line + 1 < olds.size(); ++line) {
    TokenEdit edit{{olds[line], olds[line + 1]}, {news[line], news[line + 1]}};
    auto& [deleted, inserted] = edit;
    trim_start(old.words(), stream_.words(), edit);
    while (deleted.size() > 0 && inserted.size() > 0 &&
           old.words()[deleted.end - 1] == stream_.words()[inserted.end - 1]) {
      --deleted.end;
      --inserted.end;
    }
    if (deleted.size() + inserted.size() > 0) edits.push_back(edit);
  }
}

void RecentEdits::find_current(const Buffer& buffer, uint32_t line_start) {
  const TokenStream& old = original_->stream();
  const WordId* const words = buffer.stream().words();
  const auto cursor = static_cast<uint32_t>(buffer.cursor());
  const std::span<const Token> rest = suffix_ != nullptr ? suffix_->rest_of_line() : std::span<const Token>();
  PlaceRange deleted = hunk_.deleted;
  size_t kept = 0;
  for (; kept < rest.size() && deleted.size() > 0 && old.words()[deleted.end - 1] == rest[rest.size() - 1 - kept].word;
       ++kept)
    --deleted.end;
  // A client that sends no suffix has not deleted it.
  if (deleted.size() > (suffix_ != nullptr ? kLongestEdit : 0)) return;
  is_known_ = true;
  others_ = in_other_hunks_;
  current_ = {deleted, {first_token_ + hunk_.inserted.begin, cursor}};

  // If the cursor's line is the last old one, rewritten, then the changed lines above it are edits of their own.
  const uint32_t old_line = deleted.size() > 0 ? start_of_line(old, deleted.end - 1, deleted.begin) : deleted.end;
  TokenEdit in_line{{old_line, deleted.end}, {line_start, cursor}};
  trim_start(old.words(), words, in_line);
  const uint32_t same = in_line.inserted.begin - line_start;
  if (same >= (kept > 0 || in_line.deleted.size() == 0 ? 1 : 3)) {
    add_edits({{deleted.begin, old_line}, hunk_.inserted}, others_);
    current_ = in_line;
  }
  trim_start(old.words(), words, current_);

  const auto distance = [&](const TokenEdit& edit) {
    return std::pair(std::abs(int64_t{edit.inserted.begin} - first_below_), edit.deleted.begin);
  };
  std::ranges::sort(others_, {}, distance);
  others_.resize(std::min(others_.size(), kMostOthers));
}

std::string_view RecentEdits::text_at(uint32_t place) const {
  return place < first_below_ ? "" : suffix_->below()[place - first_below_].text(suffix_->text());
}

}  // namespace foresee
