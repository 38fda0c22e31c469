#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <latch>
#include <list>

#include "server/access.hpp"
#include "tests/server/http_fixture.hpp"

namespace foresee {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;
using Access = HttpFixture;
using Limits = HttpFixture;
using Lifetime = HttpFixture;

constexpr size_t kMib = 1 << 20;

std::string host(const std::string& name) { return "Host: " + name + "\r\n"; }
std::string origin(const std::string& name) { return kLocalHost + ("Origin: " + name + "\r\n"); }

// A request whose body never comes to its end.
std::string stalled_upload(size_t announced_bytes, size_t sent_bytes) {
  return std::string("POST /complete HTTP/1.1\r\n") + kLocalHost +
         "Content-Length: " + std::to_string(announced_bytes) + "\r\n\r\n" + std::string(sent_bytes, ' ');
}

TEST_F(Access, OnlyLoopbackNamesAreHosts) {
  for (const char* name : {"localhost", "LOCALHOST:1", "127.0.0.1:7878", "[::1]", "[::1]:80"}) {
    EXPECT_EQ(post("/complete", "a", host(name)).status, 200) << name;
  }
  for (const char* name :
       {"other.test", "localhost.other.test", "127.0.0.1.other.test:80", "localhost:80@other.test"}) {
    EXPECT_EQ(post("/complete", "a", host(name)).status, 403) << name;
    EXPECT_EQ(get("/", host(name)).status, 403) << name;
  }
  EXPECT_EQ(post("/complete", "a", "").status, 403);
}

TEST_F(Access, OnlyItsOwnPageIsAnOrigin) {
  EXPECT_EQ(post("/complete", "a", origin("http://localhost:7878")).status, 200);
  for (const char* name : {"null", "http://other.test", "http://localhost:3000", "https://localhost:7878"}) {
    const HttpReply reply = post("/complete", "a", origin(name));
    EXPECT_EQ(reply.status, 403) << name;
    EXPECT_THAT(reply.head, Not(HasSubstr("Access-Control")));
  }
  EXPECT_EQ(completer.calls, 1);
}

TEST_F(Access, ARefusedBodyIsNotReadAsARequest) {
  TestClient client(port());
  const std::string inner = request_text("POST /complete", "a");
  EXPECT_EQ(client.ask(request_text("POST /complete", inner, origin("http://other.test"))).status, 403);
  EXPECT_EQ(client.receive().status, 0);
  EXPECT_EQ(completer.calls, 0);
}

TEST_F(Access, AnotherUserNeedsAToken) {
  const Caller stranger{.host = "localhost", .authorization = "Bearer key", .same_user = false};
  EXPECT_THAT([&] { AccessPolicy{}.check(stranger, true); }, ThrowsMessage<HttpError>(HasSubstr("only the user")));
  EXPECT_NO_THROW(AccessPolicy{.token = "key"}.check(stranger, true));
}

TEST_F(Access, ATokenGuardsEveryRouteThatShowsCode) {
  options.token = "key";
  const auto bearing = [](const std::string& value) { return host("team.test") + "Authorization: " + value + "\r\n"; };
  for (const char* path : {"/complete", "/lex", "/infill", "/v1/completions"}) {
    EXPECT_EQ(post(path, "a").status, 401) << path;
  }
  for (const char* wrong : {"Bearer", "Bearer ke", "Bearer keykey", "Bearer kez", "Basic key"}) {
    EXPECT_EQ(post("/complete", "a", bearing(wrong)).status, 401) << wrong;
  }
  EXPECT_EQ(post("/complete", "a", bearing("bearer key")).status, 200);
  EXPECT_EQ(post("/complete", "a", bearing("Bearer key") + "Origin: https://team.test\r\n").status, 200);
  EXPECT_EQ(post("/complete", "a", bearing("Bearer key") + "Origin: http://other.test\r\n").status, 403);
  EXPECT_EQ(get("/health", host("team.test")).status, 200);
  EXPECT_EQ(get("/", host("team.test")).status, 200);
}

TEST_F(Access, AFailureShowsNoSourceAndEndsNothing) {
  std::ostringstream log;
  const auto usual_logger = spdlog::default_logger();
  spdlog::set_default_logger(
      std::make_shared<spdlog::logger>("", std::make_shared<spdlog::sinks::ostream_sink_mt>(log)));
  spdlog::set_level(spdlog::level::trace);
  completer.on_complete = [](const CompletionRequest& request) {
    throw std::runtime_error(std::string(request.prefix));
  };
  const HttpReply reply = post("/complete?secret", "secret");
  EXPECT_EQ(reply.status, 500);
  EXPECT_EQ(get("/secret").status, 404);
  EXPECT_EQ(get("/health").status, 200);
  stop();
  spdlog::set_default_logger(usual_logger);
  EXPECT_THAT(log.str(), HasSubstr("a request failed"));
  EXPECT_THAT(log.str() + reply.head + reply.body, Not(HasSubstr("secret")));
}

TEST_F(Limits, BodySize) {
  EXPECT_EQ(post("/complete", std::string(16 * kMib, ' ')).status, 200);
  const HttpReply reply = post("/complete", std::string(16 * kMib + 1, ' '));
  EXPECT_EQ(reply.status, 413);
  EXPECT_THAT(reply.message(), HasSubstr("16 MiB"));
  EXPECT_EQ(post("/lex", std::string(kMib, ' ')).status, 200);
  EXPECT_EQ(post("/lex", std::string(kMib + 1, ' ')).status, 413);
  EXPECT_EQ(ask(stalled_upload(size_t{1} << 40, 0)).status, 413);
}

TEST_F(Limits, ChunkedBodySize) {
  const std::string head = std::string("POST /lex HTTP/1.1\r\nTransfer-Encoding: chunked\r\n") + kLocalHost;
  EXPECT_EQ(ask(head + "\r\n200000\r\n" + std::string(2 * kMib, ' ') + "\r\n0\r\n\r\n").status, 413);
}

TEST_F(Limits, OneConnectionServesManyRequests) {
  TestClient client(port());
  const std::string request = request_text("POST /complete", "a");
  for (int i = 0; i < 150; ++i) {
    ASSERT_EQ(client.ask(request + request).status, 200);
    ASSERT_EQ(client.receive().status, 200);
  }
}

TEST_F(Limits, IdleAndStalledConnectionsMakeWayForATypist) {
  std::list<TestClient> idlers;
  for (int i = 0; i < 200; ++i) {
    TestClient& idler = idlers.emplace_back(port());
    ASSERT_EQ(idler.ask(request_text("GET /health")).status, 200);
    if (i % 2 == 0) idler.send(stalled_upload(16 * kMib, 100));
  }
  EXPECT_EQ(post("/complete", "a").status, 200);
}

// Holds every request with a suffix inside the completer, until it is opened.
struct Gate {
  explicit Gate(FakeCompleter& completer) : completer(completer) {
    completer.on_complete = [this](const CompletionRequest& request) {
      if (!request.suffix.empty()) opened.wait();
    };
  }
  void hold(int port, int count, size_t prefix_bytes) {
    const std::string body = R"({"suffix": ";", "prefix": ")" + std::string(prefix_bytes, ' ') + "\"}";
    for (int i = 0; i < count; ++i) held.emplace_back(port).send(request_text("POST /complete", body));
    while (completer.calls < count) std::this_thread::yield();
  }
  void open() {
    opened.count_down();
    for (TestClient& client : held) EXPECT_EQ(client.receive().status, 200);
  }

  FakeCompleter& completer;
  std::latch opened{1};
  std::list<TestClient> held;
};

TEST_F(Limits, AFullQueueIsRefusedWithoutWaiting) {
  Gate gate(completer);
  gate.hold(port(), 64, 1);
  const HttpReply reply = post("/complete", "a");
  EXPECT_EQ(reply.status, 503);
  EXPECT_THAT(reply.head, HasSubstr("Retry-After"));
  EXPECT_EQ(get("/health").status, 200);
  gate.open();
  EXPECT_EQ(post("/complete", "a").status, 200);
}

TEST_F(Limits, LargeBodiesShareABudgetThatSmallOnesDoNotNeed) {
  Gate gate(completer);
  gate.hold(port(), 4, 16 * kMib - 100);
  EXPECT_EQ(post("/complete", std::string(8 * kMib, ' ')).status, 503);
  EXPECT_EQ(post("/complete", std::string(kMib, ' ')).status, 200);
  gate.open();
  EXPECT_EQ(post("/complete", std::string(8 * kMib, ' ')).status, 200);
}

TEST_F(Limits, ManyTypistsEachGetTheirOwnAnswer) {
  std::vector<std::thread> typists;
  typists.reserve(32);
  for (int typist = 0; typist < 32; ++typist) {
    typists.emplace_back([port = port(), typist] {
      TestClient client(port);
      for (int key = 0; key < 20; ++key) {
        const std::string text = std::to_string(typist) + "_" + std::to_string(key);
        EXPECT_THAT(client.ask(request_text("POST /lex", text)).body, HasSubstr('"' + text + '"'));
      }
    });
  }
  for (std::thread& typist : typists) typist.join();
}

TEST_F(Lifetime, StartingNamesWhatIsWrong) {
  const auto starting = [&](const HttpOptions& wanted) { return [this, wanted] { HttpServer(completer, wanted); }; };
  EXPECT_THAT(starting({.port = port()}), ThrowsMessage<std::runtime_error>(HasSubstr("already in use")));
  EXPECT_THAT(starting({.port = 70000}), ThrowsMessage<std::runtime_error>(HasSubstr("65535")));
  EXPECT_THAT(starting({.host = "", .port = 0}), ThrowsMessage<std::runtime_error>(HasSubstr("cannot resolve")));
  EXPECT_THAT(starting({.host = "0.0.0.0", .port = 0}), ThrowsMessage<std::runtime_error>(HasSubstr("FORESEE_TOKEN")));
}

TEST_F(Lifetime, StopBeforeRunFreesThePort) {
  HttpServer server(completer, {.host = "localhost", .port = 0});
  EXPECT_EQ(server.url(), "http://127.0.0.1:" + std::to_string(server.port()));
  server.stop();
  server.run();
  EXPECT_NO_THROW(HttpServer(completer, {.port = server.port()}));
}

TEST_F(Lifetime, StopDropsIdleAndStalledConnections) {
  TestClient idle(port());
  TestClient stalled(port());
  stalled.send(stalled_upload(100, 1));
  EXPECT_EQ(get("/health").status, 200);
  stop();
  EXPECT_EQ(idle.receive().status, 0);
  EXPECT_EQ(stalled.receive().status, 0);  // Waiting for it would have ended in a 408.
}

}  // namespace
}  // namespace foresee
