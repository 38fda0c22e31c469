// What the tests of the engine share.
#pragma once

#include <gmock/gmock.h>

#include "engine/engine.hpp"
#include "tests/engine/scripted_predictor.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {

// A real network whose weights never change.
constexpr const char* kReleasedModel = FORESEE_SOURCE_DIR "/tests/formats/1/model.safetensors";

inline std::vector<std::string> texts_of(const Completion& completion) {
  std::vector<std::string> texts;
  texts.reserve(completion.suggestions.size());
  for (const Suggestion& suggestion : completion.suggestions) texts.push_back(suggestion.text);
  return texts;
}

class Completing : public testing::Test {
 protected:
  Completing() { believe(""); }

  // Each starts the engine anew.
  void believe(const std::string& script, float certainty = 0.98F, ProjectOptions project = {}) {
    EngineOptions options{.project = std::move(project)};
    options.load = [=](const std::filesystem::path&) { return std::make_shared<ScriptedPredictor>(script, certainty); };
    engine_.emplace(options);
  }
  void use_model(const char* file) { engine_.emplace(EngineOptions{file}); }

  // $0 marks the cursor; without one it is at the end.
  Completion at(const std::string& snippet, const std::string& file = "",
                std::optional<std::string_view> original = {}) {
    const size_t cursor = std::min(snippet.find("$0"), snippet.size());
    return engine_->complete({std::string_view(snippet).substr(0, cursor),
                              std::string_view(snippet).substr(std::min(cursor + 2, snippet.size())),
                              file.empty() ? "" : folder_.path(file), 30, true, true, true, original});
  }
  std::string first_at(const std::string& snippet) { return texts_of(at(snippet)).at(0); }
  std::string line_at(const std::string& snippet) { return at(snippet).line.value_or(LinePrediction{"<none>"}).text; }
  std::string ghost_at(const std::string& snippet, std::optional<std::string_view> original = {}) {
    return at(snippet, "", original).ghost->text;
  }

  void serve(const std::string& name) {
    engine_->add_project(folder_.path(name));
    ASSERT_TRUE(eventually([&] { return !engine_->status().indexing; }));
  }

  ScratchFolder folder_;
  std::optional<Engine> engine_;
};

}  // namespace foresee
