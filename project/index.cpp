#include "project/index.hpp"

#include <algorithm>
#include <numeric>

#include "lexer/lexer.hpp"
#include "project/parallel.hpp"

namespace foresee {
namespace {

using Files = std::span<const SourceFile>;

uint64_t bytes_of(Files files) {
  return std::accumulate(files.begin(), files.end(), uint64_t{0},
                         [](uint64_t sum, const SourceFile& file) { return sum + file.size; });
}

// `files` share the first `prefix_length` bytes of their paths.
void partition_folder(Files files, size_t prefix_length, uint64_t most_bytes, std::vector<Files>& runs) {
  size_t run_start = 0;
  uint64_t run_bytes = 0;
  const auto end_run = [&](size_t end) {
    if (end > run_start) runs.push_back(files.subspan(run_start, end - run_start));
    run_start = end;
    run_bytes = 0;
  };
  for (size_t start = 0, end = 1; start < files.size(); start = end++) {
    const size_t slash = files[start].path.find('/', prefix_length);
    const std::string_view folder = std::string_view(files[start].path).substr(0, slash + 1);
    while (!folder.empty() && end < files.size() && files[end].path.starts_with(folder)) ++end;
    const Files child = files.subspan(start, end - start);
    const uint64_t bytes = bytes_of(child);
    if (run_bytes + bytes > most_bytes) end_run(start);
    run_bytes += bytes;
    if (bytes > most_bytes && !folder.empty()) {
      partition_folder(child, folder.size(), most_bytes, runs);
      run_start = end;
      run_bytes = 0;
    }
  }
  end_run(files.size());
}

}  // namespace

std::vector<Files> partition_files(Files files, uint64_t most_bytes) {
  std::vector<Files> runs;
  partition_folder(files, 0, most_bytes, runs);
  return runs;
}

Exports::Exports(Files files, std::vector<std::shared_ptr<const Declarations>> declarations)
    : declarations_(std::move(declarations)) {
  for (uint32_t file = 0; file < files.size(); ++file) {
    const SymbolTable& table = declarations_[file]->symbols;
    const bool is_header = is_header_name(files[file].path);
    memory_bytes_ += table.memory_bytes();
    for (const auto& [name, latest] : table.names()) {
      for (const SymbolIndex symbol : latest) {
        if (symbol == kNoSymbol || (!is_header && (table[symbol].is_static || table[symbol].role == Role::Macro)))
          continue;
        entries_.push_back({sort_key_of(table.name_of(table[symbol])), file, symbol});
      }
    }
  }
  const auto order = [&](const Entry& entry) {
    return std::tuple(symbol_of(entry)->name, !is_header_name(files[entry.file].path), entry.file, entry.symbol);
  };
  std::ranges::sort(entries_, [&](const Entry& a, const Entry& b) {
    return a.sort_key != b.sort_key ? a.sort_key < b.sort_key : order(a) < order(b);
  });
  entries_.shrink_to_fit();
  first_entry_.reserve(entries_.size());
  for (uint32_t i = 0; i < entries_.size(); ++i) first_entry_.try_emplace(symbol_of(entries_[i])->name, i);
  memory_bytes_ += entries_.size() * sizeof(Entry) + first_entry_.capacity() * 9;
}

void Exports::find(WordId name, size_t left_out, Binding& binding) const {
  constexpr size_t kMostNamesakes = 16;
  const auto first = first_entry_.find(name);
  if (first == first_entry_.end()) return;
  for (size_t i = first->second; i < std::min(entries_.size(), first->second + kMostNamesakes); ++i) {
    const SymbolRef symbol = symbol_of(entries_[i]);
    if (symbol->name != name) break;
    SymbolRef& held = binding[namespace_of(symbol->role)];
    if (entries_[i].file != left_out && supersedes(symbol, held)) held = symbol;
  }
}

void Exports::find_with_prefix(std::string_view prefix, size_t left_out, size_t most,
                               std::vector<SymbolRef>& symbols) const {
  const SortKeyRange range(prefix);
  auto entry = std::ranges::lower_bound(entries_, range.low, {}, &Entry::sort_key);
  for (size_t steps = most * 16;
       steps > 0 && symbols.size() < most && entry != entries_.end() && range.holds(entry->sort_key);
       ++entry, --steps) {
    if (entry->file != left_out && symbol_of(*entry).name().starts_with(prefix)) symbols.push_back(symbol_of(*entry));
  }
}

size_t Shard::position_of(std::string_view path) const {
  return std::ranges::lower_bound(files, path, {}, &SourceFile::path) - files.begin();
}

bool Shard::holds(std::string_view path) const {
  return std::ranges::binary_search(files, path, {}, &SourceFile::path);
}

Shard build_shard(const Catalog& catalog, Files files, bool with_statistics, int threads) {
  const Storage& storage = *catalog.codebase().storage;
  std::vector<std::shared_ptr<const Declarations>> declarations(files.size());
  std::vector<CountedFile> counted(files.size());
  parallel_for(files.size(), threads, [&](size_t i) {
    if (!with_statistics) {
      declarations[i] = catalog.cache().get(files[i], storage);
      return;
    }
    const std::string text = storage.read(files[i].path);
    const std::vector<Token> tokens = lex(text);
    const Source source{text, tokens};
    declarations[i] = catalog.cache().get(files[i], storage, &source);
    counted[i] = {text, tokens};
  });
  return {{files.begin(), files.end()},
          std::make_shared<const Exports>(files, std::move(declarations)),
          with_statistics ? std::make_shared<const Statistics>(std::move(counted), threads) : nullptr};
}

std::vector<size_t> Index::shards_by_nearness(std::string_view path) const {
  const auto after =
      std::ranges::partition_point(shards, [&](const auto& shard) { return shard->files.back().path < path; });
  const auto home = static_cast<ptrdiff_t>(after - shards.begin());
  std::vector<std::tuple<bool, int, ptrdiff_t, size_t>> distances;
  for (size_t number = 0; number < shards.size(); ++number) {
    const std::vector<SourceFile>& files = shards[number]->files;
    const bool spans = files.front().path <= path && path <= files.back().path;
    const int depth = std::max(shared_depth(files.front().path, path), shared_depth(files.back().path, path));
    distances.emplace_back(!spans, -depth, std::abs(static_cast<ptrdiff_t>(number) - home), number);
  }
  std::ranges::sort(distances);
  std::vector<size_t> order;
  order.reserve(distances.size());
  for (const auto& distance : distances) order.push_back(std::get<3>(distance));
  return order;
}

std::vector<size_t> Index::near_shards(std::string_view path) const {
  std::vector<size_t> near = shards_by_nearness(path);
  near.resize(std::min(near.size(), kNearShards));
  return near;
}

bool Index::is_ready_near(std::string_view path) const {
  return std::ranges::all_of(near_shards(path), [&](size_t number) { return shards[number]->statistics != nullptr; });
}

std::shared_ptr<const Index> index_near(Codebase codebase, std::string_view path,
                                        std::shared_ptr<DeclarationCache> cache) {
  Index index{std::make_shared<const Catalog>(std::move(codebase), std::move(cache))};
  for (const Files files : partition_files(index.catalog->codebase().files)) {
    index.shards.push_back(std::make_shared<const Shard>(Shard{{files.begin(), files.end()}}));
  }
  for (const size_t number : index.near_shards(path)) {
    index.shards[number] =
        std::make_shared<const Shard>(build_shard(*index.catalog, index.shards[number]->files, true, core_count()));
  }
  return std::make_shared<const Index>(std::move(index));
}

}  // namespace foresee
