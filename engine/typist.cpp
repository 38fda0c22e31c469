#include "engine/typist.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "engine/sampling.hpp"
#include "lexer/lexer.hpp"

namespace foresee {
namespace {

using Moment = Keystroke::Moment;

constexpr std::array kKindNames = {"code", "comment", "string", "new_name"};
constexpr size_t npos = std::string_view::npos;

bool continues_character(unsigned char byte) { return (byte & 0xC0) == 0x80; }

template <typename Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  const auto is_letter = [](unsigned char byte) { return absl::ascii_isalnum(byte) || byte == '_' || byte >= 0x80; };
  for (auto end = text.begin(); end != text.end();) {
    const auto start = std::find_if(end, text.end(), is_letter);
    end = std::find_if_not(start, text.end(), is_letter);
    if (start != end) visit(std::string_view(start, end));
  }
}

void forget_words(std::string_view text, NewNames& names) {
  for_each_word(text, [&](std::string_view word) { names.erase(word); });
}

// For each byte of `text`, typed after `prefix`.
std::vector<TextKind> kinds_of(std::string_view prefix, std::string_view text, NewNames new_names) {
  prefix.remove_prefix(prefix.rfind("\n}") + 1);  // The end of the last function is outside any comment.
  const std::string whole = std::string(prefix).append(text);
  std::vector<TextKind> kinds(whole.size(), TextKind::Code);
  const auto mark = [&](size_t begin, size_t end, TextKind kind) {
    std::ranges::fill(std::span(kinds).subspan(begin, end - begin), kind);
  };
  size_t gap_start = 0;
  const auto mark_comments = [&](size_t gap_end) {
    constexpr std::string_view kSpace = " \t\r\n\\";
    const std::string_view gap = std::string_view(whole).substr(gap_start, gap_end - gap_start);
    if (const size_t first = gap.find_first_not_of(kSpace); first != npos)
      mark(gap_start + first, gap_start + gap.find_last_not_of(kSpace) + 1, TextKind::Comment);
  };
  for (const Token& token : lex(whole)) {
    mark_comments(token.byte_offset);
    gap_start = token.end_offset();
    if (token.type == TokenType::String || token.type == TokenType::Character || whole[token.byte_offset] == '"') {
      mark(token.byte_offset, token.end_offset(), TextKind::String);
    } else if (token.type == TokenType::Identifier && token.end_offset() > prefix.size() &&
               new_names.erase(token.text(whole)) > 0) {
      mark(token.byte_offset, token.end_offset(), TextKind::NewName);
    }
  }
  mark_comments(whole.size());
  return {kinds.end() - std::ssize(text), kinds.end()};
}

// The bytes that come with the key before them: indentation, and the rest of a character or of a line end.
std::vector<bool> free_bytes_of(std::string_view text) {
  std::vector<bool> is_free(text.size() + 1);
  bool indents = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool ends_crlf = at > 0 && text.substr(at - 1, 2) == "\r\n";
    is_free[at] = (indents && absl::ascii_isblank(text[at])) || (at > 0 && continues_character(text[at])) || ends_crlf;
    indents = text[at] == '\n' || (indents && absl::ascii_isblank(text[at]));
  }
  return is_free;
}

std::string_view ghost_of(const Completion& completion) {
  return completion.ghost ? std::string_view(completion.ghost->text) : std::string_view();
}

// How much of what is wanted one key gives: the ghost, its first line, the first suggestion, or else a byte.
size_t best_key(const Completion& completion, std::string_view wanted) {
  const std::string_view ghost = ghost_of(completion);
  std::vector offers = {ghost, ghost.substr(0, ghost.find_first_of("\r\n", ghost.find_first_not_of("\r\n")))};
  if (!completion.suggestions.empty()) {
    const Suggestion& first = completion.suggestions.front();
    if (first.text.starts_with(first.typed)) offers.push_back(std::string_view(first.text).substr(first.typed.size()));
  }
  size_t best = 1;
  for (const std::string_view offer : offers) {
    if (wanted.starts_with(offer)) best = std::max(best, offer.size());
  }
  return best;
}

CompletionRequest request_at(const Change& change, std::string_view prefix, std::string_view suffix) {
  CompletionRequest request{.prefix = prefix, .suffix = suffix, .path = change.path, .limit = 1};
  request.ghost = true;
  request.original = change.before;
  return request;
}

}  // namespace

void TypingReport::operator+=(const TypingReport& other) {
  for (const auto& [name, rate] : other.figures) figures[name] += rate;
  for (size_t bin = 0; bin < calibration.size(); ++bin) {
    calibration[bin].claimed += other.calibration[bin].claimed;
    calibration[bin].right += other.calibration[bin].right;
  }
}

void Typist::look_through(const Change& change, size_t place_count) {
  const std::string_view text = change.before;
  std::vector<size_t> places;
  bool precedes_text = false;
  for (size_t at = text.size(); at-- > 0;) {
    precedes_text = !absl::ascii_isspace(text[at]) || (precedes_text && absl::ascii_isblank(text[at]));
    if (precedes_text && !continues_character(text[at])) places.push_back(at);
  }
  std::ranges::reverse(places);
  const size_t character_count = text.size() - std::ranges::count_if(text, continues_character);
  for (const size_t number : sample_numbers(character_count, places.size(), place_count)) {
    const size_t at = places[number];
    const CompletionRequest request = request_at(change, text.substr(0, at), text.substr(at));
    note({request, ask_(request), "", Moment::Idle, TextKind::Code, false});
  }
}

void Typist::make(const Change& change, NewNames& new_names) {
  std::string done;
  size_t copied = 0;
  for (const TextEdit& edit : change.edits) {
    done.append(change.before, copied, edit.begin - copied);
    type_in(change, done, std::string_view(change.before).substr(edit.end), edit.text,
            kinds_of(done, edit.text, new_names));
    forget_words(edit.text, new_names);
    done += edit.text;
    copied = edit.end;
  }
}

void Typist::type_in(const Change& change, std::string prefix, std::string_view suffix, std::string_view text,
                     const std::vector<TextKind>& kinds) {
  const std::vector<bool> is_free = free_bytes_of(text);
  std::string standing;  // What is left of the last ghost, if the last key agreed with it.
  for (size_t at = 0; at < text.size();) {
    const CompletionRequest request = request_at(change, prefix, suffix);
    const Completion completion = ask_(request);
    const std::string_view ghost = ghost_of(completion), wanted = text.substr(at);
    const bool stays = !standing.empty() && ghost.starts_with(standing);
    note({request, completion, wanted, Moment::Typing, kinds[at],
          !ghost.empty() && (wanted.starts_with(ghost) || !stays)});

    size_t end = at + best_key(completion, wanted);
    while (is_free[end]) ++end;
    std::vector<TextKind> gained;
    for (size_t i = at; i < end; ++i) {
      if (!is_free[i]) gained.push_back(kinds[i]);
    }
    for (const TextKind kind : gained) {
      for (const char* figure : {"saved", kKindNames[static_cast<size_t>(kind)]})
        report_.figures[figure].add(1 - 1 / static_cast<double>(gained.size()));
    }
    const std::string_view entered = wanted.substr(0, end - at);
    standing = ghost.starts_with(entered) ? ghost.substr(entered.size()) : "";
    prefix += entered;
    at = end;
  }
  if (!standing.empty()) return;
  const CompletionRequest request = request_at(change, prefix, suffix);
  const Completion completion = ask_(request);
  note({request, completion, "", Moment::Finished, TextKind::Code, !ghost_of(completion).empty()});
}

void Typist::note(const Keystroke& key) {
  if (observer_) observer_(key);
  const std::string_view ghost = ghost_of(key.completion);
  if (key.moment == Moment::Idle) report_.figures["idle"].add(!ghost.empty());
  if (!key.is_judged) return;
  const bool is_right = key.wanted.starts_with(ghost);
  report_.figures["right"].add(is_right);
  if (is_right) report_.figures["taken"].add(static_cast<double>(ghost.size()) / 100);  // Rates are shown in percent.
  const double probability = key.completion.ghost->probability;
  Report::Bin& bin =
      report_.calibration[std::clamp(static_cast<int>(probability * Report::kBins), 0, Report::kBins - 1)];
  bin.claimed.add(probability);
  bin.right.add(is_right);
}

NewNames find_new_names(std::span<const Change> changes, std::span<const SourceFile> files, const Storage& storage) {
  NewNames names;
  for (const Change& change : changes) {
    for (const TextEdit& edit : change.edits)
      for_each_word(edit.text, [&](std::string_view word) { names.emplace(word); });
  }
  for (const Change& change : changes) forget_words(change.before, names);
  for (size_t i = 0; i < files.size() && !names.empty(); ++i) forget_words(storage.read(files[i].path), names);
  return names;
}

}  // namespace foresee
