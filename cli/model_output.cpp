#include "cli/model_output.hpp"

#include <spdlog/spdlog.h>

#include "engine/models.hpp"
#include "project/safe_file.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;

fs::path path_of_output(const Arguments& arguments) {
  if (!arguments.out.empty()) return arguments.out;
  const auto folder =
      std::ranges::find_if(arguments.inputs, [](const std::string& input) { return fs::is_directory(input); });
  if (folder == arguments.inputs.end()) throw InputError("there is no folder to keep the model in: give --out");
  return project_model_path(*folder);
}

// A model can hold the names in private code, so it must not be committed by accident.
void prepare_own_folder(const fs::path& model) {
  const fs::path folder = model.parent_path();
  // It may have come with the checkout, and lead anywhere.
  if (fs::is_symlink(folder))
    throw InputError(folder.string() + " is a link, and train does not write through it: remove it, or give --out");
  fs::create_directories(folder);
  if (!fs::exists(fs::symlink_status(folder / ".gitignore"))) {
    SafeFile rules(folder / ".gitignore", kPublic);
    rules.write("*\n");
    rules.commit();
  }
  const fs::path real_folder = fs::canonical(folder);
  if (!IgnoreRules::exclude_file(real_folder / model.filename(), real_folder.parent_path()))
    spdlog::warn("{} leaves the model for git to commit, though it can hold your code's names",
                 (folder / ".gitignore").string());
}

}  // namespace

std::vector<std::string> sources_of(const Arguments& arguments, std::span<const Codebase> codebases) {
  std::vector<std::string> sources = arguments.inputs;
  if (!arguments.model.empty()) sources.push_back(arguments.model);
  for (const std::string& input : arguments.inputs) {
    const auto codebase = std::ranges::find(codebases, fs::canonical(input).native(), &Codebase::root);
    if (codebase == codebases.end()) continue;
    for (const SourceFile& file : codebase->files) sources.push_back(file.path);
  }
  return sources;
}

ModelOutput prepare_output(const Arguments& arguments, std::span<const std::string> sources) {
  ModelOutput output{path_of_output(arguments)};
  output.checkpoint = output.path.string() + ".checkpoint";
  if (output.path.parent_path().filename() == kOwnFolder) {
    prepare_own_folder(output.path);
    output.served_root = fs::canonical(output.path.parent_path()).parent_path();
  }
  output.permissions = permissions_for(output.path, sources);
  // These also remove what a killed run left.
  for (const fs::path& file : {output.path, output.checkpoint}) const SafeFile probe(file);
  return output;
}

}  // namespace foresee
