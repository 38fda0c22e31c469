#include "project/watcher.hpp"

#include <absl/strings/str_cat.h>
#include <spdlog/spdlog.h>
#include <uv.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "project/ignore_rules.hpp"

namespace foresee {
namespace {

// The entries of a sorted container of paths that lie below a folder.
template <typename Paths>
auto below(Paths& paths, const std::string& folder) {
  return std::ranges::subrange(paths.lower_bound(folder + '/'), paths.lower_bound(folder + static_cast<char>('/' + 1)));
}

bool is_folder(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

}  // namespace

struct Watcher::Loop {
  struct Watch {
    uv_fs_event_t handle;
    std::string folder;
    bool holds_sources = false;  // Otherwise it lies on the way to a watched path.
    bool is_broken = false;
  };
  struct Closer {
    void operator()(Watch* watch) const {
      uv_close(reinterpret_cast<uv_handle_t*>(&watch->handle),
               [](uv_handle_t* handle) { delete static_cast<Watch*>(handle->data); });
    }
  };
  using Watches = std::map<std::string, std::unique_ptr<Watch, Closer>>;

  static Loop& of(const uv_loop_t* loop) { return *static_cast<Loop*>(loop->data); }

  static void on_event(uv_fs_event_t* handle, const char* name, int events, int status) {
    // The kernel's queue holds 16,384 events by default, and libuv does not say when it has overflowed.
    constexpr size_t kSuspiciousCount = 8000;
    Loop& self = of(handle->loop);
    Watch& watch = *static_cast<Watch*>(handle->data);
    self.changes.everything |= ++self.event_count > kSuspiciousCount;
    try {
      if (status < 0) self.mark_broken(watch, status);
      if (status < 0 || name == nullptr) return self.note_all_of(watch);
      const std::string path = absl::StrCat(watch.folder, "/", name);
      if (!watch.holds_sources) {
        self.touched.insert(path);
      } else if (self.affects_sources(path, events)) {
        self.changes.folders.insert(watch.folder);
      }
    } catch (const std::bad_alloc&) {  // It must not pass through libuv.
      self.changes.everything = true;
    }
  }

  // A build writes many files that are no source.
  bool affects_sources(const std::string& path, int events) const {
    return is_source_name(path) || std::ranges::count(kRuleFileNames, file_name_of(path)) > 0 ||
           ((events & UV_RENAME) != 0 && (source_folders.contains(path) || is_folder(path)));
  }

  void note_all_of(const Watch& watch) { (watch.holds_sources ? changes.folders : touched).insert(watch.folder); }

  void mark_broken(Watch& watch, int error) {
    watch.is_broken = may_have_broken = true;
    if (!std::exchange(has_warned, true))
      spdlog::warn("cannot watch {} ({}); it is checked every few seconds", watch.folder, uv_strerror(error));
  }

  // Always anew: a watch follows its folder, and the one at this path may be another by now.
  void start(const std::string& folder, bool holds_sources) {
    std::unique_ptr<Watch, Closer> watch(new Watch{{}, folder, holds_sources});
    uv_fs_event_init(&loop, &watch->handle);
    watch->handle.data = watch.get();
    if (const int error = uv_fs_event_start(&watch->handle, on_event, folder.c_str(), 0)) mark_broken(*watch, error);
    (holds_sources ? source_folders : ways)[folder] = std::move(watch);
  }

  // From the top, so that a folder which is made meanwhile is either found or reported.
  void watch_way_to(const std::string& path) {
    for (size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
      const std::string folder = path.substr(0, end);
      if (ways.contains(folder)) continue;
      if (!is_folder(folder)) return;
      start(folder, false);
    }
  }

  void report_paths_through(const std::string& place) {
    if (paths.contains(place)) changes.paths.insert(place);
    const auto outdated = below(ways, place);
    ways.erase(outdated.begin(), outdated.end());
    ways.erase(place);
    for (const std::string& path : below(paths, place)) {
      watch_way_to(path);
      changes.paths.insert(path);
    }
  }

  void poll_broken() {
    may_have_broken = false;
    for (const Watches* watches : {&source_folders, &ways}) {
      for (const auto& [folder, watch] : *watches) {
        if (watch->is_broken) note_all_of(*watch);
      }
    }
  }

  uv_loop_t loop{};
  uv_async_t waker{};
  uv_timer_t poller{};
  Watches source_folders;
  Watches ways;
  std::set<std::string> paths;
  std::set<std::string> touched;  // In the folders of `ways`.
  Changes changes;
  size_t event_count = 0;
  bool may_have_broken = false;
  bool is_poll_due = false;
  bool has_warned = false;
};

Watcher::Watcher() : loop_(std::make_unique<Loop>()) {
  if (const int error = uv_loop_init(&loop_->loop))
    throw InputError(std::string("cannot watch files: ") + uv_strerror(error));
  loop_->loop.data = loop_.get();
  uv_async_init(&loop_->loop, &loop_->waker, nullptr);
  uv_timer_init(&loop_->loop, &loop_->poller);
}

Watcher::~Watcher() {
  loop_->source_folders.clear();
  loop_->ways.clear();
  uv_close(reinterpret_cast<uv_handle_t*>(&loop_->waker), nullptr);
  uv_close(reinterpret_cast<uv_handle_t*>(&loop_->poller), nullptr);
  uv_run(&loop_->loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop_->loop);
}

void Watcher::watch_folder(const std::string& folder) { loop_->start(folder, true); }

void Watcher::keep_only_folders(const std::function<bool(const std::string&)>& is_wanted) {
  std::erase_if(loop_->source_folders, [&](const auto& entry) { return !is_wanted(entry.first); });
}

void Watcher::watch_path(const std::string& path) {
  loop_->paths.insert(path);
  loop_->watch_way_to(path);
}

void Watcher::forget_paths() {
  loop_->paths.clear();
  loop_->ways.clear();
}

void Watcher::wait() {
  constexpr uint64_t kPollMs = 3000;
  if (loop_->may_have_broken && uv_is_active(reinterpret_cast<uv_handle_t*>(&loop_->poller)) == 0) {
    uv_update_time(&loop_->loop);
    uv_timer_start(&loop_->poller, [](uv_timer_t* timer) { Loop::of(timer->loop).is_poll_due = true; }, kPollMs, 0);
  }
  uv_run(&loop_->loop, UV_RUN_ONCE);
}

void Watcher::wake() { uv_async_send(&loop_->waker); }

Changes Watcher::take_changes() {
  uv_run(&loop_->loop, UV_RUN_NOWAIT);
  if (std::exchange(loop_->is_poll_due, false)) loop_->poll_broken();
  for (const std::string& place : std::exchange(loop_->touched, {})) loop_->report_paths_through(place);
  loop_->event_count = 0;
  return std::exchange(loop_->changes, {});
}

}  // namespace foresee
