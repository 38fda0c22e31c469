// A folder that is indexed in the background, near the open buffers first, and kept current as its files change.
// Safe from any thread.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>

#include "project/index.hpp"
#include "project/lookup_log.hpp"
#include "project/walker.hpp"
#include "project/watcher.hpp"

namespace foresee {

struct ProjectOptions {
  std::vector<std::string> include_folders;
  uint64_t memory_bytes = uint64_t{1} << 30;
  std::string compile_commands;  // Empty for those that are found in the project.
};

class Project {
 public:
  struct Progress {
    bool indexing = true;
    size_t files_indexed = 0;
    size_t files_found = 0;
    std::string_view problem;  // Why indexing failed, until an attempt succeeds. Static text, which names no path.
  };

  // Throws InputError if `root` is no readable folder.
  Project(const std::filesystem::path& root, ProjectOptions options,
          const std::shared_ptr<const Storage>& storage = disk_storage());
  ~Project();

  const std::string& root() const { return walker_.root(); }
  std::shared_ptr<const Index> index() const;
  Progress progress() const;

  // A buffer lives at `path`, so the files near it matter most.
  void focus(std::string_view path);
  void file_changed(std::string_view path);

 private:
  enum class Level : uint8_t { Nothing, Declarations, Statistics };

  void run();
  void pause_after(const std::exception& error, std::chrono::seconds pause);
  void follow_changes();
  void start_over();
  void apply(Changes changes);
  void wake();
  void replace_codebase(Codebase codebase);
  bool build_next_shard();
  std::vector<std::pair<size_t, Level>> plan();
  void publish(bool indexing);
  void read_included_headers();

  const ProjectOptions options_;

  // What was looked for beyond the walker's listings: ignore rules, and then headers and build flags.
  const std::shared_ptr<LookupLog> rule_lookups_;
  const std::shared_ptr<LookupLog> lookups_;

  // The indexing thread's own.
  Walker walker_;
  Watcher watcher_;
  BuildFlags flags_;
  std::shared_ptr<DeclarationCache> cache_ = std::make_shared<DeclarationCache>();
  Index draft_;
  std::vector<bool> stale_;  // Of the draft's shards.
  std::vector<std::span<const SourceFile>> runs_;
  std::set<std::string> read_sources_;  // Those whose headers have been read ahead of need.
  bool draft_changed_ = false;
  bool said_memory_is_short_ = false;
  std::chrono::steady_clock::time_point published_at_;

  mutable std::mutex mutex_;
  std::shared_ptr<const Index> published_;
  Progress progress_;
  std::deque<std::string> foci_;
  std::set<std::string> saved_folders_;
  std::condition_variable stopped_;

  std::atomic<bool> woken_ = false;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace foresee
