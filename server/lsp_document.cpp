#include "server/lsp_document.hpp"

#include <algorithm>

namespace foresee {
namespace {

bool is_continuation(unsigned char byte) { return (byte & 0xc0) == 0x80; }

int characters_in(unsigned char byte, Encoding encoding) {
  if (encoding == Encoding::Utf8) return 1;
  if (is_continuation(byte)) return 0;
  return encoding == Encoding::Utf16 && byte >= 0xf0 ? 2 : 1;
}

}  // namespace

int64_t count_characters(std::string_view utf8, Encoding encoding) {
  int64_t count = 0;
  for (const char byte : utf8) count += characters_in(byte, encoding);
  return count;
}

size_t Document::offset_of(LspPosition position, Encoding encoding) const {
  if (position.line < 0) return 0;
  if (position.line >= std::ssize(line_starts_)) return text_.size();
  size_t offset = line_starts_[position.line];
  for (int64_t count = 0; offset < text_.size() && text_[offset] != '\n' && text_[offset] != '\r'; ++offset) {
    if (count >= position.character && !is_continuation(text_[offset])) break;
    count += characters_in(text_[offset], encoding);
  }
  return offset;
}

LspPosition Document::position_of(size_t byte_offset, Encoding encoding) const {
  const auto start = std::ranges::upper_bound(line_starts_, byte_offset) - 1;
  return {start - line_starts_.begin(), count_characters(text().substr(*start, byte_offset - *start), encoding)};
}

void Document::replace(size_t begin, size_t end, std::string_view replacement) {
  text_.replace(begin, end - begin, replacement);
  const size_t new_end = begin + replacement.size();
  // Both edges are looked at again, since an edit can join or part a CR and an LF.
  std::vector<size_t> fresh;
  for (size_t offset = begin; offset <= new_end; ++offset) {
    if (starts_line(offset)) fresh.push_back(offset);
  }
  const auto later =
      line_starts_.erase(std::ranges::lower_bound(line_starts_, begin), std::ranges::upper_bound(line_starts_, end));
  std::for_each(later, line_starts_.end(), [&](size_t& start) { start = start - end + new_end; });
  line_starts_.insert(later, fresh.begin(), fresh.end());
}

bool Document::starts_line(size_t byte_offset) const {
  if (byte_offset == 0) return true;
  const char before = text_[byte_offset - 1];
  return before == '\n' || (before == '\r' && text_[byte_offset] != '\n');
}

}  // namespace foresee
