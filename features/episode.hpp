// Some edits to one file, for training to watch being made: from a commit, or made up from a finished file.
#pragma once

#include <optional>
#include <random>

#include "project/text_edits.hpp"

namespace foresee {

struct Episode {
  std::string before;
  std::vector<TextEdit> edits;
  // What the editor would send as the original, where that is not `before`.
  std::optional<std::string> original;
};

// A few neighbouring edits of those that lead from `before` on, as a small commit would have. Those above are done.
Episode some_real_edits(std::string_view before, std::span<const TextEdit> edits, std::mt19937_64& random);

// Takes some statements, arguments or conditions out of a text, or renames something in it, to have that undone.
Episode some_made_edits(const std::string& text, std::mt19937_64& random);

}  // namespace foresee
