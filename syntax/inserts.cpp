// Items that macros declare, and members that a header adds to the type around its #include.
//
// An item with such a macro in its head is read from its expansion, up to its `;`, its `{` or its initializer. If the
// cursor comes before that, or the expansion makes no sense, the item is read as it is typed.
#include <absl/strings/ascii.h>

#include "lexer/lexer.hpp"
#include "syntax/grammar.hpp"

namespace foresee {
namespace {

using enum TokenType;

constexpr int kLongestChain = 8;

// The tokens from the first that is no attribute, qualifier or storage class.
std::span<const Token> past_decorations(std::span<const Token> tokens) {
  while (!tokens.empty()) {
    const TokenType type = tokens[0].type;
    const Extension extension = extension_of(tokens[0].word);
    const bool takes_brackets = extension == Extension::Attribute || extension == Extension::Asm || type == Asm ||
                                type == Alignas || type == OldAlignas;
    const bool is_plain = is_specifier_keyword(type) && !is_type_keyword(type) && type != Typedef;
    if (!takes_brackets && !is_plain && extension != Extension::Qualifier) break;
    size_t length = 1;
    for (int depth = 0; takes_brackets && length < tokens.size() && (depth > 0 || tokens[length].type == LeftParen);) {
      depth += bracket_change(tokens[length++].type);
    }
    tokens = tokens.subspan(length);
  }
  return tokens;
}

bool is_tag_keyword(TokenType type) { return type == Struct || type == Union || type == Enum; }

// `struct job *next`, `T##_list all` and `static T cache` do, and `total * 2` does not.
bool looks_like_declaration(std::span<const Token> tokens) {
  const std::span<const Token> rest = past_decorations(tokens);
  if (rest.empty()) return false;
  if (rest[0].type != Identifier) return is_specifier_keyword(rest[0].type);
  if (rest.size() < tokens.size() || extension_of(rest[0].word) == Extension::Typeof) return true;
  size_t next = 1;
  while (next + 1 < rest.size() && rest[next].type == HashHash) next += 2;
  const size_t stars_from = next;
  while (next < rest.size() && rest[next].type == Star) ++next;
  if (next == rest.size()) return next > stars_from;
  return rest[next].type == Identifier || is_specifier_keyword(rest[next].type);
}

// The name that a macro's body starts with, if it does.
WordId first_name_in(const SymbolRef& macro) {
  const std::string_view body = macro.extra();
  const auto end = std::ranges::find_if(body, [](char byte) { return !absl::ascii_isalnum(byte) && byte != '_'; });
  return end == body.begin() ? kNoWord : name_id({body.begin(), end});
}

bool has_balanced_braces(std::span<const Token> tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    depth += token.type == LeftBrace ? 1 : token.type == RightBrace ? -1 : 0;
    if (depth < 0) return false;
  }
  return depth == 0;
}

// A macro that ends in `_Pragma("...")` has ended its last declaration before that.
void drop_last_pragmas(Expansion& expansion) {
  constexpr size_t kLength = 4;
  size_t size = expansion.tokens.size();
  while (size >= kLength && expansion.tokens[size - kLength].word == name_id("_Pragma")) size -= kLength;
  expansion.tokens.resize(size);
  expansion.origins.resize(size);
}

}  // namespace

void judge_declaring(std::span<const Token> body, Symbol& macro) {
  const std::span<const Token> rest = past_decorations(body);
  if (rest.empty()) return;
  if (rest[0].type == For) {  // `for (struct job *each = ...`
    macro.may_declare = macro.starts_declaration = rest.size() > 2 && looks_like_declaration(rest.subspan(2));
    return;
  }
  // The parser knows `#define u8 unsigned char` as a type, under the name that the user writes.
  const bool lacks_tag = is_tag_keyword(rest[0].type) && past_decorations(rest.subspan(1)).empty();
  const bool is_plain_type =
      macro.macro_kind == MacroKind::Type && !lacks_tag &&
      std::ranges::none_of(body, [](const Token& token) { return token.type == LeftBrace || token.type == Typedef; });
  if (is_plain_type || macro.macro_kind == MacroKind::Path) return;
  macro.may_declare = rest[0].type == Identifier || is_specifier_keyword(rest[0].type);
  macro.starts_declaration = looks_like_declaration(body);
}

// Says whether it read an item.
bool Grammar::parse_item_through_macros() {
  if (reader_.is_expanded || reader_.in_directive || mode_ == Mode::Strict || is_in_dead_branch()) return false;
  const std::optional<uint32_t> use = find_declaring_macro(0);
  std::optional<ExpandedItem> item = use ? expand_item(*use) : std::nullopt;
  return item && parse_expanded_item(*item);
}

// The distance to the next macro that may declare in the item's head. Among statements only a first name can be one.
std::optional<uint32_t> Grammar::find_declaring_macro(uint32_t distance) {
  constexpr uint32_t kLongestHead = 128;
  const FrameKind kind = frame().kind;
  const bool among_statements = kind != FrameKind::File && kind != FrameKind::Record && kind != FrameKind::Enum;
  bool has_type = false;
  int depth = 0;
  for (const uint32_t farthest = distance + kLongestHead; distance < farthest; ++distance) {
    const TokenType type = ahead(distance).type;
    if (type == Identifier && extension_of(ahead(distance).word) == Extension::None) {
      const std::string_view name = text_at(reader_.at + distance);
      const TokenType next = ahead(distance + 1).type;
      const bool is_call = next == LeftParen;
      const bool may_be_type = next == Identifier || next == Star || next == LeftParen || next == Semicolon ||
                               is_keyword(next) || ahead(distance + 1).layout.gap == Gap::Line;
      if (among_statements ? may_be_type : (!has_type && depth == 0) || stands_out_as_macro(distance, depth > 0)) {
        if (is_declaring_use(distance, among_statements)) return distance;
      }
      if (among_statements && !(next == Identifier && is_decoration(distance))) break;
      has_type |= !looks_like_macro(name) || is_call;
    } else if (type == LeftParen || type == RightParen) {
      depth += bracket_change(type);
      // What follows a function's parameters only decorates it.
      if (among_statements || (depth <= 0 && has_type && ahead(distance + 1).type != LeftParen)) break;
    } else if (is_specifier_keyword(type) || type == Identifier) {
      has_type |= is_type_keyword(type);
      if (among_statements && has_type) break;
    } else if (among_statements || (type != Star && (depth == 0 || type == End || type == Semicolon))) {
      break;
    }
  }
  return std::nullopt;
}

// For a name after the item's type. A function may have a macro of its own name, which its declaration is not meant to
// go through, so a call counts only if it does not look like a function's declarator.
bool Grammar::stands_out_as_macro(uint32_t distance, bool in_parentheses) {
  const std::string_view name = text_at(reader_.at + distance);
  if (ahead(distance + 1).type != LeftParen) return !in_parentheses && looks_like_macro(name);
  const bool wraps_name = ahead(distance + 2).type == Identifier && ahead(distance + 3).type == RightParen;
  return in_parentheses || is_upper_case(name) || (wraps_name && name.starts_with("__")) ||
         ahead(distance + 2).type == LeftParen || ahead(distance_past_parentheses(distance + 1)).type == LeftParen;
}

// Looks through macros that start with another, as `#define PACKED __PACKED_STRUCT` does.
bool Grammar::is_declaring_use(uint32_t distance, bool among_statements) {
  const Scope here = scope();
  SymbolRef macro = here.find_macro(ahead(distance).word, MacroUse::Declaration).symbol;
  const bool is_call = ahead(distance + 1).type == LeftParen;
  if (macro && among_statements && is_call && macro->takes_arguments) {
    const Token& after = ahead(distance_past_parentheses(distance + 1));
    if (distance > 0 || (after.type == Identifier && after.layout.gap != Gap::Line)) return true;
  }
  for (int step = 0; macro && !macro->is_opaque && step < kLongestChain; ++step) {
    if (step == 0 && macro->takes_arguments && !is_call) return false;
    if (among_statements ? macro->starts_declaration : macro->macro_kind != MacroKind::Alias) return true;
    macro = here.find_macro(first_name_in(macro), MacroUse::Declaration).symbol;
  }
  return false;
}

// The distance to the token after a name and its arguments, if they are all there.
std::optional<uint32_t> Grammar::distance_past_use(uint32_t distance) {
  if (ahead(++distance).type != LeftParen) return distance;
  for (int depth = 0; distance < kLongestItem; ++distance) {
    const TokenType type = ahead(distance).type;
    if (type == End || type == Hash) break;
    depth += type == LeftParen ? 1 : type == RightParen ? -1 : 0;
    if (depth == 0) return distance + 1;
  }
  // A missing parenthesis must not have each line that follows looked through to the end.
  effort_ += distance / 4;
  return std::nullopt;
}

// `use` is the distance to the first macro.
std::optional<Grammar::ExpandedItem> Grammar::expand_item(uint32_t use) {
  constexpr size_t kBudget = 200'000;
  const auto find = [&](WordId name) { return scope().find_macro(name, MacroUse::Expansion).symbol; };
  const bool in_enum = frame().kind == FrameKind::Enum;
  const bool in_record = frame().kind == FrameKind::Record;
  ExpandedItem item;
  Expansion& out = item.expansion;
  int depth = 0;
  for (uint32_t distance = 0; can_afford_lookups() && distance < kLongestItem;) {
    const uint32_t index = reader_.at + distance;
    if (distance == use) {
      const std::optional<uint32_t> past = distance_past_use(use);
      if (!past) break;
      const Token& next = ahead(*past);
      const bool is_last = next.type == End;
      if (is_last && reader_.ends_at_cursor && !cursor_starts_line_) break;
      const size_t before = out.tokens.size();
      if (!expand(index, reader_.at + *past, find, kBudget, out)) break;
      if (!has_balanced_braces(std::span(out.tokens).subspan(before))) break;
      drop_last_pragmas(out);
      distance = *past;
      item.end = reader_.at + distance;
      const TokenType last = out.tokens.empty() ? Semicolon : out.tokens.back().type;
      const bool ends_line =
          is_last || next.type == Hash || (next.layout.gap == Gap::Line && next.layout.indent <= item_indent_);
      item.is_whole = depth == 0 && (last == Semicolon || (last == RightBrace && ends_line) ||
                                     out.tokens[0].type == For || (in_enum && (last == Comma || ends_line)));
      if (item.is_whole) return item;
      use = find_declaring_macro(distance).value_or(0);
      continue;
    }
    const Token& next = ahead(distance);
    if (next.type == End || next.type == Hash || (next.type == RightBrace && !in_enum)) break;
    item.end = index;
    item.has_initializer = depth == 0 && next.type == Assign && !in_enum && !in_record;
    if (item.has_initializer) out.append(";", index_of(Semicolon), Semicolon, index);
    if (item.has_initializer || next.type == RightBrace) return item;
    out.append(text_at(index), next.word, next.type, index);
    item.end = reader_.at + ++distance;
    if (next.type == Semicolon || (depth == 0 && (next.type == LeftBrace || (in_enum && next.type == Comma))))
      return item;
    depth += bracket_change(next.type);
  }
  return std::nullopt;
}

// Gives false, and leaves all as it was, if the expansion is no declaration.
bool Grammar::parse_expanded_item(ExpandedItem& item) {
  const State before = state_;
  const uint32_t start = reader_.at;
  const size_t symbols = symbols_.size();
  const size_t frames = frames_.size();
  const size_t rows = annotations_.outline.size();
  while (reader_.at < item.end) skip_token();
  for (uint32_t& origin : item.expansion.origins) origin = file_token_of(origin);
  Reader insert = reader_of_insert(item.expansion.source());
  insert.is_expanded = true;
  if (!reader_.in_insert) insert.origins = item.expansion.origins;
  last_declared_ = kNoSymbol;
  const bool is_sound = parse_insert(insert);

  // Of several declarations, those that can be read are worth having.
  const bool opens_braces = !item.is_whole && reader_.source.tokens[item.end - 1].type == LeftBrace;
  const uint32_t depth = before.frame == kNone ? 0 : frames_[before.frame].depth;
  const bool is_useful = is_sound || (!item.has_initializer && !opens_braces && symbols_.size() > symbols + 1);
  if (!is_useful || frame().depth != depth + (opens_braces ? 1 : 0) ||
      (item.has_initializer && last_declared_ == kNoSymbol)) {
    state_ = before;
    reader_.at = start;
    symbols_.truncate(symbols);
    frames_.resize(frames);
    annotations_.outline.resize(rows);
    return false;
  }
  if (opens_braces && reader_.source.tokens[item.end - 1].layout.gap == Gap::Line) {
    frames_[state_.frame].indent = reader_.source.tokens[item.end - 1].layout.indent;
  }
  if (opens_braces && frame().kind == FrameKind::Function && (mode_ == Mode::Declarations || reader_.in_insert)) {
    skip_function_body();
  }
  if (!item.has_initializer) return true;
  state_.statement_done = false;
  const Specifiers specifiers = last_specifiers_;
  if (parse_initial_value(specifiers, last_declared_)) parse_rest_of_declaration(specifiers);
  return true;
}

void Grammar::keep_base_name(Specifiers& specifiers) {
  if (specifiers.name_token == kNone) return;
  specifiers.made_name = static_cast<int32_t>(made_names_.size());
  made_names_.emplace_back(specifiers.type.name, text_at(std::exchange(specifiers.name_token, kNone)));
  specifiers.type_guessed = false;
}

// Reads all of an insert as items of the frame that is open. Says whether it had no mistake.
bool Grammar::parse_insert(const Reader& insert) {
  const Nesting nesting(*this);
  const Reader outer = std::exchange(reader_, insert);
  const uint32_t item_limit = item_limit_;
  const uint8_t item_indent = item_indent_;
  const bool guessed = guessed_;
  const bool recovering = state_.recovering;
  const auto first_frame = static_cast<int32_t>(frames_.size());
  bool is_sound = true;
  last_specifiers_ = {};
  while (reader_.at < reader_.limit && !too_deep_) {
    // The braces around the insert are not its to close.
    if (token().type == RightBrace && !token().layout.in_directive && state_.frame < first_frame) break;
    item_limit_ = reader_.at + kLongestItem;
    state_.recovering = false;
    parse_item_or_recover();
    is_sound &= !state_.recovering;
  }
  is_sound &= reader_.at == reader_.limit && !too_deep_;
  keep_base_name(last_specifiers_);
  for (int32_t open = state_.frame; open >= first_frame; open = frames_[open].parent) {
    keep_base_name(frames_[open].specifiers);
  }
  failed_ = too_deep_;
  state_.recovering = recovering;
  guessed_ = guessed;
  item_indent_ = item_indent;
  item_limit_ = item_limit;
  reader_ = outer;
  return is_sound;
}

// As in `enum op {`, `#define OP(name) name,`, `#include "ops.def"`, `};`.
void Grammar::parse_included_members(std::string_view header) {
  const std::string text = can_afford_lookups() ? surroundings_->text_of(header) : "";
  const std::vector<Token> tokens = lex(text);
  const State before = state_;
  // Its tokens earn effort as the file's own do, but reading them costs some, so a file cannot include it for ever.
  const uint64_t earned = kEffortPerToken * tokens.size();
  const uint64_t effort = effort_;
  effort_allowed_ += earned;
  const bool is_sound = parse_insert(reader_of_insert({text, tokens})) && !tokens.empty();
  effort_allowed_ -= earned;
  effort_ = std::max<uint64_t>(effort + earned, effort_) - earned + tokens.size() + text.size() / 64;
  if (state_.frame != before.frame) state_.members = before.members;
  state_.frame = before.frame;
  state_.locals = before.locals;
  state_.conditional = before.conditional;
  if (!is_sound && frame().kind == FrameKind::Record) declare_declarator({.place = Place::Member}, {});
}

}  // namespace foresee
