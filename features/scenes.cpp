#include "features/scenes.hpp"

namespace foresee {

std::vector<Scene> draw_scenes(const Dataset& dataset, size_t most, std::mt19937_64& random) {
  constexpr uint64_t kIndexedBytes = 2 << 20;
  constexpr size_t kMostOfOneFile = 8;
  const size_t number = dataset.codebase_distribution()(random);
  std::vector<Scene> scenes;
  if (std::optional<Revision> revision = dataset.some_revision(number, kIndexedBytes, random)) {
    std::ranges::shuffle(revision->paths, random);
    for (const std::string& path : revision->paths) {
      const Change change = revision->history->change(revision->commit, path);
      // A file that has changed much has enough for several.
      for (size_t turn = 0; turn <= std::min(change.edits.size() / 12, most / kMostOfOneFile - 1); ++turn)
        scenes.push_back({revision->index, path, some_real_edits(change.before, change.edits, random)});
      if (scenes.size() >= most) break;
    }
    return scenes;
  }
  const Codebase& codebase = dataset.codebases()[number];
  const std::span<const double> weights = dataset.weights(number);
  const std::string& path =
      codebase.files[std::discrete_distribution<size_t>(weights.begin(), weights.end())(random)].path;
  const std::shared_ptr<const Index> index = dataset.index_around(number, path, kIndexedBytes);
  const std::string text = codebase.storage->read(path);
  while (scenes.size() < kMostOfOneFile) scenes.push_back({index, path, some_made_edits(text, random)});
  return scenes;
}

std::shared_ptr<const Index> index_to_see(const Scene& scene, std::mt19937_64& random) {
  return random() % 6 == 0 ? std::make_shared<const Index>(Index{scene.index->catalog}) : scene.index;
}

}  // namespace foresee
