// An editor's buffer, addressed by line and character as the Language Server Protocol does.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace foresee {

// What a position's `character` counts.
enum class Encoding { Utf8, Utf16, Utf32 };

struct LspPosition {
  int64_t line = 0;
  int64_t character = 0;
};

int64_t count_characters(std::string_view utf8, Encoding encoding);

class Document {
 public:
  explicit Document(std::string_view text) { replace(0, 0, text); }

  std::string_view text() const { return text_; }
  // A position past the end of its line or of the text means that end.
  size_t offset_of(LspPosition position, Encoding encoding) const;
  LspPosition position_of(size_t byte_offset, Encoding encoding) const;
  void replace(size_t begin, size_t end, std::string_view replacement);

 private:
  bool starts_line(size_t byte_offset) const;

  std::string text_;
  std::vector<size_t> line_starts_;  // Kept up to date, so that a key costs no pass over the text.
};

}  // namespace foresee
