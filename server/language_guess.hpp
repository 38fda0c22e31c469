// Tells C from other languages by the text around the cursor. In doubt it is C.
#pragma once

#include <string_view>

namespace foresee {

bool is_plainly_not_c(std::string_view prefix, std::string_view suffix);

}  // namespace foresee
