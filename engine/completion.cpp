#include "engine/completion.hpp"

#include "engine/reading.hpp"
#include "lexer/text_window.hpp"

namespace foresee {
namespace {

// Only the text near the cursor is read, which bounds the time and the memory of any request.
constexpr size_t kLongestPrefix = 1 << 20;
constexpr size_t kLongestSuffix = 256 << 10;
constexpr size_t kLongestOriginal = 2 << 20;

// The cut moves in large steps, so that typing does not move it.
std::string_view near_part(std::string_view prefix) {
  constexpr size_t kStep = 256 << 10;
  if (prefix.size() < kLongestPrefix + kStep) return prefix;
  prefix.remove_prefix((prefix.size() - kLongestPrefix) / kStep * kStep);
  const std::string_view start = prefix.substr(0, kStep);
  const size_t cut = start.find("\n}") != std::string_view::npos ? start.find("\n}") : start.find('\n');
  return prefix.substr(cut == std::string_view::npos ? 0 : cut);
}

bool is_word_byte(char byte) { return absl::ascii_isalnum(byte) || byte == '_' || (byte & 0x80) != 0; }

// The lexer cannot join the halves of `#def` `ine`, or of `<std` `io.h>`, from those alone.
bool is_inside_directive_token(const Buffer& buffer, std::string_view suffix) {
  if (suffix.empty() || absl::ascii_isspace(suffix[0]) || suffix[0] == '>' || suffix[0] == '"') return false;
  const std::string_view line = absl::StripLeadingAsciiWhitespace(last_line(buffer.text()));
  if (!line.starts_with('#')) return false;
  const std::string_view name = absl::StripLeadingAsciiWhitespace(line.substr(1));
  return buffer.text_end().ending == Ending::Literal || std::ranges::all_of(name, is_word_byte);
}

// What the two sides of the cursor make together.
enum class Junction : uint8_t { Open, WordBeforeWord, InsideToken };

// A word that is being typed straight before another one is told from one that the cursor cuts in two by whether the
// whole is known.
Junction junction_at(Session& session, std::string_view suffix) {
  const Hypothesis cursor = session.cursor();
  if (is_inside_directive_token(session.buffer(), suffix)) return Junction::InsideToken;
  if (session.buffer().text_end().ending != Ending::Token || !runs_together(cursor.last_text(), suffix))
    return Junction::Open;
  const std::string whole =
      std::string(cursor.last_text()).append(suffix.begin(), std::ranges::find_if_not(suffix, is_word_byte));
  const std::vector<Token> tokens = lex(whole);
  if (tokens.size() != 1 || tokens[0].type != TokenType::Identifier) return Junction::InsideToken;
  const Position& position = session.gathered(cursor, false);
  const WordId word = tokens[0].word;
  // Only the original can show that a word which occurs nowhere else is new.
  if (!position.edits().is_known() || !position.spelling_of(word).empty() || position.symbol_of(word))
    return Junction::InsideToken;
  const TokenStream& old = position.edits().original().stream();
  return std::ranges::count(std::span(old.words(), old.size()), word) > 0 ? Junction::InsideToken
                                                                          : Junction::WordBeforeWord;
}

// Whoever has changed nothing in this file, and stands inside a line that is whole, is only passing through.
bool is_passing_through(Session& session) {
  const Suffix* const suffix = session.suffix();
  if (suffix == nullptr || suffix->rest_of_line().empty()) return false;
  const Position& position = session.gathered(session.cursor(), session.buffer().text_end().layout.starts_line);
  return position.edits().is_untouched() && position.edits().others().empty();
}

std::string_view rest_of_line(const CompletionRequest& request) {
  return request.suffix.substr(0, request.suffix.find_first_of("\r\n"));
}

std::string_view line_end_of(const CompletionRequest& request) {
  const size_t above = request.prefix.find_last_of("\r\n");
  const size_t below = request.suffix.find_first_of("\r\n");
  const std::string_view sample = above != std::string_view::npos
                                      ? request.prefix.substr(above - std::min<size_t>(above, 1), 2)
                                  : below != std::string_view::npos ? request.suffix.substr(below, 2)
                                                                    : "";
  return sample == "\r\n"                                                                             ? "\r\n"
         : sample.find('\r') != std::string_view::npos && sample.find('\n') == std::string_view::npos ? "\r"
                                                                                                      : "\n";
}

// An editor that closes quotes and brackets has a header name's closing one there already.
void cut_at_closer(SearchResult& result, char closer) {
  const auto cut = [&](std::string& text) { text.resize(std::min(text.size(), text.find(closer))); };
  if (result.line) cut(result.line->text);
  for (Proposal& proposal : result.proposals) cut(proposal.text);
}

SearchResult search_from(Reading& reading, Session& session, const CompletionRequest& request) {
  const bool is_in_header_name = session.buffer().text_end().ending == Ending::Literal;
  const Junction junction = junction_at(session, request.suffix);
  if (junction == Junction::InsideToken || request.prefix.ends_with("*/")) return {};
  const bool ends_line = is_blank(rest_of_line(request));
  const bool is_empty_line = ends_line && last_line(request.prefix).empty() && session.cursor().last_token().length > 0;
  const SearchGoal goal{.line = request.line && junction == Junction::Open,
                        .ghost = !is_passing_through(session),
                        .line_end = ends_line && request.ghost ? line_end_of(request) : ""};
  const SearchStart start = reading.search_start();
  SearchResult result;
  if (is_empty_line) {
    // The line goes in at the margin, as it is. The ghost brings the indentation that an editor would have.
    if (goal.line) result.line = search(session, start, {.line = true}).line;
    result.proposals = search(session, start, {.ghost = true, .indents = true, .line_end = goal.line_end}).proposals;
  } else {
    result = search(session, start, goal);
  }
  if (goal.ghost) std::ranges::move(reading.partial_names(start.facts), std::back_inserter(result.proposals));
  if (is_in_header_name && (request.suffix.starts_with('>') || request.suffix.starts_with('"')))
    cut_at_closer(result, request.suffix[0]);
  return result;
}

SearchResult search_in_prose(Session& session, const CompletionRequest& request) {
  SearchStart start{.unfinished = unfinished_prose(session)};
  if (!start.unfinished || (start.unfinished->kind < SpeltKind::String && !request.comments) ||
      is_only_visited(*start.unfinished, session))
    return {};
  start.facts.typed_letters.set(subword_length(start.unfinished->typed));
  start.facts.edit.is_known = flag(!session.original_text().empty());
  start.facts.has_suffix = flag(session.suffix() != nullptr);
  start.facts.rest_length = count_level(rest_of_line(request).size() / 4);
  return search(session, start,
                {.ghost = true, .line_end = is_blank(rest_of_line(request)) ? line_end_of(request) : ""});
}

}  // namespace

Completion complete_in(Session& session, const CompletionRequest& request, std::vector<Proposal>* proposals) {
  const std::string_view suffix = request.suffix.substr(0, kLongestSuffix);
  const bool has_original = request.original && request.original->size() <= kLongestOriginal;
  session.set_text(near_part(request.prefix),
                   suffix.find_first_not_of(" \t\r\n") == std::string_view::npos ? "" : suffix,
                   has_original || !request.original ? request.original : "");
  Reading reading(session, request.partial);
  Completion completion = reading.is_silent() ? Completion{} : reading.lists(static_cast<size_t>(request.limit));
  SearchResult result;
  if (!reading.is_silent() && (request.line || request.ghost)) result = search_from(reading, session, request);
  if (reading.is_silent() && request.ghost) result = search_in_prose(session, request);
  const Ghost ghost = choose_ghost(result.proposals, *session.predictor());
  completion.line = std::move(result.line);
  if (completion.line)
    completion.line->ghost = ghost.text.substr(0, common_prefix_length(ghost.text, completion.line->text));
  if (request.ghost) completion.ghost = ghost;
  if (proposals != nullptr) *proposals = std::move(result.proposals);
  return completion;
}

std::vector<Contribution> explain_in(Session& session, std::string_view prefix, const Suggestion& suggestion) {
  if (suggestion.type != name_of(TokenType::Identifier)) return {};
  prefix.remove_suffix(suggestion.typed.size());
  session.set_text(near_part(prefix), {});
  const Spacing spacing = spacing_before(session.buffer(), session.buffer().all_tokens().size());
  return session.explain(session.cursor(), spacing, TokenType::Identifier, suggestion.text);
}

}  // namespace foresee
