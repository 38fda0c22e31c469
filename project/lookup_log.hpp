// A storage that notes each path it is asked for, found or not, so that whatever was worked out from the answers can be
// redone when they change. Safe from any thread.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <mutex>
#include <set>

#include "project/codebase.hpp"

namespace foresee {

class LookupLog : public Storage {
 public:
  // `on_new_path` is called on the thread that asks.
  LookupLog(std::shared_ptr<const Storage> storage, std::function<void()> on_new_path);

  std::optional<SourceFile> locate(const std::string& path) const override;
  std::string read(const std::string& path) const override;
  std::vector<std::string> list(const std::string& folder) const override { return storage_->list(folder); }

  std::set<std::string> take_new_paths();
  // Whether any of these has changed since it was noted, or last asked about here.
  bool has_changed(const std::set<std::string>& paths);
  size_t size() const;
  void clear();
  // For before the owner of `on_new_path` goes, since an index can outlive its project.
  void stop_reporting();

 private:
  void note(const std::string& path) const;

  std::shared_ptr<const Storage> storage_;
  std::function<void()> on_new_path_;
  mutable std::mutex mutex_;
  mutable absl::flat_hash_map<std::string, uint64_t> versions_;
  mutable std::set<std::string> new_paths_;
};

}  // namespace foresee
