#include "syntax/expander.hpp"

#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_map.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <forward_list>
#include <optional>

#include "lexer/lexer.hpp"

namespace foresee {
namespace {

using enum TokenType;

constexpr int kDeepestArguments = 64;
constexpr uint32_t kFromBody = UINT32_MAX;

// A token on its way. TokenType::End marks the end of a macro's replacement in the input, and an empty argument in a
// replacement that is being built.
struct Piece {
  std::string_view text;
  WordId word = kNoWord;
  uint32_t origin = kFromBody;
  TokenType type = End;
  bool spaced = false;
  bool painted = false;  // It was met inside its own macro's replacement, so it stays as it is for good.
};

using Pieces = std::vector<Piece>;

struct Definition {
  Pieces body;
  absl::InlinedVector<WordId, 4> parameters;  // The last stands for the variable arguments, if there are any.
  bool takes_arguments = false;
  bool variadic = false;
  bool is_being_replaced = false;
};

struct Argument {
  Pieces written;
  std::optional<Pieces> expanded;
};

struct Use {
  const Definition& macro;
  absl::InlinedVector<Argument, 4> arguments;
  bool omits_variable_arguments = false;
  int depth = 0;

  Argument* argument_for(const Piece& piece) {
    const auto found = std::ranges::find(macro.parameters, piece.word);
    return found == macro.parameters.end() ? nullptr : &arguments[found - macro.parameters.begin()];
  }
};

// The index of the parenthesis that closes the one at `open`, or the size.
size_t closing_parenthesis(std::span<const Piece> pieces, size_t open) {
  for (int depth = 0; open < pieces.size(); ++open) {
    depth += pieces[open].type == LeftParen ? 1 : pieces[open].type == RightParen ? -1 : 0;
    if (depth == 0) break;
  }
  return open;
}

bool ends_in_defined(std::span<const Piece> pieces) {
  if (!pieces.empty() && pieces.back().type == LeftParen) pieces = pieces.first(pieces.size() - 1);
  return !pieces.empty() && pieces.back().word == name_id("defined");
}

class Expander {
 public:
  Expander(FindMacro find, size_t& budget) : find_(find), budget_(budget) {}

  Piece piece_of(const Token& token, std::string_view source, uint32_t origin);
  Pieces expand(std::span<const Piece> input, int depth);
  bool failed() const { return failed_; }

 private:
  Definition* definition_of(WordId name);
  Piece take(Pieces& pending);
  void leave_finished_macros(Pieces& pending);
  void read_arguments(Pieces& pending, Use& use);
  void substitute(std::span<const Piece> body, Use& use, Pieces& out);
  size_t add_operand(std::span<const Piece> body, size_t at, bool as_written, Use& use, Pieces& out);
  const Pieces& expanded(Argument& argument, const Use& use);
  void stringize(Pieces& out, size_t from);
  void paste(Pieces& out, size_t right);
  void spend(std::span<const Piece> pieces);
  const std::string& keep(std::string text) { return texts_.emplace_front(std::move(text)); }

  FindMacro find_;
  size_t& budget_;
  absl::node_hash_map<WordId, Definition> definitions_;
  std::forward_list<std::string> texts_;
  bool failed_ = false;
};

Piece Expander::piece_of(const Token& token, std::string_view source, uint32_t origin) {
  std::string_view text = token.text(source);
  if (text.find('\\') != std::string_view::npos) text = keep(without_splices(text));
  return {text, token.word, origin, token.type, token.layout.gap != Gap::None};
}

// A replacement goes back into the input, above a mark of its end, so its last name may take arguments that follow.
Pieces Expander::expand(std::span<const Piece> input, int depth) {
  failed_ |= depth > kDeepestArguments;
  spend(input);
  Pieces pending(input.rbegin(), input.rend());
  Pieces out;
  Pieces replacement;
  for (leave_finished_macros(pending); !failed_ && !pending.empty(); leave_finished_macros(pending)) {
    const Piece piece = take(pending);
    const bool may_be_macro = is_name(piece.word) && !piece.painted && !ends_in_defined(out);
    Definition* const macro = may_be_macro ? definition_of(piece.word) : nullptr;
    if (macro != nullptr && macro->takes_arguments) leave_finished_macros(pending);
    if (macro == nullptr || (macro->takes_arguments && (pending.empty() || pending.back().type != LeftParen))) {
      out.push_back(piece);
      continue;
    }
    Use use{.macro = *macro, .depth = depth};
    if (macro->takes_arguments) read_arguments(pending, use);
    replacement.clear();
    substitute(macro->body, use, replacement);
    std::erase_if(replacement, [](const Piece& made) { return made.type == End; });
    if (!replacement.empty()) replacement.front().spaced = piece.spaced;
    macro->is_being_replaced = true;
    pending.push_back({.word = piece.word});
    pending.insert(pending.end(), replacement.rbegin(), replacement.rend());
  }
  return out;
}

Definition* Expander::definition_of(WordId name) {
  if (const auto known = definitions_.find(name); known != definitions_.end()) return &known->second;
  const SymbolRef macro = find_(name);
  if (!macro || macro->is_opaque) return nullptr;
  Definition& definition = definitions_[name];
  definition.takes_arguments = macro->takes_arguments;
  definition.variadic = macro->variadic;
  for (SymbolRef parameter = macro.last_child(); parameter; parameter = parameter.previous()) {
    definition.parameters.push_back(parameter->name);
  }
  std::ranges::reverse(definition.parameters);
  if (macro->variadic && !macro->names_variable_arguments) definition.parameters.push_back(name_id("__VA_ARGS__"));
  // The bracket keeps a `#` from starting a directive.
  const std::string& body = keep(absl::StrCat("(", macro.extra()));
  const std::vector<Token> tokens = lex(body);
  definition.body.reserve(tokens.size());
  for (const Token& token : std::span(tokens).subspan(1)) definition.body.push_back(piece_of(token, body, kFromBody));
  return &definition;
}

Piece Expander::take(Pieces& pending) {
  Piece piece = pending.back();
  pending.pop_back();
  const auto macro = is_name(piece.word) ? definitions_.find(piece.word) : definitions_.end();
  piece.painted |= macro != definitions_.end() && macro->second.is_being_replaced;
  return piece;
}

void Expander::leave_finished_macros(Pieces& pending) {
  for (; !pending.empty() && pending.back().type == End; pending.pop_back()) {
    definitions_[pending.back().word].is_being_replaced = false;
  }
}

// From the opening parenthesis.
void Expander::read_arguments(Pieces& pending, Use& use) {
  const size_t wanted = use.macro.parameters.size();
  pending.pop_back();
  use.arguments.emplace_back();
  for (int depth = 0;;) {
    leave_finished_macros(pending);
    failed_ |= pending.empty();
    if (failed_) return;
    const Piece piece = take(pending);
    depth += piece.type == LeftParen ? 1 : piece.type == RightParen ? -1 : 0;
    if (depth < 0) break;
    if (piece.type == Comma && depth == 0 && !(use.macro.variadic && use.arguments.size() == wanted)) {
      use.arguments.emplace_back();
    } else {
      use.arguments.back().written.push_back(piece);
    }
  }
  const bool is_empty = use.arguments.size() == 1 && use.arguments[0].written.empty();
  if (is_empty && wanted <= 1) use.arguments.clear();
  use.omits_variable_arguments = use.macro.variadic && use.arguments.size() + 1 == wanted;
  if (use.omits_variable_arguments || (is_empty && wanted == 1)) use.arguments.emplace_back();
  failed_ |= use.arguments.size() != wanted;
}

// replacement = {["#"] operand {"##" ["#"] operand}}
void Expander::substitute(std::span<const Piece> body, Use& use, Pieces& out) {
  const size_t first = out.size();
  for (size_t at = 0; at < body.size() && !failed_;) {
    const bool is_pasted = body[at].type == HashHash && out.size() > first && at + 1 < body.size();
    at += is_pasted ? 1 : 0;
    const bool spaced = body[at].spaced;
    const bool is_quoted = body[at].type == Hash && use.macro.takes_arguments && at + 1 < body.size();
    at += is_quoted ? 1 : 0;
    // GNU's `, ## __VA_ARGS__` pastes nothing: it drops the comma if there are no such arguments.
    const bool guards_comma = is_pasted && !is_quoted && out.back().type == Comma && use.macro.variadic &&
                              body[at].word == use.macro.parameters.back();
    const bool will_be_pasted = at + 1 < body.size() && body[at + 1].type == HashHash;
    const size_t start = out.size();
    at = add_operand(body, at, is_pasted || is_quoted || will_be_pasted, use, out);
    if (out.size() == start) out.emplace_back();
    if (is_quoted) stringize(out, start);
    if (!guards_comma) out[start].spaced = spaced;
    if (guards_comma && use.omits_variable_arguments) out[start - 1] = {};
    if (is_pasted && !guards_comma) paste(out, start);
  }
}

// operand = parameter | "__VA_OPT__" "(" replacement ")" | token
// Gives the index of the piece after it.
size_t Expander::add_operand(std::span<const Piece> body, size_t at, bool as_written, Use& use, Pieces& out) {
  if (use.macro.variadic && body[at].word == name_id("__VA_OPT__") && at + 1 < body.size() &&
      body[at + 1].type == LeftParen) {
    const size_t close = closing_parenthesis(body, at + 1);
    const std::span<const Piece> optional = body.subspan(at + 2, close - at - 2);
    spend(optional);
    failed_ |= close == body.size() || std::ranges::find(optional, body[at].word, &Piece::word) != optional.end();
    if (!expanded(use.arguments.back(), use).empty()) substitute(optional, use, out);
    return close + 1;
  }
  std::span<const Piece> operand = body.subspan(at, 1);
  if (Argument* const argument = use.argument_for(body[at])) {
    operand = as_written ? argument->written : expanded(*argument, use);
  }
  spend(body.subspan(at, 1));
  spend(operand);
  out.insert(out.end(), operand.begin(), operand.end());
  return at + 1;
}

const Pieces& Expander::expanded(Argument& argument, const Use& use) {
  if (!argument.expanded) argument.expanded = expand(argument.written, use.depth + 1);
  return *argument.expanded;
}

// Replaces the pieces from `from` on with one string.
void Expander::stringize(Pieces& out, size_t from) {
  std::string text = "\"";
  for (const Piece& piece : std::span(out).subspan(from)) {
    if (piece.spaced && piece.type != End && text.size() > 1) text += ' ';
    if (piece.type == String || piece.type == Character) {
      text += absl::StrReplaceAll(piece.text, {{"\\", "\\\\"}, {"\"", "\\\""}});
    } else {
      text += piece.text;
    }
  }
  const std::string_view literal = keep(text + '"');
  out.resize(from);
  out.push_back({.text = literal, .word = word_id(String, literal), .type = String});
}

// Joins the piece at `right` to the one before it. Two that do not make one token stay apart.
void Expander::paste(Pieces& out, size_t right) {
  Piece& left = out[right - 1];
  if (left.type == End) {
    out[right].spaced = left.spaced;
    left = out[right];
  } else if (out[right].type != End) {
    const std::string& joined = keep(absl::StrCat("( ", left.text, out[right].text));
    const std::vector<Token> tokens = lex(joined);
    spend({&left, 1});
    if (tokens.size() != 2 || tokens[1].length + 2 != joined.size()) return;
    left = {tokens[1].text(joined), tokens[1].word, kFromBody, tokens[1].type, left.spaced};
  }
  out.erase(out.begin() + static_cast<ptrdiff_t>(right));
}

void Expander::spend(std::span<const Piece> pieces) {
  size_t cost = 0;
  for (const Piece& piece : pieces) cost += 1 + piece.text.size() / 32;
  failed_ |= cost > budget_;
  budget_ -= std::min(cost, budget_);
}

}  // namespace

void Expansion::append(std::string_view spelling, WordId word, TokenType type, uint32_t origin) {
  tokens.push_back(
      {static_cast<uint32_t>(text.size()), static_cast<uint32_t>(spelling.size()), word, type, {.gap = Gap::Space}});
  origins.push_back(origin);
  text.append(spelling).push_back(' ');
}

bool expand_macros(Source source, uint32_t first, uint32_t end, FindMacro find, size_t& budget, Expansion& out) {
  Expander expander(find, budget);
  Pieces input;
  input.reserve(end - first);
  for (uint32_t at = first; at < end; ++at) input.push_back(expander.piece_of(source.tokens[at], source.text, at));
  const Pieces output = expander.expand(input, 0);
  if (expander.failed()) return false;
  for (const Piece& piece : output) {
    out.append(piece.text, piece.word, piece.type, piece.origin == kFromBody ? first : piece.origin);
  }
  return true;
}

}  // namespace foresee
