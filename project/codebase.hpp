// A codebase as the index sees it: a list of source files and a way to read them, from a disk or from a corpus file.
// Paths are absolute, with no links or dots in them.
#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "project/build_flags.hpp"

namespace foresee {

// A folder or file that the user named cannot be used. The message says which and why.
class InputError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct SourceFile {
  std::string path;
  uint64_t size = 0;
  uint64_t version = 0;  // Changes when the file does.

  bool operator==(const SourceFile&) const = default;
};

// A running project follows each path that is located or read here, even one where no file is, and nothing else.
class Storage {
 public:
  virtual ~Storage() = default;

  // The regular file that a path leads to.
  virtual std::optional<SourceFile> locate(const std::string& path) const = 0;
  // The decoded text. Empty if the file cannot be read, is binary, or is past kLargestHeaderBytes.
  virtual std::string read(const std::string& path) const = 0;
  // The names in a folder, with a slash after those of folders.
  virtual std::vector<std::string> list(const std::string& /*folder*/) const { return {}; }
};

std::shared_ptr<const Storage> disk_storage();

// A file's bytes, decoded. Empty if it is binary.
std::string text_of_file(std::string bytes);
// The same of a regular file on the disk. Empty if it cannot be read, or is larger.
std::string read_text(const std::string& path, uint64_t largest_bytes);

// Larger files are generated or bundled. Such a header still gives its declarations to a file that includes it.
constexpr uint64_t kLargestIndexedBytes = 1 << 20;
constexpr uint64_t kLargestHeaderBytes = 32 << 20;

struct Codebase {
  std::string root;                          // Empty for no project, which still has the system's headers.
  std::vector<SourceFile> files;             // In the order of their paths.
  std::vector<std::string> ignored_folders;  // In the root.
  // These are not indexed, but an #include finds them by name.
  std::vector<std::string> large_headers;
  std::vector<std::string> ignored_headers;
  BuildFlags flags;
  std::shared_ptr<const Storage> storage = disk_storage();
};

// The canonical form of a folder's path. Throws InputError if it is no readable folder.
std::string checked_folder(const std::filesystem::path& folder);

inline bool is_within(std::string_view path, std::string_view folder) {
  return !folder.empty() && path.size() > folder.size() && path.starts_with(folder) &&
         (path[folder.size()] == '/' || folder.back() == '/');
}

inline bool is_under_any(std::string_view path, const std::vector<std::string>& folders) {
  return std::ranges::any_of(folders, [&](const std::string& folder) { return is_within(path, folder); });
}

// Code from DOS and Windows has its names in capitals.
inline bool is_header_name(std::string_view name) { return name.ends_with(".h") || name.ends_with(".H"); }
inline bool is_source_name(std::string_view name) {
  return name.ends_with(".c") || name.ends_with(".C") || is_header_name(name);
}
// Anything else that an #include names, a file of secrets for one, is left unread.
bool is_includable(std::string_view name);

inline std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

inline std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

inline std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(0, name.rfind('.'));
}

// How many folders two paths share.
int shared_depth(std::string_view first, std::string_view second);

}  // namespace foresee
