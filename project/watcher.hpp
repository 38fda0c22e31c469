// Tells which folders and paths may have changed. Only wake() may be called from another thread.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

namespace foresee {

struct Changes {
  std::set<std::string> folders;  // In which a source, a folder or an ignore rule has changed.
  std::set<std::string> paths;    // Of those given to watch_path().
  bool everything = false;        // Events may have been lost.
};

// What the system will not watch is reported as changed every few seconds.
class Watcher {
 public:
  Watcher();
  ~Watcher();

  void watch_folder(const std::string& folder);
  void keep_only_folders(const std::function<bool(const std::string&)>& is_wanted);

  // The path need not exist. It is also reported when a folder or link on the way to it comes, goes or is replaced.
  void watch_path(const std::string& path);
  void forget_paths();

  // Sleeps until something changes or wake() is called.
  void wait();
  void wake();
  Changes take_changes();

 private:
  struct Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace foresee
