#include "project/build_flags.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <glob.h>
#include <simdjson.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "project/codebase.hpp"
#include "project/command_line.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDatabase = "compile_commands.json";
constexpr std::string_view kFlagList = "compile_flags.txt";
constexpr uint64_t kLargestDatabaseBytes = 1 << 30;

// Empty if there is no such folder.
std::string canonical_folder(const fs::path& folder) {
  std::error_code error;
  const std::string canonical = fs::canonical(folder, error);
  return !error && fs::is_directory(canonical, error) ? canonical : "";
}

void add_once(const std::string& folder, std::vector<std::string>& folders) {
  if (!folder.empty() && std::ranges::find(folders, folder) == folders.end()) folders.push_back(folder);
}

std::vector<std::string> find_system_folders(const std::string& sysroot) {
  std::vector<std::string> folders;
  for (const char* pattern : {"/usr/local/include", "/usr/include", "/usr/include/*-linux-*", "/include",
                              "/usr/lib/gcc/*/*/include", "/usr/lib/clang/*/include", "/opt/homebrew/include",
                              "/Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr/include",
                              "/Library/Developer/CommandLineTools/usr/lib/clang/*/include"}) {
    glob_t matches{};
    glob((sysroot + pattern).c_str(), 0, nullptr, &matches);
    for (size_t i = matches.gl_pathc; i > 0; --i) add_once(canonical_folder(matches.gl_pathv[i - 1]), folders);
    globfree(&matches);
  }
  return folders;
}

bool is_named_like_build(std::string_view name) {
  return std::ranges::any_of(std::array{"build", "out", "debug", "release", "target"},
                             [&](std::string_view part) { return absl::StrContainsIgnoreCase(name, part); });
}

// The root's database, or else all build files in the root, the folders in it, and the build folders up to three levels
// down, as in `firmware/build`, `build/debug` and `out/build/arm`. The nearest come first.
std::vector<std::string> find_build_files(const std::string& root, const Storage& storage) {
  constexpr int kDeepest = 3;
  constexpr size_t kMostFolders = 512;
  constexpr size_t kMostFiles = 16;
  if (storage.locate(absl::StrCat(root, "/", kDatabase))) return {absl::StrCat(root, "/", kDatabase)};
  struct Folder {
    std::string path;
    int depth;
    bool is_build;
  };
  std::vector<std::string> files;
  // `build` is asked for even if it is not there, so that its coming is noticed.
  std::vector<Folder> folders = {{root, 0, false}, {root + "/build", 1, true}};
  for (size_t next = 0; next < std::min(folders.size(), kMostFolders) && files.size() < kMostFiles; ++next) {
    const Folder folder = folders[next];
    for (const std::string_view name : {kDatabase, kFlagList}) {
      const std::string path = absl::StrCat(folder.path, "/", name);
      if (storage.locate(path)) files.push_back(path);
    }
    if (folder.depth == kDeepest) continue;
    for (const std::string& entry : storage.list(folder.path)) {
      if (!entry.ends_with('/') || entry == ".git/" || entry == "CMakeFiles/" || (next == 0 && entry == "build/"))
        continue;
      const bool is_build = is_named_like_build(entry);
      if (next == 0 || is_build || folder.is_build)
        folders.push_back({absl::StrCat(folder.path, "/", folder_of(entry)), folder.depth + 1, is_build});
    }
  }
  return files;
}

class BuildReader {
 public:
  BuildReader(const std::string& root, const std::vector<std::string>& extra_folders, const Storage& storage)
      : root_(root), storage_(storage) {
    for (const std::string& folder : extra_folders) add_folder(fs::absolute(folder), extra_folders_);
  }

  void read(const std::string& path);
  BuildFlags finish();

 private:
  void read_database(const std::string& path, std::string text);
  void add_unit(std::string path, std::span<const std::string> arguments, const std::string& directory);
  IncludeFlags include_flags_of(const PreprocessorFlags& flags, const std::string& directory);
  void add_folder(const std::string& folder, std::vector<std::string>& folders);
  const std::string& canonical(const std::string& folder);
  std::string path_of(std::string written, const std::string& directory) const;
  void look_for_move(const std::string& source);

  const std::string& root_;
  const Storage& storage_;
  std::vector<std::string> extra_folders_;
  BuildFlags flags_;
  BuildUnits build_;
  std::string moved_from_;  // Where the root was when the database was written, if that is elsewhere.

  absl::flat_hash_set<std::string> unit_paths_;
  absl::flat_hash_set<std::string> include_folders_;
  absl::flat_hash_map<std::string, size_t> include_flag_numbers_;
  absl::flat_hash_map<std::string, std::string> canonical_folders_;
  absl::flat_hash_map<std::string, std::string> response_files_;
  absl::flat_hash_map<std::string, std::vector<std::string>> system_folders_;
};

void BuildReader::read(const std::string& path) {
  const std::optional<SourceFile> file = storage_.locate(path);
  if (!file) return;
  std::string text = read_text(file->path, kLargestDatabaseBytes);
  moved_from_.clear();
  if (file_name_of(path) == kFlagList) {
    std::vector<std::string> arguments = absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
    for (std::string& argument : arguments) absl::StripAsciiWhitespace(&argument);
    add_unit(absl::StrCat(folder_of(path), "/"), arguments, std::string(folder_of(path)));
    build_.sources.push_back(path);
    return;
  }
  try {
    read_database(file->path, std::move(text));
    build_.sources.push_back(path);
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    spdlog::warn("{} is not a compilation database: {}", file->path, error.what());
  }
}

void BuildReader::read_database(const std::string& path, std::string text) {
  constexpr size_t kMostTriedForMove = 64;
  // An 8-bit encoding is no JSON, but only the folders whose names need it are lost.
  if (!simdjson::validate_utf8(text)) std::ranges::replace_if(text, std::not_fn(absl::ascii_isascii), '?');
  simdjson::dom::parser parser;
  size_t number = 0;
  for (const simdjson::dom::element entry : parser.parse(text).get_array()) {
    std::vector<std::string> arguments;
    if (simdjson::dom::array list; entry["arguments"].get(list) == simdjson::SUCCESS) {
      for (const simdjson::dom::element argument : list) arguments.emplace_back(argument.get_string().value());
    } else {
      arguments = split_command(entry["command"].get_string().value());
    }
    const auto field = [&](const char* name) {
      std::string_view value;
      return std::string(entry[name].get(value) == simdjson::SUCCESS ? value : ".");
    };
    const auto directory = [&] { return path_of(field("directory"), std::string(folder_of(path))); };
    if (moved_from_.empty() && number++ < kMostTriedForMove) look_for_move(path_of(field("file"), directory()));
    const std::string source = path_of(field("file"), directory());
    const std::string& folder = canonical(std::string(folder_of(source)));
    add_unit(folder.empty() ? source : absl::StrCat(folder, "/", file_name_of(source)), arguments, directory());
  }
}

// A database that was written in a container or on another machine names the project by its place there.
void BuildReader::look_for_move(const std::string& source) {
  if (root_.empty() || is_within(source, root_) || !canonical(std::string(folder_of(source))).empty()) return;
  std::error_code error;
  for (size_t slash = source.find('/', 1); slash != std::string::npos; slash = source.find('/', slash + 1)) {
    if (!fs::is_regular_file(root_ + source.substr(slash), error)) continue;
    moved_from_ = source.substr(0, slash);
    return;
  }
}

std::string BuildReader::path_of(std::string written, const std::string& directory) const {
  std::ranges::replace(written, '\\', '/');
  if (written.size() > 1 && written[1] == ':') written.insert(0, "/");  // A drive.
  std::string path = (fs::path(directory) / written).lexically_normal();
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  if (path == moved_from_ || is_within(path, moved_from_)) path.replace(0, moved_from_.size(), root_);
  return path;
}

// A file that is built twice keeps its first flags.
void BuildReader::add_unit(std::string path, std::span<const std::string> arguments, const std::string& directory) {
  if (!unit_paths_.insert(path).second) return;
  PreprocessorFlags flags = read_command_line(arguments, [&](const std::string& name) {
    const auto [entry, is_new] = response_files_.try_emplace(path_of(name, directory));
    const std::optional<SourceFile> file = is_new ? storage_.locate(entry->first) : std::nullopt;
    if (file) entry->second = storage_.read(file->path);
    return entry->second;
  });
  const auto joined = [](const std::vector<std::string>& texts) { return absl::StrJoin(texts, "\n"); };
  const std::string key =
      absl::StrCat(directory, "\r", joined(flags.quote_folders), "\r", joined(flags.folders), "\r",
                   joined(flags.forced), "\r", flags.sysroot, flags.uses_system_folders ? "" : "\r");
  const auto [number, is_new] = include_flag_numbers_.try_emplace(key, build_.include_flags.size());
  if (is_new) build_.include_flags.push_back(include_flags_of(flags, directory));
  build_.units.push_back({std::move(path), number->second, std::move(flags.defines)});
}

IncludeFlags BuildReader::include_flags_of(const PreprocessorFlags& flags, const std::string& directory) {
  IncludeFlags includes{.is_from_build = true};
  for (const std::string& folder : flags.quote_folders) add_folder(path_of(folder, directory), includes.folders);
  includes.quoted_only = includes.folders.size();
  includes.folders.insert(includes.folders.end(), extra_folders_.begin(), extra_folders_.end());
  for (const std::string& folder : flags.folders) add_folder(path_of(folder, directory), includes.folders);
  for (const std::string& name : flags.forced) {
    const std::optional<SourceFile> file = storage_.locate(path_of(name, directory));
    includes.forced.push_back(absl::StrCat("\"", file ? file->path : name, "\""));
  }
  const std::string sysroot = flags.sysroot.empty() ? "" : canonical(path_of(flags.sysroot, directory));
  includes.lacks_sysroot = sysroot.empty() && !flags.sysroot.empty();
  if (!flags.uses_system_folders) return includes;
  const auto [system, is_new] = system_folders_.try_emplace(sysroot);
  if (is_new) system->second = find_system_folders(sysroot);
  includes.system_folders = system->second;
  for (const std::string& folder : includes.system_folders) add_once(folder, flags_.system_folders);
  return includes;
}

void BuildReader::add_folder(const std::string& folder, std::vector<std::string>& folders) {
  // It may be made, or linked elsewhere, later.
  if (!canonical_folders_.contains(folder)) storage_.locate((fs::path(folder) / "").lexically_normal().parent_path());
  const std::string& found = canonical(folder);
  if (found.empty()) return;
  folders.push_back(found);
  if (include_folders_.insert(found).second) flags_.include_folders.push_back(found);
}

// Valid until the next call.
const std::string& BuildReader::canonical(const std::string& folder) {
  const auto [entry, is_new] = canonical_folders_.try_emplace(folder);
  if (is_new) entry->second = canonical_folder(folder);
  return entry->second;
}

BuildFlags BuildReader::finish() {
  if (flags_.system_folders.empty()) flags_.system_folders = find_system_folders("");
  std::ranges::sort(build_.units, {}, &BuildUnit::path);
  flags_.build = std::make_shared<const BuildUnits>(std::move(build_));
  return std::move(flags_);
}

}  // namespace

// A header is most like the source of its own name, and any file is like those in its own folder.
const BuildUnit* BuildUnits::nearest_to(std::string_view path) const {
  const auto own = std::ranges::lower_bound(units, path, {}, &BuildUnit::path);
  if (own != units.end() && own->path == path) return &*own;
  const BuildUnit* nearest = nullptr;
  std::tuple<int, bool, ptrdiff_t> best;
  for (const BuildUnit& unit : units) {
    const int depth = shared_depth(unit.path, path);
    if (nearest != nullptr && depth < std::get<0>(best)) continue;
    const std::tuple likeness(depth, stem_of(unit.path) == stem_of(path), -std::ranges::count(unit.path, '/'));
    if (nearest == nullptr || likeness > best) std::tie(nearest, best) = std::pair(&unit, likeness);
  }
  return nearest;
}

BuildFlags read_build_flags(const std::string& root, const std::vector<std::string>& extra_include_folders,
                            const std::string& compile_commands, const Storage& storage) {
  BuildReader reader(root, extra_include_folders, storage);
  if (!compile_commands.empty()) {
    reader.read(fs::absolute(compile_commands).lexically_normal());
  } else if (!root.empty()) {
    for (const std::string& path : find_build_files(root, storage)) reader.read(path);
  }
  return reader.finish();
}

BuildFlags read_build_flags(const std::string& root, const std::vector<std::string>& extra_include_folders,
                            const std::string& compile_commands) {
  return read_build_flags(root, extra_include_folders, compile_commands, *disk_storage());
}

}  // namespace foresee
