// A bounded set of client sockets, each on a thread of its own, so that a slow client delays nobody else.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <list>
#include <mutex>
#include <string_view>
#include <thread>

namespace foresee {

// Reads and writes a socket that someone else closes. Past the deadline both fail.
class Connection {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr Clock::time_point kNotWaiting = Clock::time_point::max();

  explicit Connection(int socket);

  int socket() const { return socket_; }
  void allow(std::chrono::seconds time) { deadline_ = Clock::now() + time; }
  bool past_deadline() const { return Clock::now() >= deadline_; }
  // When it began to wait for its client, if it is waiting now. Safe from any thread.
  Clock::time_point waiting_since() const { return waiting_since_; }

  bool has_buffered_input() const { return !buffered_.empty(); }
  // False at the end of the input.
  bool wait_for_input();
  ssize_t read(char* bytes, size_t size);
  ssize_t write(const char* bytes, size_t size);
  // Closing a socket with input unread resets it, and a client that is still sending would never see the reply.
  void finish_and_drain();

 private:
  ssize_t receive(char* bytes, size_t size);
  // After a call that failed: waits if it would have blocked, and says whether to try again.
  bool can_retry(short poll_event);

  const int socket_;
  Clock::time_point deadline_;
  std::atomic<Clock::time_point> waiting_since_ = kNotWaiting;
  char buffer_[4096];
  std::string_view buffered_;
};

class ConnectionSet {
 public:
  ConnectionSet(size_t capacity, std::function<void(Connection&)> serve)
      : capacity_(capacity), serve_(std::move(serve)) {}
  ~ConnectionSet() { close_all(); }

  // When full, drops the connection that has waited longest for its client. If all are busy it returns false, and the
  // socket stays the caller's. One thread makes both of these calls.
  bool adopt(int socket);
  // Returns once every thread has ended.
  void close_all();

 private:
  enum class State { Open, Dropped, Closed };
  struct Entry {
    explicit Entry(int socket) : connection(socket) {}
    Connection connection;
    State state = State::Open;
    std::thread thread;
  };

  bool make_room();
  void serve_and_close(Entry& entry);
  static void drop(Entry& entry);

  const size_t capacity_;
  const std::function<void(Connection&)> serve_;
  std::mutex mutex_;  // Guards each entry's state, so that no socket is shut down after its number is reused.
  std::list<Entry> entries_;
};

}  // namespace foresee
