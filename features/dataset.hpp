// What training draws from: which files are worth learning, and how much.
#pragma once

#include "project/index.hpp"

namespace foresee {

// Duplicates, generated files and data tables weigh nothing, and large files, folders
// and codebases weigh less than their size.
class Dataset {
 public:
  Dataset(std::vector<Codebase> codebases, int threads);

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
  mutable std::shared_ptr<DeclarationCache> cache_;
};

}  // namespace foresee
