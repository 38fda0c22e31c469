#include <gmock/gmock.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <random>
#include <thread>

#include "tests/server/lsp_fixture.hpp"

namespace foresee {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Lsp, Lifecycle) {
  EXPECT_EQ(call("shutdown")["error"]["code"], -32002);
  EXPECT_EQ(call("initialize")["result"]["capabilities"]["positionEncoding"], "utf-16");
  EXPECT_EQ(call("initialize")["error"]["code"], -32600);
  EXPECT_EQ(call("textDocument/hover")["error"]["code"], -32601);
  EXPECT_THAT(exchange(notification("$/unknown")), IsEmpty());
  EXPECT_EQ(session.exit_status(), 1);
  EXPECT_EQ(exchange(request("shutdown", nullptr, "a\"b")).at(0),
            json({{"jsonrpc", "2.0"}, {"id", "a\"b"}, {"result", nullptr}}));
  EXPECT_EQ(call("textDocument/completion", at(0, 0))["error"]["code"], -32600);
  exchange(notification("exit"));
  EXPECT_TRUE(session.finished());
  EXPECT_EQ(session.exit_status(), 0);
}

TEST_F(Lsp, BadMessagesGetErrorsAndEndNothing) {
  call("initialize");
  EXPECT_EQ(exchange(framed("{\"id\": 1,")).at(0)["error"]["code"], -32700);
  EXPECT_EQ(exchange(framed(R"({"id": 1, "method": 2})")).at(0)["error"]["code"], -32600);
  EXPECT_EQ(call("textDocument/completion", at(0, 0))["error"]["code"], -32602);
  EXPECT_EQ(exchange(notification("textDocument/didOpen")).at(0)["method"], "window/logMessage");
  open("a");
  completer.on_complete = [](const CompletionRequest&) { throw std::runtime_error("secret"); };
  const json failure = call("textDocument/completion", at(0, 1));
  EXPECT_EQ(failure["error"]["code"], -32603);
  EXPECT_THAT(failure.dump(), testing::Not(HasSubstr("secret")));
  EXPECT_FALSE(session.finished());
}

TEST_F(Lsp, LostFramingEndsTheSession) {
  EXPECT_EQ(exchange(request("initialize") + "Content-Length: -1\r\n\r\n").at(1)["error"]["code"], -32700);
  EXPECT_TRUE(session.finished());
}

TEST_F(Lsp, AnItemReplacesWhatWasTyped) {
  completer.answer.suggestions.push_back({"(", "", "("});
  call("initialize");
  open("a;\r\n/*🙂*/p->ne;");
  const json items = menu(at(1, 11));
  EXPECT_THAT(completer.last(), testing::FieldsAre("a;\r\n/*🙂*/p->ne", ";", "/my app/é.c", 30, true, false));
  ASSERT_EQ(items.size(), 1U);
  EXPECT_EQ(items[0]["textEdit"], json({{"newText", "next"}, {"range", range(1, 9, 11)}}));
  EXPECT_EQ(items[0]["kind"], 5);
  EXPECT_EQ(items[0]["detail"], "struct node *");
  EXPECT_EQ(items[0]["sortText"], "000");
}

TEST_F(Lsp, BytesAreCountedWhenTheClientOffersThem) {
  const json offer = {{"capabilities", {{"general", {{"positionEncodings", {"utf-16", "utf-8"}}}}}}};
  EXPECT_EQ(call("initialize", offer)["result"]["capabilities"]["positionEncoding"], "utf-8");
  open("/*🙂*/ne\n");
  EXPECT_EQ(menu(at(0, 99))[0]["textEdit"]["range"], range(0, 8, 10));
}

TEST_F(Lsp, AMenuOpensUnaskedOnlyWhereANameFollows) {
  completer.answer.suggestions[0].typed = "";
  call("initialize");
  const auto opens = [&](const std::string& line, int trigger_kind) {
    open(line);
    return !menu(at(0, 99, trigger_kind)).empty();
  };
  for (const char* line : {"p->", "s.", "#include <", "#include \"", "#include <sys/"})
    EXPECT_TRUE(opens(line, 2)) << line;
  for (const char* line : {"a >", "a <", "a /", "1.", "f(\"", "// end.", "#include <a.h>", "f(); "}) {
    EXPECT_FALSE(opens(line, 2)) << line;
  }
  EXPECT_TRUE(opens("a > ", 1));
  EXPECT_FALSE(opens("f();", 1));
}

TEST_F(Lsp, AMemberPutsTheOperatorBeforeItRight) {
  completer.answer.suggestions[0].needs_other_operator = true;
  call("initialize");
  for (const auto& [line, text, filter] : {std::tuple("p.ne", "->next", ".next"), {"s-> ne", ". next", "-> next"}}) {
    open(line);
    const json item = menu(at(0, 99)).at(0);
    EXPECT_EQ(item["textEdit"], json({{"newText", text}, {"range", range(0, 1, std::strlen(line))}}));
    EXPECT_EQ(item["filterText"], filter);
  }
  open("p.\n  ne");
  EXPECT_EQ(menu(at(1, 99)).at(0)["textEdit"]["newText"], "next");
}

TEST_F(Lsp, InlineCompletionIsTheGhost) {
  call("initialize");
  open("p->ne\n");
  EXPECT_EQ(call("textDocument/inlineCompletion", at(0, 5))["result"]["items"],
            json::array({{{"insertText", "xt = "}, {"range", range(0, 5, 5)}}}));
  completer.answer.ghost->text = "";
  EXPECT_EQ(call("textDocument/inlineCompletion", at(0, 5))["result"]["items"], json::array());
}

TEST_F(Lsp, TheOriginalOutlastsChangesAndSavesButNotReopening) {
  std::vector<std::string> originals;
  completer.on_complete = [&](const CompletionRequest& asked) { originals.emplace_back(asked.original.value()); };
  call("initialize");
  open("first");
  json change = at(0, 0);
  change["contentChanges"] = {{{"text", "second"}}};
  exchange(notification("textDocument/didChange", change) + notification("textDocument/didSave", at(0, 0)));
  call("textDocument/inlineCompletion", at(0, 6));
  EXPECT_EQ(completer.last().prefix, "second");
  menu(at(0, 6));
  open("third");
  menu(at(0, 5));
  EXPECT_THAT(originals, ElementsAre("first", "first", "third"));
}

TEST_F(Lsp, ChangesApplyInOrder) {
  call("initialize");
  open("old");
  const json changes = {
      {{"text", "🙂b\nc"}}, {{"range", range(0, 2, 3)}, {"text", "x\ny"}}, {{"range", range(1, 1, 1)}, {"text", "z"}}};
  exchange(notification("textDocument/didChange",
                        {{"textDocument", {{"uri", "file:///my app/%C3%a9.c"}}}, {"contentChanges", changes}}));
  menu(at(9, 0));
  EXPECT_EQ(completer.last().prefix, "🙂x\nyz\nc");
  exchange(notification("textDocument/didClose", at(0, 0)));
  EXPECT_EQ(call("textDocument/completion", at(0, 0))["error"]["code"], -32602);
}

TEST_F(Lsp, ACancelledRequestCostsNoWork) {
  call("initialize");
  open("ne");
  const auto replies =
      exchange(request("textDocument/completion", at(0, 2), 7) + notification("$/cancelRequest", {{"id", 7}}) +
               request("textDocument/completion", at(0, 2), "7"));
  EXPECT_EQ(replies.at(0)["error"]["code"], -32800);
  EXPECT_TRUE(replies.at(1).contains("result"));
  EXPECT_EQ(completer.calls, 1);
}

TEST_F(Lsp, WorkspaceFoldersAreProjects) {
  const auto folder = [](const char* uri) { return json{{"uri", uri}}; };
  const auto messages =
      exchange(request("initialize", {{"rootUri", "file:///root"},
                                      {"workspaceFolders", {folder("file:///missing"), folder("file:///a")}}}));
  EXPECT_EQ(messages.at(0)["params"]["message"], "/missing is not a folder");
  EXPECT_TRUE(messages.at(1).contains("result"));
  exchange(notification("workspace/didChangeWorkspaceFolders",
                        {{"event",
                          {{"added", {folder("file://localhost/b"), folder("remote:/c")}},
                           {"removed", json::array({folder("file:/a")})}}}}));
  exchange(notification("textDocument/didSave", at(0, 0)));
  EXPECT_THAT(completer.project_events, ElementsAre("add /a", "remove /a", "add /b", "save /my app/é.c"));
}

TEST_F(Lsp, IndexingShowsProgress) {
  completer.indexing = true;
  call("initialize", {{"rootUri", "file:///a"}, {"capabilities", {{"window", {{"workDoneProgress", true}}}}}});
  EXPECT_THAT(completer.project_events, ElementsAre("add /a"));
  const json create = exchange(notification("initialized")).at(0);
  EXPECT_EQ(create["method"], "window/workDoneProgress/create");
  const json begin = exchange(framed(json{{"id", create["id"]}, {"result", nullptr}}.dump())).at(0)["params"];
  EXPECT_EQ(begin["token"], create["params"]["token"]);
  EXPECT_EQ(begin["value"]["kind"], "begin");
  session.report_progress();
  EXPECT_EQ(exchange("").at(0)["params"]["value"]["percentage"], 75);
  completer.indexing = false;
  session.report_progress();
  EXPECT_EQ(exchange("").at(0)["params"]["value"]["kind"], "end");
  EXPECT_FALSE(session.shows_progress());
}

TEST(LspFraming, MessagesMayBeCutAnywhere) {
  FrameReader reader;
  std::vector<std::string> messages;
  for (const char byte : framed("é") + "Content-Type: x\r\ncontent-length:0\r\n\r\n" + framed("\r\n\r\n")) {
    reader.append({&byte, 1});
    while (const auto message = reader.next()) messages.push_back(*message);
  }
  EXPECT_THAT(messages, ElementsAre("é", "", "\r\n\r\n"));
}

TEST(LspFraming, AnOversizedMessageIsPassedOverAndAnEndlessHeaderIsNot) {
  FrameReader reader;
  reader.append(framed(std::string(FrameReader::kMaxMessageBytes + 1, ' ')) + framed("next") + std::string(5000, 'x'));
  EXPECT_EQ(reader.next(), "next");
  EXPECT_THROW(reader.next(), FramingError);
}

TEST(LspDocument, EditingEqualsOpeningAfresh) {
  std::mt19937 random(1);
  Document document("");
  for (int edit = 0; edit < 1000; ++edit) {
    const size_t begin = random() % (document.text().size() + 1);
    const size_t end = std::min<size_t>(begin + random() % 4, document.text().size());
    std::string inserted(random() % 3, ' ');
    for (char& byte : inserted) byte = "a\r\n"[random() % 3];
    document.replace(begin, end, inserted);
    const Document fresh(document.text());
    for (int line = 0; line <= std::ssize(document.text()); ++line) {
      ASSERT_EQ(document.offset_of({line, 0}, Encoding::Utf16), fresh.offset_of({line, 0}, Encoding::Utf16));
    }
  }
}

TEST_F(LspProcess, ExitsWithZeroAfterShutdown) {
  type(request("initialize") + request("shutdown") + notification("exit"));
  EXPECT_EQ(run(), 0);
  EXPECT_THAT(read_output(), HasSubstr(R"("result":null)"));
}

TEST_F(LspProcess, LeavesWhenTheInputEnds) {
  type(request("initialize"));
  close(std::exchange(input[1], -1));
  EXPECT_EQ(run(), 1);
}

TEST_F(LspProcess, LeavesWhenTheEditorDies) {
  const pid_t editor = fork();
  ASSERT_GE(editor, 0);
  if (editor == 0) _exit(pause());
  int status = -1;
  std::thread server([&] { status = run(); });
  // By its second reply the server has seen the editor alive.
  for (const char* method : {"initialize", "textDocument/hover"}) {
    type(request(method, {{"processId", editor}}));
    read_output();
  }
  kill(editor, SIGKILL);
  waitpid(editor, nullptr, 0);
  server.join();
  EXPECT_EQ(status, 1);
}

}  // namespace
}  // namespace foresee
