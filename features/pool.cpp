#include "features/pool.hpp"

#include "features/priors.hpp"

namespace foresee {

void Pool::reset(TokenType type) {
  type_ = type;
  is_closed_ = false;
  slots_.fill(0);
  entries_.clear();
  entries_.reserve(kMostEntries);
  texts_.release();
}

void Pool::reset_from(Pool& other, const Position& position, std::string_view typed) {
  reset(other.type_);
  for (Candidate& candidate : other.entries_) {
    if (!other.spell(candidate, position).starts_with(typed)) continue;
    Candidate& copy = *entry(candidate.word) = candidate;
    copy.text = copy_of(candidate.text);
  }
  // A struct may have more members than a pool holds.
  if (type_ == TokenType::Identifier && other.entries_.size() == kMostEntries) {
    for (const SymbolRef& member : position.members().list) {
      Candidate* const found = member.name().starts_with(typed) ? entry(member->name, member.name()) : nullptr;
      if (found != nullptr) found->prior = std::max(found->prior, prior::kMember);
    }
  }
  is_closed_ = other.is_closed_;
}

Candidate* Pool::find_or_add(WordId word, std::string_view text) {
  size_t slot = word % slots_.size();
  while (slots_[slot] != 0 && entries_[slots_[slot] - 1].word != word) slot = (slot + 1) % slots_.size();
  if (slots_[slot] == 0) {
    if (is_closed_ || entries_.size() == kMostEntries) return nullptr;
    entries_.emplace_back().word = word;
    slots_[slot] = static_cast<uint16_t>(entries_.size());
  }
  Candidate& found = entries_[slots_[slot] - 1];
  if (found.text.empty()) found.text = copy_of(text);
  return &found;
}

void Pool::add(WordId word, float prior, std::string_view text) {
  if (Candidate* const found = entry(word, text)) found->prior += prior;
}

Candidate* Pool::coin(const std::string& text) {
  if (text.empty()) return nullptr;
  const std::vector<Token> tokens = lex(type_ == TokenType::HeaderName ? "#include" + text : text);
  if (tokens.empty() || tokens.back().length != text.size()) return nullptr;
  return entry(tokens.back().word, text);
}

std::vector<const Candidate*> Pool::pick(const Position& position, size_t most, std::string_view typed) {
  std::vector<std::pair<float, Candidate*>> order;
  order.reserve(entries_.size());
  for (Candidate& candidate : entries_) {
    if (candidate.prior > 0 && !candidate.is_picked && (typed.empty() || spell(candidate, position).starts_with(typed)))
      order.emplace_back(-candidate.prior, &candidate);
  }
  const auto end = order.begin() + static_cast<ptrdiff_t>(std::min(most, order.size()));
  std::nth_element(order.begin(), end, order.end());
  std::sort(order.begin(), end);
  std::vector<const Candidate*> picked;
  picked.reserve(most);
  for (const auto& [negated_prior, candidate] : std::span(order.begin(), end)) {
    candidate->is_picked = true;
    if (!spell(*candidate, position).empty() && is_suggestible(type_, candidate->text)) picked.push_back(candidate);
  }
  return picked;
}

std::string_view Pool::spell(Candidate& candidate, const Position& position) {
  if (candidate.text.empty()) candidate.text = copy_of(position.spelling_of(candidate.word));
  return candidate.text;
}

std::string_view Pool::copy_of(std::string_view text) {
  if (text.empty()) return {};
  auto* const bytes = static_cast<char*>(texts_.allocate(text.size(), 1));
  return {bytes, text.copy(bytes, text.size())};
}

}  // namespace foresee
