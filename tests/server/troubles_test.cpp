// The daemon with a token that cannot work, or with too little memory.
#include "tests/server/http_fixture.hpp"

namespace foresee {
namespace {

using testing::HasSubstr;

class Troubles : public HttpFixture {};

TEST_F(Troubles, ATokenIsRefusedAtTheStartOrElseItWorks) {
  for (const char* token : {"abc%41", "abc%u0041", "abc ", "abc\t", "abc\n", "a\rb", " "}) {
    EXPECT_THAT([&] { HttpServer(completer, {.port = 0, .token = token}); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("FORESEE_TOKEN")))
        << token;
  }
  options.token = " 100% a+b/c=%zz é";
  EXPECT_EQ(
      post("/complete", "int", std::string(kLocalHost) + "Authorization: Bearer " + options.token + "\r\n").status,
      200);
}

TEST_F(Troubles, EveryKindOfShortageIsA503) {
  completer.on_complete = [](const CompletionRequest& request) {
    if (request.prefix == "heap") throw std::bad_alloc();
    if (request.prefix == "thread")
      throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again));
    throw std::runtime_error("DefaultCPUAllocator: can't allocate memory: you tried to allocate 64 bytes");
  };
  for (const char* body : {"heap", "thread", "tensor"}) EXPECT_EQ(post("/complete", body).status, 503) << body;
}

TEST_F(Troubles, HealthSaysWhatIsWrong) {
  completer.problem = "out of memory while indexing";
  EXPECT_EQ(get("/health").json()["status"], "out of memory while indexing");
}

}  // namespace
}  // namespace foresee
