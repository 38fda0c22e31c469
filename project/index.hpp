// A project at one moment. It never changes, so a request reads it with no lock while the next one is being built.
// It is cut into shards of neighbouring files: a change rebuilds one, and a cursor asks the two nearest.
#pragma once

#include "project/catalog.hpp"
#include "project/statistics.hpp"

namespace foresee {

// About a million tokens, which take a quarter of a second to index.
constexpr uint64_t kShardBytes = 8 << 20;

// Cuts a sorted list of files into runs of at most `most_bytes`, keeping folders whole where they fit.
std::vector<std::span<const SourceFile>> partition_files(std::span<const SourceFile> files,
                                                         uint64_t most_bytes = kShardBytes);

// What a shard's files offer to files that do not include them.
class Exports {
 public:
  Exports(std::span<const SourceFile> files, std::vector<std::shared_ptr<const Declarations>> declarations);

  // Fills what `binding` still lacks, from any file but number `left_out`.
  void find(WordId name, size_t left_out, Binding& binding) const;
  void find_with_prefix(std::string_view prefix, size_t left_out, size_t most, std::vector<SymbolRef>& symbols) const;
  const Declarations& of_file(size_t file) const { return *declarations_[file]; }
  size_t memory_bytes() const { return memory_bytes_; }

 private:
  struct Entry {
    uint64_t sort_key;
    uint32_t file;
    SymbolIndex symbol;
  };

  SymbolRef symbol_of(const Entry& entry) const {
    return {&declarations_[entry.file]->symbols, entry.symbol, Origin::Elsewhere};
  }

  std::vector<std::shared_ptr<const Declarations>> declarations_;
  std::vector<Entry> entries_;  // By name, and those of headers first.
  absl::flat_hash_map<WordId, uint32_t> first_entry_;
  size_t memory_bytes_ = 0;
};

struct Shard {
  std::vector<SourceFile> files;
  std::shared_ptr<const Exports> exports;        // Null until the shard has been read.
  std::shared_ptr<const Statistics> statistics;  // Null for a distant one when memory is short.

  // The number of the file with this path, or of the first that comes after it.
  size_t position_of(std::string_view path) const;
  bool holds(std::string_view path) const;
};

Shard build_shard(const Catalog& catalog, std::span<const SourceFile> files, bool with_statistics, int threads);

struct Index {
  static constexpr size_t kNearShards = 2;

  std::shared_ptr<const Catalog> catalog;
  std::vector<std::shared_ptr<const Shard>> shards;

  // All shard numbers, starting with the one that holds `path` or would.
  std::vector<size_t> shards_by_nearness(std::string_view path) const;
  std::vector<size_t> near_shards(std::string_view path) const;
  bool is_ready_near(std::string_view path) const;
};

// Indexes what a buffer at `path` needs, at once: the statistics near it, and nothing of distant folders.
std::shared_ptr<const Index> index_near(Codebase codebase, std::string_view path,
                                        std::shared_ptr<DeclarationCache> cache = nullptr);

}  // namespace foresee
