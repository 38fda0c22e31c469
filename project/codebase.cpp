#include "project/codebase.hpp"

#include <absl/strings/match.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "lexer/lexer.hpp"
#include "platform/platform.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;

class DiskStorage : public Storage {
 public:
  std::optional<SourceFile> locate(const std::string& path) const override {
    std::error_code error;
    if (path.find('\0') != std::string::npos || !fs::is_regular_file(path, error)) return std::nullopt;
    const fs::directory_entry entry(fs::canonical(path, error), error);
    const SourceFile file{entry.path(), entry.file_size(error), file_version(entry.path())};
    return error ? std::nullopt : std::optional(file);
  }

  std::string read(const std::string& path) const override { return read_text(path, kLargestHeaderBytes); }

  std::vector<std::string> list(const std::string& folder) const override {
    std::vector<std::string> names;
    std::error_code error;
    if (fs::canonical(folder, error) != folder) return names;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      std::error_code ignored;
      names.push_back(entry->path().filename().string() + (entry->is_directory(ignored) ? "/" : ""));
    }
    std::ranges::sort(names);
    return names;
  }
};

}  // namespace

std::shared_ptr<const Storage> disk_storage() { return std::make_shared<DiskStorage>(); }

std::string text_of_file(std::string bytes) {
  std::string text = decode_source(std::move(bytes));
  constexpr size_t kSniffedBytes = 1024;
  const bool is_binary = std::ranges::count(std::string_view(text).substr(0, kSniffedBytes), '\0') > 4;
  return is_binary ? std::string() : std::move(text);
}

std::string read_text(const std::string& path, uint64_t largest_bytes) {
  // The file may have become a link or a FIFO since it was listed.
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0) return {};
  std::string bytes;
  struct stat status{};
  if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
      std::cmp_less_equal(status.st_size, largest_bytes)) {
    bytes.resize(status.st_size);
    bytes.resize(std::max<ssize_t>(0, ::read(descriptor, bytes.data(), bytes.size())));
  }
  close(descriptor);
  return text_of_file(std::move(bytes));
}

bool is_includable(std::string_view name) {
  return std::ranges::any_of(std::array{".h", ".c", ".inc", ".def", ".inl", ".x", ".tbl"},
                             [&](std::string_view extension) { return absl::EndsWithIgnoreCase(name, extension); });
}

std::string checked_folder(const fs::path& folder) {
  std::error_code error;
  const fs::path canonical = fs::canonical(folder, error);
  if (!error) const fs::directory_iterator probe(canonical, error);
  if (error) throw InputError("cannot open the folder " + folder.string() + ": " + error.message());
  return canonical;
}

int shared_depth(std::string_view first, std::string_view second) {
  return static_cast<int>(std::count(first.begin(), std::ranges::mismatch(first, second).in1, '/'));
}

}  // namespace foresee
