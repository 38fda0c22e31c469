#include "project/git.hpp"

namespace foresee::git {

void start() { [[maybe_unused]] static const int started = git_libgit2_init(); }

}  // namespace foresee::git
