// Reads the token at the cursor both ways, as half typed and as finished, and ranks what each reading offers.
#include "engine/completion.hpp"

#include <cmath>
#include <numeric>

#include "engine/indentation.hpp"
#include "engine/line.hpp"
#include "lexer/text_window.hpp"

namespace foresee {
namespace {

using enum TokenType;

// Only the text near the cursor is read, which bounds the time and the memory of any request.
constexpr size_t kLongestPrefix = 1 << 20;
constexpr size_t kLongestBelow = 256 << 10;

// The cut moves in large steps, so that typing does not move it.
std::string_view near_part(std::string_view prefix) {
  constexpr size_t kStep = 256 << 10;
  if (prefix.size() < kLongestPrefix + kStep) return prefix;
  prefix.remove_prefix((prefix.size() - kLongestPrefix) / kStep * kStep);
  const std::string_view start = prefix.substr(0, kStep);
  const size_t cut = start.find("\n}") != std::string_view::npos ? start.find("\n}") : start.find('\n');
  return prefix.substr(cut == std::string_view::npos ? 0 : cut);
}

struct Option {
  std::string text;
  TokenType type = End;
  float probability = 0;
  bool replaces_typed = false;
  bool starts_line = false;
};

class Reading {
 public:
  Reading(Session& session, bool partial);

  bool is_silent() const { return is_silent_; }
  Completion lists(size_t limit);
  std::optional<LineStart> line_start();

 private:
  void add_next_tokens(const Spacing& spacing, float weight, std::string_view touching);
  float add_completions();
  float add_words(TokenType type, float type_probability, const Spacing& spacing);
  void describe(const Option& option, Suggestion& suggestion);

  Session& session_;
  size_t count_;        // Of the prefix's tokens.
  size_t typed_index_;  // The first of those that may be half typed.
  std::string typed_;
  bool is_silent_ = false;
  float finished_ = 1;  // That what is typed is a whole token.
  float total_ = 1;     // Of all readings.
  std::array<float, kTokenTypeCount> types_{};
  std::vector<Option> options_;
};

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

// After lists(), which sorts the options.
std::optional<LineStart> Reading::line_start() {
  const Hypothesis end = session_.cursor();
  if (typed_.empty()) return LineStart{end, {}, 1, spacing_before(session_.buffer(), count_)};
  const auto best = std::ranges::find_if(options_, &Option::replaces_typed);
  if (best == options_.end() || best->probability <= finished_)
    return finished_ > 0 ? std::optional(LineStart{end, {}, finished_ / total_}) : std::nullopt;
  const std::optional<Hypothesis> whole =
      session_.fork(session_.at(typed_index_), spacing_before(session_.buffer(), typed_index_).text + best->text);
  if (!whole) return std::nullopt;
  return LineStart{*whole, best->text.substr(typed_.size()), best->probability / total_};
}

Completion complete_as_typed(Session& session, const CompletionRequest& request) {
  const std::string_view suffix = request.suffix.substr(0, kLongestBelow);
  const size_t line_end = std::min(suffix.find_first_of("\r\n"), suffix.size());
  const std::string_view below = suffix.substr(line_end);
  session.set_text(near_part(request.prefix),
                   below.find_first_not_of(" \t\r\n") == std::string_view::npos ? "" : below);
  Reading reading(session, request.partial);
  if (reading.is_silent()) return {};
  Completion completion = reading.lists(static_cast<size_t>(request.limit));
  const bool in_word = !suffix.empty() && (absl::ascii_isalnum(suffix[0]) || suffix[0] == '_');
  if (const std::optional<LineStart> start =
          (request.line || request.ghost) && !in_word ? reading.line_start() : std::nullopt) {
    completion.line = predict_line(session, *start, suffix.substr(0, line_end));
  }
  // An editor that closes quotes and brackets has the header name's closing one there already.
  if (completion.line && !suffix.empty() && (suffix[0] == '>' || suffix[0] == '"') &&
      completion.line->text.ends_with(suffix[0])) {
    completion.line->text.pop_back();
    completion.line->ghost.resize(std::min(completion.line->ghost.size(), completion.line->text.size()));
  }
  return completion;
}

}  // namespace

Completion complete_in(Session& session, const CompletionRequest& request) {
  Completion completion = complete_as_typed(session, request);
  if (!request.ghost) return completion;
  std::optional<LinePrediction> line = request.line ? completion.line : std::exchange(completion.line, {});
  std::string indentation;
  if (last_line(request.prefix).empty() && is_blank(request.suffix.substr(0, request.suffix.find_first_of("\r\n")))) {
    // The model reads indentation as evidence, so it must see the line as an editor would have started it.
    const Indenter indenter(request.prefix);
    const std::string indented = std::string(request.prefix) + indenter.before(Identifier);
    line = complete_as_typed(session, {indented, request.suffix, request.path, 1, true, true}).line;
    if (line && !line->ghost.empty()) indentation = indenter.before(lex(line->ghost).front().type);
  }
  completion.ghost = line ? Ghost{indentation + line->ghost, line->probability} : Ghost{};
  return completion;
}

std::vector<Contribution> explain_in(Session& session, std::string_view prefix, const Suggestion& suggestion) {
  if (suggestion.type != name_of(Identifier)) return {};
  prefix.remove_suffix(suggestion.typed.size());
  session.set_text(near_part(prefix), {});
  const Spacing spacing = spacing_before(session.buffer(), session.buffer().all_tokens().size());
  return session.explain(session.cursor(), spacing, Identifier, suggestion.text);
}

}  // namespace foresee
