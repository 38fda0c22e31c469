// The commands `serve` and `lsp`.
#include <spdlog/spdlog.h>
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
  return {model_path(arguments.model), arguments.model.empty(), arguments.project};
}

// The engine holds nothing that must be saved, and freeing a large index takes longer than anyone should wait.
[[noreturn]] void leave(int status) {
  std::cout.flush();
  std::_Exit(status);
}

}  // namespace

int run_serve(const Arguments& arguments) {
  // Blocked before any thread starts, so that only the one that waits for them gets them.
  sigset_t endings;
  sigemptyset(&endings);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&endings, signal);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);

  Engine engine(engine_options(arguments));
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
  leave(run_lsp(engine, STDIN_FILENO, STDOUT_FILENO));
}

}  // namespace foresee
