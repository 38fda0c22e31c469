// The words that start with what is typed, wherever they are.
#include "features/providers.hpp"

namespace foresee {
namespace {

constexpr size_t kMostOfOneSource = 600;

float prior_of(Level level) { return prior::kTypedPerLevel * static_cast<float>(level); }

void add_from_buffer(const Buffer& buffer, std::string_view typed, Pool& pool) {
  // The pool may fill up, so the words go in an order that does not depend on how they are stored.
  std::vector<int32_t> last_uses;
  for (const auto& [word, uses] : buffer.words()) {
    if (uses.initial == typed[0] && buffer.tokens()[uses.last].text(buffer.text()).starts_with(typed))
      last_uses.push_back(uses.last);
  }
  std::ranges::sort(last_uses, std::greater());
  last_uses.resize(std::min(last_uses.size(), kMostOfOneSource));
  for (const int32_t last : last_uses)
    pool.add(buffer.tokens()[last].word, prior::kTypedInBuffer + prior_of(nearness_level(buffer.cursor() - last)));
}

void add_declared(const Position& position, std::string_view typed, Pool& pool) {
  const CursorContext& context = position.context();
  for (const SymbolRef& symbol :
       position.buffer().view().find_with_prefix(typed, context.scope.include_count, kMostOfOneSource)) {
    const bool suits = (symbol.role() == Role::Tag) == (context.slot == Slot::Tag);
    pool.add(symbol, (suits ? prior::kTypedSuitsSlot : 0) +
                         (symbol.origin < Origin::System ? prior::kTypedInOwnHeader : prior::kTypedInOtherHeader));
  }
  if (position.suffix() == nullptr) return;
  const DeclaredBelow below = position.suffix()->declared();
  for (SymbolRef symbol{below.table, 0}; std::cmp_less(symbol.index, below.table->size()); ++symbol.index) {
    if (symbol->bound && symbol->token_index >= below.from_token && symbol.name().starts_with(typed))
      pool.add(symbol, prior::kTypedDeclaredBelow);
  }
}

void add_header_names(const ProjectView& view, std::string_view typed, Pool& pool) {
  for (const std::string& name : view.index()->catalog->header_names(typed, view.path())) {
    if (Candidate* const header = pool.coin(name)) header->prior += prior::kTypedHeaderName;
  }
}

void add_from_project(const ProjectView& view, std::string_view typed, Pool& pool) {
  for (const NearShard& shard : view.near_shards()) {
    const Lexicon& lexicon = shard.statistics->lexicon();
    lexicon.for_each_with_prefix(typed, [&](const Lexicon::Entry& found) {
      // With the pool half full, only the words that are used often still get in.
      const uint32_t fewest = pool.entries().size() < Pool::kMostEntries / 2 ? 1 : 9;
      if (found.count < fewest) return;
      const uint32_t count = shard.left_out.counts.contains(found.word) ? view.count_of(found.word).first : found.count;
      if (count >= fewest) pool.add(found.word, prior_of(count_level(count)), lexicon.text_of(found));
    });
  }
}

}  // namespace

void from_prefix(const Position& position, std::string_view typed, Pool& pool) {
  const bool wants_name = pool.type() == TokenType::Identifier;
  add_from_buffer(position.buffer(), typed, pool);
  if (wants_name) add_declared(position, typed, pool);
  if (position.context().slot == Slot::Header && !wants_name) {
    add_header_names(position.buffer().view(), typed, pool);
  } else {
    add_from_project(position.buffer().view(), typed, pool);
  }
  const Lexicon& common = position.common().lexicon();
  common.for_each_with_prefix(typed, [&](const Lexicon::Entry& found) {
    pool.add(found.word, prior_of(count_level(found.count)) / 2, common.text_of(found));
  });
}

}  // namespace foresee
