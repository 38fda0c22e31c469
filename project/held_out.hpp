// The files that `train` keeps from learning and `eval` measures on, so that neither judges a model by what it has
// seen. bench/cases.py picks the same ones, so the benchmarks are fair to a tuned model too.
#pragma once

#include <span>

#include "project/codebase.hpp"

namespace foresee {

struct HeldOutFile {
  size_t codebase;
  SourceFile file;
};

constexpr double kHeldOutShare = 0.2;
constexpr size_t kMostHeldOut = 120;

// Takes `share` of the .c files, at least one and at most `most`, out of their codebases. They are the first by the
// SHA-256 of their paths from the root.
std::vector<HeldOutFile> hold_out(std::span<Codebase> codebases, double share, size_t most);

}  // namespace foresee
