// Writing a file so that a crash or a full disk leaves the old one whole.
#pragma once

#include <filesystem>
#include <string>

#include "project/permissions.hpp"

namespace foresee {

// Writes beside the target, which only commit() replaces; a link there is replaced, and never written through. What a
// killed writer of the same target left is removed. Each call throws std::system_error if the disk refuses.
class SafeFile {
 public:
  // A new file is its owner's alone, and one that is replaced keeps its permissions.
  explicit SafeFile(std::filesystem::path target);
  // A new file gets `limit`, less the umask. One that is replaced keeps its permissions as far as `limit` allows.
  SafeFile(std::filesystem::path target, const Permissions& limit);
  ~SafeFile();
  SafeFile(const SafeFile&) = delete;
  SafeFile& operator=(const SafeFile&) = delete;

  void write(std::string_view bytes);
  void commit();
  uint64_t size() const { return size_; }

 private:
  void create(const std::optional<Permissions>& kept, const Permissions& fresh);
  void check(bool succeeded) const;

  std::filesystem::path target_;
  std::string temporary_;
  int descriptor_ = -1;
  uint64_t size_ = 0;
};

std::string little_endian(uint64_t number);
uint64_t read_little_endian(std::string_view eight_bytes);

}  // namespace foresee
