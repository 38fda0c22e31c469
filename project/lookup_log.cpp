#include "project/lookup_log.hpp"

#include <utility>

#include "platform/platform.hpp"

namespace foresee {

LookupLog::LookupLog(std::shared_ptr<const Storage> storage, std::function<void()> on_new_path)
    : storage_(std::move(storage)), on_new_path_(std::move(on_new_path)) {}

std::optional<SourceFile> LookupLog::locate(const std::string& path) const {
  note(path);
  std::optional<SourceFile> file = storage_->locate(path);
  if (file) note(file->path);  // Where a link leads.
  return file;
}

std::string LookupLog::read(const std::string& path) const {
  // A source that is read was either located here or found by the walker, which follows it.
  if (!is_source_name(path)) note(path);
  return storage_->read(path);
}

// Before the answer is fetched, so that a change in between counts as one.
void LookupLog::note(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  if (versions_.contains(path)) return;
  new_paths_.insert(path);
  versions_[path] = file_version(path);
  if (on_new_path_) on_new_path_();
}

std::set<std::string> LookupLog::take_new_paths() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(new_paths_, {});
}

bool LookupLog::has_changed(const std::set<std::string>& paths) {
  bool changed = false;
  for (const std::string& path : paths) {
    const uint64_t version = file_version(path);
    const std::scoped_lock lock(mutex_);
    const auto noted = versions_.find(path);
    changed |= noted != versions_.end() && std::exchange(noted->second, version) != version;
  }
  return changed;
}

size_t LookupLog::size() const {
  const std::scoped_lock lock(mutex_);
  return versions_.size();
}

void LookupLog::clear() {
  const std::scoped_lock lock(mutex_);
  versions_.clear();
  new_paths_.clear();
}

void LookupLog::stop_reporting() {
  const std::scoped_lock lock(mutex_);
  on_new_path_ = nullptr;
}

}  // namespace foresee
