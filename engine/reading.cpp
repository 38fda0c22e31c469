#include "engine/reading.hpp"

#include <cmath>
#include <numeric>

#include "engine/rules.hpp"
#include "engine/spacing.hpp"

namespace foresee {

using enum TokenType;

Reading::Reading(Session& session, bool partial)
    : session_(session), count_(session.buffer().all_tokens().size()), typed_index_(count_) {
  const Buffer& buffer = session.buffer();
  const std::span<const Token> tokens = buffer.all_tokens();
  const Ending ending = buffer.text_end().ending;
  const bool in_header_name = ending == Ending::Literal && count_ > 1 && takes_header(tokens[count_ - 2].type) &&
                              !tokens.back().layout.starts_line;
  is_silent_ = ending == Ending::Comment || (ending == Ending::Literal && !in_header_name);
  if (is_silent_) return;
  if (ending == Ending::Blank || (!partial && !in_header_name)) {
    add_next_tokens(spacing_before(buffer, count_), 1, {});
    return;
  }
  const bool follows_hash = count_ > 1 && tokens[count_ - 2].type == Hash && tokens[count_ - 2].layout.starts_line &&
                            tokens.back().layout.gap != Gap::Line;
  typed_index_ =
      count_ - (follows_hash && (tokens.back().type == Identifier || is_keyword(tokens.back().type)) ? 2 : 1);
  typed_ = buffer.text().substr(tokens[typed_index_].byte_offset);
  finished_ = add_completions();
  if (in_header_name) finished_ = 0;
  total_ = std::max(std::accumulate(types_.begin(), types_.end(), finished_), 1e-30F);
  if (finished_ < total_ * 0.002F) return;

  const std::array<float, kGapCount> gaps = session.gaps(session.cursor());
  for (const Gap gap : {Gap::None, Gap::Space, Gap::Wide, Gap::Line}) {
    constexpr float kWorthAsking = 0.15F;
    const float share = gaps[static_cast<int>(gap)];
    if (share >= kWorthAsking)
      add_next_tokens(spacing_of(session, session.cursor(), gap), finished_ * share, tokens.back().text(buffer.text()));
  }
}

// `touching` is the token that a suggestion would be written right after, if any.
void Reading::add_next_tokens(const Spacing& spacing, float weight, std::string_view touching) {
  const Hypothesis end = session_.cursor();
  const std::array<float, kTokenTypeCount>& types = session_.types(end, spacing);
  const bool is_first = std::ranges::all_of(options_, &Option::replaces_typed);
  const auto offer = [&](std::string_view text, TokenType type, float probability) {
    if (probability < total_ * 1e-7F || runs_together(touching, text)) return;
    // Several gaps may lead to one token.
    const auto same = is_first ? options_.end() : std::ranges::find_if(options_, [&](const Option& option) {
      return !option.replaces_typed && option.text == text;
    });
    if (same == options_.end()) {
      options_.push_back({std::string(text), type, probability, false, spacing.layout.starts_line});
    } else {
      same->probability += probability;
    }
  };
  const bool names_header =
      count_ > 0 && takes_header(session_.buffer().all_tokens()[count_ - 1].type) && !spacing.layout.starts_line;
  for (int index = 0; index < kTokenTypeCount; ++index) {
    const auto type = static_cast<TokenType>(index);
    const float probability = weight * types[index];
    types_[index] += probability;
    if (!is_open(type)) {
      if (!is_directive(type) || (spacing.layout.starts_line && touching.empty()))
        offer(name_of(type), type, probability);
      continue;
    }
    // Names are always ranked where none is being typed, since a user who asks for a list expects some.
    const bool is_worth_ranking = (type == Identifier && touching.empty()) || probability > total_ * 0.02F;
    if (!is_worth_ranking || (type == HeaderName && !names_header) ||
        (type == Identifier && runs_together(touching, "a")))
      continue;
    for (const Choice& choice : session_.ranking(end, spacing, type).choices)
      offer(choice.text, type, probability * choice.probability);
    if (!names_header || (type != HeaderName && type != String)) continue;
    for (const Choice& choice : session_.more_choices(end, spacing, type, type == String ? "\"" : "<"))
      offer(choice.text, type, probability * choice.probability);
  }
}

// Adds the tokens that start with what is typed. Gives the probability of the one that is just that.
float Reading::add_completions() {
  const Buffer& buffer = session_.buffer();
  const Token first = buffer.all_tokens()[typed_index_];
  const Spacing spacing = spacing_before(buffer, typed_index_);
  const std::array<float, kTokenTypeCount>& types = session_.types(session_.at(typed_index_), spacing);
  std::string plain = typed_;
  if (first.layout.starts_line && plain.starts_with('#')) std::erase_if(plain, absl::ascii_isblank);
  float finished = is_open(first.type) || typed_index_ + 1 < count_ ? 0 : types[index_of(first.type)];
  for (int index = kOpenTypeCount; index < kTokenTypeCount; ++index) {
    const auto type = static_cast<TokenType>(index);
    const std::string_view name = name_of(type);
    if (name.size() <= plain.size() || !name.starts_with(plain) || (is_directive(type) && !first.layout.starts_line))
      continue;
    if (type == HashHash && types[index] == 0) continue;
    types_[index] += types[index];
    options_.push_back({typed_ + std::string(name.substr(plain.size())), type, types[index], true});
  }
  const TokenType open = is_keyword(first.type) ? Identifier : first.type;
  if (is_open(open)) finished += add_words(open, types[index_of(open)], spacing);
  // The model was not asked about text that it thinks impossible, but that text is there.
  return std::max(finished, 1e-12F);
}

float Reading::add_words(TokenType type, float type_probability, const Spacing& spacing) {
  const bool is_quoted = type != Identifier && type != Number;
  if (is_quoted && session_.buffer().text_end().ending != Ending::Literal) return 1;
  const Hypothesis before = session_.at(typed_index_);
  const Ranking& ranking = session_.ranking(before, spacing, type);
  std::vector<Choice> choices = session_.more_choices(before, spacing, type, typed_);
  float unknown = ranking.none;
  for (const Choice& choice : choices) unknown -= choice.probability;
  const size_t further = choices.size();
  std::ranges::copy_if(ranking.choices, std::back_inserter(choices),
                       [&](const Choice& choice) { return choice.text.starts_with(typed_); });

  float finished = 0;
  for (Choice& choice : choices) {
    const float probability = type_probability * choice.probability;
    if (choice.text.size() == typed_.size()) {
      finished = probability;
    } else {
      types_[index_of(type)] += probability;
      options_.push_back({std::move(choice.text), type, probability, true, spacing.layout.starts_line});
    }
  }
  // A word that nobody has seen starts like this about as often as the known words do, or else by chance.
  constexpr float kShareLikeKnown = 0.4F;
  constexpr float kChanceOfLetter = 0.12F;
  constexpr float kChanceOfEnd = 0.25F;
  const float like_known = (static_cast<float>(choices.size() - further) + 0.05F * static_cast<float>(further)) /
                           static_cast<float>(ranking.choices.size() + 16);
  const float by_chance = std::pow(kChanceOfLetter, static_cast<float>(std::min<size_t>(typed_.size(), 6)));
  const float novel = type_probability * std::max(unknown, 0.0F) * (kShareLikeKnown * like_known + 0.5F * by_chance);
  unknown_ = novel;
  const bool may_be_whole =
      finished == 0 && !typed_.ends_with('_') && session_.buffer().all_tokens().back().type == type;
  types_[index_of(type)] += novel * (may_be_whole ? 1 - kChanceOfEnd : 1);
  return may_be_whole ? novel * kChanceOfEnd : finished;
}

Completion Reading::lists(size_t limit) {
  Completion completion;
  // Rounding must not take a sum past 1.
  const double scale = (1 - 1e-5) / total_;
  for (int index = 0; index < kTokenTypeCount; ++index) {
    if (types_[index] > 0) completion.types.push_back({kTokenTypeNames[index], types_[index] * scale});
  }
  std::ranges::stable_sort(completion.types, std::greater(), &RankedType::probability);
  completion.types.resize(std::min(limit, completion.types.size()));

  std::ranges::stable_sort(options_, std::greater(), &Option::probability);
  for (const Option& option : options_) {
    if (completion.suggestions.size() == limit) break;
    // `-` may become `--`, or be followed by `--`: the likelier reading stands for both.
    if (!typed_.empty() &&
        std::ranges::find(completion.suggestions, option.text, &Suggestion::text) != completion.suggestions.end())
      continue;
    completion.suggestions.push_back(
        {option.text, option.replaces_typed ? typed_ : "", name_of(option.type), {}, {}, option.probability * scale});
    if (option.type == Identifier) describe(option, completion.suggestions.back());
  }
  return completion;
}

void Reading::describe(const Option& option, Suggestion& suggestion) {
  const Position& position =
      session_.parsed(session_.at(option.replaces_typed ? typed_index_ : count_), option.starts_line);
  const SymbolRef symbol = position.symbol_of(name_id(option.text));
  const Slot slot = position.context().slot;
  // A name from an unknown struct is a member, unless it is known as something else.
  const bool may_be_member = (slot == Slot::Member || slot == Slot::Designator) &&
                             !position.context().scope.find_meaning(name_id(option.text));
  suggestion.role = name_of(symbol                ? symbol.role()
                            : may_be_member       ? Role::Member
                            : slot == Slot::Label ? Role::Label
                                                  : Role::Unknown);
  const SymbolRef meant = position.context().scope.behind_macros(symbol);
  suggestion.detail = meant.detail();
  suggestion.needs_other_operator = position.context().has_wrong_operator && position.members().found;
}

SearchStart Reading::search_start() {
  SearchStart start{.facts = facts()};
  const RecentEdits& edits = session_.gathered(session_.cursor(), false).edits();
  if (const auto& [deleted, inserted] = edits.current(); deleted.size() > 0 && inserted.size() == 0)
    start.deleted = {edits.original().stream().words() + deleted.begin, deleted.size()};
  if (typed_.empty()) {
    start.openings.push_back({session_.cursor()});
    start.typed = spacing_before(session_.buffer(), count_);
    return start;
  }
  constexpr size_t kMostCompletions = 2;
  constexpr float kWorthSpelling = 0.1F;
  const Hypothesis before = session_.at(typed_index_);
  const Spacing spacing = spacing_before(session_.buffer(), typed_index_);
  const TokenType typed_type = session_.cursor().last_token().type;
  if (unknown_ >= kWorthSpelling * total_ && typed_index_ + 1 == count_ &&
      (typed_type == Identifier || is_keyword(typed_type))) {
    start.unfinished = {SpeltKind::Name, before, spacing, typed_};
    float others = typed_type == Identifier ? 0 : finished_;
    for (const Option& option : options_)
      others += option.replaces_typed && option.type != Identifier ? option.probability : 0;
    start.unfinished_share = std::max(1 - others / total_, kWorthSpelling);
  }
  float best = finished_;
  for (const Option& option : options_) {
    if (!option.replaces_typed) continue;
    if (start.openings.size() == kMostCompletions || option.probability < best / 2) break;
    if (redeclares(session_.parsed(before, spacing.layout.starts_line), word_id(option.type, option.text))) continue;
    best = std::max(best, option.probability);
    if (const std::optional<Hypothesis> whole = session_.fork(before, spacing.text + option.text))
      start.openings.push_back({*whole, option.text.substr(typed_.size()), option.probability / total_});
  }
  if (finished_ > 0) start.openings.push_back({session_.cursor(), {}, finished_ / total_});
  std::ranges::stable_sort(start.openings, std::greater(), &Opening::probability);
  return start;
}

std::vector<Proposal> Reading::partial_names(const GateInput& facts) const {
  std::vector<Choice> names;
  for (const Option& option : options_) {
    if (option.replaces_typed && option.type == Identifier)
      names.push_back({option.text, kNoWord, option.probability / total_});
  }
  std::vector<Proposal> proposals;
  for (const Choice& start : shared_starts(names, typed_.size())) {
    if (start.probability < kLeastProposed) continue;
    Proposal& proposal = proposals.emplace_back(start.text.substr(typed_.size()), start.probability, facts);
    note_step(proposal.facts, proposal.text, start.probability, start.probability);
    proposal.facts.finishes_word = kOn;
    proposal.facts.ending.set(Proposal::Ending::InsideName);
  }
  return proposals;
}

// What the model gave one of the tokens on the cursor's line before it was typed.
float Reading::probability_of_token(size_t index) {
  const Token token = session_.buffer().all_tokens()[index];
  const Spacing spacing = spacing_before(session_.buffer(), index);
  const Hypothesis before = session_.at(index);
  const float of_type = session_.types(before, spacing)[index_of(token.type)];
  if (!is_open(token.type)) return of_type;
  const Ranking& ranking = session_.ranking(before, spacing, token.type);
  const auto choice = std::ranges::find(ranking.choices, token.word, &Choice::word);
  return of_type * (choice != ranking.choices.end() ? choice->probability : ranking.none / 16);
}

// A model that the text has just surprised is too sure of what follows, and these tell the gate so.
GateInput Reading::facts() {
  const Spacing spacing = spacing_before(session_.buffer(), typed_index_);
  const Hypothesis before = session_.at(typed_index_);
  const Position& position = session_.gathered(before, spacing.layout.starts_line);
  GateInput facts{};
  facts.edit = position.edit_features();
  for (int source = 0; source < kPassageSourceCount; ++source) {
    if (!position.passages(source).empty())
      facts.passage_score[source] = level_of(2 * position.passages(source)[0].score);
  }
  const bool follows_typing =
      position.edits().current().inserted.size() > 0 && typed_index_ > session_.first_position();
  if (follows_typing) facts.previous_surprise = surprise_level(probability_of_token(typed_index_ - 1));
  facts.typed_letters.set(typed_.size());
  facts.typed_surprise = surprise_level(total_) / 2;
  facts.unknown_share = level_of(2 * std::sqrt(unknown_ / total_));
  facts.at_line_start = flag(spacing.layout.gap == Gap::Line);
  facts.after_comment = flag(spacing.layout.after_comment);
  if (const Suffix* const suffix = session_.suffix()) {
    facts.has_suffix = flag(!suffix->tokens().empty());
    facts.rest_length = count_level(suffix->rest_of_line().size());
  }
  return facts;
}

}  // namespace foresee
