// Runs the built program as a user would.
#pragma once

#include <spawn.h>
#include <sys/wait.h>

#include <csignal>

#include "tests/server/http_fixture.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

class ProgramTest : public testing::Test {
 protected:
  ~ProgramTest() override { stop_daemon(); }

  // A shell command, in the scratch folder, in which `foresee` is the program.
  Outcome shell(const std::string& command) { return finish(start(command, "command"), "command"); }

  // Gives the port. `wrapper` is a command that runs its arguments in its own place.
  int start_daemon(const std::string& arguments, const std::string& wrapper = "") {
    daemon_ = start("exec " + wrapper + " foresee serve --port 0 " + arguments, "daemon");
    EXPECT_TRUE(eventually([&] { return read_file(folder_.path("daemon.out")).ends_with('\n'); }));
    const std::string line = read_file(folder_.path("daemon.out"));
    EXPECT_THAT(line, testing::StartsWith("listening on http://127.0.0.1:"));
    const int port = std::stoi(line.substr(line.rfind(':') + 1));
    EXPECT_TRUE(
        eventually([&] { return TestClient(port).ask(request_text("GET /health")).json()["indexing"] == false; }));
    return port;
  }

  Outcome stop_daemon() {
    if (daemon_ == 0) return {};
    kill(daemon_, SIGTERM);
    return finish(std::exchange(daemon_, 0), "daemon");
  }

  ScratchFolder folder_;

 private:
  pid_t start(const std::string& command, const std::string& name) const {
    const std::string programs = std::filesystem::path(FORESEE_PROGRAM).parent_path().string() + ":" +
                                 std::filesystem::path(FORESEE_CURL).parent_path().string();
    const std::string script = "cd '" + folder_.path() + "'; export PATH='" + programs +
                               "':/usr/bin:/bin; exec </dev/null >" + name + ".out 2>" + name + ".err\n" + command;
    const std::array<const char*, 4> arguments = {"bash", "-c", script.c_str(), nullptr};
    const std::array<char*, 1> no_environment = {nullptr};
    pid_t process = 0;
    EXPECT_EQ(posix_spawnp(&process, "bash", nullptr, nullptr, const_cast<char* const*>(arguments.data()),
                           no_environment.data()),
              0);
    return process;
  }

  Outcome finish(pid_t process, const std::string& name) const {
    int status = 0;
    waitpid(process, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(folder_.path(name + ".out")),
            read_file(folder_.path(name + ".err"))};
  }

  pid_t daemon_ = 0;
};

}  // namespace foresee
