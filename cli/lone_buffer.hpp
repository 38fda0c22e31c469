// What the commands that work on one buffer share. They index at once, and only what is near it.
#pragma once

#include "cli/commands.hpp"
#include "engine/engine.hpp"

namespace foresee {

// Of the project that the arguments name, or of none.
std::shared_ptr<const Index> index_for(const Arguments& arguments, const std::string& path);

// The model that the user named; else the project's own, if it is usable; else the shipped one.
std::pair<std::shared_ptr<const Predictor>, std::filesystem::path> model_for(const Arguments& arguments,
                                                                             const std::string& root);

std::unique_ptr<Session> open_session(const Arguments& arguments, const std::string& path);

}  // namespace foresee
