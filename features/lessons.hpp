// What training draws from: which files are worth learning, and an endless shuffled stream of
// examples from them, in memory that does not grow with the corpus.
#pragma once

#include "features/examples.hpp"
#include "project/held_out.hpp"

namespace foresee {

// How much of each file to learn. Duplicates, generated files and data tables weigh nothing, and large files, folders
// and codebases weigh less than their size.
class Syllabus {
 public:
  Syllabus(std::vector<Codebase> codebases, int threads);

  std::span<const Codebase> codebases() const { return codebases_; }
  std::span<const double> weights(size_t codebase) const { return weights_[codebase]; }
  size_t token_count() const { return token_count_; }
  size_t file_count() const { return file_count_; }

  // A catalog of one codebase, or with `alone` of just its system headers.
  std::shared_ptr<const Catalog> catalog(size_t codebase, bool alone) const;
  // The index of about `bytes` of source around a path.
  std::shared_ptr<const Index> index_around(size_t codebase, std::string_view path, uint64_t bytes) const;

 private:
  std::vector<Codebase> codebases_;
  std::vector<std::vector<double>> weights_;
  size_t token_count_ = 0;
  size_t file_count_ = 0;
  mutable std::mutex mutex_;
  mutable absl::flat_hash_map<std::string, std::shared_ptr<DeclarationCache>> caches_;  // By the build's defines.
};

struct SamplerOptions {
  uint64_t seed = 0;
  bool parsed = true;
  // Mostly the whole project, as when a model is tuned to it; otherwise also thin ones and none.
  bool whole_project = false;
};

// The same options give the same examples.
class Sampler {
 public:
  Sampler(const Syllabus& syllabus, const CommonWords& common, SamplerOptions options);
  Example next();

 private:
  // A part of a codebase that is indexed, and the files in it to learn from.
  struct Setting {
    size_t codebase = 0;
    std::shared_ptr<const Index> index;
    std::shared_ptr<const Index> headers_only;
    std::shared_ptr<const Index> no_project;
    std::discrete_distribution<size_t> files;
    int visits_left = 0;
  };

  Setting open_setting();
  void visit(Setting& setting);
  double chance() { return static_cast<double>(random_() >> 11) / static_cast<double>(1ULL << 53); }

  const Syllabus& syllabus_;
  SamplerOptions options_;
  std::mt19937_64 random_;
  ExampleMaker maker_;
  std::discrete_distribution<size_t> codebases_;
  std::vector<Setting> settings_;
  std::vector<Example> ready_;
};

// A few fixed examples from each file, with the rest of its codebase indexed.
std::vector<Example> examples_of(std::span<const HeldOutFile> files, const Syllabus& syllabus,
                                 const CommonWords& common, bool parsed, size_t most);

}  // namespace foresee
