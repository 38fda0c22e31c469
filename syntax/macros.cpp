// The two places where a macro is expanded: for the type or value of one use, and for the members that it declares.
#include <absl/strings/ascii.h>

#include "lexer/lexer.hpp"
#include "syntax/grammar.hpp"

namespace foresee {
namespace {

using enum TokenType;

constexpr size_t kMostExpansions = 48;
constexpr size_t kLongestExpansion = 8192;

// The body with the arguments put in. Empty if that would be too long.
std::string substituted(const SymbolRef& macro, std::span<const std::string_view> arguments) {
  const std::string body = "(" + without_splices(macro.extra());  // The bracket keeps a `#` from starting a directive.
  const std::vector<Token> tokens = lex(body);
  std::string text;
  for (const Token& token : std::span(tokens).subspan(1)) {
    std::string_view spelling = token.word == macro->name ? "__itself" : token.text(body);
    auto number = static_cast<size_t>(macro->value);
    for (SymbolRef parameter = macro.last_child(); parameter; parameter = parameter.previous()) {
      if (--number < arguments.size() && parameter->name == token.word) spelling = arguments[number];
    }
    if (text.size() + spelling.size() > kLongestExpansion) return {};
    if (token.type != HashHash) {
      text.append(spelling).append(" ");
    } else if (text.ends_with(' ')) {
      text.pop_back();
    }
  }
  return text;
}

// Expands the macros in a text, and those in their bodies. Gives false if that goes on too long.
bool expand_all(const std::string& text, const Scope& scope, int depth, size_t& work, std::string& out) {
  const std::vector<Token> tokens = lex(text);
  for (size_t at = 0; at < tokens.size(); ++at) {
    const SymbolRef macro = is_name(tokens[at].word) ? scope.find_macro(tokens[at].word) : SymbolRef{};
    const bool is_called = at + 1 < tokens.size() && tokens[at + 1].type == LeftParen;
    if (!macro || macro.extra().empty() || (macro->takes_arguments && !is_called)) {
      out.append(tokens[at].text(text)).append(" ");
      continue;
    }
    std::vector<std::string_view> arguments;
    for (size_t open = 0, start = 0; macro->takes_arguments && ++at < tokens.size();) {
      const Token& token = tokens[at];
      if (open == 1 && (token.type == Comma || token.type == RightParen)) {
        arguments.push_back(
            absl::StripAsciiWhitespace(std::string_view(text).substr(start, token.byte_offset - start)));
      }
      open += token.type == LeftParen ? 1 : 0;
      if (open == 1 && (token.type == Comma || token.type == LeftParen)) start = token.end_offset();
      if (token.type == RightParen && --open == 0) break;
    }
    const std::string body = substituted(macro, arguments);
    work += body.size() + macro.extra().size() + 16;
    if (depth > 16 || work > 4 * kLongestExpansion || !expand_all(body, scope, depth + 1, work, out)) return false;
  }
  return true;
}

}  // namespace

// Runs a rule on a text of its own, and says whether it went well. The state is the rule's to restore.
template <typename Rule>
bool Grammar::read_expansion(std::string text, const Rule& rule) {
  Expansion& expansion = expansions_.emplace_back(std::move(text));
  expansion.tokens = lex(expansion.text);
  effort_ += expansion.text.size() + 64;
  const auto limit = static_cast<uint32_t>(expansion.tokens.size());
  const Reader outer =
      std::exchange(reader_, {.source = {expansion.text, expansion.tokens}, .limit = limit, .in_expansion = true});
  const uint32_t item_limit = std::exchange(item_limit_, kLongestItem);
  const bool guessed = guessed_;
  rule();
  guessed_ = guessed;
  item_limit_ = item_limit;
  reader_ = outer;
  return !std::exchange(failed_, false);
}

NodeId Grammar::expand(const SymbolRef& macro, std::span<const std::string_view> arguments) {
  if (failed_ || stopped_ || expansions_.size() >= kMostExpansions || macro.extra().empty() || !can_afford_lookups())
    return kNoNode;
  effort_ += macro.extra().size() * (1 + macro->value / 8);
  const State state = state_;
  NodeId root = kNoNode;
  const bool parsed = read_expansion("(" + substituted(macro, arguments) + ")", [&] { root = parse_unary(); });
  state_ = state;
  return parsed ? root : kNoNode;
}

// As X macros do. Gives false if the text is not just member declarations.
bool Grammar::declare_members_of_macro(std::string_view use) {
  std::string text;
  if (failed_ || stopped_ || reader_.in_expansion || !can_afford_lookups()) return false;
  size_t work = 0;
  const bool is_whole = expand_all(std::string(use), scope(), 0, work, text);
  effort_ += work;
  if (!is_whole || work == 0) return false;
  State state = state_;
  const bool parsed = read_expansion(text + ";",
                                     [&] {
                                       while (peek() != End && state_.frame == state.frame) parse_member_declaration();
                                     }) &&
                      state_.frame == state.frame;
  if (parsed) state.members = state_.members;
  state_ = state;
  return parsed;
}

}  // namespace foresee
