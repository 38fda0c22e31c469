// The commands `serve` and `lsp`.
#include <absl/cleanup/cleanup.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "engine/engine.hpp"
#include "platform/platform.hpp"
#include "server/http_server.hpp"
#include "server/lsp_server.hpp"

namespace foresee {
namespace {

EngineOptions engine_options(const Arguments& arguments) {
  prefer_small_heap();
  std::signal(SIGPIPE, SIG_IGN);
  return {named_or_shipped_model(arguments.model), arguments.model.empty(), arguments.project, load_predictor,
          !arguments.no_comments};
}

// The math library loads its kernels at the first product, and calls exit() if there is no room for them. That must
// happen now, and not once the editors rely on the daemon.
void require_working_network(Engine& engine) {
  static constinit bool is_trying = false;
  std::atexit([] {
    if (!is_trying) return;
    std::cerr << "foresee: the network cannot run: memory is too short (see ulimit -v), or a library is damaged\n";
    std::_Exit(1);
  });
  is_trying = true;
  const absl::Cleanup done = [] { is_trying = false; };
  engine.complete({.prefix = "int twice(int n) {\n  return n + ", .line = true});
}

// Under nohup, a hang-up is to be ignored.
sigset_t ending_signals() {
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGINT);
  sigaddset(&endings, SIGTERM);
  struct sigaction inherited{};
  if (sigaction(SIGHUP, nullptr, &inherited) == 0 && inherited.sa_handler != SIG_IGN) sigaddset(&endings, SIGHUP);
  return endings;
}

// The engine holds nothing that must be saved, and freeing a large index takes longer than anyone should wait.
[[noreturn]] void leave(int status) {
  std::cout.flush();
  std::_Exit(status);
}

}  // namespace

int run_serve(const Arguments& arguments) {
  // Blocked before any thread starts, so that only the one that waits for them gets them.
  const sigset_t endings = ending_signals();
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);

  Engine engine(engine_options(arguments));
  require_working_network(engine);
  const char* const token = std::getenv("FORESEE_TOKEN");
  HttpServer server(engine, {arguments.host, arguments.port, token != nullptr ? token : ""});
  for (const std::string& folder : arguments.projects) engine.add_project(folder);
  std::thread([&] {
    int signal = 0;
    sigwait(&endings, &signal);
    server.stop();
  }).detach();
  std::cout << "listening on " << server.url() << '\n' << std::flush;
  server.run();
  leave(0);
}

int run_language_server(const Arguments& arguments) {
  Engine engine(engine_options(arguments));
  require_working_network(engine);
  leave(run_lsp(engine, STDIN_FILENO, STDOUT_FILENO));
}

}  // namespace foresee
