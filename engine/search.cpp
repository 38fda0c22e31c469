#include "engine/search.hpp"

#include <absl/container/inlined_vector.h>

#include <deque>

#include "engine/indentation.hpp"
#include "engine/rules.hpp"
#include "engine/spacing.hpp"

namespace foresee {
namespace {

using enum TokenType;
using Ending = Proposal::Ending;

constexpr size_t kBeamWidth = 3;
// A path stays in the beam while it has this share of the best one's probability.
constexpr float kBeamMargin = 0.5F;
// A line that has become this unlikely is not worth the time to finish.
constexpr float kHopeless = 0.02F;
constexpr float kLeastOnLaterLines = 0.45F;
constexpr size_t kLongestLine = 40;
constexpr size_t kMostLineBreaks = 12;
constexpr size_t kMostTokens = 96;

struct Path {
  Hypothesis end;
  std::string text;
  float probability = 1;
  const Path* parent = nullptr;
  absl::InlinedVector<TokenType, 4> closers;  // Of the brackets that it has opened.
  size_t token_count = 0;
  size_t line_breaks = 0;
  bool leaves_block = false;
  bool only_restores = false;  // So far it writes just what the user has deleted here.
  GateInput facts{};
};

// A way to go on from a path: the space that the next token has before it.
struct Way {
  const Path* path;
  Spacing spacing;
  size_t typed_length;  // Of the start of the space that is in the buffer already.
  float probability;    // Of the path and the space.
  Sequel sequel;
};

struct Extension {
  Way way;
  TokenType type;
  std::string text;
  float probability;
};

bool may_start_line(Sequel sequel, TokenType type) {
  return sequel_of(is_apart(sequel) ? "\n\n" : "\n", type) == sequel;
}

class Search {
 public:
  Search(Session& session, const SearchStart& start, const SearchGoal& goal)
      : session_(session), start_(start), goal_(goal) {}
  SearchResult run();

 private:
  std::optional<Opening> spell_at_cursor(const Unfinished& unfinished);
  void spell_next(const Way& way, TokenType type, float probability);
  std::optional<Path> propose_spelt(const Way& way, const Unfinished& unfinished, std::string_view opener);
  void expand(const Path& path);
  std::vector<Way> ways_on_line(const Path& path, const SequelProbabilities& sequels, std::string_view typed);
  std::vector<Way> ways_to_next_line(const Path& path, const SequelProbabilities& sequels);
  float follow(const Way& way);
  float offer(const Way& way, TokenType type, std::string_view text, float probability);
  const Path* take(const Extension& extension);
  Path after(const Way& way, std::string_view text, float probability) const;
  void propose(const Path& path, Ending ending);
  float least_for(const Path& path, bool breaks) const;
  bool is_whole(const Path& path);
  LinePrediction given_up(const Path& last);

  Session& session_;
  const SearchStart& start_;
  const SearchGoal& goal_;
  std::deque<Path> paths_;
  std::vector<Extension> extensions_;  // Of this round.
  float best_of_round_ = 0;
  float not_done_ = 1;  // That anything is still to be typed at the cursor.
  SearchResult result_;
};

SearchResult Search::run() {
  std::vector<const Path*> beam;
  std::vector<Opening> openings = start_.openings;
  if (const std::optional<Opening> spelt = start_.unfinished ? spell_at_cursor(*start_.unfinished) : std::nullopt)
    openings.insert(std::ranges::upper_bound(openings, spelt->probability, std::greater(), &Opening::probability),
                    *spelt);
  for (const Opening& opening : openings) {
    if (beam.size() == kBeamWidth || opening.probability < kBeamMargin * openings[0].probability) break;
    Path& path = paths_.emplace_back(opening.hypothesis, opening.completion, opening.probability);
    path.facts = opening.facts.value_or(start_.facts);
    path.only_restores = path.text.empty() && !start_.deleted.empty();
    beam.push_back(&path);
    if (path.text.empty()) continue;
    path.facts.finishes_word = kOn;
    note_step(path.facts, path.text, path.probability, path.probability);
    propose(path, Ending::Token);
  }
  const Path* unfinished = nullptr;
  while (!beam.empty()) {
    if (beam[0]->line_breaks == 0) unfinished = beam[0];
    std::vector<Hypothesis> ends;
    ends.reserve(beam.size());
    for (const Path* path : beam) ends.push_back(path->end);
    session_.advance(ends);
    extensions_.clear();
    best_of_round_ = 0;
    for (const Path* path : beam) expand(*path);
    std::ranges::stable_sort(extensions_, std::greater(), &Extension::probability);
    beam.clear();
    for (const Extension& extension : extensions_) {
      if (beam.size() == kBeamWidth || extension.probability < kBeamMargin * best_of_round_) break;
      if (const Path* const longer = take(extension)) beam.push_back(longer);
    }
  }
  if (goal_.line && !result_.line && unfinished != nullptr) result_.line = given_up(*unfinished);
  if (result_.line && result_.line->text.empty()) result_.line.reset();
  return std::move(result_);
}

// Proposes each start of what the speller writes along a way. Gives the token if it gets to the end of one.
std::optional<Path> Search::propose_spelt(const Way& way, const Unfinished& unfinished, std::string_view opener) {
  if (!goal_.ghost) return std::nullopt;
  const float least = (way.path->line_breaks > 0 ? kLeastOnLaterLines : kLeastProposed) / way.probability;
  for (const Spelt& spelt : spell(unfinished, session_, least, goal_.line_end)) {
    Path path = after(way, std::string(opener) + spelt.text, way.probability * spelt.probability);
    path.only_restores &= spelt.is_whole;
    note_spelling(path.facts, unfinished.kind, spelt.text, spelt.last_step);
    if (spelt.is_whole) return path;
    const bool ends_word = subword_length(spelt.text) == 0;
    if (unfinished.kind != SpeltKind::Name || ends_word ||
        !redeclares(session_.parsed(unfinished.before, unfinished.spacing.layout.starts_line),
                    name_id(unfinished.typed + spelt.text)))
      propose(path, spelt.text.ends_with(' ') ? Ending::Blank : Ending::InsideName);
  }
  return std::nullopt;
}

std::optional<Opening> Search::spell_at_cursor(const Unfinished& unfinished) {
  Path cursor{unfinished.before};
  cursor.facts = start_.facts;
  cursor.facts.spelt_surprise = surprise_level(probability_of_last_bytes(unfinished, session_));
  cursor.facts.finishes_word = flag(subword_length(unfinished.typed) > 0);
  const std::optional<Path> whole =
      propose_spelt({&cursor, {}, 0, start_.unfinished_share, Sequel::Touching}, unfinished, "");
  if (!whole || std::ranges::count(start_.openings, whole->text, &Opening::completion) > 0) return std::nullopt;
  const std::string token = unfinished.typed + whole->text;
  if (unfinished.kind == SpeltKind::Name &&
      redeclares(session_.parsed(unfinished.before, unfinished.spacing.layout.starts_line), name_id(token)))
    return std::nullopt;
  const std::optional<Hypothesis> end = session_.fork(unfinished.before, unfinished.spacing.text + token);
  return end ? std::optional(Opening{*end, whole->text, whole->probability, whole->facts}) : std::nullopt;
}

// Where a name or a string may well be one that the ranker does not know.
void Search::spell_next(const Way& way, TokenType type, float probability) {
  constexpr float kWorthSpelling = 0.3F;
  const Ranking& ranking = session_.ranking(way.path->end, way.spacing, type);
  const std::string opener = type == String ? "\"" : "";
  const Position& position = session_.parsed(way.path->end, way.spacing.layout.starts_line);
  if (probability < kLeastOnLaterLines || ranking.none < kWorthSpelling || way.sequel == Sequel::Wide ||
      rule_on(position, way.path->closers, type, type == String ? "\"\"" : "_new", way.spacing) != Ruling::Allowed)
    return;
  Way to_token = way;
  to_token.probability = probability;
  const Unfinished unfinished{type == String ? SpeltKind::String : SpeltKind::Name, way.path->end, way.spacing, opener};
  const std::optional<Path> whole = propose_spelt(to_token, unfinished, opener);
  if (!whole) return;
  const std::string token = whole->text.substr(way.path->text.size() + way.spacing.text.size() - way.typed_length);
  const auto is_same = [&](const Extension& other) { return other.way.path == way.path && other.text == token; };
  if (std::ranges::none_of(extensions_, is_same)) offer(way, type, token, whole->probability);
}

// What the next token must reach to be of use for the ghost or for the line.
float Search::least_for(const Path& path, bool breaks) const {
  if (breaks || path.line_breaks > 0) return kLeastOnLaterLines;
  const float for_ghost = goal_.ghost ? kLeastProposed : 1;
  if (!goal_.line || path.token_count >= kLongestLine) return for_ghost;
  const float for_line = result_.line ? static_cast<float>(result_.line->probability) : 0;
  return std::min(for_ghost, std::max(for_line, path.text.empty() ? 0 : kHopeless));
}

void Search::expand(const Path& path) {
  const bool is_at_cursor = path.parent == nullptr && start_.typed;
  const std::string_view typed = is_at_cursor ? after_last_comment(start_.typed->text) : "";
  SequelProbabilities sequels = session_.sequels(path.end);
  if (is_at_cursor && typed.size() < start_.typed->text.size()) {
    // The comment that may have been expected is there.
    for (const Sequel sequel : {Sequel::Comment, Sequel::CommentBelow, Sequel::CommentApart})
      sequels[index_of(sequel)] = 0;
  }
  sequels = given_typed(sequels, typed);
  if (path.line_breaks > 0 && is_block_left_open(session_.parsed(path.end, false))) sequels = given_not_done(sequels);

  if (path.text.empty())
    not_done_ = 1 - sequels[index_of(Sequel::Done)] - sequels[index_of(Sequel::DoneAfterBlanks)] -
                sequels[index_of(Sequel::DoneAfterBreak)];

  const size_t earlier = extensions_.size();
  float ends_line = path.probability;
  for (const Way& way : ways_on_line(path, sequels, typed)) ends_line += follow(way) - way.probability;
  float goes_on = 0;
  for (const Extension& extension : std::span(extensions_).subspan(earlier))
    goes_on = std::max(goes_on, extension.probability);
  // A line may end where that is likelier than any one token. An empty one must be likelier than all together.
  const bool may_end = ends_line > (path.text.empty() ? path.probability / 2 : std::max(goes_on, path.probability / 4));
  if (goal_.line && path.line_breaks == 0 && may_end &&
      !(is_at_cursor && start_.typed->layout.gap == Gap::Line && goes_on > 0) &&
      (!result_.line || ends_line > result_.line->probability) && is_whole(path))
    result_.line = {path.text, {}, ends_line};
  for (const Way& way : ways_to_next_line(path, sequels)) follow(way);

  const float then_blank =
      path.probability * (sequels[index_of(Sequel::Space)] + sequels[index_of(Sequel::DoneAfterBlanks)]);
  if (!path.text.empty())
    propose(after({&path, {{}, " "}, 0, then_blank, Sequel::Space}, "", then_blank), Ending::Blank);
}

// The likeliest first.
std::vector<Way> Search::ways_on_line(const Path& path, const SequelProbabilities& sequels, std::string_view typed) {
  const auto chance_of = [&](Sequel sequel) { return path.probability * sequels[index_of(sequel)]; };
  std::vector<Way> ways;
  if (path.parent != nullptr || !start_.typed) {
    for (const auto& [sequel, gap] :
         {std::pair(Sequel::Touching, Gap::None), {Sequel::Space, Gap::Space}, {Sequel::Wide, Gap::Wide}}) {
      // The blanks of a wide gap are worked out when the token is known.
      ways.push_back(
          {&path, spacing_of(session_, path.end, gap == Gap::Wide ? Gap::Space : gap), 0, chance_of(sequel), sequel});
    }
  } else if (!goal_.indents) {
    const Spacing& spacing = *start_.typed;
    float as_typed = path.probability;
    for (int index = 0; index < kSequelCount; ++index) {
      const auto sequel = static_cast<Sequel>(index);
      const bool is_comment =
          sequel == Sequel::Comment || sequel == Sequel::CommentBelow || sequel == Sequel::CommentApart;
      if (is_done(sequel) || is_comment) as_typed -= chance_of(sequel);
    }
    const bool may_align = !typed.empty() && spacing.layout.gap != Gap::Line && typed.size() == spacing.text.size();
    const float wide = may_align ? chance_of(Sequel::Wide) : 0;
    ways.push_back({&path, spacing, spacing.text.size(), as_typed - wide, Sequel::Space});
    ways.push_back({&path, spacing, spacing.text.size(), wide, Sequel::Wide});
  }
  for (Way& way : ways) {
    if (way.sequel != Sequel::Wide) continue;
    way.spacing.layout.gap = Gap::Wide;
    way.spacing.text = way.spacing.text.size() > 1 ? way.spacing.text : way.spacing.text + " ";
  }
  std::ranges::stable_sort(ways, std::greater(), &Way::probability);
  return ways;
}

std::vector<Way> Search::ways_to_next_line(const Path& path, const SequelProbabilities& sequels) {
  const bool is_at_cursor = path.parent == nullptr && start_.typed;
  const bool is_on_empty_line = is_at_cursor && goal_.indents;
  if (!is_on_empty_line &&
      (goal_.line_end.empty() || is_at_cursor || path.leaves_block || path.line_breaks >= kMostLineBreaks))
    return {};
  std::vector<Way> ways;
  std::optional<Indenter> indenter;
  for (const auto& [near, apart, type] : {std::tuple(Sequel::Statement, Sequel::StatementApart, Identifier),
                                          {Sequel::Closing, Sequel::ClosingApart, RightBrace},
                                          {Sequel::Case, Sequel::CaseApart, Case}}) {
    for (const Sequel sequel : {near, apart}) {
      // On an empty line the user has chosen whether to leave one blank.
      if (is_on_empty_line && (sequel == apart) != start_.typed->layout.after_blank_line) continue;
      const float probability = path.probability * sequels[index_of(sequel)];
      if (probability < least_for(path, !is_on_empty_line)) continue;
      if (!indenter) {
        const Buffer& buffer = session_.parsed(path.end, false).buffer();
        indenter.emplace(std::string_view(buffer.text()).substr(0, path.end.last_token().end_offset()));
      }
      std::string text = is_on_empty_line ? start_.typed->text : "";
      const size_t breaks = 1 + (sequel == apart ? indenter->blank_lines() : 0);
      for (size_t count = count_breaks(text); count < breaks; ++count) text += goal_.line_end;
      text += indenter->before(type);
      std::vector<Token> anchor;
      const Layout layout = lex_rest(";" + text, anchor).layout;
      ways.push_back({&path, {layout, text}, is_on_empty_line ? start_.typed->text.size() : 0, probability, sequel});
      if (!path.text.empty() && sequel == near && type == Identifier)
        propose(after(ways.back(), "", probability), Ending::LineBreak);
    }
  }
  return ways;
}

// Adds the way's likely tokens to the round's extensions. Gives the probability of those that the suffix has.
float Search::follow(const Way& way) {
  const float least = least_for(*way.path, breaks_line(way.sequel) && way.typed_length == 0);
  const auto is_worth = [&](float probability) { return probability > std::max(least, kBeamMargin * best_of_round_); };
  if (!is_worth(way.probability) || way.path->token_count >= kMostTokens) return 0;
  if (way.sequel == Sequel::Closing || way.sequel == Sequel::ClosingApart)
    return offer(way, RightBrace, "}", way.probability);
  const std::array<float, kTokenTypeCount>& types = session_.types(way.path->end, way.spacing);
  // Words are ranked only if their type might beat the best token so far, so the likeliest type goes first.
  const auto likeliest = static_cast<int>(std::ranges::max_element(types) - types.begin());
  float left_to_suffix = 0;
  for (int turn = -1; turn < kTokenTypeCount; ++turn) {
    const auto type = static_cast<TokenType>(turn < 0 ? likeliest : kTokenTypeCount - 1 - turn);
    const float probability = way.probability * types[index_of(type)];
    if ((turn >= 0 && index_of(type) == likeliest) || !is_worth(probability) ||
        (breaks_line(way.sequel) && !may_start_line(way.sequel, type)))
      continue;
    if (!is_open(type)) {
      left_to_suffix += offer(way, type, name_of(type), probability);
      continue;
    }
    const std::vector<Choice>& choices = session_.ranking(way.path->end, way.spacing, type).choices;
    for (size_t rank = 0;
         rank < std::min(choices.size(), kBeamWidth) && is_worth(probability * choices[rank].probability); ++rank)
      left_to_suffix += offer(way, type, choices[rank].text, probability * choices[rank].probability);
    if (type == Identifier || type == String) spell_next(way, type, probability);
    if (type != Identifier || probability < kLeastProposed || way.sequel == Sequel::Wide) continue;
    for (const Choice& start : shared_starts(choices, 0)) {
      if (rule_on(session_.parsed(way.path->end, way.spacing.layout.starts_line), way.path->closers, type,
                  choices[0].text, way.spacing) == Ruling::Allowed)
        propose(after(way, start.text, probability * start.probability), Ending::InsideName);
    }
  }
  return left_to_suffix;
}

float Search::offer(const Way& way, TokenType type, std::string_view text, float probability) {
  const Position& position = session_.parsed(way.path->end, way.spacing.layout.starts_line);
  const Ruling ruling = rule_on(position, way.path->closers, type, text, way.spacing);
  if (ruling != Ruling::Allowed) return ruling == Ruling::LeftToSuffix ? probability : 0;
  const float best_before = std::exchange(best_of_round_, std::max(best_of_round_, probability));
  Extension& extension = extensions_.emplace_back(way, type, std::string(text), probability);
  if (way.sequel != Sequel::Wide) return 0;
  // Blanks that are typed stay, and only more of the same can follow them.
  std::string& blanks = extension.way.spacing.text;
  const std::string aligning = aligning_blanks(position, type);
  blanks.resize(way.typed_length);
  if (aligning.starts_with(blanks)) {
    blanks = aligning;
  } else {
    // Whoever has gone past the column may well have further to go.
    extension.probability /= 2;
    best_of_round_ = std::max(best_before, extension.probability);
  }
  return 0;
}

Path Search::after(const Way& way, std::string_view text, float probability) const {
  Path path = *way.path;
  const std::string_view space = std::string_view(way.spacing.text).substr(way.typed_length);
  path.parent = way.path;
  path.text.append(space).append(text);
  path.probability = probability;
  note_step(path.facts, path.text, probability, probability / way.path->probability);
  if (way.path->text.empty()) path.facts.done_surprise = surprise_level(not_done_);
  if (way.sequel == Sequel::Wide) path.facts.aligns = kOn;
  if (!breaks_line(way.sequel) || way.typed_length > 0) return path;
  path.facts.line_breaks = count_level(++path.line_breaks);
  const TokenType last = way.path->end.last_token().type;
  if (last != Semicolon && last != LeftBrace && last != RightBrace && last != Colon)
    path.facts.continues_statement = kOn;
  return path;
}

// Null if the text cannot be used after all.
const Path* Search::take(const Extension& extension) {
  const auto& [way, type, text, probability] = extension;
  const bool starts_line = way.spacing.layout.gap == Gap::Line;
  if (copies_line_below(session_.parsed(way.path->end, way.spacing.layout.starts_line), word_id(type, text),
                        starts_line) &&
      (way.path->line_breaks > 0 || breaks_line(way.sequel))) {
    // Nor is the start of that line worth showing.
    const size_t line_start = starts_line ? way.path->text.size() : way.path->text.find_last_of("\r\n");
    std::erase_if(result_.proposals, [&](const Proposal& each) {
      return each.text.size() > line_start && way.path->text.starts_with(each.text);
    });
    return nullptr;
  }
  const std::optional<Hypothesis> end = session_.fork(way.path->end, way.spacing.text + text);
  if (!end) return nullptr;
  Path& path = paths_.emplace_back(after(way, text, probability));
  path.end = *end;
  if (path.token_count < start_.deleted.size())
    path.only_restores &= word_id(type, text) == start_.deleted[path.token_count];
  path.facts.tokens = count_level(++path.token_count);
  if (is_open(type))
    path.facts.words[index_of(type)] = static_cast<Level>(std::min(255, path.facts.words[index_of(type)] + kOn / 2));
  if (!path.closers.empty() && type == path.closers.back()) {
    path.closers.pop_back();
  } else if (type == RightBrace) {
    path.leaves_block = true;
  }
  if (closer_of(type) != End) path.closers.push_back(closer_of(type));
  propose(path, Ending::Token);
  return &path;
}

void Search::propose(const Path& path, Ending ending) {
  if (!goal_.ghost || path.only_restores || path.probability < kLeastProposed) return;
  result_.proposals.emplace_back(path.text, path.probability, path.facts).facts.ending.set(ending);
}

// Whether the rest of the cursor's line, if it has one, can follow the path.
bool Search::is_whole(const Path& path) {
  const Suffix* const suffix = session_.suffix();
  if (suffix == nullptr || suffix->rest_of_line().empty() || path.text.empty()) return true;
  return path.closers.empty() &&
         session_.parsed(path.end, false).context().legal[index_of(suffix->rest_of_line()[0].type)];
}

// The longest start of the path whose brackets the grammar lets close.
LinePrediction Search::given_up(const Path& last) {
  for (const Path* path = &last; path != nullptr; path = path->parent) {
    Path closed = *path;
    for (; !closed.closers.empty(); closed.closers.pop_back()) {
      const TokenType closer = closed.closers.back();
      if (!session_.parsed(closed.end, false).context().legal[index_of(closer)]) break;
      closed.end = *session_.fork(closed.end, name_of(closer));
      closed.text += name_of(closer);
    }
    if (closed.closers.empty() && (is_whole(closed) || path->parent == nullptr))
      return {closed.text, {}, std::min(closed.probability, kHopeless)};
  }
  return {};
}

}  // namespace

SearchResult search(Session& session, const SearchStart& start, const SearchGoal& goal) {
  return Search(session, start, goal).run();
}

std::vector<Choice> shared_starts(std::span<const Choice> choices, size_t typed_length) {
  constexpr size_t kShortestGain = 3;
  std::vector<Choice> starts;
  const std::string_view best = choices.empty() ? "" : std::string_view(choices[0].text);
  for (size_t end = best.find('_', typed_length + kShortestGain - 1);
       end != std::string_view::npos && end + 1 < best.size(); end = best.find('_', end + 1)) {
    Choice start{std::string(best.substr(0, end + 1))};
    for (const Choice& choice : choices)
      start.probability += choice.text.starts_with(start.text) ? choice.probability : 0;
    if (start.probability > 1.05F * choices[0].probability) starts.push_back(std::move(start));
  }
  return starts;
}

}  // namespace foresee
