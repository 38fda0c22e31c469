// Package managers keep libraries deep in a folder that git ignores, such as `.pio/libdeps/uno/Hygro/src`.
#pragma once

#include "project/codebase.hpp"

namespace foresee {

// The sorted paths of the headers under `folders`, as far as a short search goes. None of them is read.
std::vector<std::string> find_ignored_headers(const std::vector<std::string>& folders, const Storage& storage);

}  // namespace foresee
