#include "project/walker.hpp"

#include <absl/strings/str_cat.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "platform/platform.hpp"
#include "project/ignored_headers.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kIgnored = "an ignore rule excludes it";
constexpr std::string_view kLarge = "it is larger than 1 MiB";

uint64_t stamp_of(const std::string& folder) {
  uint64_t stamp = file_version(folder);
  for (const std::string_view name : kRuleFileNames) stamp = stamp * 31 + file_version(absl::StrCat(folder, "/", name));
  return stamp;
}

}  // namespace

Walker::Walker(const fs::path& root, std::shared_ptr<const Storage> storage)
    : root_(checked_folder(root)), storage_(std::move(storage)) {}

void Walker::scan(const std::string& folder, bool deeply, const OnFolder& on_folder) {
  if (folder != root_ || (!deeply && is_current(root_))) {
    if (knows(folder)) walk(folder, deeply, on_folder);
    return;
  }
  drops_blanket_rule_ = false;
  walk(root_, true, on_folder);
  const bool is_empty = std::ranges::all_of(folders_, [](const auto& entry) { return entry.second.files.empty(); });
  drops_blanket_rule_ = is_empty && knows(root_) && folders_[root_].rules.drop_blanket_rule();
  if (drops_blanket_rule_) walk(root_, true, on_folder);
}

void Walker::walk(const std::string& folder, bool deeply, const OnFolder& on_folder) {
  for (std::vector<std::pair<std::string, bool>> pending = {{folder, deeply}}; !pending.empty();) {
    auto [next, is_deep] = std::move(pending.back());
    pending.pop_back();
    if (on_folder && !on_folder(next)) return;
    const uint64_t stamp = stamp_of(next);
    Listing& held = folders_[next];
    is_deep |= stamp != held.stamp;
    Listing listing{.rules = is_deep ? read_rules(next) : held.rules, .stamp = stamp};
    list(next, listing);
    for (const std::string& old : held.folders) {
      if (!std::ranges::binary_search(listing.folders, old)) forget(old);
    }
    for (const std::string& child : listing.folders) {
      if (is_deep || !is_current(child)) pending.emplace_back(child, true);
    }
    held = std::move(listing);
  }
}

bool Walker::is_current(const std::string& folder) const {
  return knows(folder) && folders_.at(folder).stamp == stamp_of(folder);
}

IgnoreRules Walker::read_rules(const std::string& folder) const {
  if (folder != root_) {
    const std::string parent(folder_of(folder));
    return folders_.at(parent.empty() ? "/" : parent).rules.enter(folder, *storage_);
  }
  IgnoreRules rules = IgnoreRules::of_root(root_, *storage_);
  if (drops_blanket_rule_) rules.drop_blanket_rule();
  return rules;
}

void Walker::list(const std::string& folder, Listing& listing) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string& path = entry->path().native();
    const std::string_view name = file_name_of(path);
    std::error_code ignored;
    if (!entry->is_symlink(ignored) && entry->is_directory(ignored)) {
      if (name == ".git" || name == ".foresee") continue;
      listing.rules.exclude(path + "/") ? listing.skipped.push_back({path + "/", std::string(kIgnored)})
                                        : listing.folders.push_back(path);
      continue;
    }
    struct stat status{};
    if (!is_source_name(name) || lstat(path.c_str(), &status) != 0) continue;
    std::string_view reason;
    if (listing.rules.exclude(path)) {
      reason = kIgnored;
    } else if (!S_ISREG(status.st_mode)) {
      reason = S_ISLNK(status.st_mode) ? "it is a link" : "it is not a regular file";
    } else if (std::cmp_greater(status.st_size, kLargestIndexedBytes)) {
      reason = kLarge;
    } else if (access(path.c_str(), R_OK) != 0) {
      reason = "it cannot be read";
    }
    reason.empty() ? listing.files.push_back({path, static_cast<uint64_t>(status.st_size), file_version(path)})
                   : listing.skipped.push_back({path, std::string(reason)});
  }
  if (error) listing.skipped.push_back({folder + "/", error.message()});
  std::ranges::sort(listing.folders);
}

void Walker::forget(const std::string& folder) {
  folders_.erase(folder);
  folders_.erase(folders_.lower_bound(folder + '/'), folders_.lower_bound(folder + static_cast<char>('/' + 1)));
}

Codebase Walker::codebase(BuildFlags flags) const {
  Codebase codebase{.root = root_, .flags = std::move(flags)};
  std::vector<std::string> all_ignored_folders;
  for (const auto& [folder, listing] : folders_) {
    codebase.files.insert(codebase.files.end(), listing.files.begin(), listing.files.end());
    for (const SkippedFile& skipped : listing.skipped) {
      if (skipped.reason == kLarge && is_header_name(skipped.path)) codebase.large_headers.push_back(skipped.path);
      if (!skipped.path.ends_with('/')) continue;
      all_ignored_folders.emplace_back(folder_of(skipped.path));
      if (folder == root_) codebase.ignored_folders.push_back(all_ignored_folders.back());
    }
  }
  std::ranges::sort(codebase.files, {}, &SourceFile::path);
  std::ranges::sort(codebase.ignored_folders);
  std::ranges::sort(codebase.large_headers);
  std::ranges::sort(all_ignored_folders);
  codebase.ignored_headers = find_ignored_headers(all_ignored_folders, *storage_);
  return codebase;
}

std::vector<SkippedFile> Walker::skipped() const {
  std::vector<SkippedFile> all;
  for (const auto& [folder, listing] : folders_) all.insert(all.end(), listing.skipped.begin(), listing.skipped.end());
  std::ranges::sort(all, {}, &SkippedFile::path);
  return all;
}

Codebase open_codebase(const fs::path& root, const std::vector<std::string>& include_folders,
                       const std::string& compile_commands) {
  Walker walker(root);
  walker.scan(walker.root(), true);
  return walker.codebase(read_build_flags(walker.root(), include_folders, compile_commands));
}

}  // namespace foresee
