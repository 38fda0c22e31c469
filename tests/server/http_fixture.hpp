// A server on a free loopback port, and a client plain enough to stall or to send what a library would not.
#pragma once

#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "server/http_server.hpp"
#include "tests/server/fake_completer.hpp"

namespace foresee {

struct HttpReply {
  int status = 0;  // 0 when the connection ended first.
  std::string head;
  std::string body;

  nlohmann::json json() const { return nlohmann::json::parse(body); }
  std::string message() const { return json().at("error").at("message"); }
};

constexpr char kLocalHost[] = "Host: localhost:7878\r\n";

inline std::string request_text(const std::string& start, const std::string& body = "",
                                const std::string& headers = kLocalHost) {
  return start + " HTTP/1.1\r\n" + headers + "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

class TestClient {
 public:
  explicit TestClient(int port) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }
  TestClient(const TestClient&) = delete;
  ~TestClient() { close(socket_); }

  bool send(std::string_view bytes) const {
    return ::send(socket_, bytes.data(), bytes.size(), 0) == std::ssize(bytes);
  }

  HttpReply receive() {
    constexpr std::string_view kLength = "Content-Length: ";
    while (pending_.find("\r\n\r\n") == std::string::npos) {
      if (!read_more()) return {};
    }
    const std::string head = pending_.substr(0, pending_.find("\r\n\r\n") + 4);
    const size_t length = std::stoul(head.substr(head.find(kLength) + kLength.size()));
    while (pending_.size() < head.size() + length) {
      if (!read_more()) return {};
    }
    HttpReply reply{std::stoi(head.substr(head.find(' '))), head, pending_.substr(head.size(), length)};
    pending_.erase(0, head.size() + length);
    return reply;
  }

  HttpReply ask(std::string_view request) { return send(request) ? receive() : HttpReply{}; }

 private:
  bool read_more() {
    char bytes[16384];
    const ssize_t count = recv(socket_, bytes, sizeof bytes, 0);
    if (count > 0) pending_.append(bytes, count);
    return count > 0;
  }

  const int socket_;
  std::string pending_;
};

class HttpFixture : public testing::Test {
 protected:
  ~HttpFixture() override { stop(); }

  // The server starts on first use, so that a test can set up the completer and the options before.
  int port() {
    if (!server_) {
      server_.emplace(completer, options);
      thread_ = std::thread([this] { server_->run(); });
    }
    return server_->port();
  }
  void stop() {
    if (!thread_.joinable()) return;
    server_->stop();
    thread_.join();
  }

  HttpReply ask(const std::string& request) { return TestClient(port()).ask(request); }
  HttpReply get(const std::string& path, const std::string& headers = kLocalHost) {
    return ask(request_text("GET " + path, "", headers));
  }
  HttpReply post(const std::string& path, const std::string& body, const std::string& headers = kLocalHost) {
    return ask(request_text("POST " + path, body, headers));
  }

  FakeCompleter completer;
  HttpOptions options{.port = 0};

 private:
  std::optional<HttpServer> server_;
  std::thread thread_;
};

}  // namespace foresee
