#include "server/original_text.hpp"

#include <utility>

namespace foresee {

void OriginalText::note_edit(std::string_view text, int64_t line, Clock::time_point now) {
  // A copy that held half a line would make its end look like an edit of its own.
  if (std::exchange(edited_line_, line) == line || now - copied_at_ < kCopyAge) return;
  original_ = std::exchange(newer_, text);
  copied_at_ = now;
}

}  // namespace foresee
