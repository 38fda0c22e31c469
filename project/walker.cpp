#include "project/walker.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <git2.h>
#include <git2/sys/repository.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace foresee {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kIgnored = "an ignore rule excludes it";

// libgit2 takes extra rules for the top of the checkout only, so those of a deeper folder are moved up there.
std::string rebased_rules(std::string_view rules, std::string_view folder) {
  std::string rebased;
  for (std::string_view rule : absl::StrSplit(rules, absl::ByAnyChar("\r\n"), absl::SkipWhitespace())) {
    if (rule.starts_with('#')) continue;
    const bool negated = absl::ConsumePrefix(&rule, "!");
    const bool anchored = rule.substr(0, rule.size() - 1).find('/') != std::string_view::npos;
    absl::StrAppend(&rebased, negated ? "!" : "", folder, anchored ? "/" : "/**/", absl::StripPrefix(rule, "/"), "\n");
  }
  return rebased;
}

bool has_blanket_rule(std::string_view rules) {
  const std::vector<std::string_view> lines = absl::StrSplit(rules, absl::ByAnyChar("\r\n"));
  return std::ranges::find(lines, "/*") != lines.end();
}

}  // namespace

bool is_source_name(std::string_view name) { return name.ends_with(".c") || name.ends_with(".h"); }

Walker::Walker(const fs::path& root) : root_(checked_folder(root)) {}

Walker::~Walker() {
  if (repository_ == nullptr) return;
  git_repository_free(repository_);
  git_libgit2_shutdown();
}

// The checkout that holds the root, unless that ignores the root itself; otherwise an empty one, in memory.
void Walker::open_repository() {
  if (repository_ == nullptr) git_libgit2_init();
  git_repository_free(std::exchange(repository_, nullptr));
  if (git_repository_open_ext(&repository_, root_.c_str(), 0, nullptr) == 0 && !git_repository_is_bare(repository_)) {
    checkout_ = absl::StripSuffix(git_repository_workdir(repository_), "/");
    if (root_ == checkout_ || (is_within(root_, checkout_) && !is_ignored(root_ + "/"))) return;
  }
  git_repository_free(std::exchange(repository_, nullptr));
  checkout_ = root_;
  git_config* config = nullptr;
  git_repository_new(&repository_);
  if (git_config_open_default(&config) == 0) git_repository_set_config(repository_, config);
  git_config_free(config);
  git_repository_set_workdir(repository_, root_.c_str(), 0);
}

bool Walker::is_ignored(const std::string& path) const {
  int ignored = 0;
  return git_ignore_path_is_ignored(&ignored, repository_, path.c_str() + checkout_.size() + 1) == 0 && ignored != 0;
}

void Walker::scan(const std::string& folder, bool deeply, const OnFolder& on_folder) {
  if (folder != root_ || !deeply) {
    if (knows(folder)) walk(folder, deeply, on_folder);
    return;
  }
  const auto walk_all = [&](const char* first_rule) {
    folders_.clear();
    open_repository();
    git_ignore_add_rule(repository_, first_rule);
    walk(root_, true, on_folder);
  };
  walk_all("");
  // Debian's source trees end their .gitignore with `/*`, for the sake of the packaging's own repository.
  const bool is_empty = std::ranges::all_of(folders_, [](const auto& entry) { return entry.second.files.empty(); });
  if (is_empty && checkout_ == root_ && has_blanket_rule(disk_storage()->read(root_ + "/.gitignore"))) walk_all("!/*");
}

void Walker::walk(const std::string& folder, bool deeply, const OnFolder& on_folder) {
  for (std::vector<std::string> pending = {folder}; !pending.empty();) {
    const std::string next = std::move(pending.back());
    pending.pop_back();
    if (on_folder && !on_folder(next)) return;
    Listing listing = list(next);
    for (const std::string& old : folders_[next].folders) {
      if (!std::ranges::binary_search(listing.folders, old)) forget(old);
    }
    for (const std::string& child : listing.folders) {
      if (deeply || !knows(child)) pending.push_back(child);
    }
    folders_[next] = std::move(listing);
  }
}

Walker::Listing Walker::list(const std::string& folder) {
  Listing listing;
  listing.rules = rebased_rules(disk_storage()->read(folder + "/.foreseeignore"), folder.substr(checkout_.size()));
  if (listing.rules != folders_[folder].rules) git_ignore_add_rule(repository_, listing.rules.c_str());
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string& path = entry->path().native();
    const std::string_view name = file_name_of(path);
    std::error_code ignored;
    if (!entry->is_symlink(ignored) && entry->is_directory(ignored)) {
      if (name == ".git" || name == ".foresee") continue;
      is_ignored(path + "/") ? listing.skipped.push_back({path + "/", std::string(kIgnored)})
                             : listing.folders.push_back(path);
      continue;
    }
    struct stat status{};
    if (!is_source_name(name) || lstat(path.c_str(), &status) != 0) continue;
    std::string_view reason;
    if (is_ignored(path)) {
      reason = kIgnored;
    } else if (!S_ISREG(status.st_mode)) {
      reason = S_ISLNK(status.st_mode) ? "it is a link" : "it is not a regular file";
    } else if (std::cmp_greater(status.st_size, kLargestIndexedBytes)) {
      reason = "it is larger than 1 MiB";
    } else if (access(path.c_str(), R_OK) != 0) {
      reason = "it cannot be read";
    }
    const auto version = static_cast<uint64_t>(entry->last_write_time(ignored).time_since_epoch().count());
    reason.empty() ? listing.files.push_back({path, static_cast<uint64_t>(status.st_size), version})
                   : listing.skipped.push_back({path, std::string(reason)});
  }
  if (error) listing.skipped.push_back({folder + "/", error.message()});
  std::ranges::sort(listing.folders);
  return listing;
}

void Walker::forget(const std::string& folder) {
  folders_.erase(folder);
  folders_.erase(folders_.lower_bound(folder + '/'), folders_.lower_bound(folder + static_cast<char>('/' + 1)));
}

Codebase Walker::codebase(BuildFlags flags) const {
  Codebase codebase{.root = root_, .flags = std::move(flags)};
  for (const auto& [folder, listing] : folders_) {
    codebase.files.insert(codebase.files.end(), listing.files.begin(), listing.files.end());
    for (const SkippedFile& skipped : listing.skipped) {
      if (folder == root_ && skipped.path.ends_with('/'))
        codebase.ignored_folders.emplace_back(folder_of(skipped.path));
    }
  }
  std::ranges::sort(codebase.files, {}, &SourceFile::path);
  std::ranges::sort(codebase.ignored_folders);
  return codebase;
}

std::vector<SkippedFile> Walker::skipped() const {
  std::vector<SkippedFile> all;
  for (const auto& [folder, listing] : folders_) all.insert(all.end(), listing.skipped.begin(), listing.skipped.end());
  std::ranges::sort(all, {}, &SkippedFile::path);
  return all;
}

Codebase open_codebase(const fs::path& root, const std::vector<std::string>& include_folders) {
  Walker walker(root);
  walker.scan(walker.root(), true);
  return walker.codebase(read_build_flags(walker.root(), include_folders));
}

}  // namespace foresee
