// An endless shuffled stream of examples from a dataset, in memory that does not grow with it.
#pragma once

#include "features/dataset.hpp"
#include "features/examples.hpp"
#include "project/held_out.hpp"

namespace foresee {

struct SamplerOptions {
  uint64_t seed = 0;
  // Mostly the whole project, as when a model is tuned to it; otherwise also thin ones and none.
  bool whole_project = false;
};

// The same options give the same examples.
class Sampler {
 public:
  Sampler(const Dataset& dataset, const CommonWords& common, SamplerOptions options);
  Example next();

 private:
  // A part of a codebase that is indexed, and the files in it to learn from.
  struct Region {
    size_t codebase = 0;
    std::shared_ptr<const Index> index;
    std::shared_ptr<const Index> headers_only;
    std::shared_ptr<const Index> no_project;
    std::discrete_distribution<size_t> files;
    std::optional<Revision> revision;  // In place of all the above, for real edits.
    int visits_left = 0;
  };

  Region open_region();
  void visit_file(Region& region);
  void visit_revision(const Revision& revision);
  Sent draw_sent() { return {.lines_below = chance() < 0.4, .original = chance() < 0.85}; }
  double chance() { return static_cast<double>(random_() >> 11) / static_cast<double>(1ULL << 53); }

  const Dataset& dataset_;
  SamplerOptions options_;
  std::mt19937_64 random_;
  ExampleMaker maker_;
  std::discrete_distribution<size_t> codebases_;
  std::vector<Region> regions_;
  std::vector<Example> ready_;
};

// A few fixed examples from each file, both edited and retyped, with the rest of its codebase indexed.
std::vector<Example> examples_of(std::span<const HeldOutFile> files, const Dataset& dataset, const CommonWords& common,
                                 size_t most);

}  // namespace foresee
