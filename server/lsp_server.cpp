#include "server/lsp_server.hpp"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <climits>
#include <limits>

#include "server/lsp_session.hpp"

namespace foresee {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kProgressInterval = 250ms;
constexpr std::chrono::milliseconds kClientCheckInterval = 2s;
// How long a client that has closed its end of the input may leave the output unread.
constexpr std::chrono::milliseconds kLongestStall = 4s;

// A hang-up ends the wait too, so with no event it asks for just that.
bool wait_for(int fd, short event, std::chrono::milliseconds timeout) {
  pollfd watched{fd, event, 0};
  return poll(&watched, 1, static_cast<int>(timeout.count())) > 0;
}

// Some editors hand over descriptors that do not block.
bool may_retry() { return errno == EINTR || errno == EAGAIN; }

bool process_exists(int64_t id) {
  return id > 0 && id <= std::numeric_limits<pid_t>::max() && (kill(static_cast<pid_t>(id), 0) == 0 || errno == EPERM);
}

// No call here blocks for long, since a child of the editor may hold the pipes open after the editor has died.
class Server {
 public:
  Server(Completer& completer, int input_fd, int output_fd)
      : input_fd_(input_fd),
        output_fd_(output_fd),
        session_(completer, [this](std::string_view bytes) { send(bytes); }) {}

  int run() {
    std::vector<char> buffer(256 << 10);
    Clock::time_point next_report;
    while (output_open_ && !session_.finished()) {
      if (wait_for(input_fd_, POLLIN, session_.shows_progress() ? kProgressInterval : kClientCheckInterval)) {
        const ssize_t count = read(input_fd_, buffer.data(), buffer.size());
        if (count == 0 || (count < 0 && !may_retry())) break;
        if (count > 0) session_.receive({buffer.data(), static_cast<size_t>(count)});
      } else if (client_has_died()) {
        break;
      }
      if (const auto now = Clock::now(); now >= next_report) {
        session_.report_progress();
        next_report = now + kProgressInterval;
      }
    }
    return session_.exit_status();
  }

 private:
  void send(std::string_view bytes) {
    client_seen_ = client_seen_ || process_exists(session_.client_process());
    for (Clock::time_point written_at = Clock::now(); output_open_ && !bytes.empty();) {
      if (!wait_for(output_fd_, POLLOUT, kClientCheckInterval)) {
        const bool is_abandoned = Clock::now() - written_at >= kLongestStall && wait_for(input_fd_, 0, 0ms);
        output_open_ = !is_abandoned && !client_has_died();
        continue;
      }
      // A pipe that is ready takes this much without blocking.
      const ssize_t count = write(output_fd_, bytes.data(), std::min<size_t>(bytes.size(), PIPE_BUF));
      output_open_ = count >= 0 || may_retry();
      bytes.remove_prefix(std::max<ssize_t>(count, 0));
      written_at = Clock::now();
    }
  }

  bool client_has_died() const { return client_seen_ && !process_exists(session_.client_process()); }

  const int input_fd_;
  const int output_fd_;
  LspSession session_;
  bool output_open_ = true;
  // From inside a container the client's process is never visible, which must not pass for its death.
  bool client_seen_ = false;
};

}  // namespace

int run_lsp(Completer& completer, int input_fd, int output_fd) { return Server(completer, input_fd, output_fd).run(); }

}  // namespace foresee
