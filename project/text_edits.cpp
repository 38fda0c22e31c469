#include "project/text_edits.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <queue>
#include <ranges>

#include "project/git.hpp"

namespace foresee {
namespace {

constexpr double kAlike = 0.6;
constexpr size_t kComparedBytes = 200;  // Of a line. Comparing costs more than the square of this.

using Texts = std::span<const std::string_view>;

std::vector<Hunk> diff_lines(std::string_view before, std::string_view after, uint32_t flags) {
  git::start();
  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.flags = flags | GIT_DIFF_FORCE_TEXT;
  options.context_lines = 0;
  const auto keep = [](const git_diff_delta*, const git_diff_hunk* hunk, void* hunks) {
    // Git numbers an empty range by the line before it.
    const auto first = [](int start, int count) { return static_cast<size_t>(count == 0 ? start : start - 1); };
    static_cast<std::vector<Hunk>*>(hunks)->push_back(
        {first(hunk->old_start, hunk->old_lines), static_cast<size_t>(hunk->old_lines),
         first(hunk->new_start, hunk->new_lines), static_cast<size_t>(hunk->new_lines)});
    return 0;
  };
  std::vector<Hunk> hunks;
  if (git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(), nullptr, &options, nullptr,
                       nullptr, keep, nullptr, &hunks) != 0) {
    throw std::runtime_error(absl::StrCat("cannot compare two texts: ", git_error_last()->message));
  }
  return hunks;
}

// Each line with its line end, and last an empty one where the text ends.
std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  do {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
    text.remove_prefix(lines.back().size());
  } while (!lines.back().empty());
  return lines;
}

// The text from the start of one piece of it to the start of a later one.
std::string_view between(std::string_view first, std::string_view last) {
  return {first.data(), last.data()};  // NOLINT(bugprone-suspicious-stringview-data-usage): a range of pointers.
}

std::string_view line_end_of(std::string_view text) {
  return text.ends_with("\r\n") ? "\r\n" : text.ends_with('\n') ? "\n" : "";
}

// Ratcliff and Obershelp's count: the longest stretch that both have, and so on to its left and to its right.
size_t count_matching(std::string_view a, std::string_view b) {
  std::array<uint8_t, kComparedBytes + 1> above{}, row{};
  size_t longest = 0, a_end = 0, b_end = 0;
  for (size_t i = 0; i < a.size(); ++i, above = row) {
    uint8_t most = 0;
    for (size_t k = 0; k < b.size(); ++k) {
      row[k + 1] = static_cast<uint8_t>((above[k] + 1) * (a[i] == b[k]));
      most = std::max(most, row[k + 1]);
    }
    if (most <= longest) continue;
    longest = most;
    a_end = i + 1;
    b_end = std::ranges::find(row, most) - row.begin();
  }
  if (longest == 0) return 0;
  return longest + count_matching(a.substr(0, a_end - longest), b.substr(0, b_end - longest)) +
         count_matching(a.substr(a_end), b.substr(b_end));
}

class ComparedLine {
 public:
  explicit ComparedLine(std::string_view line) : text_(absl::StripAsciiWhitespace(line).substr(0, kComparedBytes)) {
    for (const unsigned char byte : text_) ++counts_[byte % counts_.size()];
  }

  double likeness(const ComparedLine& other) const { return share(count_matching(text_, other.text_), other); }

  // Never less than the likeness, and far quicker.
  double likeness_bound(const ComparedLine& other) const {
    const auto smaller = [](uint8_t a, uint8_t b) { return std::min(a, b); };
    return share(std::inner_product(counts_.begin(), counts_.end(), other.counts_.begin(), 0U, std::plus(), smaller),
                 other);
  }

 private:
  double share(size_t matching, const ComparedLine& other) const {
    const size_t total = text_.size() + other.text_.size();
    return total == 0 ? 1 : 2.0 * static_cast<double>(matching) / static_cast<double>(total);
  }

  std::string_view text_;
  std::array<uint8_t, 128> counts_{};
};

// Which removed line became which added one. The likest are paired first, and pairs never cross.
std::map<size_t, size_t> pair_lines(Texts removed, Texts added) {
  if (removed.empty() || added.empty() || removed.size() + added.size() > kMostTypedLines) return {};
  struct Candidate {
    double likeness;
    size_t from, to;
    bool is_exact;

    bool operator<(const Candidate& other) const {
      return std::tie(likeness, other.from, other.to) < std::tie(other.likeness, from, to);
    }
  };
  const std::vector<ComparedLine> olds(removed.begin(), removed.end()), news(added.begin(), added.end());
  std::priority_queue<Candidate> candidates;
  const auto consider = [&](const Candidate& candidate) {
    if (candidate.likeness >= kAlike) candidates.push(candidate);
  };
  for (size_t from = 0; from < olds.size(); ++from) {
    for (size_t to = 0; to < news.size(); ++to) consider({olds[from].likeness_bound(news[to]), from, to, false});
  }
  std::map<size_t, size_t> pairs;
  while (!candidates.empty()) {
    const auto [likeness, from, to, is_exact] = candidates.top();
    candidates.pop();
    const auto next = pairs.lower_bound(from);
    if (next != pairs.end() && (next->first == from || next->second <= to)) continue;
    if (next != pairs.begin() && std::prev(next)->second >= to) continue;
    if (is_exact) {
      pairs.emplace(from, to);
    } else {
      consider({olds[from].likeness(news[to]), from, to, true});
    }
  }
  return pairs;
}

// A line's words, runs of blanks and single marks, then its line end, and last an empty piece.
std::vector<std::string_view> pieces_of(std::string_view line) {
  const auto is_letter = [](unsigned char byte) { return absl::ascii_isalnum(byte) || byte == '_' || byte >= 0x80; };
  const size_t size = line.size() - line_end_of(line).size();
  std::vector<std::string_view> pieces;
  for (size_t start = 0, end = 1; start < size; start = end++) {
    while (end < size && is_letter(line[start]) && is_letter(line[end])) ++end;
    while (end < size && absl::ascii_isspace(line[start]) && absl::ascii_isspace(line[end])) ++end;
    pieces.push_back(line.substr(start, end - start));
  }
  if (size < line.size()) pieces.push_back(line.substr(size));
  pieces.push_back(line.substr(line.size()));
  return pieces;
}

// Collects edits from the top of a text down. What they remove is given as views of that text.
class EditList {
 public:
  explicit EditList(std::string_view before) : before_(before) {}

  void replace_lines(std::string_view removed, std::string_view added) {
    if (removed.empty() && added.empty()) return;
    TextEdit edit = edit_of(removed, added);
    const size_t free_from = edits_.empty() ? 0 : edits_.back().end;
    const std::string_view line_end = line_end_of(before_.substr(free_from, edit.begin - free_from));
    const auto ends_alike = [&](std::string_view lines) { return lines.empty() || lines.ends_with(line_end); };
    if (ends_alike(removed) && ends_alike(added)) {
      edit.begin -= line_end.size();
      edit.end -= line_end.size();
      edit.text.insert(0, line_end).resize(added.size());
    }
    edits_.push_back(std::move(edit));
  }

  // Leaves alone the pieces that both lines start and end with.
  void rewrite_line(std::string_view removed, std::string_view added) {
    if (removed == added) return;
    const std::vector<std::string_view> olds = pieces_of(removed), news = pieces_of(added);
    const auto [old_head, new_head] = std::ranges::mismatch(olds, news);
    const auto [old_tail, new_tail] =
        std::mismatch(olds.rbegin(), std::reverse_iterator(old_head), news.rbegin(), std::reverse_iterator(new_head));
    edits_.push_back(edit_of(between(*old_head, *old_tail.base()), between(*new_head, *new_tail.base())));
  }

  std::vector<TextEdit> take() { return std::move(edits_); }

 private:
  TextEdit edit_of(std::string_view removed, std::string_view added) const {
    const auto begin = static_cast<size_t>(removed.data() - before_.data());
    return {begin, begin + removed.size(), std::string(added)};
  }

  std::string_view before_;
  std::vector<TextEdit> edits_;
};

}  // namespace

std::vector<TextEdit> find_edits(std::string_view before, std::string_view after) {
  if (before == after) return {};
  const std::vector<std::string_view> old_lines = lines_of(before), new_lines = lines_of(after);
  EditList edits(before);
  // Patience keeps stray braces and blank lines from cutting a new block into pieces.
  for (const Hunk& hunk : diff_lines(before, after, GIT_DIFF_PATIENCE)) {
    const Texts olds = Texts(old_lines).subspan(hunk.old_start), news = Texts(new_lines).subspan(hunk.new_start);
    size_t next_old = 0, next_new = 0;
    for (const auto& [from, to] : pair_lines(olds.first(hunk.old_count), news.first(hunk.new_count))) {
      edits.replace_lines(between(olds[next_old], olds[from]), between(news[next_new], news[to]));
      edits.rewrite_line(olds[from], news[to]);
      next_old = from + 1;
      next_new = to + 1;
    }
    edits.replace_lines(between(olds[next_old], olds[hunk.old_count]), between(news[next_new], news[hunk.new_count]));
  }
  return edits.take();
}

std::string apply_edits(std::string_view before, std::span<const TextEdit> edits) {
  std::string after;
  size_t copied = 0;
  for (const TextEdit& edit : edits) {
    absl::StrAppend(&after, before.substr(copied, edit.begin - copied), edit.text);
    copied = edit.end;
  }
  return after.append(before.substr(copied));
}

bool is_typed(std::string_view before, const TextEdit& edit) {
  const std::string_view removed = before.substr(edit.begin, edit.end - edit.begin);
  const auto words_of = [](std::string_view text) -> std::vector<std::string_view> {
    return absl::StrSplit(text, absl::ByAsciiWhitespace(), absl::SkipEmpty());
  };
  const auto lines = static_cast<size_t>(std::ranges::count(removed, '\n') + std::ranges::count(edit.text, '\n'));
  return lines <= kMostTypedLines && words_of(removed) != words_of(edit.text);
}

std::vector<Hunk> find_hunks(std::string_view before, std::string_view after) {
  return diff_lines(before, after, GIT_DIFF_NORMAL);
}

size_t count_changed_lines(std::string_view before, std::string_view after) {
  size_t count = 0;
  for (const Hunk& hunk : find_hunks(before, after)) count += hunk.old_count + hunk.new_count;
  return count;
}

}  // namespace foresee
