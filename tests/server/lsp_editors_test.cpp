// What real editors do to a language server: odd roots, and deaths at a bad moment.
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "tests/server/lsp_fixture.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

using testing::ElementsAre;

std::vector<std::string> projects_after(const json& params) {
  FakeCompleter completer;
  LspSession(completer, [](std::string_view) {}).receive(request("initialize", params));
  return completer.project_events;
}

TEST(LspRoots, MayBeABarePathButNotTheHomeFolder) {
  const ScratchFolder folder;
  folder.write("home/app/a.c", "");
  setenv("HOME", folder.path("home").c_str(), 1);
  const auto from_helix = [](const std::string& path) {
    return projects_after({{"rootUri", nullptr}, {"rootPath", path}});
  };
  EXPECT_THAT(from_helix(folder.path("home/app")), ElementsAre("add " + folder.path("home/app")));
  for (const std::string& path : {folder.path("home/"), folder.path(), std::string("/")})
    EXPECT_THAT(from_helix(path), ElementsAre()) << path;
  EXPECT_THAT(projects_after({{"rootUri", "FILE:///app"}, {"rootPath", "/other"}}), ElementsAre("add /app"));
}

TEST_F(Lsp, TakesAUriSchemeInAnyCase) {
  call("initialize");
  exchange(notification("textDocument/didOpen", {{"textDocument", {{"uri", "FILE:///my app/é.c"}, {"text", "ne"}}}}));
  EXPECT_EQ(menu(at(0, 2)).size(), 1);
  EXPECT_EQ(completer.last().path, "/my app/é.c");
}

TEST_F(Lsp, NamesTheModelOfADocument) {
  call("initialize");
  const auto model_of = [&](const char* uri) {
    return call("foresee/status", {{"textDocument", {{"uri", uri}}}})["result"]["model"];
  };
  EXPECT_EQ(model_of("file:///tuned/a.c"), "project");
  EXPECT_EQ(model_of("file:///plain/a.c"), "shipped");
  EXPECT_EQ(call("foresee/status")["result"]["status"], "ok");
}

// The test holds the output open, as a child of the editor may, and never reads the long reply.
class LspBlockedInAWrite : public LspProcess {
 protected:
  void ask_for_a_long_reply(const json& initialization) {
    completer.answer.suggestions = {{std::string(1 << 20, 'x'), "", "@ident"}};
    type(request("initialize", initialization) +
         notification("textDocument/didOpen", {{"textDocument", {{"uri", kUri}, {"text", ""}}}}) +
         request("textDocument/completion", at(0, 0)));
  }
};

TEST_F(LspBlockedInAWrite, LeavesWhenTheEditorDies) {
  const pid_t editor = fork();
  ASSERT_GE(editor, 0);
  if (editor == 0) _exit(pause());
  completer.on_complete = [&](const CompletionRequest&) {
    kill(editor, SIGKILL);
    waitpid(editor, nullptr, 0);
  };
  ask_for_a_long_reply({{"processId", editor}});
  EXPECT_EQ(run(), 1);
  EXPECT_EQ(completer.calls, 1);
}

TEST_F(LspBlockedInAWrite, LeavesWhenTheInputIsClosed) {
  ask_for_a_long_reply(json::object());
  close(std::exchange(input[1], -1));
  EXPECT_EQ(run(), 1);
  EXPECT_EQ(completer.calls, 1);
}

}  // namespace
}  // namespace foresee
