#include "features/sampler.hpp"

namespace foresee {

Sampler::Sampler(const Dataset& dataset, const CommonWords& common, SamplerOptions options)
    : dataset_(dataset), options_(options), random_(options.seed), maker_(common, random_) {
  codebases_ = dataset.codebase_distribution();
  regions_.resize(dataset.token_count() > 2'000'000 ? 12 : std::min<size_t>(4, dataset.codebases().size() + 1));
}

Example Sampler::next() {
  const size_t shuffled = std::clamp<size_t>(dataset_.token_count() / 4000, 8, 256);
  while (ready_.size() < shuffled) {
    Region& region = regions_[random_() % regions_.size()];
    if (region.visits_left-- <= 0) region = open_region();
    if (region.revision) {
      visit_revision(*region.revision);
    } else {
      visit_file(region);
    }
    std::ranges::move(maker_.take(), std::back_inserter(ready_));
  }
  std::swap(ready_[random_() % ready_.size()], ready_.back());
  Example example = std::move(ready_.back());
  ready_.pop_back();
  return example;
}

Sampler::Region Sampler::open_region() {
  constexpr std::array<uint64_t, 6> kSizes = {200 << 10, 600 << 10, 1500 << 10, 3 << 20, 6 << 20, kShardBytes};
  constexpr double kShareOfRevisions = 0.7;
  Region region{codebases_(random_)};
  const uint64_t bytes = options_.whole_project ? kShardBytes : kSizes[random_() % kSizes.size()];
  // Enough to repay the indexing.
  region.visits_left = (options_.whole_project ? 200 : 20) + static_cast<int>(bytes >> 18);
  if (chance() < kShareOfRevisions) region.revision = dataset_.some_revision(region.codebase, bytes, random_);
  if (region.revision) {
    region.visits_left = std::min(3 * region.visits_left, 2 * static_cast<int>(region.revision->paths.size()));
    return region;
  }
  const std::span<const double> weights = dataset_.weights(region.codebase);
  const std::vector<SourceFile>& files = dataset_.codebases()[region.codebase].files;
  const SourceFile& centre = files[std::discrete_distribution<size_t>(weights.begin(), weights.end())(random_)];
  region.index = dataset_.index_around(region.codebase, centre.path, bytes);
  region.headers_only = std::make_shared<const Index>(Index{region.index->catalog});
  region.no_project = std::make_shared<const Index>(Index{dataset_.catalog(region.codebase, true)});
  const std::vector<SourceFile>& indexed = region.index->shards.front()->files;
  const auto first =
      weights.begin() + (std::ranges::lower_bound(files, indexed.front().path, {}, &SourceFile::path) - files.begin());
  region.files = {first, first + static_cast<ptrdiff_t>(indexed.size())};
  return region;
}

// Reads a few windows of one file, as one of the kinds of client would send it.
void Sampler::visit_file(Region& region) {
  constexpr size_t kWindowsOfVisit = 4;
  constexpr double kShareOfMadeEdits = 0.5;
  const SourceFile& file = region.index->shards.front()->files[region.files(random_)];
  std::string text = region.index->catalog->codebase().storage->read(file.path);
  const double kind = chance() * (options_.whole_project ? 5 : 1);
  const bool is_window = kind > 0.2 && kind < 0.25;
  const size_t cut = is_window && !text.empty() ? text.find('\n', random_() % text.size() / 2) : std::string::npos;
  if (cut != std::string::npos) text.erase(0, cut);
  Buffer buffer(kind < 0.12 ? region.no_project : kind < 0.2 ? region.headers_only : region.index, file.path);
  const Sent sent = draw_sent();
  if (chance() < kShareOfMadeEdits) return maker_.add_episode(buffer, some_made_edits(text, random_), sent);
  buffer.set_text(text);
  std::optional<Suffix> below;
  if (sent.lines_below) below.emplace(std::move(text));
  // The start may fall before the file's, so that its first tokens are seen as often as the others.
  const auto size = static_cast<ptrdiff_t>(buffer.all_tokens().size());
  const ptrdiff_t span = kWindowsOfVisit * kWindowTokens;
  const ptrdiff_t start = static_cast<ptrdiff_t>(random_() % (is_window ? span * 2 : size + span / 2)) - span / 2;
  maker_.add_retyping(buffer, below ? &*below : nullptr, std::max<ptrdiff_t>(start, 0), std::min(size, start + span));
}

void Sampler::visit_revision(const Revision& revision) {
  const Change change = revision.history->change(revision.commit, revision.paths[random_() % revision.paths.size()]);
  Buffer buffer(revision.index, change.path);
  maker_.add_episode(buffer, some_real_edits(change.before, change.edits, random_), draw_sent());
}

std::vector<Example> examples_of(std::span<const HeldOutFile> files, const Dataset& dataset, const CommonWords& common,
                                 size_t most) {
  std::vector<Example> examples;
  std::mt19937_64 random(0);
  ExampleMaker maker(common, random);
  std::shared_ptr<const Index> index;
  for (const HeldOutFile& held : files) {
    const Codebase& codebase = dataset.codebases()[held.codebase];
    const bool has_all = index && index->catalog->codebase().root == codebase.root && !index->shards.empty() &&
                         index->shards.front()->files.size() == codebase.files.size();
    if (!has_all)
      index = dataset.index_around(held.codebase, held.file.path,
                                   dataset.codebases().size() > 1 ? kShardBytes / 4 : kShardBytes);
    Buffer buffer(index, held.file.path);
    const std::string text = codebase.storage->read(held.file.path);
    maker.add_episode(buffer, some_made_edits(text, random), {.original = true});
    std::ranges::move(maker.take(true), std::back_inserter(examples));
    buffer.set_text(text);
    const size_t size = buffer.all_tokens().size();
    const size_t stride = std::max<size_t>(kWindowTokens, size * files.size() / most + 1);
    for (size_t first = stride / 2 < size && stride > kWindowTokens ? stride / 2 : 0; first < size; first += stride) {
      maker.add_retyping(buffer, nullptr, first, std::min(size, first + kWindowTokens));
      std::ranges::move(maker.take(true), std::back_inserter(examples));
    }
  }
  return examples;
}

}  // namespace foresee
