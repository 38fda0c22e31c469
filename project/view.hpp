// An index as one buffer sees it: without the buffer's saved copy, with the headers that it includes and the shards
// that are near it. For one thread at a time.
#pragma once

#include "project/imports.hpp"
#include "project/index.hpp"

namespace foresee {

struct NearShard {
  const Statistics* statistics;
  LeftOut left_out;
};

class ProjectView : public Imports {
 public:
  ProjectView(std::shared_ptr<const Index> index, std::string path);

  // Takes a newer index of the same project. Says whether every name that was looked up still means what it did.
  bool move_to(std::shared_ptr<const Index> index);

  Binding find_elsewhere(WordId name) const override;

  // Up to about `most` declared names that start with `prefix`, the nearest first.
  std::vector<SymbolRef> find_with_prefix(std::string_view prefix, uint32_t include_count, size_t most) const;

  // How often the near shards have a word, and its spelling if they do.
  std::pair<uint32_t, std::string_view> count_of(WordId word) const;

  std::span<const NearShard> near_shards() const { return near_; }
  const std::shared_ptr<const Index>& index() const { return index_; }

 private:
  void take_shards(std::shared_ptr<const Index> index);
  size_t left_out_of(const Shard& shard) const;

  std::shared_ptr<const Index> index_;
  std::vector<const Shard*> shards_;  // The nearest first.
  std::vector<NearShard> near_;

  mutable absl::flat_hash_map<WordId, Binding> found_elsewhere_;
  mutable bool forgot_lookups_ = false;
};

}  // namespace foresee
