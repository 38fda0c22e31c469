#include "project/view.hpp"

#include <algorithm>

namespace foresee {
namespace {

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(0, name.rfind('.'));
}

}  // namespace

ProjectView::ProjectView(std::shared_ptr<const Index> index, std::string path)
    : ProjectView(std::move(index), std::move(path), nullptr) {}

ProjectView::ProjectView(std::shared_ptr<const Index> index, std::string path, ProjectView* earlier)
    : index_(std::move(index)), path_(std::move(path)) {
  size_t rank = 0;
  for (const size_t number : index_->shards_by_nearness(path_)) {
    const Shard& shard = *index_->shards[number];
    if (shard.exports) shards_.push_back(&shard);
    if (rank++ < Index::kNearShards && shard.statistics)
      near_.push_back({shard.statistics.get(), leave_out(shard, earlier)});
  }
  for (NearShard& near : near_) {
    for (const Shard* shard : shards_) {
      if (shard->statistics) near.statistics->leave_out_secrets_of(*shard->statistics, near.left_out);
    }
  }
}

// Counting the saved copy takes milliseconds, so its tables are taken from the earlier view if it has not changed.
LeftOut ProjectView::leave_out(const Shard& shard, ProjectView* earlier) const {
  const size_t file = shard.position_of(path_);
  const bool was_counted = shard.holds(path_) && earlier != nullptr && !earlier->near_.empty() &&
                           earlier->near_[0].statistics == earlier->shards_[0]->statistics.get() &&
                           std::ranges::count(earlier->shards_[0]->files, shard.files[file]) > 0;
  if (!was_counted) return shard.statistics->leave_out(file, shard.holds(path_));
  LeftOut left_out = std::move(earlier->near_[0].left_out);
  left_out.begin = shard.statistics->leave_out(file, false).begin;
  left_out.end = shard.statistics->leave_out(file + 1, false).begin;
  return left_out;
}

bool ProjectView::move_to(std::shared_ptr<const Index> index) {
  ProjectView newer(std::move(index), path_, this);
  for (uint32_t ordinal = 0; ordinal < included_.size(); ++ordinal) newer.include(ordinal, included_[ordinal].name);
  const auto essence = [](const Imported& each) {
    return std::tuple(each.header->declarations.get(), each.ordinal, each.origin);
  };
  const auto place = [](const SymbolRef& symbol) { return std::pair(symbol.table, symbol.index); };
  const bool is_same = !forgot_lookups_ && &index_->catalog->cache() == &newer.index_->catalog->cache() &&
                       std::ranges::equal(headers_, newer.headers_, {}, essence, essence) &&
                       std::ranges::all_of(found_elsewhere_, [&](const auto& found) {
                         return std::ranges::equal(found.second, newer.find_elsewhere(found.first), {}, place, place);
                       });
  *this = std::move(newer);
  return is_same;
}

void ProjectView::include(uint32_t ordinal, std::string_view header) {
  if (ordinal < included_.size() && included_[ordinal].name == header) return;
  forget_includes_from(ordinal);
  included_.push_back({std::string(header), headers_.size(), changes_.size()});
  constexpr size_t kMostIncludes = 1024;
  const Header* const root = ordinal < kMostIncludes ? index_->catalog->include(header, path_) : nullptr;
  // Breadth first, so that of two declarations the less remote one wins.
  std::vector<const Header*> queue = {root};
  for (size_t next = 0; next < queue.size(); ++next) {
    const Header* const reached = queue[next];
    if (reached == nullptr || headers_.size() == kMostHeaders || reached->file.path == path_ ||
        !seen_.insert(reached).second)
      continue;
    Origin origin = reached == root ? Origin::Header : Origin::IndirectHeader;
    if (stem_of(reached->file.path) == stem_of(path_)) origin = Origin::OwnHeader;
    import(*reached, ordinal, reached->is_system ? Origin::System : origin);
    for (size_t i = 0; i < reached->includes.size(); ++i) queue.push_back(included_by(*reached, i));
  }
}

// Where each platform has a folder with its own "io.h", a shared header means the one of the buffer's platform.
const Header* ProjectView::included_by(const Header& header, size_t number) const {
  const Header* const usual = header.includes[number];
  if (usual == nullptr || usual->is_system || !usual->has_namesakes ||
      folder_of(usual->file.path) == folder_of(header.file.path))
    return usual;
  const Header* const near = index_->catalog->include(header.declarations->includes[number], path_);
  return near != nullptr && near != &header &&
                 shared_depth(near->file.path, path_) > shared_depth(usual->file.path, path_)
             ? near
             : usual;
}

void ProjectView::import(const Header& header, uint32_t ordinal, Origin origin) {
  const SymbolTable& table = header.declarations->symbols;
  const auto number = static_cast<uint32_t>(headers_.size());
  headers_.push_back({&header, ordinal, origin});
  // From the last, since that is the one that a table binds to a name.
  for (auto index = static_cast<SymbolIndex>(std::min(table.size(), kMostSymbols)) - 1; index >= 0; --index) {
    const Symbol& symbol = table[index];
    if (!symbol.bound) continue;
    Import& held = imports_[symbol.name][namespace_of(symbol.role)];
    if (!supersedes({&table, index}, symbol_of(held))) continue;
    changes_.push_back({head_of(table.name_of(symbol)), {number, index}, held});
    held = {number, index};
  }
}

void ProjectView::forget_includes_from(uint32_t ordinal) {
  if (ordinal >= included_.size()) return;
  for (; changes_.size() > included_[ordinal].first_change; changes_.pop_back()) {
    const SymbolRef symbol = symbol_of(changes_.back().import);
    imports_[symbol->name][namespace_of(symbol->role)] = changes_.back().replaced;
  }
  for (; headers_.size() > included_[ordinal].first_header; headers_.pop_back()) seen_.erase(headers_.back().header);
  included_.resize(ordinal);
}

SymbolRef ProjectView::symbol_of(Import import) const {
  if (import.symbol == kNoSymbol) return {};
  return {&headers_[import.header].header->declarations->symbols, import.symbol, headers_[import.header].origin};
}

Binding ProjectView::find_included(WordId name, uint32_t include_count) const {
  const SymbolTable& defines = index_->catalog->cache().defines();
  Binding binding = defines.size() > 0 ? find_in(defines, name, Origin::Header) : Binding{};
  const auto found = imports_.find(name);
  if (found == imports_.end()) return binding;
  for (int space = 0; space < kNamespaceCount; ++space) {
    Import import = found->second[space];
    if (import.symbol == kNoSymbol || binding[space]) continue;
    if (headers_[import.header].ordinal >= include_count && space == kTags) {
      // A later include gave the tag its body. Before that one, the mention that it replaced holds.
      const auto first =
          changes_.begin() + static_cast<ptrdiff_t>(included_[headers_[import.header].ordinal].first_change);
      import = std::find_if(first, changes_.end(), [&](const Change& change) {
                 return change.import.header == import.header && change.import.symbol == import.symbol;
               })->replaced;
    }
    if (import.symbol != kNoSymbol && headers_[import.header].ordinal < include_count)
      binding[space] = symbol_of(import);
  }
  return binding;
}

const SymbolTable* ProjectView::own_header(uint32_t include_count) const {
  const auto own = std::ranges::find(headers_, Origin::OwnHeader, &Imported::origin);
  return own != headers_.end() && own->ordinal < include_count ? &own->header->declarations->symbols : nullptr;
}

size_t ProjectView::left_out_of(const Shard& shard) const {
  return &shard == shards_.front() && shard.holds(path_) ? shard.position_of(path_) : SIZE_MAX;
}

Binding ProjectView::find_elsewhere(WordId name) const {
  constexpr size_t kMostRemembered = 8192;
  if (found_elsewhere_.size() > kMostRemembered) {
    found_elsewhere_.clear();
    forgot_lookups_ = true;
  }
  const auto [entry, is_new] = found_elsewhere_.try_emplace(name);
  Binding& binding = entry->second;
  for (size_t i = 0; is_new && i < shards_.size() && !binding[kOrdinary] && !binding[kMacros] && !binding[kTags]; ++i) {
    shards_[i]->exports->find(name, left_out_of(*shards_[i]), binding);
  }
  return binding;
}

std::vector<SymbolRef> ProjectView::find_with_prefix(std::string_view prefix, uint32_t include_count,
                                                     size_t most) const {
  std::vector<SymbolRef> symbols;
  const HeadRange range(prefix);
  const size_t end = include_count < included_.size() ? included_[include_count].first_change : changes_.size();
  for (size_t i = 0; i < end && symbols.size() < most; ++i) {
    if (!range.holds(changes_[i].head)) continue;
    const SymbolRef symbol = symbol_of(changes_[i].import);
    if (symbol.name().starts_with(prefix)) symbols.push_back(symbol);
  }
  const SymbolTable& defines = index_->catalog->cache().defines();
  for (SymbolRef define{&defines, 0, Origin::Header}; std::cmp_less(define.index, defines.size()); ++define.index) {
    if (define->bound && define.name().starts_with(prefix)) symbols.push_back(define);
  }
  for (size_t i = 0; i < shards_.size() && symbols.size() < most; ++i) {
    shards_[i]->exports->find_with_prefix(prefix, left_out_of(*shards_[i]), most, symbols);
  }
  return symbols;
}

std::pair<uint32_t, std::string_view> ProjectView::count_of(WordId word) const {
  uint32_t count = 0;
  std::string_view text;
  for (const NearShard& shard : near_) {
    const Lexicon::Entry* const entry = shard.statistics->lexicon().find(word);
    if (entry == nullptr) continue;
    const auto own = shard.left_out.counts.find(word);
    count += entry->count - std::min(entry->count, own == shard.left_out.counts.end() ? 0 : own->second);
    text = shard.statistics->lexicon().text_of(*entry);
  }
  return {count, count > 0 ? text : ""};
}

}  // namespace foresee
