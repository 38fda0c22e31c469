#include "project/git.hpp"

#include <absl/strings/str_cat.h>

#include <array>
#include <stdexcept>

namespace foresee::git {

void start() {
  [[maybe_unused]] static const bool started = [] {
    if (git_libgit2_init() < 0)
      throw std::runtime_error(absl::StrCat("cannot start libgit2: ", git_error_last()->message));
    // Git distrusts another user's checkout for the programs that its settings can name, and none is run here.
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    // These concern refs and objects. Ignore rules need neither, and history is only as much as can be read.
    std::array extensions = {"partialclone", "refstorage", "relativeworktrees"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size());
    return true;
  }();
}

}  // namespace foresee::git
