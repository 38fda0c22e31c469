#include "features/ballot.hpp"

#include "features/spelling.hpp"

namespace foresee {
namespace {

Level share_level(float part, float whole) { return whole > 0 ? level_of(2 * part / whole) : 0; }

}  // namespace

void Ballot::Votes::add(const Votes& other) {
  longest_exact = std::max(longest_exact, other.longest_exact);
  longest_folded = std::max(longest_folded, other.longest_folded);
  aligned += other.aligned;
  raise(nearness, other.nearness);
  by_length += other.by_length;
  by_nearness += other.by_nearness;
}

Ballot::Tally& Ballot::tally_of(char byte) {
  const char symbol = symbol_of(kind_, byte);
  int16_t& index = tally_of_[static_cast<unsigned char>(symbol)];
  if (index == kNoTally) {
    index = static_cast<int16_t>(tallies_.size());
    tallies_.push_back({symbol});
  }
  return tallies_[index];
}

void Ballot::add_matches(std::span<const Match> matches) {
  for (const Match& match : matches) {
    const auto length = static_cast<float>(match.exact_length + match.folded_length);
    const float closeness = 1 / std::sqrt(static_cast<float>(match.distance) + 64);
    Votes votes{match.exact_length, match.folded_length};
    votes.by_length = length * length * length * std::sqrt(closeness);
    if (match.is_aligned) {
      votes.aligned = 1;
      votes.nearness = nearness_level(match.distance / 8);
      votes.by_nearness = closeness * closeness;
    }
    tally_of(match.next).votes[match.source].add(votes);
    total_.votes[match.source].add(votes);
  }
}

void Ballot::add_choices(std::span<const std::pair<std::string_view, float>> choices, std::string_view typed) {
  for (const auto& [text, probability] : choices) {
    if (!text.starts_with(typed)) continue;
    tally_of(text.size() > typed.size() ? text[typed.size()] : kEndSymbol).chosen += probability;
    total_.chosen += probability;
  }
}

// It goes on from wherever the text ends with some of its subwords, or else starts if a word may.
void Ballot::add_subject(int subject, std::string_view name) {
  const size_t subword = subword_length(text_);
  size_t best = 0, longest = 0;
  for (size_t end = 1; end <= name.size(); ++end) {
    const size_t length = common_folded_ending(text_, name.substr(0, end), end);
    const bool is_aligned = subword_length(name.substr(0, end)) == subword && length >= (subword > 0 ? subword : 2);
    if (is_aligned && length > longest) std::tie(best, longest) = std::pair(end, length);
  }
  if (name.empty() || (longest == 0 && subword > 0)) return;
  raise(tally_of(best < name.size() ? name[best] : ' ').subjects[subject],
        static_cast<Level>(std::min(255, 2 * kOn + length_level(longest))));
}

void Ballot::count(std::string_view rest, SpellerInput& input) {
  for (int source = 0; source < kMatchSourceCount; ++source) {
    const Votes& all = total_.votes[source];
    input.features.matches[source] = {length_level(all.longest_exact), length_level(all.longest_folded),
                                      count_level(all.aligned), all.nearness};
  }
  // A source may have the letter in another case, or part its words in another way.
  for (size_t i = 0, count = tallies_.size(); i < count; ++i) {
    const char symbol = tallies_[i].symbol;
    if (absl::ascii_isalpha(symbol)) tally_of(static_cast<char>(symbol ^ 0x20));
    if (folded(symbol) == ' ') tally_of(kind_ == SpeltKind::Name ? '_' : ' ');
  }
  if (!rest.empty()) tally_of(kEndSymbol);

  std::vector<std::pair<int, size_t>> order;
  std::vector<LetterFeatures> described;
  for (const Tally& tally : tallies_) {
    const LetterFeatures& features = described.emplace_back(describe(tally));
    int support = 2 * features.chosen + std::ranges::max(features.subjects) / 2;
    for (const LetterVotes& votes : features.votes) support += 2 * votes.share + votes.folded_share + votes.near_share;
    order.emplace_back(tally.symbol == kEndSymbol && !rest.empty() ? INT_MIN : -support, order.size());
  }
  std::ranges::sort(order);
  for (size_t rank = 0; rank < std::min<size_t>(order.size(), kSpellerCandidates); ++rank) {
    const char symbol = tallies_[order[rank].second].symbol;
    input.symbols[rank] = static_cast<uint8_t>(symbol);
    input.letters[rank] = described[order[rank].second];
    input.letters[rank].starts_rest = flag(!rest.empty() && rest[0] == symbol);
  }
}

LetterFeatures Ballot::describe(const Tally& tally) const {
  Tally alike{};
  for (const Tally& other : tallies_) {
    if (folded(other.symbol) != folded(tally.symbol)) continue;
    for (int source = 0; source < kMatchSourceCount; ++source) alike.votes[source].add(other.votes[source]);
    for (int subject = 0; subject < kSubjectCount; ++subject) raise(alike.subjects[subject], other.subjects[subject]);
  }
  LetterFeatures features{.is_present = kOn};
  for (int source = 0; source < kMatchSourceCount; ++source) {
    const Votes &own = tally.votes[source], &like = alike.votes[source], &all = total_.votes[source];
    features.votes[source] = {length_level(own.longest_exact),
                              length_level(like.longest_folded),
                              share_level(own.by_length, all.by_length),
                              share_level(like.by_length, all.by_length),
                              share_level(own.by_nearness + like.by_nearness, 2 * all.by_nearness),
                              like.nearness,
                              count_level(own.aligned)};
  }
  for (int subject = 0; subject < kSubjectCount; ++subject)
    features.subjects[subject] = static_cast<Level>((tally.subjects[subject] + 2 * alike.subjects[subject]) / 3);
  features.chosen = share_level(tally.chosen, total_.chosen);
  features.chosen_outright = level_of(2 * std::sqrt(tally.chosen));
  const char symbol = tally.symbol;
  features.kind.set(symbol == kEndSymbol          ? 0
                    : absl::ascii_islower(symbol) ? 1
                    : absl::ascii_isupper(symbol) ? 2
                    : symbol == '_'               ? 3
                    : symbol == ' '               ? 4
                    : symbol == '\n'              ? 5
                    : absl::ascii_isdigit(symbol) ? 6
                                                  : 7);
  return features;
}

}  // namespace foresee
