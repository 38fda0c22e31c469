// The daemon's HTTP side, as docs/api.md describes it. A failed request never ends the server.
#pragma once

#include <memory>
#include <string>

#include "engine/completer.hpp"

namespace foresee {

struct HttpOptions {
  std::string host = "127.0.0.1";
  int port = 7878;    // 0 takes a free one.
  std::string token;  // When set, it replaces the Host and same-user checks.
};

class HttpServer {
 public:
  // Binds. Throws a std::runtime_error that names the cause: a taken port, a bad host or token, or a host beyond
  // loopback with no token. The completer must outlive the server.
  HttpServer(Completer& completer, HttpOptions options);
  ~HttpServer();

  int port() const;
  std::string url() const;

  // Serves until stop(), and then waits only for the calls that are inside the completer.
  void run();
  // Safe from any thread, also before run(), but not from a signal handler.
  void stop();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace foresee
