#include "server/lsp_framing.hpp"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace foresee {
namespace {

constexpr std::string_view kLengthField = "Content-Length:";
constexpr std::string_view kHeaderEnd = "\r\n\r\n";
constexpr size_t kMaxHeaderBytes = 4096;

size_t content_length(std::string_view header) {
  for (const std::string_view field : absl::StrSplit(header, "\r\n")) {
    size_t length = 0;
    if (absl::StartsWithIgnoreCase(field, kLengthField) &&
        absl::SimpleAtoi(field.substr(kLengthField.size()), &length)) {
      return length;
    }
  }
  throw FramingError("a message's header has no valid Content-Length");
}

}  // namespace

void FrameReader::append(std::string_view bytes) {
  buffer_.erase(0, read_bytes_).append(bytes);
  read_bytes_ = 0;
}

std::optional<std::string> FrameReader::next() {
  for (;;) {
    const size_t skipped = std::min(bytes_to_skip_, unread().size());
    read_bytes_ += skipped;
    bytes_to_skip_ -= skipped;

    const size_t header_size = unread().substr(0, kMaxHeaderBytes).find(kHeaderEnd);
    if (header_size == std::string_view::npos) {
      if (unread().size() >= kMaxHeaderBytes) throw FramingError("a message's header does not end");
      return std::nullopt;
    }
    const size_t length = content_length(unread().substr(0, header_size));
    const std::string_view content = unread().substr(header_size + kHeaderEnd.size());
    if (length <= kMaxMessageBytes && content.size() < length) return std::nullopt;
    read_bytes_ += header_size + kHeaderEnd.size();
    if (length <= kMaxMessageBytes) {
      read_bytes_ += length;
      return std::string(content.substr(0, length));
    }
    bytes_to_skip_ = length;
  }
}

std::string framed(std::string_view message) {
  return absl::StrCat(kLengthField, " ", message.size(), kHeaderEnd, message);
}

}  // namespace foresee
