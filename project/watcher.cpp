#include "project/watcher.hpp"

#include <spdlog/spdlog.h>
#include <uv.h>

#include <map>

#include "project/walker.hpp"

namespace foresee {

struct Watcher::Loop {
  struct Watch {
    uv_fs_event_t handle;
    std::string folder;
  };

  static Loop& of(const uv_loop_t* loop) { return *static_cast<Loop*>(loop->data); }

  static void on_event(uv_fs_event_t* handle, const char* file_name, int events, int /*status*/) {
    // The kernel's queue holds 16,384 events by default, and libuv does not say when it has overflowed.
    constexpr size_t kSuspiciousCount = 8000;
    Loop& self = of(handle->loop);
    const std::string_view name = file_name == nullptr ? "" : file_name;
    self.changes.everything |=
        ++self.event_count > kSuspiciousCount || name == ".gitignore" || name == ".foreseeignore";
    self.changes.build_flags |= name == "compile_commands.json" || name == "compile_flags.txt";
    // A build writes many files that are no source. What has no extension may be a folder.
    const bool is_noise = name.ends_with(".o") || name.ends_with(".d") || name.ends_with(".swp") || name.ends_with('~');
    if (is_source_name(name) || ((events & UV_RENAME) != 0 && !is_noise)) {
      self.changes.folders.insert(static_cast<Watch*>(handle->data)->folder);
    }
  }

  static void close(Watch* watch) {
    uv_close(reinterpret_cast<uv_handle_t*>(&watch->handle),
             [](uv_handle_t* handle) { delete static_cast<Watch*>(handle->data); });
  }

  uv_loop_t loop{};
  uv_async_t waker{};
  uv_timer_t poller{};
  std::map<std::string, Watch*> watches;
  std::set<std::string> polled;
  Changes changes;
  size_t event_count = 0;
};

Watcher::Watcher() : loop_(std::make_unique<Loop>()) {
  if (const int error = uv_loop_init(&loop_->loop))
    throw InputError(std::string("cannot watch files: ") + uv_strerror(error));
  loop_->loop.data = loop_.get();
  uv_async_init(&loop_->loop, &loop_->waker, nullptr);
  uv_timer_init(&loop_->loop, &loop_->poller);
}

Watcher::~Watcher() {
  keep_only([](const std::string&) { return false; });
  uv_close(reinterpret_cast<uv_handle_t*>(&loop_->waker), nullptr);
  uv_close(reinterpret_cast<uv_handle_t*>(&loop_->poller), nullptr);
  uv_run(&loop_->loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop_->loop);
}

// Always anew: the folder at this path may not be the one that was watched.
void Watcher::watch(const std::string& folder) {
  auto* const watch = new Loop::Watch{{}, folder};
  uv_fs_event_init(&loop_->loop, &watch->handle);
  watch->handle.data = watch;
  const int error = uv_fs_event_start(&watch->handle, Loop::on_event, folder.c_str(), 0);
  if (Loop::Watch* const old = std::exchange(loop_->watches[folder], watch)) Loop::close(old);
  if (error == 0) {
    loop_->polled.erase(folder);
    return;
  }
  if (loop_->polled.empty())
    spdlog::warn("cannot watch {} ({}); it is checked every few seconds", folder, uv_strerror(error));
  loop_->polled.insert(folder);
}

void Watcher::keep_only(const std::function<bool(const std::string&)>& is_wanted) {
  std::erase_if(loop_->watches,
                [&](const auto& entry) { return !is_wanted(entry.first) && (Loop::close(entry.second), true); });
  std::erase_if(loop_->polled, std::not_fn(is_wanted));
}

void Watcher::wait() {
  constexpr uint64_t kPollMs = 3000;
  if (!loop_->polled.empty() && uv_is_active(reinterpret_cast<uv_handle_t*>(&loop_->poller)) == 0) {
    const auto poll = [](uv_timer_t* timer) {
      Loop& self = Loop::of(timer->loop);
      self.changes.folders.insert(self.polled.begin(), self.polled.end());
    };
    uv_update_time(&loop_->loop);
    uv_timer_start(&loop_->poller, poll, kPollMs, 0);
  }
  uv_run(&loop_->loop, UV_RUN_ONCE);
}

void Watcher::wake() { uv_async_send(&loop_->waker); }

Changes Watcher::take_changes() {
  uv_run(&loop_->loop, UV_RUN_NOWAIT);
  loop_->event_count = 0;
  return std::exchange(loop_->changes, {});
}

}  // namespace foresee
