// The small edits that a programmer would make to turn one text into another.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace foresee {

struct TextEdit {
  size_t begin = 0;  // In bytes of the text before any edit.
  size_t end = 0;
  std::string text;

  bool operator==(const TextEdit&) const = default;
};

// A change of more lines than this, removed and added together, is mostly imported, generated or reformatted.
constexpr size_t kMostTypedLines = 80;

// In order, and none overlaps another. Together they give `after` exactly. A line that is like the one it replaces is
// changed in place, by whole words; other lines are opened from the end of the line above.
std::vector<TextEdit> find_edits(std::string_view before, std::string_view after);

std::string apply_edits(std::string_view before, std::span<const TextEdit> edits);

// Whether a person would type it: it changes more than blanks, and at most kMostTypedLines.
bool is_typed(std::string_view before, const TextEdit& edit);

// Lines that give way to others, numbered from 0.
struct Hunk {
  size_t old_start, old_count, new_start, new_count;
};

std::vector<Hunk> find_hunks(std::string_view before, std::string_view after);

// The lines removed plus those added, as `git diff --numstat` counts them.
size_t count_changed_lines(std::string_view before, std::string_view after);

}  // namespace foresee
