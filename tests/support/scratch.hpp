// What the tests of several rooms share.
#pragma once

#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <thread>

namespace foresee {

// A folder that is removed when the test ends.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "foresee-XXXXXX";
    root_ = std::filesystem::canonical(mkdtemp(pattern.data()));
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::string path(const std::string& name = "") const { return name.empty() ? root_ : root_ / name; }

  std::string write(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name, std::ios::binary) << text;
    return path(name);
  }

 private:
  std::filesystem::path root_;
};

inline std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

// Whether the condition comes true. The limit is far past any that is promised, so that a busy machine passes.
template <typename Condition>
bool eventually(const Condition& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

// A C file with habits that can be learnt, and names that differ from one seed to the next.
inline std::string sample_source(unsigned seed, int functions) {
  std::mt19937 random(seed);
  const std::string kind = "unit" + std::to_string(seed);
  std::string text = "#include <stddef.h>\n\nstruct " + kind + " {\n    int size;\n    int limit;\n    struct " + kind +
                     " *next;\n};\n";
  for (int number = 0; number < functions; ++number) {
    const std::string self = std::array{"item", "node", "entry", "cell"}[random() % 4];
    const std::string sum = std::array{"total", "count", "used"}[random() % 3];
    text += "\n/* Adds up the sizes. */\nstatic int " + kind + "_step" + std::to_string(number) + "(struct " + kind +
            " *" + self + ")\n{\n";
    text += "    int " + sum + " = 0;\n\n    if (" + self + " == NULL)\n        return -1;\n";
    for (auto statements = 1 + random() % 4; statements > 0; --statements) {
      text += std::array{"    " + sum + " += " + self + "->size;\n",
                         "    lock_table(" + self + ");\n    unlock_table(" + self + ");\n",
                         "    while (" + self + "->size > " + self + "->limit) {\n        " + self + " = " + self +
                             "->next;\n    }\n"}[random() % 3];
    }
    text += "    return " + sum + ";\n}\n";
  }
  return text;
}

}  // namespace foresee
