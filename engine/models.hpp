// Chooses the model that serves a project: the one that the user named; else the project's own, if it is usable; else
// the shipped one. A file is read again when it changes. Safe from any thread.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "model/predictor.hpp"

namespace foresee {

// The folder in a project that foresee writes to.
constexpr std::string_view kOwnFolder = ".foresee";

inline std::filesystem::path project_model_path(const std::filesystem::path& root) {
  return root / kOwnFolder / "model.safetensors";
}

// The file that the user named, or with no name the one that is installed beside the program.
std::filesystem::path named_or_shipped_model(const std::filesystem::path& named);

using ModelLoader = std::function<std::shared_ptr<const Predictor>(const std::filesystem::path&)>;

// A model that has no speller gets the shipped one.
Model load_with_speller(const std::filesystem::path& path);
// The usual loader.
std::shared_ptr<const Predictor> load_predictor(const std::filesystem::path& path);

struct ChosenModel {
  std::shared_ptr<const Predictor> predictor;
  std::filesystem::path path;
  std::string_view origin;  // "named", "project" or "shipped".
};

class Models {
 public:
  // `common` serves the projects that have no model of their own, or all of them if it `is_named`.
  Models(std::filesystem::path common, bool is_named, ModelLoader load = load_predictor);

  // `root` is empty for no project. Throws ModelFormatError if the choice falls on a file that has never been usable.
  ChosenModel choose(const std::string& root) const;
  void forget(const std::string& root);

 private:
  class File;

  const bool is_named_;
  const ModelLoader load_;
  const std::shared_ptr<File> common_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<File>> of_projects_;
};

}  // namespace foresee
