// Which file a buffer is, for clients that send no path. Left in the index, its saved copy would vouch for the line
// that used to come next.
#pragma once

#include "project/index.hpp"

namespace foresee {

// The path of the indexed file that has the most of the lines just above the cursor's; empty if none has a third.
std::string find_saved_copy(const Index& index, std::string_view prefix);

}  // namespace foresee
