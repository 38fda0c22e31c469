// Feeds any bytes to the language server, which must write only whole frames of valid JSON.
#include <cstdint>
#include <cstdlib>

#include "server/lsp_session.hpp"
#include "tests/server/fake_completer.hpp"

namespace foresee {
namespace {

// Anything thrown in here would be caught by the session, so it aborts.
void check_frame(std::string_view bytes) noexcept {
  FrameReader reader;
  reader.append(bytes);
  const std::optional<std::string> message = reader.next();
  simdjson::dom::parser parser;
  if (!message || framed(*message) != bytes || parser.parse(*message).error()) std::abort();
}

void fuzz_framing(std::string_view input) {
  FakeCompleter completer;
  LspSession session(completer, check_frame);
  const size_t piece_bytes = 1 + input.size() % 61;
  for (size_t at = 0; at < input.size() && !session.finished(); at += piece_bytes) {
    session.receive(input.substr(at, piece_bytes));
  }
}

// Mutations seldom keep a Content-Length right, so each line is also sent as a message, to a running session.
void fuzz_messages(std::string_view input) {
  FakeCompleter completer;
  LspSession session(completer, check_frame);
  session.receive(framed(R"({"id":0,"method":"initialize"})"));
  while (!input.empty()) {
    const std::string_view line = input.substr(0, input.find('\n'));
    session.receive(framed(line));
    input.remove_prefix(std::min(input.size(), line.size() + 1));
  }
}

}  // namespace
}  // namespace foresee

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  foresee::fuzz_framing(input);
  foresee::fuzz_messages(input);
  return 0;
}
