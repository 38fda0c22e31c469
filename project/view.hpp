// An index as one buffer sees it: without the buffer's saved copy, with the headers that it includes and the shards
// that are near it. For one thread at a time.
#pragma once

#include <absl/container/flat_hash_set.h>

#include "project/index.hpp"

namespace foresee {

struct NearShard {
  const Statistics* statistics;
  LeftOut left_out;
};

class ProjectView : public Surroundings {
 public:
  ProjectView(std::shared_ptr<const Index> index, std::string path);

  // Takes a newer index of the same project. Says whether every name that was looked up still means what it did.
  bool move_to(std::shared_ptr<const Index> index);

  void include(uint32_t ordinal, std::string_view header) override;
  Binding find_included(WordId name, uint32_t include_count) const override;
  Binding find_elsewhere(WordId name) const override;

  // Up to about `most` declared names that start with `prefix`, the nearest first.
  std::vector<SymbolRef> find_with_prefix(std::string_view prefix, uint32_t include_count, size_t most) const;

  // How often the near shards have a word, and its spelling if they do.
  std::pair<uint32_t, std::string_view> count_of(WordId word) const;

  // The included header that has the buffer's own name, if any.
  const SymbolTable* own_header(uint32_t include_count) const;

  std::span<const NearShard> near_shards() const { return near_; }
  const std::shared_ptr<const Index>& index() const { return index_; }
  const std::string& path() const { return path_; }

 private:
  struct Imported {
    const Header* header;
    uint32_t ordinal;
    Origin origin;
  };
  // Packed, since each open buffer has tens of thousands.
  struct Import {
    uint32_t header : 12 = 0;
    SymbolIndex symbol : 20 = kNoSymbol;
  };
  static constexpr size_t kMostHeaders = 1 << 12;
  static constexpr size_t kMostSymbols = 1 << 19;
  // What an import replaced, so that it can be taken back.
  struct Change {
    uint64_t head;
    Import import;
    Import replaced;
  };
  struct Included {
    std::string name;
    size_t first_header;
    size_t first_change;
  };

  ProjectView(std::shared_ptr<const Index> index, std::string path, ProjectView* earlier);
  LeftOut leave_out(const Shard& shard, ProjectView* earlier) const;
  const Header* included_by(const Header& header, size_t number) const;
  void import(const Header& header, uint32_t ordinal, Origin origin);
  void forget_includes_from(uint32_t ordinal);
  SymbolRef symbol_of(Import import) const;
  size_t left_out_of(const Shard& shard) const;

  std::shared_ptr<const Index> index_;
  std::string path_;
  std::vector<const Shard*> shards_;  // The nearest first.
  std::vector<NearShard> near_;

  std::vector<Included> included_;
  std::vector<Imported> headers_;
  absl::flat_hash_set<const Header*> seen_;
  absl::flat_hash_map<WordId, std::array<Import, kNamespaceCount>> imports_;
  std::vector<Change> changes_;
  mutable absl::flat_hash_map<WordId, Binding> found_elsewhere_;
  mutable bool forgot_lookups_ = false;
};

}  // namespace foresee
