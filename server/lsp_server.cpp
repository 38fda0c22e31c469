#include "server/lsp_server.hpp"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <limits>

#include "server/lsp_session.hpp"

namespace foresee {
namespace {

constexpr std::chrono::milliseconds kProgressInterval{250};
constexpr std::chrono::milliseconds kClientCheckInterval{2000};

bool wait_for(int fd, short event, int timeout_ms) {
  pollfd watched{fd, event, 0};
  return poll(&watched, 1, timeout_ms) > 0;
}

// Some editors hand over descriptors that do not block.
bool may_retry() { return errno == EINTR || errno == EAGAIN; }

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(fd, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (may_retry()) {
      wait_for(fd, POLLOUT, -1);
    } else {
      return false;
    }
  }
  return true;
}

bool process_exists(int64_t id) {
  return id > 0 && id <= std::numeric_limits<pid_t>::max() && (kill(static_cast<pid_t>(id), 0) == 0 || errno == EPERM);
}

}  // namespace

int run_lsp(Completer& completer, int input_fd, int output_fd) {
  bool output_open = true;
  LspSession session(completer,
                     [&](std::string_view bytes) { output_open = output_open && write_all(output_fd, bytes); });
  std::vector<char> buffer(256 << 10);
  // From inside a container the client's process is never visible, which must not pass for its death.
  bool client_seen = false;
  std::chrono::steady_clock::time_point next_report;
  while (output_open && !session.finished()) {
    const auto timeout = session.shows_progress() ? kProgressInterval : kClientCheckInterval;
    if (wait_for(input_fd, POLLIN, static_cast<int>(timeout.count()))) {
      const ssize_t count = read(input_fd, buffer.data(), buffer.size());
      if (count == 0 || (count < 0 && !may_retry())) break;
      if (count > 0) session.receive({buffer.data(), static_cast<size_t>(count)});
      client_seen = client_seen || process_exists(session.client_process());
    } else if (client_seen && !process_exists(session.client_process())) {
      break;
    }
    if (const auto now = std::chrono::steady_clock::now(); now >= next_report) {
      session.report_progress();
      next_report = now + kProgressInterval;
    }
  }
  return session.exit_status();
}

}  // namespace foresee
