// The completer: the projects, their models, and the buffers that were asked about lately.
#pragma once

#include <list>

#include "engine/completer.hpp"
#include "engine/models.hpp"
#include "engine/session.hpp"
#include "project/project.hpp"

namespace foresee {

struct EngineOptions {
  std::filesystem::path model;
  bool prefer_project_models = true;  // False when the user has named a model.
  ProjectOptions project;
  ModelLoader load = load_predictor;
  bool comments = true;  // False for no ghost inside a comment, whatever a request says.
};

class Engine : public Completer {
 public:
  // Throws ModelFormatError if the model cannot be used.
  explicit Engine(EngineOptions options);

  Completion complete(const CompletionRequest& request) override;
  std::vector<ClassifiedToken> classify(std::string_view text) override;
  IndexStatus status() const override;
  std::string_view model_origin(std::string_view path) const override;
  void add_project(const std::filesystem::path& folder) override;
  void remove_project(const std::filesystem::path& folder) override;
  void file_saved(const std::filesystem::path& file) override;

 private:
  struct Served {
    Served(const std::filesystem::path& folder, const ProjectOptions& options);

    Project project;
    std::string given_root;  // As the user named it, perhaps through a link.
  };

  // The project of a path, if any, and the path as that project knows it.
  std::pair<std::shared_ptr<Served>, std::string> locate(std::string_view path) const;
  std::pair<std::shared_ptr<Served>, std::string> innermost_holder(const std::string& path) const;
  std::vector<std::shared_ptr<Served>> projects() const;
  std::unique_ptr<Session> take_session(const std::shared_ptr<const Predictor>& predictor,
                                        const std::shared_ptr<const Index>& index, const std::string& path,
                                        std::string_view prefix);
  void keep_session(std::unique_ptr<Session> session);

  const EngineOptions options_;
  Models models_;
  std::atomic<bool> is_short_of_memory_ = false;  // The last request found it so.
  const std::shared_ptr<const Index> no_project_;
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<Served>> projects_;
  // The latest first. One that is in use is not here, so no request waits for another.
  std::list<std::unique_ptr<Session>> sessions_;
  // Enough for one person. It grows when buffers come back straight after they were dropped, as with many typists.
  size_t capacity_ = 20;
  std::deque<std::pair<std::string, std::chrono::steady_clock::time_point>> dropped_paths_;
};

// The tokens of a text with their roles, as the index knows them. `path` may be empty.
std::vector<ClassifiedToken> classify_tokens(const std::string& text, std::shared_ptr<const Index> index,
                                             std::string path);

std::shared_ptr<const Index> index_of_no_project(const ProjectOptions& options);

}  // namespace foresee
