#include "features/sampler.hpp"

#include <numeric>

namespace foresee {

Sampler::Sampler(const Dataset& dataset, const CommonWords& common, SamplerOptions options)
    : dataset_(dataset), options_(options), random_(options.seed), maker_(common) {
  std::vector<double> totals;
  for (size_t number = 0; number < dataset.codebases().size(); ++number) {
    totals.push_back(std::accumulate(dataset.weights(number).begin(), dataset.weights(number).end(), 0.0));
  }
  codebases_ = {totals.begin(), totals.end()};
  regions_.resize(dataset.token_count() > 2'000'000 ? 12 : std::min<size_t>(4, totals.size()));
}

Example Sampler::next() {
  const size_t shuffled = std::clamp<size_t>(dataset_.token_count() / 4000, 8, 256);
  while (ready_.size() < shuffled) {
    Region& region = regions_[random_() % regions_.size()];
    if (region.visits_left-- <= 0) region = open_region();
    visit(region);
  }
  std::swap(ready_[random_() % ready_.size()], ready_.back());
  Example example = std::move(ready_.back());
  ready_.pop_back();
  return example;
}

Sampler::Region Sampler::open_region() {
  constexpr std::array<uint64_t, 6> kSizes = {200 << 10, 600 << 10, 1500 << 10, 3 << 20, 6 << 20, kShardBytes};
  Region region{codebases_(random_)};
  const std::span<const double> weights = dataset_.weights(region.codebase);
  const std::vector<SourceFile>& files = dataset_.codebases()[region.codebase].files;
  const SourceFile& centre = files[std::discrete_distribution<size_t>(weights.begin(), weights.end())(random_)];
  const uint64_t bytes = options_.whole_project ? kShardBytes : kSizes[random_() % kSizes.size()];
  region.index = dataset_.index_around(region.codebase, centre.path, bytes);
  region.headers_only = std::make_shared<const Index>(Index{region.index->catalog});
  region.no_project = std::make_shared<const Index>(Index{dataset_.catalog(region.codebase, true)});
  const std::vector<SourceFile>& indexed = region.index->shards.front()->files;
  const auto first =
      weights.begin() + (std::ranges::lower_bound(files, indexed.front().path, {}, &SourceFile::path) - files.begin());
  region.files = {first, first + static_cast<ptrdiff_t>(indexed.size())};
  // Enough to repay the indexing.
  region.visits_left = (options_.whole_project ? 200 : 20) + static_cast<int>(bytes >> 18);
  return region;
}

// Reads a few windows of one file, as one of the kinds of client would send it.
void Sampler::visit(Region& region) {
  constexpr size_t kWindowsOfVisit = 5;
  const SourceFile& file = region.index->shards.front()->files[region.files(random_)];
  std::string text = region.index->catalog->codebase().storage->read(file.path);
  const double kind = chance() * (options_.whole_project ? 5 : 1);
  const bool is_window = kind > 0.2 && kind < 0.25;
  const size_t cut = is_window && !text.empty() ? text.find('\n', random_() % text.size() / 2) : std::string::npos;
  if (cut != std::string::npos) text.erase(0, cut);
  Buffer buffer(kind < 0.12 ? region.no_project : kind < 0.2 ? region.headers_only : region.index, file.path);
  buffer.set_text(text);
  std::optional<TextBelow> below;
  if (chance() < 0.35) below.emplace(std::move(text));
  // The start may fall before the file's, so that its first tokens are seen as often as the others.
  const auto size = static_cast<ptrdiff_t>(buffer.all_tokens().size());
  const ptrdiff_t span = kWindowsOfVisit * kWindowTokens;
  const ptrdiff_t start = static_cast<ptrdiff_t>(random_() % (is_window ? span * 2 : size + span / 2)) - span / 2;
  for (ptrdiff_t first = std::max<ptrdiff_t>(start, 0); first < std::min(size, start + span); first += kWindowTokens) {
    const bool is_scrap = first + kWindowTokens / 2 > size && first > 0;
    if (!is_scrap) ready_.push_back(maker_.make(buffer, below ? &*below : nullptr, first, random_));
  }
}

std::vector<Example> examples_of(std::span<const HeldOutFile> files, const Dataset& dataset, const CommonWords& common,
                                 size_t most) {
  std::vector<Example> examples;
  std::mt19937_64 random(0);
  ExampleMaker maker(common);
  std::shared_ptr<const Index> index;
  for (const HeldOutFile& held : files) {
    const Codebase& codebase = dataset.codebases()[held.codebase];
    const bool has_all = index && index->catalog->codebase().root == codebase.root && !index->shards.empty() &&
                         index->shards.front()->files.size() == codebase.files.size();
    if (!has_all)
      index = dataset.index_around(held.codebase, held.file.path,
                                   dataset.codebases().size() > 1 ? kShardBytes / 4 : kShardBytes);
    Buffer buffer(index, held.file.path);
    buffer.set_text(codebase.storage->read(held.file.path));
    const size_t size = buffer.all_tokens().size();
    const size_t stride = std::max<size_t>(kWindowTokens, size * files.size() / most + 1);
    for (size_t first = stride / 2 < size && stride > kWindowTokens ? stride / 2 : 0; first < size; first += stride)
      examples.push_back(maker.make(buffer, nullptr, first, random));
  }
  return examples;
}

}  // namespace foresee
