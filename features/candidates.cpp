// Picking candidates, and the sources that count: the buffer, the project, common words and the text below.
#include "features/candidates.hpp"

#include <cmath>

namespace foresee {
namespace {

// How far each context is trusted in picking.
constexpr std::array<float, kContextCount> kTrust = {0.6F, 1,    1.5F, 1.5F, 1.2F, 0.6F, 1,
                                                     0.6F, 0.8F, 1.5F, 1.5F, 1.5F, 1};
constexpr float kTaken = -1;

// The root lifts the tail, since a word that followed once in a hundred times is still worth a look.
float promise_of(int context, float share) { return kTrust[context] * std::sqrt(share); }

}  // namespace

std::span<const Candidate* const> Candidates::nominate(const Position& position, TokenType type) {
  position_ = &position;
  type_ = type;
  slots_.fill(0);
  entries_.clear();
  entries_.reserve(kMostEntries);  // So that entries never move.
  coined_.clear();
  is_closed_ = false;
  readings_ = 0;
  note_neighbours();
  note_locals();
  if (type == TokenType::Identifier) from_members();
  from_buffer();
  from_tables();
  from_passages();
  if (position.below() != nullptr) from_text_below();
  if (type == TokenType::Identifier) from_associations();
  if (type == TokenType::Identifier && !position.members_only()) {
    from_scope();
    from_siblings();
    from_subwords();
  }
  pick(type == TokenType::Identifier ? kMost : kMost / 4, {});
  return picked_;
}

std::span<const Candidate* const> Candidates::nominate_more(std::string_view typed, size_t most) {
  constexpr size_t kMostDeclared = 600;
  const Buffer& buffer = position_->buffer();
  const ProjectView& view = buffer.view();
  const auto by_count = [](uint32_t count) { return 0.002F * static_cast<float>(count_level(count)); };
  // The table may fill up, so the buffer's words go in an order that does not depend on how they are stored.
  std::vector<int32_t> last_uses;
  for (const auto& [word, uses] : buffer.words()) {
    if (buffer.tokens()[uses.last].text(buffer.text()).starts_with(typed)) last_uses.push_back(uses.last);
  }
  std::ranges::sort(last_uses, std::greater());
  last_uses.resize(std::min(last_uses.size(), kMostDeclared));
  for (const int32_t last : last_uses)
    add(buffer.tokens()[last].word, 0.1F + 0.002F * static_cast<float>(nearness_level(buffer.cursor() - last)));

  if (type_ == TokenType::Identifier) {
    for (const SymbolRef& symbol :
         view.find_with_prefix(typed, position_->context().scope.include_count, kMostDeclared)) {
      const bool suits = (symbol.role() == Role::Tag) == (position_->context().slot == Slot::Tag);
      add(symbol, (suits ? 0.05F : 0) + (symbol.origin < Origin::System ? 0.04F : 0.02F));
    }
    const DeclaredBelow below = position_->below() != nullptr ? position_->below()->declared() : DeclaredBelow{};
    for (SymbolRef symbol{below.table, 0}; below.table != nullptr && std::cmp_less(symbol.index, below.table->size());
         ++symbol.index) {
      if (symbol->bound && symbol->token_index >= below.from_token && symbol.name().starts_with(typed))
        add(symbol, 0.15F);
    }
  }
  if (position_->context().slot == Slot::Header && type_ != TokenType::Identifier) {
    for (std::string& name : view.index()->catalog->header_names(typed, view.path())) {
      if (Candidate* const header = coin(std::move(name)); header != nullptr && header->promise != kTaken)
        header->promise += 0.5F;
    }
  } else {
    for (const NearShard& shard : view.near_shards()) {
      shard.statistics->lexicon().for_each_with_prefix(typed, [&](const Lexicon::Entry& found) {
        const uint32_t count = shard.left_out.counts.empty() ? found.count : view.count_of(found.word).first;
        // With the table half full, only the words that are used often still get in.
        if (count > (entries_.size() < kMostEntries / 2 ? 0U : 8U))
          add(found.word, by_count(count), shard.statistics->lexicon().text_of(found));
      });
    }
  }
  const Lexicon& common = position_->common().lexicon();
  common.for_each_with_prefix(
      typed, [&](const Lexicon::Entry& found) { add(found.word, by_count(found.count) / 2, common.text_of(found)); });
  pick(most, typed);
  return picked_;
}

// Null for a word of another type, for one that is no member where only members fit, or when the table is full.
Candidate* Candidates::entry(WordId word, std::string_view text) {
  if (word < kFirstOpenWord || type_of(word) != type_) return nullptr;
  size_t slot = word % kSlots;
  while (slots_[slot] != 0 && entries_[slots_[slot] - 1].word != word) slot = (slot + 1) % kSlots;
  if (slots_[slot] == 0) {
    if (entries_.size() >= (is_closed_ ? 0 : kMostEntries)) return nullptr;
    entries_.push_back({word});
    slots_[slot] = static_cast<uint16_t>(entries_.size());
  }
  Candidate& found = entries_[slots_[slot] - 1];
  if (found.text.empty()) found.text = text;
  return &found;
}

void Candidates::add(WordId word, float promise, std::string_view text) {
  if (Candidate* const found = entry(word, text); found != nullptr && found->promise != kTaken)
    found->promise += promise;
}

// Empty for a word that cannot be offered.
std::string_view Candidates::spelling_of(WordId word) const {
  const Buffer& buffer = position_->buffer();
  if (const Buffer::Uses uses = buffer.uses_of(word); uses.count > 0)
    return buffer.tokens()[uses.last].text(buffer.text());
  if (const auto [count, text] = buffer.view().count_of(word); count > 0) return text;
  const Lexicon& common = position_->common().lexicon();
  const Lexicon::Entry* const found = common.find(word);
  return found != nullptr ? common.text_of(*found) : "";
}

void Candidates::pick(size_t most, std::string_view typed) {
  order_.clear();
  for (uint32_t i = 0; i < entries_.size(); ++i) {
    Candidate& candidate = entries_[i];
    if (candidate.promise <= 0) continue;
    if (!typed.empty() && candidate.text.empty()) candidate.text = spelling_of(candidate.word);
    if (candidate.text.starts_with(typed)) order_.emplace_back(-candidate.promise, i);
  }
  const auto end = order_.begin() + static_cast<ptrdiff_t>(std::min(most, order_.size()));
  std::nth_element(order_.begin(), end, order_.end());
  std::sort(order_.begin(), end);
  picked_.clear();
  for (auto next = order_.begin(); next != end; ++next) {
    Candidate& candidate = entries_[next->second];
    if (candidate.text.empty()) candidate.text = spelling_of(candidate.word);
    if (is_suggestible(type_, candidate.text) && !candidate.text.empty()) picked_.push_back(&candidate);
    candidate.promise = kTaken;
  }
}

void Candidates::from_buffer() {
  const Buffer& buffer = position_->buffer();
  const WordId* const words = buffer.stream().words();
  for (int context = 0; context < kContextCount; ++context) {
    const std::span<const uint32_t> places = position_->buffer_places(context);
    buffer_totals_[context] = 0;
    for (size_t rank = 0; rank < places.size(); ++rank) {
      if (type_of(words[places[rank]]) != type_) continue;
      buffer_totals_[context] += Position::recency_weight(rank);
      Candidate* const found = entry(words[places[rank]]);
      if (found == nullptr) continue;
      found->evidence.buffer_weight[context] += Position::recency_weight(rank);
      if (found->evidence.buffer_count[context]++ > 0) continue;
      found->evidence.buffer_nearness[context] = nearness_level(buffer.cursor() - places[rank]);
      found->promise += promise_of(context, Position::recency_weight(rank) / static_cast<float>(places.size()));
    }
  }
  constexpr size_t kRecentTokens = 400;
  uint32_t rank = 0;
  for (size_t at = buffer.cursor(); at > 0 && buffer.cursor() - at < kRecentTokens; --at) {
    Candidate* const found = entry(words[at - 1]);
    if (found == nullptr || found->evidence.recency_rank != 0) continue;
    found->evidence.recency_rank = nearness_level(++rank);
    const bool was_member =
        at > 1 && (words[at - 2] == index_of(TokenType::Arrow) || words[at - 2] == index_of(TokenType::Dot));
    const bool wants_member = words[buffer.cursor() - 1] == index_of(TokenType::Arrow) ||
                              words[buffer.cursor() - 1] == index_of(TokenType::Dot);
    found->promise += (was_member == wants_member ? 1.2F : 0.3F) / std::sqrt(static_cast<float>(rank));
  }
}

void Candidates::from_tables() {
  // Of the followers that have the type wanted.
  const auto total_of = [&](std::span<const Follower> followers) {
    uint32_t total = 0;
    for (size_t i = 0; i < followers.size() && followers[i].is_type(); ++i)
      total += followers[i].type() == type_ ? followers[i].count : 0;
    return total;
  };
  project_totals_.fill(0);
  for (const NearShard& shard : position_->buffer().view().near_shards()) {
    for (int context = 0; context < kCountedContexts; ++context) {
      const std::span<const Follower> followers = shard.statistics->followers(context).find(position_->keys()[context]);
      const std::span<const Follower> own = shard.left_out.followers[context].find(position_->keys()[context]);
      const auto total = static_cast<float>(total_of(followers) - total_of(own));
      if (total == 0) continue;
      project_totals_[context] += total;
      for (const Follower& follower : followers) {
        const auto mine = std::ranges::lower_bound(own, follower.word, {}, &Follower::word);
        const uint32_t count = follower.count - (mine != own.end() && mine->word == follower.word ? mine->count : 0);
        Candidate* const found = count > 0 ? entry(follower.word) : nullptr;
        if (found == nullptr) continue;
        found->evidence.project_count[context] += count;
        found->promise += 0.7F * promise_of(context, static_cast<float>(count) / (total + 1));
      }
    }
  }
  for (int context = 0; context < kCommonContexts; ++context) {
    const std::span<const Follower> followers = position_->common().followers(context).find(position_->keys()[context]);
    const auto total = static_cast<float>(total_of(followers) + 4);
    for (const Follower& follower : followers) {
      Candidate* const found = entry(follower.word);
      if (found == nullptr) continue;
      const float share = static_cast<float>(follower.count) / total;
      found->evidence.common[context] = level_of(2 * std::sqrt(share));
      found->promise += 0.25F * promise_of(context, share);
    }
  }
}

void Candidates::from_text_below() {
  constexpr size_t kNearTokens = 300;
  const TextBelow& below = *position_->below();
  const std::span<const Token> tokens = below.tokens();
  const WordId last_word =
      position_->buffer().stream().words()[static_cast<ptrdiff_t>(position_->buffer().cursor()) - 1];
  const bool wants_label = position_->context().slot == Slot::Label;
  for (size_t at = 0; at < std::min(tokens.size(), wants_label ? kNearTokens * 10 : kNearTokens); ++at) {
    const Token& token = tokens[at];
    if (wants_label && token.type == TokenType::RightBrace && token.layout.indent == 0) break;
    const bool is_label = token.layout.starts_line && at + 1 < tokens.size() && tokens[at + 1].type == TokenType::Colon;
    Candidate* const found = at < kNearTokens || is_label ? entry(token.word, token.text(below.text())) : nullptr;
    if (found == nullptr) continue;
    Candidate::Evidence& evidence = found->evidence;
    if (evidence.below_uses++ == 0) {
      evidence.below_nearness = nearness_level(at + 1);
      found->promise += 1.5F / std::sqrt(static_cast<float>(at + 4));
    }
    if (at > 0 && tokens[at - 1].word == last_word && evidence.below_after_same_token == 0) {
      evidence.below_after_same_token = nearness_level(at);
      found->promise += 0.2F;
    }
    if (is_label) evidence.label_below = kOn;
    if (is_label && wants_label) found->promise += 2;
  }
}

// The project's names that share a rare subword with what is near the cursor.
void Candidates::from_subwords() {
  for (const NearShard& shard : position_->buffer().view().near_shards()) {
    for (const Neighbour neighbour :
         {kLastNameWords, kWantedNameWords, kHeadWords, kFunctionWords, kPreviousHeadWords}) {
      for_each_subword(neighbours_[neighbour], [&](uint32_t subword) {
        const std::span<const Follower> names = shard.statistics->names_by_subword().find(subword);
        if (names.size() >= Statistics::kMostNamesOfSubword) return;
        for (const Follower& name : names) add(name.word, 0.25F / std::sqrt(static_cast<float>(names.size() + 2)));
      });
    }
  }
}

}  // namespace foresee
