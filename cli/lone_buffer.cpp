#include "cli/lone_buffer.hpp"

namespace foresee {

std::shared_ptr<const Index> index_for(const Arguments& arguments, const std::string& path) {
  if (arguments.projects.empty()) return index_of_no_project(arguments.project);
  return index_near(
      open_codebase(arguments.projects.front(), arguments.project.include_folders, arguments.project.compile_commands),
      path);
}

ChosenModel model_for(const Arguments& arguments, const std::string& root) {
  return Models(named_or_shipped_model(arguments.model), !arguments.model.empty()).choose(root);
}

std::unique_ptr<Session> open_session(const Arguments& arguments, const std::string& path) {
  const std::shared_ptr<const Index> index = index_for(arguments, path);
  return std::make_unique<Session>(model_for(arguments, index->catalog->codebase().root).predictor, index, path);
}

}  // namespace foresee
