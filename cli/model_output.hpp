// Where `train` writes its model, and who may read it.
#pragma once

#include "cli/commands.hpp"
#include "project/permissions.hpp"

namespace foresee {

struct ModelOutput {
  std::filesystem::path path;
  std::filesystem::path checkpoint;
  Permissions permissions;
  std::string served_root;  // Of the project that a model at this path would serve; empty for none.
};

// The paths of all that the model learns from. Of a corpus, the file itself counts.
std::vector<std::string> sources_of(const Arguments& arguments, std::span<const Codebase> codebases);

// Throws now, and not after the training, if the model cannot be written. Changes no file that foresee did not make.
ModelOutput prepare_output(const Arguments& arguments, std::span<const std::string> sources);

}  // namespace foresee
