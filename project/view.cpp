#include "project/view.hpp"

#include <algorithm>

namespace foresee {

ProjectView::ProjectView(std::shared_ptr<const Index> index, std::string path)
    : Imports(index->catalog, std::move(path)) {
  take_shards(std::move(index));
}

void ProjectView::take_shards(std::shared_ptr<const Index> index) {
  // Counting the saved copy takes milliseconds, so its tables are kept if it has not changed.
  const auto leave_out = [&](const Shard& shard) {
    const size_t file = shard.position_of(path());
    const bool was_counted = shard.holds(path()) && !near_.empty() &&
                             near_[0].statistics == shards_[0]->statistics.get() &&
                             std::ranges::count(shards_[0]->files, shard.files[file]) > 0;
    if (!was_counted) return shard.statistics->leave_out(file, shard.holds(path()));
    LeftOut left_out = std::move(near_[0].left_out);
    shard.statistics->place(file, true, left_out);
    return left_out;
  };
  std::vector<const Shard*> shards;
  std::vector<NearShard> near;
  size_t rank = 0;
  for (const size_t number : index->shards_by_nearness(path())) {
    const Shard& shard = *index->shards[number];
    if (shard.exports) shards.push_back(&shard);
    if (rank++ < Index::kNearShards && shard.statistics) near.push_back({shard.statistics.get(), leave_out(shard)});
  }
  for (NearShard& each : near) {
    for (const Shard* shard : shards) {
      if (shard->statistics) each.statistics->leave_out_secrets_of(*shard->statistics, each.left_out);
    }
  }
  shards_ = std::move(shards);
  near_ = std::move(near);
  index_ = std::move(index);
}

bool ProjectView::move_to(std::shared_ptr<const Index> index) {
  const std::shared_ptr<const Index> older = index_;  // What was found elsewhere points into it.
  const auto found_before = std::exchange(found_elsewhere_, {});
  const bool has_same_includes = take_catalog(index->catalog);
  take_shards(std::move(index));
  const auto place = [](const SymbolRef& symbol) { return std::pair(symbol.table, symbol.index); };
  return !std::exchange(forgot_lookups_, false) && has_same_includes &&
         std::ranges::all_of(found_before, [&](const auto& found) {
           return std::ranges::equal(found.second, find_elsewhere(found.first), {}, place, place);
         });
}

size_t ProjectView::left_out_of(const Shard& shard) const {
  return &shard == shards_.front() && shard.holds(path()) ? shard.position_of(path()) : SIZE_MAX;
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
  find_included_with_prefix(prefix, include_count, most, symbols);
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
