// What every user of libgit2 needs: its start, and owners for what it allocates. Private to this folder.
#pragma once

#include <git2.h>

#include <memory>

namespace foresee::git {

// Call it before anything else of libgit2's.
void start();

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// Null if libgit2 cannot make it.
template <typename T, typename... Parameters, typename... Arguments>
Owned<T> make(int (*create)(T**, Parameters...), void (*destroy)(T*), Arguments... arguments) {
  T* made = nullptr;
  if (create(&made, arguments...) == 0) return {made, destroy};
  if (git_error_last()->klass == GIT_ERROR_NOMEMORY) throw std::bad_alloc();
  return {nullptr, destroy};
}

}  // namespace foresee::git
