#include "cli/lone_buffer.hpp"

#include <spdlog/spdlog.h>

#include "cli/terminal.hpp"

namespace foresee {

std::shared_ptr<const Index> index_for(const Arguments& arguments, const std::string& path) {
  if (arguments.projects.empty()) return index_of_no_project(arguments.project);
  return index_near(open_codebase(arguments.projects.front(), arguments.project.include_folders), path);
}

std::pair<std::shared_ptr<const Predictor>, std::filesystem::path> model_for(const Arguments& arguments,
                                                                             const std::string& root) {
  const auto load = [](const std::filesystem::path& path) { return std::pair(predictor_of(load_model(path)), path); };
  try {
    if (arguments.model.empty() && !root.empty() && std::filesystem::exists(project_model_path(root)))
      return load(project_model_path(root));
  } catch (const ModelFormatError& error) {
    spdlog::warn("{}; using the shipped model", printable(error.what()));
  }
  return load(model_path(arguments.model));
}

std::unique_ptr<Session> open_session(const Arguments& arguments, const std::string& path) {
  const std::shared_ptr<const Index> index = index_for(arguments, path);
  return std::make_unique<Session>(model_for(arguments, index->catalog->codebase().root).first, index, path);
}

}  // namespace foresee
