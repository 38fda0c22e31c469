#include "features/spelling.hpp"

#include <cmath>

#include "features/ballot.hpp"
#include "lexer/text_window.hpp"
#include "syntax/formats.hpp"

namespace foresee {
namespace {

using enum SpeltKind;

constexpr size_t kBytesAbove = 96 << 10;
constexpr size_t kBytesBelow = 48 << 10;
constexpr size_t kBytesDeleted = 800;
constexpr size_t kBytesOfContext = 256;

std::string_view last_bytes(std::string_view text, size_t count) {
  return text.substr(text.size() - std::min(count, text.size()));
}

// Cut after the line ends are changed, so that a file gives the same with any.
std::string window_before(std::string_view text, size_t count) {
  std::string window = with_line_feeds(last_bytes(text, count + count / 8));
  return window.erase(0, window.size() - std::min(count, window.size()));
}

std::string text_above(const Position& position, std::string_view lead) {
  const Buffer& buffer = position.buffer();
  const size_t end = buffer.tokens().empty() ? 0 : buffer.tokens().back().end_offset();
  return window_before(std::string_view(buffer.text()).substr(0, end), kBytesAbove) + window_before(lead, kBytesAbove);
}

std::string text_below(std::string_view suffix) {
  std::string window = with_line_feeds(suffix.substr(0, kBytesBelow + kBytesBelow / 8));
  window.resize(std::min(window.size(), kBytesBelow));
  return window;
}

std::string_view code_after(SpeltKind kind, std::string_view suffix) {
  suffix.remove_prefix(rest_of_spelling(kind, suffix).size());
  if (kind == BlockComment && suffix.starts_with("*/")) return suffix.substr(2);
  return suffix.substr(kind == String && suffix.starts_with('"') ? 1 : 0);
}

uint32_t hash_folded(std::string_view text) {
  uint32_t hash = 0;
  for (const char byte : text) hash = hash * 257 + static_cast<unsigned char>(folded(byte));
  return hash;
}

// Takes the last subword off a text, with what follows it.
std::string_view take_subword(std::string_view& text) {
  while (!text.empty() && folded(text.back()) == ' ') text.remove_suffix(1);
  const std::string_view subword = last_bytes(text, subword_length(text));
  text.remove_suffix(subword.size());
  return subword;
}

bool has_name(std::string_view text, std::string_view name) {
  const auto is_apart = [&](size_t at) { return at >= text.size() || symbol_of(Name, text[at]) == kEndSymbol; };
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (is_apart(at - 1) && is_apart(at + name.size())) return true;
  }
  return false;
}

}  // namespace

std::string_view rest_of_spelling(SpeltKind kind, std::string_view suffix) {
  if (kind == Name) return {};
  if (kind == BlockComment) {
    const size_t end = suffix.substr(0, kBytesBelow).find("*/");
    if (end != std::string_view::npos && suffix.substr(0, end).find("/*") == std::string_view::npos)
      return suffix.substr(0, end);
  }
  size_t end = 0;
  while (end < suffix.size() && suffix[end] != '\n' && suffix[end] != '\r' && (kind != String || suffix[end] != '"'))
    end += kind == String && suffix[end] == '\\' ? 2 : 1;
  return suffix.substr(0, end);
}

char symbol_of(SpeltKind kind, char byte) {
  const bool ends = kind == Name ? folded(byte) == ' ' && byte != '_' : kind != BlockComment && byte == '\n';
  return ends ? kEndSymbol : byte;
}

std::optional<std::string_view> original_before(std::string_view suffix, std::string_view original) {
  const std::string_view start = suffix.substr(0, 64);
  // It is just there unless something below has been edited too.
  size_t place = original.size() - std::min(suffix.size(), original.size());
  if (!original.substr(place).starts_with(start)) place = original.find(start);
  return place == std::string_view::npos || original.empty() ? std::nullopt : std::optional(original.substr(0, place));
}

Spelling::Spelling(const Position& position, SpellingSite site, std::string_view typed)
    : site_(std::move(site)),
      deleted_(window_before(original_before(site_.suffix, site_.original).value_or(""), kBytesDeleted)),
      subjects_(subjects_at(position, code_after(site_.kind, site_.suffix))),
      matcher_(text_above(position, site_.lead), text_below(site_.suffix), deleted_,
               position.buffer().view().near_shards()),
      start_(matcher_.text().size()) {
  for (const char byte : window_before(typed, kBytesAbove)) push(byte);
  const std::string_view code = code_after(site_.kind, site_.suffix);
  if (site_.kind != Name) names_below_ = site_.kind == String ? arguments_in(code) : parameters_in(code);
  if (const int32_t open = position.trail().open_bracket; open > 0) callee_ = position.buffer().tokens()[open - 1].word;

  const std::string_view rest = rest_of_spelling(site_.kind, site_.suffix);
  const std::string_view rest_of_line = rest.substr(0, rest.find_first_of("\r\n"));
  const std::string_view line = last_line(matcher_.text().substr(0, start_));
  fixed_.kind.set(site_.kind);
  fixed_.slot.set(position.context().slot);
  fixed_.frame.set(position.context().frame);
  fixed_.in_directive = flag(absl::StripLeadingAsciiWhitespace(line).starts_with('#'));
  fixed_.follows_code = flag(!is_blank(line));
  fixed_.rest.set(rest.empty() ? 0 : is_blank(rest_of_line) ? 1 : folded(rest[0]) == ' ' ? 2 : 3);
  fixed_.is_closed = flag(site_.kind == BlockComment && site_.suffix.substr(rest.size()).starts_with("*/"));
  // The editor may have closed a string or not, and it goes on the same either way.
  fixed_.has_original = flag(!deleted_.empty() && (site_.kind != String || !rest.empty()));
}

float Spelling::unknown_share() const {
  // The chance that a new word has one more given letter.
  constexpr float kLetterChance = 0.35F;
  float known = 0;
  for (const auto& [text, probability] : site_.choices) known += text.starts_with(typed()) ? probability : 0;
  const float unknown = site_.none * std::pow(kLetterChance, static_cast<float>(std::min<size_t>(typed().size(), 6)));
  return (unknown + 1e-12F) / (unknown + known + 1e-12F);
}

SpellerInput Spelling::input() {
  SpellerInput input{.rows = rows(), .features = fixed_};
  describe_place(input.features);
  find_changing_subjects();
  Ballot ballot(site_.kind, matcher_.text());
  ballot.add_matches(matcher_.find());
  ballot.add_choices(site_.choices, typed());
  for (int subject = 0; subject < kSubjectCount; ++subject) ballot.add_subject(subject, subjects_[subject]);
  ballot.count(rest_of_spelling(site_.kind, site_.suffix.substr(0, kBytesOfContext)), input);
  return input;
}

void Spelling::describe_place(SpellingFeatures& features) const {
  const std::string_view text = last_bytes(matcher_.text(), 2 * kBytesOfContext);
  const std::string_view own = last_bytes(typed(), kBytesOfContext);
  const std::string_view line = last_line(text);
  const std::string_view line_above = last_line(text.substr(0, text.size() - std::min(text.size(), line.size() + 1)));
  const auto width = static_cast<float>(width_of(line));
  features.length = count_level(typed().size());
  features.subword_length.set(subword_length(text));
  features.column = level_of(width / 32);
  features.past_usual_width = level_of((width - 64) / 5);
  features.past_line_above = level_of(2 + (width - static_cast<float>(width_of(line_above))) / 8);
  features.line_has_words = flag(std::ranges::any_of(last_line(own), absl::ascii_isalnum));
  features.has_capitals = flag(std::ranges::any_of(own, absl::ascii_isupper));
  features.has_small_letters = flag(std::ranges::any_of(own, absl::ascii_islower));
  features.underscores = count_level(std::ranges::count(own, '_'));
  features.blanks = count_level(std::ranges::count(own, ' '));
  features.has_open_bracket = flag(std::ranges::count(own, '(') > std::ranges::count(own, ')'));
  features.has_open_quote = flag(std::ranges::count(own, '"') % 2 != (site_.kind == String ? 1 : 0));
  features.junction_likeness = length_level(common_ending(text, deleted_, 48));
  features.unknown_share = level_of(2 * std::sqrt(unknown_share()));
  features.none = level_of(2 * site_.none);
  if (site_.kind == String && !names_below_.empty()) {
    features.arguments_against_conversions.set(
        order_of(static_cast<int>(names_below_.size()), static_cast<int>(count_arguments(conversions_in(own)))));
  }
}

// The next parameter that a comment has not described, or the argument of a format's next conversion.
void Spelling::find_changing_subjects() {
  constexpr size_t kLongestComment = 4096;
  std::string_view own = last_bytes(typed(), kLongestComment);
  std::string& subject = subjects_[kNextNameSubject];
  if (site_.kind == String) {
    const size_t used = count_arguments(conversions_in(own));
    subject = used < names_below_.size() ? names_below_[used] : "";
    return;
  }
  own.remove_suffix(last_line(own).size());
  own.remove_prefix(std::min(own.size(), own.find_first_of("@\\")));
  const auto next = std::ranges::find_if(names_below_, [&](const std::string& name) { return !has_name(own, name); });
  subject = next != names_below_.end() ? *next : "";
}

SpellerRows Spelling::rows() const {
  const std::string_view text = last_bytes(matcher_.text(), kBytesOfContext);
  std::string_view earlier = text.substr(0, text.size() - subword_length(text));
  const uint32_t subword = hash_folded(text.substr(earlier.size()));
  const uint32_t separator = hash_text(last_bytes(earlier, 1));
  const uint32_t previous = hash_folded(take_subword(earlier));
  const uint32_t before_previous = hash_folded(take_subword(earlier));
  const auto kind = static_cast<uint32_t>(site_.kind);
  const std::array<uint32_t, kSpellerParts> keys = {
      hash_pair(hash_text(last_bytes(text, 1)), kind),
      hash_text(last_bytes(text, 2)),
      hash_text(last_bytes(text, 3)),
      hash_folded(last_bytes(text, 4)),
      hash_folded(last_bytes(text, 6)),
      subword,
      hash_pair(subword, hash_pair(separator, kind)),
      hash_pair(subword, previous),
      hash_pair(hash_pair(subword, previous), before_previous),
      previous,
      before_previous,
      site_.kind == String ? callee_ : kNoWord,
  };
  SpellerRows rows{};
  for (uint32_t part = 0; part < keys.size(); ++part) rows[part] = hash_pair(keys[part], part) % kSpellerRowCount;
  return rows;
}

}  // namespace foresee
