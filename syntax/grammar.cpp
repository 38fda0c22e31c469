// The machinery under the rules: reading tokens, stopping at the cursor, recovery, frames and checkpoints.
#include "syntax/grammar.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "lexer/lexer.hpp"

namespace foresee {
namespace {

bool has_braces(FrameKind kind) {
  return kind == FrameKind::Function || kind == FrameKind::Block || kind >= FrameKind::Record;
}

}  // namespace

int bracket_change(TokenType type) {
  using enum TokenType;
  if (type == LeftParen || type == LeftBracket || type == LeftBrace) return 1;
  return type == RightParen || type == RightBracket || type == RightBrace ? -1 : 0;
}

void Grammar::forget_from(size_t token_index) {
  while (!checkpoints_.empty() && checkpoints_.back().horizon > token_index) checkpoints_.pop_back();
}

const CursorContext& Grammar::analyse(Source source, bool starts_line, DeclaredBelow below) {
  cursor_starts_line_ = starts_line;
  if (mode_ == Mode::Annotate || mode_ == Mode::Outline) annotations_.roles.resize(source.tokens.size());
  if (mode_ == Mode::Outline) annotations_.outline.push_back({0, "file"});
  forget_from(source.tokens.size());
  // The text below changes more often than the text above, so no checkpoint may depend on it.
  below_ = {};
  if (mode_ == Mode::Cursor) run(source, true);
  below_ = below;
  if (mode_ != Mode::Cursor || below.table != nullptr) run(source, false);
  if (starts_line) {
    for (int type = index_of(HashDefine); type < kTokenTypeCount; ++type) context_.legal.set(type);
  }
  return context_;
}

void Grammar::run(Source source, bool save_checkpoints) {
  const Checkpoint start = checkpoints_.empty() ? Checkpoint{} : checkpoints_.back();
  state_ = start.state;
  horizon_ = start.horizon;
  effort_ = start.effort;
  symbols_.truncate(start.symbols);
  frames_.resize(start.frames);
  conditionals_.resize(start.conditionals);
  made_names_.resize(start.made_names);
  reader_ = {source, start.token_index, static_cast<uint32_t>(source.tokens.size()), true};
  context_ = {};
  stopped_ = false;
  while (!stopped_) {
    tree_.clear();
    if (!expansions_.empty()) expansions_.clear();
    want_ = {};
    guessed_ = too_deep_ = false;
    // A bound on an item bounds the work that a keystroke repeats.
    item_limit_ = reader_.at + kLongestItem;
    // Far more than real code needs, and it keeps the time linear in any other.
    effort_allowed_ = 500'000 + kEffortPerToken * reader_.at;
    parse_item_or_recover();
    if (save_checkpoints && !stopped_ && horizon_ <= reader_.limit) {
      checkpoints_.push_back({state_, reader_.at, std::max(horizon_, reader_.at), effort_,
                              static_cast<uint32_t>(symbols_.size()), static_cast<uint32_t>(frames_.size()),
                              static_cast<uint32_t>(conditionals_.size()), static_cast<uint32_t>(made_names_.size())});
    }
  }
}

// After a mistake the next item starts at the token that did not fit, so that a broken statement still has its
// expressions understood. What follows counts as recovered until a statement or a line begins.
void Grammar::parse_item_or_recover() {
  const uint32_t start = reader_.at;
  if (start < reader_.limit) {
    looked_at(start);
    if (token().layout.in_directive && !reader_.in_directive) return parse_directive(true);
    const bool after_end = start > 0 && reader_.source.tokens[start - 1].type == Semicolon;
    if (after_end || token().layout.gap == Gap::Line) state_.recovering = false;
    item_indent_ = token().layout.indent;
  }
  parse_item();
  if (!failed_ || (nesting_ > 0 && (too_deep_ || mode_ == Mode::Strict))) return;
  failed_ = false;
  if (reader_.at == start && reader_.at < reader_.limit) skip_token();
  state_.recovering = true;
}

void Grammar::parse_nested(Frame nested) {
  const Nesting nesting(*this);
  const Want want = std::exchange(want_, {});
  const bool in_constant = std::exchange(in_constant_, false);
  nested.nested = true;
  push_frame(nested);
  const uint32_t depth = frame().depth;
  while (!failed_ && !stopped_ && frame().depth >= depth) {
    if ((reader_.at >= reader_.limit && !reader_.ends_at_cursor) || reader_.at >= item_limit_) {
      // Whoever reads on treats the frame as an ordinary one.
      failed_ = true;
    } else {
      parse_item_or_recover();
    }
  }
  state_.statement_done = false;
  in_constant_ = in_constant;
  want_ = want;
}

ParsedExpression Grammar::parse_one_expression(Source source) {
  if (source.tokens.size() >= kLongestItem) {
    throw ExpressionError(absl::StrCat("the expression has ", kLongestItem, " tokens or more"));
  }
  reader_ = {source, 0, static_cast<uint32_t>(source.tokens.size())};
  item_limit_ = kLongestItem;
  const NodeId root = parse_expression();
  if (too_deep_) throw ExpressionError("the expression is nested too deeply");
  if (reader_.at < reader_.limit) {
    throw ExpressionError(absl::StrCat("unexpected '", absl::Utf8SafeCEscape(text_at(reader_.at)), "' at column ",
                                       token().byte_offset + 1));
  }
  if (failed_) throw ExpressionError("the expression ends too early");
  return {std::move(tree_), root};
}

Declarations Grammar::take_declarations() {
  symbols_.shrink_to_fit();
  return {std::move(symbols_), std::move(includes_), is_guarded_};
}

TokenType Grammar::peek_past_directives() {
  while (!failed_ && !stopped_) {
    looked_at(reader_.at);
    if (reader_.at >= reader_.limit) break;
    if (reader_.at >= item_limit_) {
      failed_ = true;
    } else if (token().layout.in_directive && !reader_.in_directive) {
      parse_directive(false);
    } else {
      return token().type;
    }
  }
  return End;
}

// A token past the next one, or an End token. Looking ahead does not cross a directive.
const Token& Grammar::ahead(uint32_t distance) {
  static constexpr Token kEnd;
  static constexpr Token kDirective{.type = Hash};
  if (peek() == End) return kEnd;
  const uint32_t index = std::min(reader_.at + distance, reader_.limit);
  looked_at(index);
  if (index == reader_.limit) return kEnd;
  const Token& found = reader_.source.tokens[index];
  return found.layout.in_directive == reader_.in_directive ? found : kDirective;
}

// The distance to the token after the parentheses that open at `distance`, as far as is worth looking.
uint32_t Grammar::distance_past_parentheses(uint32_t distance) {
  constexpr uint32_t kFarthest = 96;
  for (int depth = 0; distance < kFarthest; ++distance) {
    const TokenType type = ahead(distance).type;
    if (type == End || type == Semicolon) break;
    depth += bracket_change(type);
    if (depth == 0) return distance + 1;
  }
  return distance;
}

std::string_view Grammar::text_between(uint32_t first_token, uint32_t end_token) const {
  if (first_token >= end_token) return {};
  const uint32_t offset = reader_.source.tokens[first_token].byte_offset;
  return reader_.source.text.substr(offset, reader_.source.tokens[end_token - 1].end_offset() - offset);
}

void Grammar::allow(const TypeSet& types) {
  if (at_cursor()) context_.legal |= types;
}

// The innermost rule that reaches the cursor names the slot. Says whether this call did.
bool Grammar::mark(Slot slot) {
  if (!at_cursor() || context_.slot != Slot::Other) return false;
  context_.slot = slot;
  context_.want = want_;
  return true;
}

void Grammar::fail() {
  if (at_cursor()) {
    stop();
  } else if (!stopped_) {
    failed_ = true;
  }
}

void Grammar::stop() {
  stopped_ = true;
  looked_at(reader_.limit);
  context_.certainty = state_.recovering ? Certainty::Recovered : guessed_ ? Certainty::Guessed : Certainty::Sure;
  context_.in_directive = reader_.in_directive;
  context_.scope = scope();
  context_.function = {&symbols_, state_.function, Origin::File};
  context_.labels = {&symbols_, state_.labels, Origin::Local};
  context_.cases = {&symbols_, state_.cases, Origin::Local};
  context_.frame = frame().kind;
  context_.depth = static_cast<uint8_t>(std::min(frame().depth, 255U));
  for (int32_t index = state_.frame; index != kNone; index = frames_[index].parent) {
    const Frame& block = frames_[index];
    if (!has_braces(block.kind)) continue;
    context_.block_indent = block.indent;
    context_.block_token = block.token_index;
    context_.owner = block.kind == FrameKind::Block && block.parent != kNone ? frames_[block.parent].kind : block.kind;
    break;
  }
}

// Passes over a token that no rule reads.
void Grammar::skip_token() {
  if (!annotations_.roles.empty() && token().type == Identifier) {
    const TokenType before = reader_.at > 0 ? reader_.source.tokens[reader_.at - 1].type : End;
    const bool is_tag = before == Struct || before == Union || before == Enum;
    const bool is_member = before == Dot || before == Arrow;
    set_role(reader_.at, is_tag ? Role::Tag : is_member ? Role::Member : scope().find_meaning(token().word).role());
  }
  ++reader_.at;
}

// Passes over a bracketed run, in which anything is legal.
void Grammar::skip_brackets() {
  int depth = 0;
  do {
    const TokenType type = peek();
    if (type == End) {
      guess();
      allow(TypeSet().set() >> (kTokenTypeCount + 1 - index_of(HashDefine)));
      return fail();
    }
    if (type == Semicolon && mode_ != Mode::Declarations) return fail();
    depth += bracket_change(type);
    skip_token();
  } while (depth > 0);
}

void Grammar::push_frame(Frame opened) {
  if (stopped_) return;
  opened.parent = state_.frame;
  opened.depth = frame().depth + (has_braces(opened.kind) ? 1 : 0);
  opened.token_index = reader_.in_insert ? reader_.file_token : reader_.at;
  opened.indent = item_indent_;
  if (reader_.at > 0 && reader_.source.tokens[reader_.at - 1].layout.gap == Gap::Line) {
    opened.indent = reader_.source.tokens[reader_.at - 1].layout.indent;
  }
  opened.outer_locals = state_.locals;
  opened.outer_members = std::exchange(state_.members, kNoSymbol);
  opened.outer_element = std::exchange(state_.element, 0);
  state_.frame = static_cast<int32_t>(frames_.size());
  frames_.push_back(opened);
}

void Grammar::pop_frame() {
  const Frame& closed = frames_[state_.frame];
  state_.locals = closed.outer_locals;
  state_.members = closed.outer_members;
  state_.element = closed.outer_element;
  if (closed.kind == FrameKind::Function) state_.function = state_.labels = state_.cases = kNoSymbol;
  state_.frame = closed.parent;
}

Scope Grammar::scope() const {
  return {&symbols_,     surroundings_,        below_.table,       below_.from_token,
          state_.locals, state_.include_count, state_.first_local, doubt()};
}

void Grammar::list_members(CType type) {
  scope().list_members(mode_ != Mode::Declarations && can_afford_lookups() ? type : CType{}, members_);
  effort_ += members_.list.size() / 8;
}

uint32_t Grammar::file_token_of(uint32_t token_index) const {
  if (!reader_.in_insert) return token_index;
  return token_index < reader_.origins.size() ? reader_.origins[token_index] : reader_.file_token;
}

SymbolIndex Grammar::declare(Symbol symbol, int32_t name_token, std::string_view extra) {
  if (name_token == kNone) return declare_as(symbol, kNone, {}, extra);
  symbol.name = reader_.source.tokens[name_token].word;
  const std::string_view name = text_at(name_token);
  if (name.find('\\') != std::string_view::npos) return declare_as(symbol, name_token, without_splices(name), extra);
  return declare_as(symbol, name_token, name, extra);
}

SymbolIndex Grammar::declare_as(Symbol symbol, int32_t name_token, std::string_view name, std::string_view extra) {
  if (name_token != kNone) set_role(name_token, symbol.role);
  symbol.token_index = file_token_of(name_token == kNone ? reader_.at : name_token);
  symbol.depth = static_cast<uint8_t>(std::min(frame().depth, 255U));
  symbol.conditional = state_.conditional != kNone;
  symbol.doubt = doubt();
  symbol.bound = symbol.bound && !reader_.only_for_value && !is_in_dead_branch();
  return symbols_.add(symbol, name, extra);
}

// A name in the file's own table would move when the table grows, so it is taken from the text.
std::string_view Grammar::stable_name(const SymbolRef& symbol) const {
  if (symbol.table != &symbols_) return symbol.name();
  const bool in_text = !reader_.in_insert && symbol->token_index < reader_.source.tokens.size() &&
                       reader_.source.tokens[symbol->token_index].word == symbol->name;
  return in_text ? text_at(symbol->token_index) : "";
}

void Grammar::set_role(uint32_t token_index, Role role) {
  if (annotations_.roles.empty() || (reader_.in_insert && reader_.origins.empty())) return;
  Role& held = annotations_.roles[file_token_of(token_index)];
  // The tokens of a macro's body all have its name as their origin.
  if (!reader_.in_insert || held != Role::Macro) held = role;
}

void Grammar::note_use(uint32_t token_index, const SymbolRef& symbol) {
  if (annotations_.roles.empty() || reader_.in_insert) return;
  set_role(token_index, symbol.role());
  const std::string_view name = text_at(token_index);
  // The compiler declares these itself. A directive may name what does not exist, or not yet.
  const bool is_built_in = name.starts_with("__") || name == "_Pragma";
  if (!is_built_in && !reader_.in_directive && (!symbol || symbol.origin == Origin::Elsewhere)) {
    annotations_.undeclared.push_back(token_index);
  }
}

void Grammar::note(std::string_view label, NodeId expression) {
  if (mode_ != Mode::Outline || reader_.only_for_value || stopped_) return;
  int depth = 1;
  for (int32_t index = state_.frame; index != kNone && depth < kDeepestNesting; index = frames_[index].parent) ++depth;
  if (!label.empty()) annotations_.outline.push_back({depth++, std::string(label)});
  if (expression != kNoNode) tree_.add_to_outline(expression, depth, annotations_.outline);
}

}  // namespace foresee
