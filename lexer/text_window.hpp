// Cuts a bounded piece from beside the cursor, for the judgements that are made with the lexer alone.
#pragma once

#include <string_view>

namespace foresee {

// The text's last line, up to its end.
inline std::string_view last_line(std::string_view text) { return text.substr(text.find_last_of("\r\n") + 1); }

inline bool is_blank(std::string_view text) { return text.find_first_not_of(" \t") == std::string_view::npos; }

// The whole lines among the last `max_bytes`, less the tail of a comment that began before them.
inline std::string_view last_lines(std::string_view text, size_t max_bytes) {
  if (text.size() > max_bytes) {
    text.remove_prefix(text.size() - max_bytes);
    text.remove_prefix(text.find_first_of("\r\n") + 1);
  }
  const size_t comment_end = text.find("*/");
  return comment_end < text.find("/*") ? text.substr(comment_end + 2) : text;
}

}  // namespace foresee
