// A copy of a document from some minutes and saves ago, from which the engine learns the latest edits.
#pragma once

#include <chrono>
#include <string>

namespace foresee {

class OriginalText {
 public:
  using Clock = std::chrono::steady_clock;
  // Of two copies, the newer becomes the original once it is this old.
  static constexpr std::chrono::minutes kCopyAge{5};

  OriginalText(std::string_view text, Clock::time_point now) : original_(text), newer_(text), copied_at_(now) {}

  std::string_view text() const { return original_; }

  // `text` is the document just before an edit of this line.
  void note_edit(std::string_view text, int64_t line, Clock::time_point now);

 private:
  std::string original_;
  std::string newer_;
  Clock::time_point copied_at_;
  int64_t edited_line_ = -1;
};

}  // namespace foresee
