// Edits to watch being made, each with the project as it stood: real where a codebase has a history, and else made.
#pragma once

#include "features/dataset.hpp"
#include "features/episode.hpp"

namespace foresee {

struct Scene {
  std::shared_ptr<const Index> index;
  std::string path;
  Episode episode;
};

// About `most` at most, and that is 8 or more, from one part of one codebase, which is indexed once for them all.
std::vector<Scene> draw_scenes(const Dataset& dataset, size_t most, std::mt19937_64& random);

// The scene's index, or now and then its headers alone, since some buffers have no project around them.
std::shared_ptr<const Index> index_to_see(const Scene& scene, std::mt19937_64& random);

}  // namespace foresee
