#include "engine/spelling.hpp"

#include <absl/strings/str_replace.h>

#include "engine/conversions.hpp"
#include "lexer/text_window.hpp"

namespace foresee {
namespace {

using enum SpeltKind;

std::string_view suffix_of(const Session& session) {
  return session.suffix() != nullptr ? session.suffix()->text() : "";
}

// The speller's opinions as a text grows. The session keeps them, so typing what was spelt costs nothing.
class Decoder {
 public:
  Decoder(const Unfinished& unfinished, Session& session, std::string_view typed)
      : unfinished_(unfinished), session_(session), text_(typed), key_(absl::HashOf(unfinished.spacing.text)) {
    for (const char byte : typed) key_ = absl::HashOf(key_, byte);
  }

  const std::string& text() const { return text_; }

  void push(char byte) {
    text_ += byte;
    key_ = absl::HashOf(key_, byte);
    if (spelling_) spelling_->push(byte);
  }

  Letters letters() {
    return session_.letters(unfinished_.before, key_, [&] {
      if (!spelling_) spelling_.emplace(spelling_of(unfinished_, session_, text_));
      return spelling_->input();
    });
  }

 private:
  const Unfinished& unfinished_;
  Session& session_;
  std::string text_;
  uint64_t key_;
  std::optional<Spelling> spelling_;
};

// The likeliest byte that leaves a format agreeing with its arguments.
Letter best_letter(Decoder& decoder, FormatCheck* check) {
  const Letters letters = decoder.letters();
  float left = 1;
  for (const Letter& letter : letters) {
    if (check == nullptr || check->allows(decoder.text() + letter.symbol))
      return {letter.symbol, std::min(1.0F, letter.probability / left)};
    left = std::max(left - letter.probability, 0.05F);
  }
  return {};
}

bool is_closed(SpeltKind kind, std::string_view text) {
  if (kind == BlockComment) return text.size() > 3 && text.ends_with("*/");
  const std::string_view content = text.substr(text.find('"') + 1);
  return kind == String && rest_of_spelling(String, content).size() < content.size();
}

}  // namespace

std::optional<Unfinished> unfinished_prose(Session& session) {
  const Buffer& buffer = session.buffer();
  const size_t count = buffer.all_tokens().size();
  if (buffer.text_end().ending == Ending::Comment) {
    Spacing spacing = spacing_before(buffer, count);
    const size_t start = start_of_last_comment(spacing.text);
    std::string typed = spacing.text.substr(start);
    spacing.text.resize(start);
    return Unfinished{typed.starts_with("//") ? LineComment : BlockComment, session.cursor(), spacing, typed};
  }
  if (buffer.text_end().ending != Ending::Literal || buffer.all_tokens().back().type != TokenType::String ||
      count == session.first_position() || (count > 1 && takes_header(buffer.all_tokens()[count - 2].type)))
    return std::nullopt;
  return Unfinished{String, session.at(count - 1), spacing_before(buffer, count - 1),
                    std::string(buffer.all_tokens().back().text(buffer.text()))};
}

bool is_only_visited(const Unfinished& prose, Session& session) {
  constexpr size_t kEnoughBytes = 96;
  const std::string_view suffix = suffix_of(session);
  if (session.original_text().empty()) {
    const std::string_view rest = rest_of_spelling(prose.kind, suffix);
    return !is_blank(rest.substr(0, rest.find_first_of("\r\n")));
  }
  const std::string_view text = session.buffer().text();
  // A blank suffix is not kept, so the original's own blank end must go too.
  const std::string_view original =
      suffix.empty() ? absl::StripTrailingAsciiWhitespace(session.original_text()) : session.original_text();
  const std::optional<std::string_view> before = original_before(suffix, original);
  return before && common_ending(text, *before, kEnoughBytes) == std::min(kEnoughBytes, text.size());
}

Spelling spelling_of(const Unfinished& unfinished, Session& session, std::string_view typed) {
  const auto& [kind, before, spacing, all_typed] = unfinished;
  SpellingSite site{kind, spacing.text, suffix_of(session), session.original_text()};
  if (kind == String || kind == Name) {
    const Ranking& ranking = session.ranking(before, spacing, kind == Name ? TokenType::Identifier : TokenType::String);
    for (const Choice& choice : ranking.choices) site.choices.emplace_back(choice.text, choice.probability);
    site.none = ranking.none;
  }
  return {session.gathered(before, spacing.layout.starts_line && kind >= String), std::move(site), typed};
}

std::vector<Spelt> spell(const Unfinished& unfinished, Session& session, float least, std::string_view line_end) {
  constexpr size_t kMostBytes = 240;
  const SpeltKind kind = unfinished.kind;
  const std::string_view suffix = suffix_of(session);
  const std::string_view rest = rest_of_spelling(kind, suffix);
  const std::string_view closer = suffix.substr(rest.size(), 2);
  const bool has_closer = kind == String ? closer.starts_with('"') : kind == BlockComment && closer == "*/";
  std::optional<FormatCheck> check;
  if (kind == String && has_closer) check.emplace(unfinished, session, suffix.substr(0, rest.size() + 400));

  Decoder decoder(unfinished, session, unfinished.typed);
  std::vector<Spelt> found;
  Spelt spelt{.probability = 1, .last_step = 1};
  const auto may_end_here = [&] {
    // Blanks alone are the editor's to write, and the start of a closer is of no use.
    const bool starts_closer = kind == BlockComment && has_closer && spelt.text.ends_with('*');
    if (spelt.text.find_first_not_of(" \t\n") == std::string::npos || starts_closer || !is_utf8(spelt.text)) return;
    found.push_back(spelt);
    found.back().text = absl::StrReplaceAll(spelt.text, {{"\n", line_end}});
  };
  while (spelt.text.size() < kMostBytes) {
    const auto [symbol, probability] = best_letter(decoder, check ? &*check : nullptr);
    const bool is_control = absl::ascii_iscntrl(symbol) && symbol != '\t' && (symbol != '\n' || line_end.empty());
    const bool stops = spelt.probability * probability < least || is_control || symbol_of(kind, symbol) != symbol;
    // Besides the end of each word, a ghost may end where the next byte is in doubt.
    const float doubtful = subword_length(decoder.text()) > 0 ? 0.8F : 0.98F;
    const bool ends_word = folded(symbol) == ' ' && (symbol != '_' || probability < 0.9F);
    if (stops || ends_word || probability < doubtful) may_end_here();
    spelt.probability *= probability;
    spelt.last_step = probability;
    spelt.is_whole = kind == Name && symbol == kEndSymbol && spelt.probability >= least;
    if (spelt.is_whole) may_end_here();
    if (stops) break;
    decoder.push(symbol);
    spelt.text += symbol;
    if (!is_closed(kind, decoder.text())) continue;
    spelt.is_whole = kind == String;
    if (!has_closer) may_end_here();
    break;
  }
  return found;
}

float probability_of_last_bytes(const Unfinished& unfinished, Session& session) {
  constexpr size_t kBytes = 3;
  constexpr float kUnlisted = 0.01F;
  const std::string_view typed = unfinished.typed;
  const size_t opener = unfinished.kind == Name ? 0 : unfinished.kind == String ? typed.find('"') + 1 : 2;
  const size_t line_start = typed.size() - last_line(typed).size();
  const size_t first = std::max({opener, line_start, typed.size() - std::min(typed.size(), kBytes)});
  Decoder decoder(unfinished, session, typed.substr(0, first));
  float probability = 1;
  for (const char byte : typed.substr(first)) {
    const Letters letters = decoder.letters();
    const auto* const letter = std::ranges::find(letters, byte, &Letter::symbol);
    probability *= letter != letters.end() ? letter->probability : kUnlisted;
    decoder.push(byte);
  }
  return probability;
}

}  // namespace foresee
