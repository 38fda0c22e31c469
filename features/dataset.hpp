// What training draws from: which files are worth learning, and how much.
#pragma once

#include <random>

#include "project/history.hpp"
#include "project/index.hpp"

namespace foresee {

// Part of a codebase as it stood before a commit, and the files there that the commit changed.
struct Revision {
  std::shared_ptr<const History> history;
  Commit commit;
  std::shared_ptr<const Index> index;
  std::vector<std::string> paths;
};

// Duplicates, generated files and data tables weigh nothing, and large files, folders
// and codebases weigh less than their size.
class Dataset {
 public:
  Dataset(std::vector<Codebase> codebases, int threads);

  std::span<const Codebase> codebases() const { return codebases_; }
  std::span<const double> weights(size_t codebase) const { return weights_[codebase]; }
  // Picks a codebase by the sum of its weights.
  std::discrete_distribution<size_t> codebase_distribution() const;
  size_t token_count() const { return token_count_; }
  size_t file_count() const { return file_count_; }

  // A catalog of one codebase, or with `alone` of just its system headers.
  std::shared_ptr<const Catalog> catalog(size_t codebase, bool alone) const;
  // The index of about `bytes` of source around a path.
  std::shared_ptr<const Index> index_around(size_t codebase, std::string_view path, uint64_t bytes) const;
  // Around a file that is worth learning, in one of the codebase's latest commits. Nothing if that commit has none.
  std::optional<Revision> some_revision(size_t codebase, uint64_t most_bytes, std::mt19937_64& random) const;

 private:
  std::shared_ptr<const Catalog> catalog_of(Codebase codebase) const;

  std::vector<Codebase> codebases_;
  std::vector<std::vector<double>> weights_;
  std::vector<std::pair<std::shared_ptr<const History>, std::vector<Commit>>> histories_;
  size_t token_count_ = 0;
  size_t file_count_ = 0;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<DeclarationCache> cache_;
};

}  // namespace foresee
