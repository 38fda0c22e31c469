#include "project/safe_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

namespace foresee {

SafeFile::SafeFile(std::filesystem::path target)
    : target_(std::move(target)), temporary_(target_.string() + ".part" + std::to_string(getpid())) {
  if (std::filesystem::exists(target_) && !std::filesystem::is_regular_file(target_)) {
    throw std::system_error(EINVAL, std::generic_category(), target_.string() + " is not a regular file");
  }
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
  check(descriptor_ >= 0);
}

SafeFile::~SafeFile() {
  close(descriptor_);
  unlink(temporary_.c_str());
}

void SafeFile::write(std::string_view bytes) {
  size_ += bytes.size();
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    check(written > 0);
    bytes.remove_prefix(written);
  }
}

void SafeFile::commit() { check(fsync(descriptor_) == 0 && rename(temporary_.c_str(), target_.c_str()) == 0); }

void SafeFile::check(bool succeeded) const {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot write " + target_.string());
}

std::string little_endian(uint64_t number) {
  std::string bytes;
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

uint64_t read_little_endian(std::string_view eight_bytes) {
  uint64_t number = 0;
  for (int i = 7; i >= 0; --i) number = number << 8 | static_cast<unsigned char>(eight_bytes[i]);
  return number;
}

}  // namespace foresee
