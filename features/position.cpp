// Gathers what the parser and the tables say of a position.
#include "features/position.hpp"

namespace foresee {
namespace {

constexpr size_t kMostBufferPlaces = 32;
constexpr size_t kMostPlacesOfContext = 14;

}  // namespace

void Position::parse(Buffer& buffer, const Suffix* suffix, bool starts_line, const Original* original) {
  buffer_ = &buffer;
  suffix_ = suffix;
  original_ = original;
  context_ = &buffer.analyse(starts_line, suffix);
  context_->scope.list_members(context_->record, members_);
}

void Position::gather() {
  keys_ = buffer_->keys();
  for (std::vector<Hint>& hints : hints_) hints.clear();
  for (std::vector<Passage>& passages : passages_) passages.clear();
  gather_buffer_hints();
  gather_table_hints();

  places_.clear();
  for (const std::vector<uint32_t>& places : buffer_places_)
    places_.insert(places_.end(), places.begin(), places.end());
  score_passages(kAbove, buffer_->stream());
  for (const NearShard& shard : buffer_->view().near_shards()) {
    for (size_t i = 0; i < kPlacedContexts.size(); ++i) {
      shard.statistics->places(i).find_near(keys_[kPlacedContexts[i]], shard.left_out.begin, shard.left_out.end,
                                            kMostPlacesOfContext, places_);
    }
    score_passages(kInProject, shard.statistics->stream(), shard.left_out.begin);
  }
  if (suffix_ != nullptr && !suffix_->below().empty()) {
    suffix_->find_places(keys_, places_);
    score_passages(kBelow, suffix_->stream());
    hints_[kNextLineHint].push_back({suffix_->below().front().type, Gap::Line, 8});
  }
  edits_.update(*buffer_, suffix_, original_);
  repetition_ = find_in_other_edits(edits_, *buffer_, passages_[kInOtherEdits]);
  find_in_deleted(edits_, *buffer_, passages_[kInDeleted]);
  for (int source = 0; source < kPassageSourceCount; ++source) rank_passages(source);
}

void Position::gather_buffer_hints() {
  const TokenStream& stream = buffer_->stream();
  for (int context = 0; context < kContextCount; ++context) {
    std::vector<uint32_t>& places = buffer_places_[context];
    places.clear();
    for (int32_t place = buffer_->last_place(context, keys_[context]); place >= 0 && places.size() < kMostBufferPlaces;
         place = buffer_->earlier_place(context, place)) {
      hints_[kBufferHints + context].push_back(
          {static_cast<TokenType>(stream.types()[place]), stream.gaps()[place], recency_weight(places.size())});
      places.push_back(place);
    }
  }
}

void Position::gather_table_hints() {
  const auto add = [](std::span<const Follower> followers, std::span<const Follower> own, std::vector<Hint>& hints) {
    auto next_own = own.begin();
    for (const Follower& follower : followers) {
      if (!follower.is_type()) break;
      uint32_t count = follower.count;
      if (next_own != own.end() && next_own->word == follower.word) count -= next_own++->count;
      if (count > 0) hints.push_back({follower.type(), follower.gap(), static_cast<float>(count)});
    }
  };
  for (const NearShard& shard : buffer_->view().near_shards()) {
    for (int context = 0; context < kCountedContexts; ++context) {
      add(shard.statistics->followers(context).find(keys_[context]),
          shard.left_out.followers[context].find(keys_[context]), hints_[kProjectHints + context]);
    }
  }
  for (int context = 0; context < kCommonContexts; ++context) {
    add(common_.followers(context).find(keys_[context]), {}, hints_[kCommonHints + context]);
  }
}

// Takes the places that have been collected. A passage must not run on into the file that is left out.
void Position::score_passages(int source, const TokenStream& stream, size_t hidden_from) {
  const Likeness likeness(buffer_->stream(), buffer_->cursor());
  for (const uint32_t place : places_) {
    __builtin_prefetch(stream.types() + place - TokenStream::kMargin / 2);
    __builtin_prefetch(stream.prints() + place - TokenStream::kMargin / 2);
    __builtin_prefetch(stream.words() + place);
  }
  // Several contexts find the same place.
  std::array<uint32_t, 1024> seen{};
  static_assert(seen.size() > 2 * kMostBufferPlaces * kContextCount);
  for (const uint32_t place : places_) {
    size_t slot = place % seen.size();
    while (seen[slot] != 0 && seen[slot] != place + 1) slot = (slot + 1) % seen.size();
    if (std::exchange(seen[slot], place + 1) != 0) continue;
    float score = likeness.score(stream, place);
    if (source == kAbove) score *= 0.9F + 0.1F * 64 / static_cast<float>(64 + buffer_->cursor() - place);
    passages_[source].push_back(
        {&stream, place,
         static_cast<uint32_t>(place < hidden_from ? std::min(hidden_from, stream.size()) : stream.size()), score, 0});
  }
  places_.clear();
}

void Position::rank_passages(int source) {
  std::vector<Passage>& passages = passages_[source];
  if (passages.empty()) return;
  const auto best_end = passages.begin() + static_cast<ptrdiff_t>(std::min(kBestPassages, passages.size()));
  std::partial_sort(passages.begin(), best_end, passages.end(), [](const Passage& a, const Passage& b) {
    return std::pair(a.score, a.place) > std::pair(b.score, b.place);
  });
  float total = 0;
  for (Passage& passage : passages) {
    float vote = passage.score / std::max(passages.front().score, 0.01F);
    for (int squaring = 0; squaring < 3; ++squaring) vote *= vote;
    total += passage.vote = vote;
  }
  for (Passage& passage : passages) {
    const Hint hint{static_cast<TokenType>(passage.stream->types()[passage.place]),
                    passage.stream->gaps()[passage.place], passage.vote};
    if (passage.vote > 0.01F) hints_[kVoteHints[source]].push_back(hint);
    if (&passage == passages.data())
      hints_[kBestPassageHints[source]].push_back({hint.type, hint.gap, 4 * passage.score});
    passage.vote /= std::max(total, 1.0F);
  }
}

std::string_view Position::spelling_of(WordId word) const {
  if (word < kFirstOpenWord) return {};
  if (const Buffer::Uses uses = buffer_->uses_of(word); uses.count > 0)
    return buffer_->tokens()[uses.last].text(buffer_->text());
  if (const auto [count, text] = buffer_->view().count_of(word); count > 0) return text;
  const Lexicon::Entry* const found = common_.lexicon().find(word);
  return found != nullptr ? common_.lexicon().text_of(*found) : "";
}

SymbolRef Position::symbol_of(WordId word) const {
  if (!is_name(word)) return {};
  const CursorContext& context = *context_;
  const auto member = std::ranges::find(members_.list, word, [](const SymbolRef& symbol) { return symbol->name; });
  if (member != members_.list.end()) return *member;
  if (context.slot == Slot::Member || context.slot == Slot::Designator) return {};
  if (context.slot == Slot::Tag) return context.scope.find(word)[kTags];
  const SymbolRef meaning = context.slot == Slot::Label ? SymbolRef{} : context.scope.find_meaning(word);
  if (meaning || (context.slot != Slot::Label && context.slot != Slot::Statement)) return meaning;
  SymbolRef label = context.labels;
  for (int step = 0; label && label->name != word; ++step) label = step < 256 ? label.previous() : SymbolRef{};
  return label;
}

}  // namespace foresee
