#include "cli/terminal.hpp"

#include <absl/strings/str_format.h>

#include <cstdio>
#include <cstring>

#include "lexer/lexer.hpp"
#include "project/codebase.hpp"

namespace foresee {

std::string read_input(const std::string& file) {
  constexpr size_t kLargestBytes = 256 << 20;
  const std::string name = file == "-" ? "standard input" : file;
  const std::unique_ptr<FILE, int (*)(FILE*)> opened(file == "-" ? nullptr : std::fopen(file.c_str(), "rb"),
                                                     std::fclose);
  FILE* const stream = file == "-" ? stdin : opened.get();
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (stream != nullptr && std::feof(stream) == 0 && std::ferror(stream) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream));
    if (bytes.size() > kLargestBytes) throw InputError(name + " is larger than 256 MiB");
  }
  if (stream == nullptr || std::ferror(stream) != 0)
    throw InputError("cannot read " + name + ": " + std::strerror(errno));
  return decode_source(std::move(bytes));
}

std::string path_of_input(const std::string& file) {
  std::error_code error;
  return file == "-" ? "" : std::filesystem::canonical(file, error).string();
}

std::string printable(std::string_view text) {
  std::string shown;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // UTF-8 has a second set of control characters, U+0080 to U+009F.
    const bool leads_control = byte == 0xc2 && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    if (leads_control) {
      absl::StrAppendFormat(&shown, "\\u%04x", static_cast<unsigned char>(text[++i]));
    } else if ((byte < ' ' && byte != '\t') || byte == 0x7f) {
      absl::StrAppendFormat(&shown, "\\x%02x", byte);
    } else {
      shown += text[i];
    }
  }
  return shown;
}

}  // namespace foresee
