// Stands in for the engine: it gives a set answer, and remembers what it was asked.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <stdexcept>

#include "engine/completer.hpp"

namespace foresee {

class FakeCompleter final : public Completer {
 public:
  struct Asked {
    std::string prefix, suffix, path;
    int limit = 0;
    bool partial = false;
    bool line = false;
  };

  // Set these before the server can read them.
  Completion answer{.types = {{"@ident", 0.75}},
                    .suggestions = {{"next", "ne", "@ident", "member", "struct node *", 0.5}},
                    .line = LinePrediction{"xt = NULL;", "xt = ", 0.25},
                    .ghost = Ghost{"xt = ", 0.625}};
  std::string_view problem;
  std::function<void(const CompletionRequest&)> on_complete = [](const CompletionRequest&) {};

  std::atomic<bool> indexing = false;
  std::atomic<int> calls = 0;
  std::vector<std::string> project_events;

  Asked last() const {
    const std::lock_guard lock(mutex_);
    return last_;
  }

  Completion complete(const CompletionRequest& request) override {
    {
      const std::lock_guard lock(mutex_);
      last_ = {std::string(request.prefix),
               std::string(request.suffix),
               std::string(request.path),
               request.limit,
               request.partial,
               request.line};
    }
    ++calls;
    on_complete(request);
    // The engine promises that `typed` is the end of the prefix.
    Completion completion = answer;
    std::erase_if(completion.suggestions, [&](const Suggestion& one) { return !request.prefix.ends_with(one.typed); });
    if (!request.ghost) completion.ghost.reset();
    return completion;
  }
  std::vector<ClassifiedToken> classify(std::string_view text) override { return {{"@ident", std::string(text)}}; }
  IndexStatus status() const override { return {indexing, 1, 3, 4, problem, "project"}; }
  std::string_view model_origin(std::string_view path) const override {
    return path.starts_with("/tuned/") ? "project" : "shipped";
  }
  void add_project(const std::filesystem::path& folder) override {
    if (folder == "/missing") throw std::runtime_error("/missing is not a folder");
    project_events.push_back("add " + folder.string());
  }
  void remove_project(const std::filesystem::path& folder) override {
    project_events.push_back("remove " + folder.string());
  }
  void file_saved(const std::filesystem::path& file) override { project_events.push_back("save " + file.string()); }

 private:
  mutable std::mutex mutex_;
  Asked last_;
};

}  // namespace foresee
