// cpp-httplib listens, parses and writes. Connections are ours: its pool lets idle ones use up the workers, wakes a
// hundred times a second for each, and cannot be stopped while one is stalled.
#include "server/http_server.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <httplib.h>
#include <spdlog/spdlog.h>

#include "platform/platform.hpp"
#include "server/access.hpp"
#include "server/connections.hpp"
#include "server/json_reader.hpp"
#include "server/playground.hpp"
#include "server/replies.hpp"
#include "server/routes.hpp"

namespace foresee {
namespace {

using namespace std::chrono_literals;
using httplib::Request;
using httplib::Response;

// docs/security.md lists these limits.
constexpr size_t kMib = 1 << 20;
constexpr size_t kMaxConnections = 128;  // macOS starts a process with 256 descriptors.
constexpr size_t kMaxQueuedRequests = 64;
constexpr size_t kOwnBodyBytes = kMib;  // Beyond this a body draws on the shared bytes.
constexpr size_t kSharedBodyBytes = 64 * kMib;
constexpr std::chrono::seconds kIdleTime = 300s;
constexpr std::chrono::seconds kTransferTime = 10s;
constexpr std::chrono::seconds kDrainTime = 2s;
constexpr char kBusyMessage[] = "the daemon is overloaded; try again";

// A share of something bounded, given back at the end of the scope.
class Lease {
 public:
  Lease(std::atomic<size_t>& in_use, size_t limit) : in_use_(in_use), limit_(limit) {}
  Lease(const Lease&) = delete;
  ~Lease() { in_use_ -= held_; }

  void grow_to(size_t amount) {
    if (amount <= held_) return;
    const size_t total = in_use_ += amount - held_;
    held_ = amount;
    if (total > limit_) throw HttpError(503, kBusyMessage);
  }

 private:
  std::atomic<size_t>& in_use_;
  const size_t limit_;
  size_t held_ = 0;
};

// One connection as cpp-httplib sees it, with what is kept between its requests.
struct Client final : httplib::Stream {
  Client(Connection& connection, bool same_user) : connection(connection), same_user(same_user) {}

  // After a reply cpp-httplib would read an unwanted body to its end. Failing that read closes the connection.
  ssize_t read(char* bytes, size_t size) override { return replied ? -1 : connection.read(bytes, size); }
  ssize_t write(const char* bytes, size_t size) override { return connection.write(bytes, size); }
  bool is_readable() const override { return connection.has_buffered_input(); }
  bool wait_readable() const override { return connection.wait_for_input(); }
  bool wait_writable() const override { return true; }
  socket_t socket() const override { return connection.socket(); }
  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    httplib::detail::get_remote_ip_and_port(socket(), ip, port);
  }
  void get_local_ip_and_port(std::string& ip, int& port) const override {
    httplib::detail::get_local_ip_and_port(socket(), ip, port);
  }
  time_t duration() const override { return 0; }

  Connection& connection;
  const bool same_user;
  bool replied = false;
  bool closing = false;
  JsonReader json;
};

// cpp-httplib gives a handler no way to reach its stream.
thread_local Client* current_client = nullptr;

struct RunAtOnce final : httplib::TaskQueue {
  bool enqueue(std::function<void()> task) override {
    task();
    return true;
  }
  void shutdown() override {}
};

struct Address {
  std::string numeric;
  bool loopback = false;
};

Address resolve(const std::string& host) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), nullptr, &hints, &found)) {
    throw std::runtime_error(absl::StrCat("cannot resolve the host '", host, "': ", gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  // Client settings say 127.0.0.1, while `localhost` may resolve to ::1 first.
  const addrinfo* chosen = found;
  while (chosen && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
  if (!chosen) chosen = found;
  char numeric[NI_MAXHOST] = "";
  getnameinfo(chosen->ai_addr, chosen->ai_addrlen, numeric, sizeof numeric, nullptr, 0, NI_NUMERICHOST);
  return {numeric, absl::StartsWith(numeric, "127.") || std::string_view(numeric) == "::1"};
}

// A header loses its last blanks and holds no control characters, and cpp-httplib decodes its `%41`.
void check_token(const std::string& token) {
  if (token.empty() ||
      (httplib::detail::fields::is_field_value("Bearer " + token) && httplib::decode_path_component(token) == token))
    return;
  throw std::runtime_error(
      "FORESEE_TOKEN could never be sent: it must not end in a blank, or hold a control character or an escape such as "
      "%41");
}

std::string_view header(const Request& request, const char* name) {
  const auto found = request.headers.find(name);
  return found == request.headers.end() ? std::string_view() : found->second;
}

// Every body is taken as it is and every reply sent whole.
void ignore_forms_and_ranges(Request& request) {
  if (request.is_multipart_form_data()) request.headers.erase("Content-Type");
  request.ranges.clear();
}

void check_body_size(const Route& route, size_t bytes) {
  if (bytes <= route.max_body_mib * kMib) return;
  throw HttpError(413, absl::StrCat("the body is over ", route.max_body_mib, " MiB, the limit for ", route.path));
}

void set_error(Response& response, int status, std::string_view message) {
  response.status = status;
  response.set_content(error_json(message), "application/json");
  if (status == 401) response.set_header("WWW-Authenticate", "Bearer");
  if (status == 503) response.set_header("Retry-After", "1");
}

void report_exception(const Request&, Response& response, std::exception_ptr exception) {
  try {
    std::rethrow_exception(std::move(exception));
  } catch (const HttpError& error) {
    spdlog::debug("refused a request with {}: {}", error.status, error.what());
    set_error(response, error.status, error.what());
  } catch (const BadRequest& error) {
    set_error(response, 400, error.what());
  } catch (const std::exception& error) {
    if (is_out_of_memory(error)) return set_error(response, 503, "the daemon is out of memory");
    // Its message might quote the buffer.
    spdlog::error("a request failed with an exception of type {}", typeid(error).name());
    set_error(response, 500, "the engine failed on this request");
  }
}

std::string busy_reply() {
  const std::string body = error_json(kBusyMessage);
  return absl::StrCat(
      "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nRetry-After: 1\r\n"
      "Content-Type: application/json\r\nContent-Length: ",
      body.size(), "\r\n\r\n", body);
}

// For the requests that cpp-httplib turns down by itself.
void explain_error(const Request&, Response& response) {
  if (!response.body.empty()) return;
  set_error(response, response.status,
            absl::StrCat("not a usable HTTP request: ", httplib::status_message(response.status)));
}

void note_reply(const Request&, Response& response) {
  current_client->replied = true;
  current_client->closing = response.status >= 400;  // cpp-httplib has said `Connection: close`.
  current_client->connection.allow(kTransferTime);
}

}  // namespace

class HttpServer::Listener final : httplib::Server {
 public:
  Listener(Completer& completer, HttpOptions options)
      : completer_(completer), connections_(kMaxConnections, [this](Connection& connection) { serve(connection); }) {
    check_token(options.token);
    const Address address = resolve(options.host);
    if (!address.loopback && options.token.empty()) {
      throw std::runtime_error(absl::StrCat(
          "the host ", options.host, " can be reached from other machines, so it needs a token: set FORESEE_TOKEN"));
    }
    const bool is_ipv6 = absl::StrContains(address.numeric, ':');
    access_ = {is_ipv6 ? "[" + address.numeric + "]" : address.numeric, std::move(options.token)};
    configure();
    add_handlers();
    bind(address.numeric, options.port);
  }
  ~Listener() override { close_listener(); }

  int port() const { return port_; }
  std::string url() const { return absl::StrCat("http://", access_.own_host, ":", port_); }

  void run() {
    const bool stopped = listen_after_bind();
    if (!stopped) svr_sock_ = INVALID_SOCKET;  // cpp-httplib has closed it.
    connections_.close_all();
    if (!stopped) throw std::runtime_error("the system stopped accepting connections on " + url());
  }

  // Unlike Server::stop, this also works before the accept loop has started.
  void close_listener() {
    const socket_t listener = svr_sock_.exchange(INVALID_SOCKET);
    if (listener == INVALID_SOCKET) return;
    shutdown(listener, SHUT_RDWR);
    close(listener);
  }

 private:
  void configure() {
    new_task_queue = [] { return new RunAtOnce; };
    // The default is SO_REUSEPORT, with which a second daemon would silently share the port.
    set_socket_options([](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    set_tcp_nodelay(true);
    set_payload_max_length(2 * kMaxBodyMib * kMib);  // Each route's own limit comes first.
    set_keep_alive_timeout(kIdleTime);
    set_keep_alive_max_count(std::numeric_limits<int>::max());
    set_default_headers({{"X-Content-Type-Options", "nosniff"}, {"Cache-Control", "no-store"}});
  }

  void add_handlers() {
    set_exception_handler(report_exception);
    set_error_handler(explain_error);
    set_post_routing_handler(note_reply);
    set_pre_routing_handler([this](const Request& request, Response& response) {
      const Route& route = admit(request, response);
      if (route.method == "POST") return HandlerResponse::Unhandled;
      if (route.path == "/") response.set_header("Content-Security-Policy", playground_security_policy());
      answer(route, request, response, {});
      return HandlerResponse::Handled;
    });
    for (const Route& route : routes()) {
      if (route.method != "POST") continue;
      // With a ContentReader, curl's form label does not bring the 8 KiB limit on forms.
      Post(std::string(route.path),
           [this, &route](const Request& request, Response& response, const httplib::ContentReader& reader) {
             Lease bytes(shared_body_bytes_, kSharedBodyBytes);
             std::string body = read_body(route, request, reader, bytes);
             Lease place(queued_requests_, kMaxQueuedRequests);
             place.grow_to(1);
             answer(route, request, response, std::move(body));
           });
    }
  }

  void bind(const std::string& address, int port) {
    if (port < 0 || port > 65535)
      throw std::runtime_error(absl::StrCat("the port must be from 0 to 65535, not ", port));
    port_ = port == 0 ? bind_to_any_port(address) : bind_to_port(address, port) ? port : -1;
    if (port_ >= 0) return;
    const std::string cause =
        errno == EADDRINUSE ? "the port is already in use" : std::generic_category().message(errno);
    throw std::runtime_error(absl::StrCat("cannot listen on ", access_.own_host, ":", port, ": ", cause));
  }

  // Runs on the accepting thread, so it must not wait.
  bool process_and_close_socket(socket_t socket) override {
    if (connections_.adopt(socket)) return true;
    send(socket, busy_reply_.data(), busy_reply_.size(), MSG_DONTWAIT);
    close(socket);
    return false;
  }

  void serve(Connection& connection) try {
    Client client(connection, access_.token.empty() && peer_is_same_user(connection.socket()));
    current_client = &client;
    for (bool closed = false; !closed && !client.closing;) {
      connection.allow(kIdleTime);
      if (!connection.wait_for_input()) return;
      connection.allow(kTransferTime);
      client.replied = false;
      if (!process_request(client, "", 0, "", 0, false, closed, ignore_forms_and_ranges)) return;
      client.json.trim();
    }
    connection.allow(kDrainTime);
    connection.finish_and_drain();
  } catch (const std::exception& error) {
    spdlog::error("a connection failed with an exception of type {}", typeid(error).name());
  }

  // Makes every check that needs no body.
  const Route& admit(const Request& request, Response& response) const {
    const auto route = std::ranges::find(routes(), request.path, &Route::path);
    const bool known = route != routes().end();
    access_.check({header(request, "Host"), header(request, "Origin"), header(request, "Authorization"),
                   current_client->same_user},
                  known && route->max_body_mib > 0);
    if (!known) throw HttpError(404, "there is no such route; completions are at POST /complete");
    if (route->method != (request.method == "HEAD" ? std::string_view("GET") : request.method)) {
      response.set_header("Allow", std::string(route->method));
      throw HttpError(405, absl::StrCat(route->path, " takes ", route->method));
    }
    check_body_size(*route, request.get_header_value_u64("Content-Length"));
    return *route;
  }

  // Memory is claimed as bytes arrive, so an upload that announces much and stalls takes little from the others.
  static std::string read_body(const Route& route, const Request& request, const httplib::ContentReader& reader,
                               Lease& shared_bytes) {
    std::string body;
    body.reserve(std::min<size_t>(request.get_header_value_u64("Content-Length"), 2 * kOwnBodyBytes) +
                 JsonReader::kPadding);
    const bool whole = reader([&](const char* bytes, size_t count) {
      const size_t size = body.size() + count;
      check_body_size(route, size);
      shared_bytes.grow_to(size - std::min(size, kOwnBodyBytes));
      body.append(bytes, count);
      return true;
    });
    if (whole) return body;
    if (current_client->connection.past_deadline()) {
      throw HttpError(408, absl::StrCat("the request did not arrive within ", kTransferTime.count(), " seconds"));
    }
    if (request.has_header("Content-Encoding")) throw HttpError(415, "the body must not be compressed");
    throw BadRequest("the body is cut short or wrongly framed");
  }

  void answer(const Route& route, const Request& request, Response& response, std::string body) {
    const bool labelled_json = absl::StartsWithIgnoreCase(header(request, "Content-Type"), "application/json");
    RouteReply reply = route.answer({completer_, current_client->json, body, labelled_json});
    response.set_content(std::move(reply.body), reply.content_type);
  }

  Completer& completer_;
  const std::string busy_reply_ = busy_reply();  // Made while there is memory.
  AccessPolicy access_;
  int port_ = 0;
  std::atomic<size_t> queued_requests_ = 0;
  std::atomic<size_t> shared_body_bytes_ = 0;
  ConnectionSet connections_;
};

HttpServer::HttpServer(Completer& completer, HttpOptions options)
    : listener_(std::make_unique<Listener>(completer, std::move(options))) {}
HttpServer::~HttpServer() = default;
int HttpServer::port() const { return listener_->port(); }
std::string HttpServer::url() const { return listener_->url(); }
void HttpServer::run() { listener_->run(); }
void HttpServer::stop() { listener_->close_listener(); }

}  // namespace foresee
