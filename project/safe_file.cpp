#include "project/safe_file.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace foresee {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPartSuffix = ".foresee.part";

bool is_part_of(const fs::path& target, std::string_view name) {
  // Release 0.1.0 wrote the shorter suffix. Outside foresee's own folder, such a file may be the user's.
  const bool is_own_folder = target.parent_path().filename() == ".foresee";
  return absl::ConsumePrefix(&name, target.filename().native()) &&
         (absl::ConsumePrefix(&name, kPartSuffix) || (is_own_folder && absl::ConsumePrefix(&name, ".part"))) &&
         !name.empty() && std::ranges::all_of(name, absl::ascii_isdigit);
}

// A writer holds a lock on its part for as long as it lives.
void remove_abandoned_parts(const fs::path& target) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(target).parent_path(), error)) {
    if (!is_part_of(target, entry.path().filename().native())) continue;
    const int descriptor = open(entry.path().c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) continue;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(entry.path().c_str());
    close(descriptor);
  }
}

}  // namespace

SafeFile::SafeFile(fs::path target) : target_(std::move(target)) { create(permissions_of(target_), {}); }

SafeFile::SafeFile(fs::path target, const Permissions& limit) : target_(std::move(target)) {
  const std::optional<Permissions> old = permissions_of(target_);
  create(old ? std::optional(old->within(limit)) : std::nullopt, limit);
}

void SafeFile::create(const std::optional<Permissions>& kept, const Permissions& fresh) {
  if (fs::exists(target_) && !fs::is_regular_file(target_)) {
    throw std::system_error(EINVAL, std::generic_category(), target_.string() + " is not a regular file");
  }
  remove_abandoned_parts(target_);
  temporary_ = target_.string() + std::string(kPartSuffix) + std::to_string(getpid());
  const Permissions& wanted = kept ? *kept : fresh;
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, wanted.mode);
  check(descriptor_ >= 0);
  flock(descriptor_, LOCK_EX);
  // The umask has no say in a mode that is kept. Some file systems have no modes, so a refusal is no error.
  if (kept) fchmod(descriptor_, kept->mode);
  const bool has_group = !wanted.group || fchown(descriptor_, -1, *wanted.group) == 0;
  if (!has_group && (wanted.mode & S_IROTH) == 0) fchmod(descriptor_, wanted.mode & S_IRWXU);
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
