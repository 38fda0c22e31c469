#include "project/ignore_rules.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <git2/sys/repository.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <ranges>

#include "project/git.hpp"

namespace foresee {
namespace {

using git::make;
using git::Owned;

// Empty if libgit2 has no answer.
template <typename Fill>
std::string text_from(const Fill& fill) {
  git_buf buffer{};
  const Owned<git_buf> owner(&buffer, git_buf_dispose);
  return fill(&buffer) == 0 ? std::string(buffer.ptr, buffer.size) : std::string();
}

// To go on without a rule would index what it excludes.
void check(int status) {
  if (status >= 0) return;
  if (git_error_last()->klass == GIT_ERROR_NOMEMORY) throw std::bad_alloc();
  throw InputError(absl::StrCat("cannot apply the ignore rules: ", git_error_last()->message));
}

bool is_checkout(const std::string& folder) {
  std::error_code error;
  return std::filesystem::exists(folder + "/.git", error);
}

// The nearest checkout that holds the folder, or else `otherwise`.
std::string top_of(std::string_view folder, const std::string& otherwise) {
  while (!folder.empty() && !is_checkout(std::string(folder))) folder = folder_of(folder);
  return folder.empty() ? otherwise : std::string(folder);
}

std::string read_through_links(const std::string& path, const Storage& storage) {
  const std::optional<SourceFile> file = storage.locate(path);
  return file ? storage.read(file->path) : std::string();
}

std::string global_rules_path(git_config* config) {
  std::string named = text_from([&](git_buf* out) { return git_config_get_path(out, config, "core.excludesfile"); });
  if (!named.empty()) return named;
  return text_from([](git_buf* out) { return git_libgit2_opts(GIT_OPT_GET_SEARCH_PATH, GIT_CONFIG_LEVEL_XDG, out); }) +
         "/ignore";
}

// The sources and submodules in git's index, in order, with a slash after each submodule.
std::vector<std::string> tracked_in(git_repository* repository) {
  const Owned<git_index> index = make(git_repository_index, git_index_free, repository);
  std::vector<std::string> paths;
  if (!index) spdlog::warn("cannot tell which files git tracks: {}", git_error_last()->message);
  for (size_t i = 0; index && i < git_index_entrycount(index.get()); ++i) {
    const git_index_entry& entry = *git_index_get_byindex(index.get(), i);
    if (entry.mode == GIT_FILEMODE_COMMIT) paths.push_back(absl::StrCat(entry.path, "/"));
    if (is_source_name(entry.path)) paths.emplace_back(entry.path);
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

struct IgnoreRules::Checkout {
  std::string top;
  std::vector<std::string> tracked;
  bool ignores_case = false;

  // Whether git tracks the file, or something in the folder.
  bool tracks(std::string_view path) const {
    path.remove_prefix(top.size() + 1);
    const auto next = std::ranges::lower_bound(tracked, path);
    return next != tracked.end() && (path.ends_with('/') ? next->starts_with(path) : *next == path);
  }
};

// libgit2 matches the patterns, one file's at a time. Left to combine the files, it drops a negation of another's rule.
class IgnoreRules::RuleFile {
 public:
  RuleFile(std::string folder, const std::string& text, bool ignores_case)
      : folder_(std::move(folder)),
        ignores_case_(ignores_case),
        excluder_(matcher("*\n!*\n" + text + "\n")),
        includer_(text.find('!') == std::string::npos ? Owned<git_repository>(nullptr, nullptr)
                                                      : matcher("*\n" + text + "\n")) {}

  // Whether the path is excluded, if a rule speaks of it.
  std::optional<bool> verdict(const std::string& path) const {
    if (ignores(excluder_, path)) return true;
    if (includer_ && !ignores(includer_, path)) return false;
    return std::nullopt;
  }

 private:
  // An empty repository in memory. The first rule matches every path, and so gives the answer where no other does.
  Owned<git_repository> matcher(const std::string& rules) const {
    Owned<git_repository> repository = make(git_repository_new, git_repository_free);
    const Owned<git_config> config = make(git_config_new, git_config_free);
    check(git_repository_set_config(repository.get(), config.get()));
    check(git_ignore_add_rule(repository.get(), folded(rules).c_str()));
    return repository;
  }

  bool ignores(const Owned<git_repository>& repository, const std::string& path) const {
    int ignored = 0;
    check(git_ignore_path_is_ignored(&ignored, repository.get(), folded(path).c_str() + folder_.size() + 1));
    return ignored != 0;
  }

  std::string folded(const std::string& text) const { return ignores_case_ ? absl::AsciiStrToLower(text) : text; }

  std::string folder_;
  bool ignores_case_;
  Owned<git_repository> excluder_;
  Owned<git_repository> includer_;  // Null if nothing is negated.
};

IgnoreRules IgnoreRules::of_root(const std::string& root, const Storage& storage) {
  std::optional<IgnoreRules> rules = descend(top_of(root, root), root, storage);
  return rules ? *std::move(rules) : at_top(root, storage);
}

bool IgnoreRules::exclude_file(const std::string& path, const std::string& base) {
  const std::optional<IgnoreRules> rules = descend(top_of(base, base), std::string(folder_of(path)), *disk_storage());
  return !rules || rules->exclude(path);
}

IgnoreRules IgnoreRules::at_top(const std::string& folder, const Storage& storage) {
  git::start();
  IgnoreRules rules;
  rules.folder_ = folder;
  rules.start_checkout(storage);
  rules.read_own_files();
  return rules;
}

// Nothing if a folder on the way is excluded.
std::optional<IgnoreRules> IgnoreRules::descend(const std::string& top, const std::string& folder,
                                                const Storage& storage) {
  IgnoreRules rules = at_top(top, storage);
  while (rules.folder_ != folder) {
    for (const std::string_view name : kRuleFileNames) storage.locate(absl::StrCat(rules.folder_, "/", name));
    const std::string next = folder.substr(0, folder.find('/', rules.folder_.size() + 1));
    if (rules.exclude(next + "/")) return std::nullopt;
    rules = rules.enter(next, storage);
  }
  return rules;
}

IgnoreRules IgnoreRules::enter(const std::string& folder, const Storage& storage) const {
  IgnoreRules rules = *this;
  rules.folder_ = folder;
  rules.only_tracked_ = git_ignores(folder + "/") && verdict_of(foresee_files_, folder + "/") != false;
  if (is_checkout(folder)) rules.start_checkout(storage);
  rules.read_own_files();
  return rules;
}

void IgnoreRules::start_checkout(const Storage& storage) {
  const Owned<git_repository> repository =
      make(git_repository_open_ext, git_repository_free, folder_.c_str(), GIT_REPOSITORY_OPEN_NO_SEARCH, nullptr);
  if (!repository && is_checkout(folder_))
    spdlog::warn("cannot read the repository in {}: {}", folder_, git_error_last()->message);
  const Owned<git_config> config = repository ? make(git_repository_config, git_config_free, repository.get())
                                              : make(git_config_open_default, git_config_free);
  int ignores_case = 0;
  if (config) git_config_get_bool(&ignores_case, config.get(), "core.ignorecase");
  if (repository) storage.locate(absl::StrCat(git_repository_path(repository.get()), "index"));
  checkout_ = std::make_shared<const Checkout>(
      Checkout{folder_, repository ? tracked_in(repository.get()) : std::vector<std::string>(), ignores_case != 0});
  only_tracked_ = false;
  git_files_.clear();
  if (config)
    add(git_files_, read_through_links(std::filesystem::path(folder_) / global_rules_path(config.get()), storage));
  const std::string shared_folder = repository ? git_repository_commondir(repository.get()) : folder_ + "/.git/";
  add(git_files_, read_through_links(shared_folder + "info/exclude", storage));
}

void IgnoreRules::read_own_files() {
  add(git_files_, disk_storage()->read(folder_ + "/.gitignore"));
  add(foresee_files_, disk_storage()->read(folder_ + "/.foreseeignore"));
}

void IgnoreRules::add(RuleFiles& files, const std::string& text) const {
  if (!text.empty()) files.push_back(std::make_shared<const RuleFile>(folder_, text, checkout_->ignores_case));
}

bool IgnoreRules::drop_blanket_rule() {
  std::vector<std::string> lines =
      absl::StrSplit(disk_storage()->read(folder_ + "/.gitignore"), absl::ByAnyChar("\r\n"));
  if (std::erase(lines, "/*") == 0 || git_files_.empty()) return false;
  git_files_.pop_back();
  add(git_files_, absl::StrJoin(lines, "\n"));
  return true;
}

bool IgnoreRules::exclude(const std::string& path) const {
  if (const std::optional<bool> verdict = verdict_of(foresee_files_, path)) return *verdict;
  return !checkout_->tracks(path) && git_ignores(path);
}

bool IgnoreRules::git_ignores(const std::string& path) const {
  return only_tracked_ || verdict_of(git_files_, path).value_or(false);
}

std::optional<bool> IgnoreRules::verdict_of(const RuleFiles& files, const std::string& path) {
  for (const auto& file : std::views::reverse(files)) {
    if (const std::optional<bool> verdict = file->verdict(path)) return verdict;
  }
  return std::nullopt;
}

}  // namespace foresee
