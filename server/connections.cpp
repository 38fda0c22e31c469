#include "server/connections.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace foresee {

Connection::Connection(int socket) : socket_(socket) { fcntl(socket, F_SETFL, O_NONBLOCK); }

bool Connection::wait_for_input() {
  if (buffered_.empty()) {
    const ssize_t count = receive(buffer_, sizeof buffer_);
    buffered_ = {buffer_, static_cast<size_t>(std::max<ssize_t>(count, 0))};
  }
  return !buffered_.empty();
}

ssize_t Connection::read(char* bytes, size_t size) {
  // Headers are read a byte at a time, and bodies in blocks that need no buffer.
  if (buffered_.empty() && size >= sizeof buffer_) return receive(bytes, size);
  if (!wait_for_input()) return -1;
  const size_t count = buffered_.copy(bytes, size);
  buffered_.remove_prefix(count);
  return static_cast<ssize_t>(count);
}

ssize_t Connection::write(const char* bytes, size_t size) {
  for (;;) {
    const ssize_t count = send(socket_, bytes, size, 0);
    if (count >= 0 || !can_retry(POLLOUT)) return count;
  }
}

void Connection::finish_and_drain() {
  shutdown(socket_, SHUT_WR);
  while (wait_for_input()) buffered_ = {};
}

ssize_t Connection::receive(char* bytes, size_t size) {
  while (!past_deadline()) {
    const ssize_t count = recv(socket_, bytes, size, 0);
    if (count >= 0 || !can_retry(POLLIN)) return count;
  }
  return -1;
}

bool Connection::can_retry(short poll_event) {
  if (errno != EAGAIN && errno != EINTR) return false;
  const Clock::time_point now = Clock::now();
  if (now >= deadline_) return false;
  pollfd watched{socket_, poll_event, 0};
  waiting_since_ = now;
  poll(&watched, 1, static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(deadline_ - now).count()));
  waiting_since_ = kNotWaiting;
  return true;
}

bool ConnectionSet::adopt(int socket) {
  const std::lock_guard lock(mutex_);
  if (!make_room()) return false;
  try {
    std::list<Entry> added;
    Entry& entry = added.emplace_back(socket);
    entry.thread = std::thread([this, &entry] { serve_and_close(entry); });
    entries_.splice(entries_.end(), added);
  } catch (const std::exception&) {  // There is no memory for it.
    return false;
  }
  return true;
}

void ConnectionSet::close_all() {
  {
    const std::lock_guard lock(mutex_);
    std::ranges::for_each(entries_, drop);
  }
  for (Entry& entry : entries_) entry.thread.join();
  entries_.clear();
}

bool ConnectionSet::make_room() {
  std::erase_if(entries_, [](Entry& entry) {
    if (entry.state == State::Closed) entry.thread.join();
    return entry.state == State::Closed;
  });
  if (static_cast<size_t>(std::ranges::count(entries_, State::Open, &Entry::state)) < capacity_) return true;
  const auto waiting_since = [](const Entry& entry) {
    return entry.state == State::Open ? entry.connection.waiting_since() : Connection::kNotWaiting;
  };
  Entry& idlest = *std::ranges::min_element(entries_, {}, waiting_since);
  if (waiting_since(idlest) == Connection::kNotWaiting) return false;
  drop(idlest);
  return true;
}

void ConnectionSet::serve_and_close(Entry& entry) {
  serve_(entry.connection);
  const std::lock_guard lock(mutex_);
  close(entry.connection.socket());
  entry.state = State::Closed;
}

void ConnectionSet::drop(Entry& entry) {
  if (entry.state != State::Open) return;
  shutdown(entry.connection.socket(), SHUT_RDWR);
  entry.state = State::Dropped;
}

}  // namespace foresee
