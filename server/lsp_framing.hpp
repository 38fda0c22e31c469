// Splits a byte stream into the messages of the Language Server Protocol, however it is cut up.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

namespace foresee {

// After this the start of the next message cannot be found.
struct FramingError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class FrameReader {
 public:
  static constexpr size_t kMaxMessageBytes = 64 << 20;

  void append(std::string_view bytes);
  // The next whole message, if it has arrived. One over the limit is passed over. Throws FramingError.
  std::optional<std::string> next();

 private:
  std::string_view unread() const { return std::string_view(buffer_).substr(read_bytes_); }

  std::string buffer_;
  size_t read_bytes_ = 0;
  size_t bytes_to_skip_ = 0;
};

std::string framed(std::string_view message);

}  // namespace foresee
