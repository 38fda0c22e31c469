// Writing a file so that a crash or a full disk leaves the old one whole.
#pragma once

#include <filesystem>
#include <string>

namespace foresee {

// Writes beside the target, which only commit() replaces. Each call throws std::system_error if the disk refuses.
class SafeFile {
 public:
  explicit SafeFile(std::filesystem::path target);
  ~SafeFile();
  SafeFile(const SafeFile&) = delete;
  SafeFile& operator=(const SafeFile&) = delete;

  void write(std::string_view bytes);
  void commit();
  uint64_t size() const { return size_; }

 private:
  void check(bool succeeded) const;

  std::filesystem::path target_;
  std::string temporary_;
  int descriptor_ = -1;
  uint64_t size_ = 0;
};

std::string little_endian(uint64_t number);
uint64_t read_little_endian(std::string_view eight_bytes);

}  // namespace foresee
