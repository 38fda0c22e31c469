// Times the engine with no transport: the lexer, keys in short and long files, and switching among buffers.
// Usage: engine_bench MODEL PROJECT [FILE]. With FILE, it only writes there the long file that it would type in.
#include <absl/strings/str_format.h>

#include <fstream>
#include <iostream>

#include "engine/engine.hpp"
#include "features/sampler.hpp"
#include "platform/platform.hpp"

namespace foresee {
namespace {

template <typename Work>
double milliseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void report(const std::string& name, std::vector<double> times) {
  std::ranges::sort(times);
  std::cout << absl::StrFormat("%-44s p50 %7.3f ms  p99 %7.3f ms\n", name, times[times.size() / 2],
                               times[times.size() * 99 / 100]);
}

// The end of the first function that ends after this many lines.
size_t offset_after(const std::string& text, size_t lines) {
  size_t offset = 0;
  for (; lines > 0 && offset != std::string::npos; --lines) offset = text.find('\n', offset + 1);
  offset = text.find("\n}\n", offset);
  return offset == std::string::npos ? text.size() : offset + 3;
}

// The same text is typed after each head, a key at a time.
void time_typing(Engine& engine, const std::string& name, std::string text, std::string_view typed,
                 std::string_view suffix) {
  const std::string original = text + std::string(suffix);
  const auto ask = [&] { engine.complete({text, suffix, name + ".c", 10, true, true, true, original}); };
  std::cout << absl::StrFormat("%-44s     %7.3f ms\n", "first answer, " + name, milliseconds_of(ask));
  std::vector<double> times;
  for (const char key : typed) {
    text += key;
    if (key != ' ' || text[text.size() - 2] != ' ') times.push_back(milliseconds_of(ask));
  }
  report("key, " + name, times);
}

void time_switching(Engine& engine, const std::vector<std::string>& texts, size_t buffers) {
  std::vector<double> times;
  for (size_t key = 0; key < 60; ++key) {
    for (size_t i = 0; i < buffers; ++i) {
      const std::string_view text = texts[i % texts.size()];
      const size_t cursor = std::min(text.find("\n    if (", text.size() / 2), text.size() / 2 + 2000) + 5 + key;
      const double time = milliseconds_of(
          [&] { engine.complete({text.substr(0, cursor), {}, "open" + std::to_string(i) + ".c", 10, true, true}); });
      if (key > 0) times.push_back(time);
    }
  }
  report(absl::StrFormat("key, going round %d buffers", buffers), times);
}

void time_extraction(const Codebase& codebase, const std::string& model) {
  const Dataset dataset({codebase}, 1);
  const std::shared_ptr<const CommonWords> common = load_model(model).common;
  Sampler sampler(dataset, *common, {.whole_project = true});
  size_t tokens = 0;
  const double time = milliseconds_of([&] {
    while (tokens < 400'000) tokens += sampler.next().rows.size();
  });
  std::cout << absl::StrFormat("%-44s     %7.1f k tokens/s a core\n", "training examples",
                               static_cast<double>(tokens) / time);
}

void run(const std::vector<std::string>& arguments) {
  const Codebase codebase = open_codebase(arguments.at(2), {});
  std::vector<std::string> texts;
  std::string all;
  for (const SourceFile& file : codebase.files) {
    if (file.path.ends_with(".c") && file.size > 8000) all += texts.emplace_back(codebase.storage->read(file.path));
  }
  const size_t end = offset_after(all, 25'000);
  if (arguments.size() > 3) {
    std::ofstream(arguments[3]) << all.substr(0, end);
    return;
  }
  std::vector<Token> tokens = lex(all);
  double fastest = 1e9;
  for (int round = 0; round < 5; ++round, tokens.clear()) {
    if (round > 0) fastest = std::min(fastest, milliseconds_of([&] { lex_rest(all, tokens); }));
  }
  std::cout << absl::StrFormat("%-44s     %7.0f MB/s\n", "lexer", static_cast<double>(all.size()) / fastest / 1000);

  prefer_small_heap();
  Engine engine({arguments.at(1)});
  engine.add_project(codebase.root);
  while (engine.status().indexing) std::this_thread::sleep_for(std::chrono::milliseconds(200));
  const std::string typed = all.substr(end, 6000);
  const size_t middle = offset_after(all, 12'500);
  const size_t short_end = offset_after(all, 1000);
  const size_t short_middle = offset_after(all, 500);
  time_typing(engine, "end of 1,000 lines", all.substr(0, short_end), typed, {});
  time_typing(engine, "end of 25,000 lines", all.substr(0, end), typed, {});
  time_typing(engine, "middle of 1,000 lines", all.substr(0, short_middle), typed,
              all.substr(short_middle - 1, short_end - short_middle));
  time_typing(engine, "middle of 25,000 lines", all.substr(0, middle), typed, all.substr(middle - 1, end - middle));
  time_switching(engine, texts, 20);
  time_extraction(codebase, arguments[1]);
}

}  // namespace
}  // namespace foresee

int main(int argc, char** argv) try { foresee::run({argv, argv + argc}); } catch (const std::exception& error) {
  std::cerr << "usage: engine_bench MODEL PROJECT [FILE]: " << error.what() << '\n';
  return 1;
}
