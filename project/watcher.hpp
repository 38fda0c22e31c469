// Tells which folders have changed. Only wake() may be called from another thread.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <set>
#include <string>

namespace foresee {

struct Changes {
  std::set<std::string> folders;
  bool everything = false;  // An ignore rule changed, or events may have been lost.
  bool build_flags = false;

  bool any() const { return everything || build_flags || !folders.empty(); }
};

class Watcher {
 public:
  Watcher();
  ~Watcher();

  // A folder that the system will not watch is reported as changed every few seconds.
  void watch(const std::string& folder);
  void keep_only(const std::function<bool(const std::string&)>& is_wanted);

  // Sleeps until something changes or wake() is called.
  void wait();
  void wake();
  Changes take_changes();

 private:
  struct Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace foresee
