// The preprocessor's lines. Every branch of an #if is read, each from the state at the #if, except one that no build
// can take.
#include "syntax/grammar.hpp"

namespace foresee {
namespace {

using enum TokenType;

bool opens_conditional(TokenType type) { return type == HashIf || type == HashIfdef || type == HashIfndef; }

bool starts_branch(TokenType type) {
  return type == HashElif || type == HashElifdef || type == HashElifndef || type == HashElse;
}

}  // namespace

uint32_t Grammar::end_of_directive(uint32_t token_index) {
  const std::span<const Token> tokens = reader_.source.tokens;
  ++token_index;
  while (token_index < reader_.limit && !tokens[token_index].layout.starts_line) ++token_index;
  looked_at(token_index);
  return token_index;
}

// directive = "#include" header | define | "#undef" name | "#if" constant | "#ifdef" name | ... | "#endif"
void Grammar::parse_directive(bool between_items) {
  const TokenType directive = token().type;
  // Each branch holds its own version of this item, as with two heads for one function: the first is dropped.
  if (!between_items && starts_branch(directive) && state_.conditional != kNone &&
      conditionals_[state_.conditional].between_items) {
    failed_ = true;
    return;
  }
  const uint32_t end = end_of_directive(reader_.at);
  const Reader outer = reader_;
  const Want want = std::exchange(want_, {});
  const bool guessed = guessed_;
  const bool recovering = std::exchange(state_.recovering, false);
  reader_ = {outer.source, outer.at + 1,      end, outer.ends_at_cursor && end == outer.limit && !cursor_starts_line_,
             true,         outer.in_expansion};
  if (mode_ == Mode::Outline) note(text_between(outer.at, std::min(end, outer.at + 2)));

  bool is_dead = false;
  if (takes_header(directive)) {
    mark(Slot::Header);
    if ((at(HeaderName) || at(String)) && directive != HashEmbed && !reader_.in_expansion && !is_in_dead_branch()) {
      if (mode_ == Mode::Declarations) includes_.emplace_back(text_at(reader_.at));
      if (surroundings_ != nullptr) surroundings_->include(state_.include_count, text_at(reader_.at));
      ++state_.include_count;
      ++reader_.at;
    } else if (!at(Identifier)) {
      fail();
    }
  } else if (directive == HashDefine) {
    parse_define();
  } else if (directive == HashUndef) {
    parse_test(HashIfdef);
  } else if (opens_conditional(directive) || starts_branch(directive)) {
    is_dead = !parse_branch(directive, between_items);
  } else if (directive == HashEndif && state_.conditional != kNone) {
    if (is_in_dead_branch() && between_items) return_to(conditionals_[state_.conditional]);
    state_.conditional = conditionals_[state_.conditional].parent;
  }
  failed_ = false;
  if (reader_.ends_at_cursor && !stopped_) {
    if (reader_.at < end || context_.legal.none()) {
      guess();
      context_.legal.set();
    }
    stop();
  }
  reader_ = outer;
  reader_.at = end;
  want_ = want;
  guessed_ = guessed;
  state_.recovering = recovering;
  if (is_dead && !stopped_) skip_branch();
}

// define = "#define" name ["(" [name {"," name}] ["..."] ")"] {token}
void Grammar::parse_define() {
  mark(Slot::MacroName);
  if (!at(Identifier) && !is_keyword(peek())) return fail();
  const auto name = static_cast<int32_t>(reader_.at++);
  SymbolIndex last_parameter = kNoSymbol;
  int parameters = 0;
  bool variadic = false;
  const bool takes_arguments = at(LeftParen) && token().layout.gap == Gap::None;
  if (takes_arguments) {
    do {
      ++reader_.at;
      mark(Slot::Parameter);
      if (at(Identifier)) {
        last_parameter =
            declare({.previous = last_parameter, .role = Role::Parameter}, static_cast<int32_t>(reader_.at++));
        ++parameters;
      }
      variadic |= eat(Ellipsis);
    } while (at(Comma));
    if (!expect(RightParen)) return;
  }
  if (!reader_.ends_at_cursor && is_name(reader_.source.tokens[name].word)) {
    constexpr size_t kLongestBody = 2000;
    const std::string_view body = text_between(reader_.at, reader_.limit);
    Symbol macro = classify_macro_body(takes_arguments);
    macro.value = parameters;
    macro.last_child = last_parameter;
    macro.role = Role::Macro;
    macro.bound = true;
    macro.takes_arguments = takes_arguments;
    macro.variadic = variadic;
    // A body with braces is a block of statements, which is never expanded.
    declare(macro, name, body.size() <= kLongestBody && body.find('{') == std::string_view::npos ? body : "");
  }
  if (reader_.ends_at_cursor || !annotations_.roles.empty()) parse_macro_body(last_parameter);
}

// Gives the kind of the body that starts at the next token, and its type where that is plain. Reads nothing.
Symbol Grammar::classify_macro_body(bool takes_arguments) {
  const std::span<const Token> body = reader_.source.tokens.subspan(reader_.at, reader_.limit - reader_.at);
  if (body.empty()) return {.macro_kind = MacroKind::Decoration};
  const TokenType first = body[0].type;
  bool has_type = false;
  bool may_point = false;
  bool is_path = first == Identifier;
  for (const Token& token : body) {
    if (token.type == Semicolon || token.type == Do || token.type == For || token.type == If || token.type == While) {
      return {.macro_kind = MacroKind::Statement};
    }
    has_type |= is_type_keyword(token.type);
    may_point |= token.type == Star || token.type == Ampersand || token.type == Arrow || token.type == LeftBracket;
    is_path &= token.type == Identifier || token.type == Dot || token.type == Number || token.type == LeftBracket ||
               token.type == RightBracket;
  }
  if (is_decoration(0) || (is_specifier_keyword(first) && !has_type)) return {.macro_kind = MacroKind::Decoration};
  if (takes_arguments) return {};
  if (is_specifier_keyword(first)) {
    const uint32_t start = reader_.at;
    const State state = state_;
    const CType type = tree_[parse_type_name()].type;
    failed_ = false;
    state_ = state;
    reader_.at = start;
    return {.type = type, .macro_kind = MacroKind::Type};
  }
  if (is_path)
    return {.type = {.name = body[0].word, .base = Base::Typedef},
            .macro_kind = body.size() == 1 ? MacroKind::Alias : MacroKind::Path};
  if (may_point || (body.size() > 2 && body[2].type == Dot)) return {.macro_kind = MacroKind::Pointer};
  if (first == String) return {.type = kStringType};
  return {.type = first == Number || first == Minus || first == LeftParen || first == Character ? kIntType : CType{}};
}

// A body may be any part of C, so it is read as statements, and nothing in it outlives it.
void Grammar::parse_macro_body(SymbolIndex last_parameter) {
  const State outer = state_;
  const size_t rows = annotations_.outline.size();
  push_frame({.kind = FrameKind::Block});
  state_.locals = last_parameter;
  state_.statement_done = false;
  guess();
  while (!stopped_ && !failed_ && reader_.at < item_limit_ && (reader_.at < reader_.limit || reader_.ends_at_cursor)) {
    parse_item_or_recover();
  }
  annotations_.outline.resize(rows);
  state_ = outer;
}

// Takes back the blocks that a branch has opened or closed, and all that a dead one has declared in them.
void Grammar::return_to(const Conditional& conditional) {
  if (nesting_ > 0 || (conditional.frame == state_.frame && !conditional.dead)) return;
  state_.statement_done &= conditional.frame == state_.frame;
  state_.frame = conditional.frame;
  state_.locals = conditional.locals;
  if (conditional.dead) state_.members = conditional.members;
}

// Starts a branch. Gives false if it is to be skipped.
bool Grammar::parse_branch(TokenType directive, bool between_items) {
  Conditional branch{state_.conditional, state_.frame, state_.locals, state_.members, between_items};
  if (starts_branch(directive)) {
    if (state_.conditional == kNone) return true;
    branch = conditionals_[state_.conditional];
    if (between_items) return_to(branch);
  }
  branch.locals = state_.locals;
  branch.members = state_.members;
  test_uses_macros_ = false;
  const std::optional<bool> holds = directive == HashElse ? std::nullopt : parse_test(directive);
  // Inside an item only one branch makes sense.
  const bool is_second_version = !between_items && starts_branch(directive) && !branch.dead;
  branch.dead = branch.surely_taken || (holds == false && !test_uses_macros_) ||
                (branch.parent != kNone && conditionals_[branch.parent].dead);
  branch.unlikely = branch.taken || holds == false || (branch.parent != kNone && conditionals_[branch.parent].unlikely);
  branch.taken |= holds == true;
  branch.surely_taken |= holds == true && !test_uses_macros_;
  state_.conditional = static_cast<int32_t>(conditionals_.size());
  conditionals_.push_back(branch);
  return !branch.dead && !is_second_version;
}

// A name that is not in sight may be defined by the build, so it makes a test neither true nor false.
std::optional<bool> Grammar::parse_test(TokenType directive) {
  mark(Slot::MacroTest);
  const bool outer = std::exchange(in_test_, true);
  std::optional<int64_t> value;
  if (directive == HashIf || directive == HashElif) {
    value = parse_constant();
  } else if (const auto defined = tree_.evaluate(parse_defined()).constant) {
    value = (directive == HashIfdef || directive == HashElifdef) == (defined->value != 0);
  }
  in_test_ = outer;
  return value && !failed_ ? std::optional(*value != 0) : std::nullopt;
}

// defined = ["defined"] (name | "(" name ")")
NodeId Grammar::parse_defined() {
  const bool has_keyword = peek() == Identifier && token().word == name_id("defined") && eat(Identifier);
  const bool parenthesized = has_keyword && eat(LeftParen);
  mark(Slot::MacroTest);
  Node test;
  if (at(Identifier)) {
    const bool is_cplusplus = token().word == name_id("__cplusplus");
    const bool is_defined = !is_cplusplus && scope().find_macro(token().word);
    test_uses_macros_ |= is_defined;
    if (is_cplusplus || is_defined) test = {.kind = NodeKind::Literal, .op = is_cplusplus ? False : True};
    set_role(reader_.at, Role::Macro);
  }
  expect(Identifier);
  if (parenthesized) expect(RightParen);
  return tree_.add(test);
}

// Moves to the directive that ends this branch. If that is far off, or the cursor comes first, the branch is read
// after all: looking a long way ahead would void every checkpoint in it.
void Grammar::skip_branch() {
  constexpr uint32_t kFarthest = 256;
  const uint32_t limit = mode_ == Mode::Cursor ? std::min(reader_.limit, reader_.at + kFarthest) : reader_.limit;
  uint32_t end = reader_.at;
  for (int depth = 0; end < limit; ++end) {
    const TokenType type = reader_.source.tokens[end].type;
    if (depth == 0 && (starts_branch(type) || type == HashEndif)) break;
    depth += opens_conditional(type) ? 1 : type == HashEndif ? -1 : 0;
  }
  looked_at(end);
  if (end == limit && mode_ == Mode::Cursor) return;
  item_limit_ += end - reader_.at;
  while (reader_.at < end) skip_token();
}

}  // namespace foresee
