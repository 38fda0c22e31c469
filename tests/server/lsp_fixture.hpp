// A language server with a fake engine: in memory, and on pipes.
#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "server/lsp_server.hpp"
#include "server/lsp_session.hpp"
#include "tests/server/fake_completer.hpp"

namespace foresee {

using nlohmann::json;

constexpr char kUri[] = "file:///my%20app/%c3%A9.c";

inline std::string notification(const std::string& method, const json& params = json::object()) {
  return framed(json{{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}.dump());
}
inline std::string request(const std::string& method, const json& params = json::object(), const json& id = 1) {
  return framed(json{{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", params}}.dump());
}
inline json position(int line, int character) { return {{"line", line}, {"character", character}}; }
inline json range(int line, int from, int to) { return {{"start", position(line, from)}, {"end", position(line, to)}}; }
inline json at(int line, int character, int trigger_kind = 1) {
  return {{"textDocument", {{"uri", kUri}}},
          {"position", position(line, character)},
          {"context", {{"triggerKind", trigger_kind}}}};
}

class Lsp : public testing::Test {
 protected:
  // What the server has sent by the time it has taken these bytes.
  std::vector<json> exchange(const std::string& bytes) {
    session.receive(bytes);
    std::vector<json> messages;
    while (const auto message = output_.next()) messages.push_back(json::parse(*message));
    return messages;
  }
  json call(const std::string& method, const json& params = json::object()) {
    return exchange(request(method, params)).at(0);
  }
  void open(const std::string& text) {
    EXPECT_THAT(exchange(notification("textDocument/didOpen", {{"textDocument", {{"uri", kUri}, {"text", text}}}})),
                testing::IsEmpty());
  }
  json menu(const json& params) { return call("textDocument/completion", params).at("result").at("items"); }

  FakeCompleter completer;
  LspSession session{completer, [this](std::string_view bytes) { output_.append(bytes); }};

 private:
  FrameReader output_;
};

class LspProcess : public testing::Test {
 protected:
  LspProcess() { EXPECT_EQ(pipe(input) + pipe(output), 0); }
  ~LspProcess() override {
    for (const int fd : {input[0], input[1], output[0], output[1]}) close(fd);
  }
  void type(const std::string& bytes) { EXPECT_EQ(write(input[1], bytes.data(), bytes.size()), std::ssize(bytes)); }
  int run() { return run_lsp(completer, input[0], output[1]); }
  std::string read_output() {
    std::string bytes(4096, '\0');
    return bytes.substr(0, read(output[0], bytes.data(), bytes.size()));
  }

  FakeCompleter completer;
  int input[2] = {};
  int output[2] = {};
};

}  // namespace foresee
