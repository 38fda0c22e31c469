#include "project/history.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "project/git.hpp"
#include "project/ignore_rules.hpp"

namespace foresee {
namespace {

constexpr size_t kMostOrdinaryFiles = 6;
constexpr int kDeepestFolder = 200;

using Tree = git::Owned<git_tree>;

bool is_file(const git_tree_entry* entry) {
  const git_filemode_t mode = git_tree_entry_filemode(entry);
  return mode == GIT_FILEMODE_BLOB || mode == GIT_FILEMODE_BLOB_EXECUTABLE;
}

bool lists(const Codebase& codebase, std::string_view path) {
  return std::ranges::binary_search(codebase.files, path, {}, &SourceFile::path);
}

// Whether half of what the changes add is lines that they also remove, which nobody types.
bool only_moves_text(const std::vector<Change>& changes) {
  constexpr size_t kLongestCommonLine = 12;
  absl::flat_hash_set<std::string_view> removed;
  std::vector<std::string_view> added;
  for (const Change& change : changes) {
    for (const TextEdit& edit : change.edits) {
      const std::string_view gone = std::string_view(change.before).substr(edit.begin, edit.end - edit.begin);
      for (const std::string_view line : absl::StrSplit(gone, '\n')) removed.insert(absl::StripAsciiWhitespace(line));
      for (const std::string_view line : absl::StrSplit(edit.text, '\n'))
        added.push_back(absl::StripAsciiWhitespace(line));
    }
  }
  size_t moved_bytes = 0, added_bytes = 0;
  for (const std::string_view line : added) {
    added_bytes += line.size();
    if (line.size() > kLongestCommonLine && removed.contains(line)) moved_bytes += line.size();
  }
  return 2 * moved_bytes >= added_bytes;
}

// Which paths may come out of history. For one thread at a time.
class Admission {
 public:
  explicit Admission(const Codebase& present) : present_(present) {}

  bool allows(const std::string& path) {
    if (lists(present_, path)) return true;
    const auto [verdict, is_new] = verdicts_.try_emplace(path);
    if (is_new && is_within(path, present_.root)) {
      const std::optional<IgnoreRules>& rules = rules_of(std::string(folder_of(path)));
      // A source that is there today and yet is not listed has been left out on purpose.
      verdict->second = rules && !rules->exclude(path) && !(is_source_name(path) && present_.storage->locate(path));
    }
    return verdict->second;
  }

 private:
  // Nothing for a folder that is excluded.
  const std::optional<IgnoreRules>& rules_of(const std::string& folder) {
    if (const auto known = rules_.find(folder); known != rules_.end()) return known->second;
    if (!is_within(folder, present_.root))
      return rules_[folder] = IgnoreRules::of_root(present_.root, *present_.storage);
    const std::optional<IgnoreRules>& outer = rules_of(std::string(folder_of(folder)));
    if (!outer || outer->exclude(folder + "/")) return rules_[folder];
    return rules_[folder] = outer->enter(folder, *present_.storage);
  }

  const Codebase& present_;
  absl::flat_hash_map<std::string, bool> verdicts_;
  std::map<std::string, std::optional<IgnoreRules>> rules_;
};

// What a commit holds under the root, by path.
struct Snapshot {
  absl::flat_hash_map<std::string, git_oid> blobs;
  std::vector<std::string> submodules;

  bool is_in_submodule(std::string_view path) const {
    return std::ranges::any_of(submodules, [&](const std::string& folder) { return is_within(path, folder); });
  }
};

}  // namespace

// An object that is missing, as in a partial clone, counts as empty.
class History::Repository {
 public:
  Repository(git::Owned<git_repository> repository, Codebase present)
      : present(std::move(present)),
        repository_(std::move(repository)),
        objects_(git::make(git_repository_odb, git_odb_free, repository_.get())),
        top_(git_repository_workdir(repository_.get())) {}

  std::vector<Commit> commits(size_t most) const {
    const std::scoped_lock lock(mutex_);
    std::vector<Commit> commits;
    // Left unsorted, a walk goes by date all the same, and need not read the whole history first.
    const auto walk = git::make(git_revwalk_new, git_revwalk_free, repository_.get());
    if (!objects_ || !walk || git_revwalk_push_head(walk.get()) != 0) return commits;
    for (git_oid id; commits.size() < most && git_revwalk_next(&id, walk.get()) == 0;) {
      const auto commit = git::make(git_commit_lookup, git_commit_free, repository_.get(), &id);
      if (!commit || git_commit_parentcount(commit.get()) != 1) continue;
      commits.push_back({git_oid_tostr_s(&id)});
      commits.back().parent_id = git_oid_tostr_s(git_commit_parent_id(commit.get(), 0));
    }
    return commits;
  }

  std::vector<std::string> modified_paths(const Commit& commit) const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> paths;
    add_modified(root_tree(commit.parent_id), root_tree(commit.id), present.root, 0, paths);
    return paths;
  }

  Snapshot snapshot(const std::string& commit_id) const {
    const std::scoped_lock lock(mutex_);
    Snapshot snapshot;
    add_all(root_tree(commit_id), present.root, 0, snapshot);
    return snapshot;
  }

  std::string read(const std::string& commit_id, const std::string& path) const {
    std::unique_lock lock(mutex_);
    const std::optional<git_oid> blob = admission_.allows(path) ? find(commit_id, path) : std::nullopt;
    lock.unlock();
    return blob ? read(*blob) : std::string();
  }

  std::string read(const git_oid& blob) const {
    if (size_of(blob).value_or(UINT64_MAX) > kLargestHeaderBytes) return {};
    const auto object = git::make(git_odb_read, git_odb_object_free, objects_.get(), &blob);
    if (!object) return {};
    return text_of_file(
        {static_cast<const char*>(git_odb_object_data(object.get())), git_odb_object_size(object.get())});
  }

  std::optional<uint64_t> size_of(const git_oid& blob) const {
    size_t size = 0;
    git_object_t type = GIT_OBJECT_INVALID;
    if (git_odb_read_header(&size, &type, objects_.get(), &blob) != 0 || type != GIT_OBJECT_BLOB) return std::nullopt;
    return size;
  }

  const Codebase present;

 private:
  std::optional<git_oid> find(const std::string& commit_id, const std::string& path) const {
    const std::string name = absl::StrCat(commit_id, ":", path.substr(std::min(top_.size(), path.size())));
    const auto object = git::make(git_revparse_single, git_object_free, repository_.get(), name.c_str());
    return object ? std::optional(*git_object_id(object.get())) : std::nullopt;
  }

  Tree tree(const git_oid& id) const { return git::make(git_tree_lookup, git_tree_free, repository_.get(), &id); }

  Tree root_tree(const std::string& commit_id) const {
    const std::optional<git_oid> id = find(commit_id, present.root);
    return id ? tree(*id) : Tree(nullptr, git_tree_free);
  }

  // libgit2's own comparison of trees would also enter the folders that are the same in both.
  void add_modified(const Tree& before, const Tree& after, const std::string& folder, int depth,
                    std::vector<std::string>& paths) const {
    for (size_t i = 0; before && after && depth < kDeepestFolder && i < git_tree_entrycount(after.get()); ++i) {
      const git_tree_entry* const now = git_tree_entry_byindex(after.get(), i);
      const git_tree_entry* const then = git_tree_entry_byname(before.get(), git_tree_entry_name(now));
      if (then == nullptr || git_oid_equal(git_tree_entry_id(then), git_tree_entry_id(now)) != 0) continue;
      const std::string path = absl::StrCat(folder, "/", git_tree_entry_name(now));
      if (git_tree_entry_type(now) == GIT_OBJECT_TREE) {
        add_modified(tree(*git_tree_entry_id(then)), tree(*git_tree_entry_id(now)), path, depth + 1, paths);
      } else if (is_file(then) && is_file(now) && is_source_name(path) && admission_.allows(path)) {
        paths.push_back(path);
      }
    }
  }

  void add_all(const Tree& entries, const std::string& folder, int depth, Snapshot& snapshot) const {
    for (size_t i = 0; entries && depth < kDeepestFolder && i < git_tree_entrycount(entries.get()); ++i) {
      const git_tree_entry* const entry = git_tree_entry_byindex(entries.get(), i);
      const std::string path = absl::StrCat(folder, "/", git_tree_entry_name(entry));
      if (git_tree_entry_type(entry) == GIT_OBJECT_TREE) {
        add_all(tree(*git_tree_entry_id(entry)), path, depth + 1, snapshot);
      } else if (git_tree_entry_type(entry) == GIT_OBJECT_COMMIT) {
        snapshot.submodules.push_back(path);
      } else if (is_file(entry) && admission_.allows(path)) {
        snapshot.blobs.emplace(path, *git_tree_entry_id(entry));
      }
    }
  }

  mutable std::mutex mutex_;  // Over what follows, but for the objects, which have a lock of their own.
  mutable Admission admission_{present};
  git::Owned<git_repository> repository_;
  git::Owned<git_odb> objects_;
  std::string top_;  // Of the checkout, with a slash after it.
};

namespace {

class PastStorage : public Storage {
 public:
  PastStorage(std::shared_ptr<const History::Repository> repository, Snapshot snapshot)
      : repository_(std::move(repository)), snapshot_(std::move(snapshot)), present_(repository_->present) {}

  std::optional<SourceFile> locate(const std::string& path) const override {
    if (snapshot_.blobs.contains(path)) return locate_blob(path);
    // A link may lead back into the project.
    std::optional<SourceFile> file = present_.storage->locate(path);
    if (file && snapshot_.blobs.contains(file->path)) return locate_blob(file->path);
    return file && came_later(file->path) ? std::nullopt : file;
  }

  std::string read(const std::string& path) const override {
    const auto blob = snapshot_.blobs.find(path);
    if (blob != snapshot_.blobs.end()) return repository_->read(blob->second);
    return came_later(path) ? std::string() : present_.storage->read(path);
  }

  std::vector<std::string> list(const std::string& folder) const override {
    std::vector<std::string> names = present_.storage->list(folder);
    std::erase_if(names, [&](const std::string& name) { return came_later(absl::StrCat(folder, "/", name)); });
    return names;
  }

  std::vector<SourceFile> sources() const {
    std::vector<SourceFile> files;
    for (const auto& [path, blob] : snapshot_.blobs) {
      const std::optional<SourceFile> file = is_source_name(path) ? locate_blob(path) : std::nullopt;
      if (file && file->size <= kLargestIndexedBytes) files.push_back(*file);
    }
    std::ranges::copy_if(present_.files, std::back_inserter(files),
                         [&](const SourceFile& file) { return snapshot_.is_in_submodule(file.path); });
    std::ranges::sort(files, {}, &SourceFile::path);
    return files;
  }

 private:
  std::optional<SourceFile> locate_blob(const std::string& path) const {
    const git_oid& blob = snapshot_.blobs.at(path);
    const std::optional<uint64_t> size = repository_->size_of(blob);
    if (!size) return std::nullopt;
    SourceFile file{path, *size};
    std::memcpy(&file.version, blob.id, sizeof file.version);
    return file;
  }

  bool came_later(const std::string& path) const {
    return lists(present_, path) && !snapshot_.blobs.contains(path) && !snapshot_.is_in_submodule(path);
  }

  std::shared_ptr<const History::Repository> repository_;
  Snapshot snapshot_;
  const Codebase& present_;
};

// Another storage, with one file saved over.
class SavedStorage : public Storage {
 public:
  SavedStorage(std::shared_ptr<const Storage> rest, SourceFile file, std::string text)
      : rest_(std::move(rest)), file_(std::move(file)), text_(std::move(text)) {}

  std::optional<SourceFile> locate(const std::string& path) const override {
    const std::optional<SourceFile> file = rest_->locate(path);
    return file && file->path == file_.path ? file_ : file;
  }
  std::string read(const std::string& path) const override { return path == file_.path ? text_ : rest_->read(path); }
  std::vector<std::string> list(const std::string& folder) const override { return rest_->list(folder); }

 private:
  std::shared_ptr<const Storage> rest_;
  SourceFile file_;
  std::string text_;
};

}  // namespace

std::shared_ptr<const History> History::open(const Codebase& codebase) {
  git::start();
  auto repository = git::make(git_repository_open_ext, git_repository_free, codebase.root.c_str(), 0U, nullptr);
  if (!repository || git_repository_is_bare(repository.get()) != 0) return nullptr;
  if (!(codebase.root + "/").starts_with(git_repository_workdir(repository.get()))) return nullptr;
  auto history = std::make_shared<const History>(std::make_shared<const Repository>(std::move(repository), codebase));
  return history->commits(1).empty() ? nullptr : history;
}

const Codebase& History::present() const { return repository_->present; }

std::vector<Commit> History::commits(size_t most) const { return repository_->commits(most); }

std::vector<std::string> History::modified_paths(const Commit& commit) const {
  return repository_->modified_paths(commit);
}

Change History::change(const Commit& commit, const std::string& path) const {
  Change change{path, repository_->read(commit.parent_id, path)};
  change.edits = find_edits(change.before, repository_->read(commit.id, path));
  return change;
}

std::vector<Change> History::ordinary_changes(const Commit& commit) const {
  std::vector<std::string> paths = modified_paths(commit);
  if (paths.size() > kMostOrdinaryFiles) return {};
  std::ranges::stable_partition(paths, [](const std::string& path) { return path.ends_with(".h"); });
  std::vector<Change> changes;
  size_t changed_lines = 0;
  for (const std::string& path : paths) {
    Change made = change(commit, path);
    changed_lines += count_changed_lines(made.before, apply_edits(made.before, made.edits));
    if (changed_lines > kMostTypedLines) return {};
    std::erase_if(made.edits, [&](const TextEdit& edit) { return !is_typed(made.before, edit); });
    if (!made.edits.empty()) changes.push_back(std::move(made));
  }
  if (only_moves_text(changes)) return {};
  return changes;
}

Codebase History::before(const Commit& commit) const {
  const auto storage = std::make_shared<const PastStorage>(repository_, repository_->snapshot(commit.parent_id));
  Codebase codebase = present();
  codebase.files = storage->sources();
  codebase.storage = storage;
  return codebase;
}

Codebase with_change(Codebase codebase, const Change& change) {
  std::string text = apply_edits(change.before, change.edits);
  const SourceFile saved{change.path, text.size(), std::hash<std::string>()(text)};
  std::ranges::replace_if(codebase.files, [&](const SourceFile& file) { return file.path == saved.path; }, saved);
  codebase.storage = std::make_shared<const SavedStorage>(codebase.storage, saved, std::move(text));
  return codebase;
}

}  // namespace foresee
