// What the commands that work on one buffer share. They index at once, and only what is near it.
#pragma once

#include "cli/commands.hpp"
#include "engine/engine.hpp"

namespace foresee {

// Of the project that the arguments name, or of none.
std::shared_ptr<const Index> index_for(const Arguments& arguments, const std::string& path);

ChosenModel model_for(const Arguments& arguments, const std::string& root);

std::unique_ptr<Session> open_session(const Arguments& arguments, const std::string& path);

}  // namespace foresee
