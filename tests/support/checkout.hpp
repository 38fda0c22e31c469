// A git checkout for tests of history.
#pragma once

#include "tests/support/scratch.hpp"
#include "tests/support/shell.hpp"

namespace foresee {

class ScratchCheckout : public ScratchFolder {
 public:
  ScratchCheckout() { git("init -q -b main"); }

  std::vector<std::string> git(const std::string& arguments) const {
    return lines_from("GIT_CONFIG_GLOBAL=/dev/null git -c user.name=test -c user.email=test@example.com -C " + path() +
                      " " + arguments);
  }

  // Commits all that has changed, and gives the commit's id.
  std::string commit() const {
    git("add --all");
    git("commit -q -m change");
    return git("rev-parse HEAD").at(0);
  }
};

}  // namespace foresee
