// The page that `eval --html` writes. It has no scripts, and the source in it stays text.
#pragma once

#include "engine/evaluation.hpp"

namespace foresee {

std::string html_report(const Report& report, std::span<const JudgedFile> files);

}  // namespace foresee
