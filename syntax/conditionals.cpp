// #if and its kin. Every branch is read, each from the state at the #if, except one that no build can take. What a
// branch declares carries its doubt.
#include "syntax/grammar.hpp"

namespace foresee {
namespace {

using enum TokenType;

// Headers keep their real definitions for a modern compiler, so tests presume one. Empty for any other name.
std::string_view presumed_value_of(WordId name) {
  switch (name) {
    case name_id("__has_attribute"):
    case name_id("__has_builtin"):
    case name_id("__STDC__"):
    case name_id("__STDC_HOSTED__"): return "1";
    case name_id("__STDC_VERSION__"): return "201710";
    case name_id("__GNUC__"): return "12";
    default: return {};
  }
}

}  // namespace

bool opens_conditional(TokenType type) { return type == HashIf || type == HashIfdef || type == HashIfndef; }

bool starts_branch(TokenType type) {
  return type == HashElif || type == HashElifdef || type == HashElifndef || type == HashElse;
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
  state_.conditional = branch.parent;
  const bool is_guard = is_include_guard(directive);
  const Verdict test = directive == HashElse ? Verdict{.presumed = true} : parse_test(directive);
  const bool is_known = directive == HashElse || (test.known && !test.uses_presumed_macros) || is_guard;

  Doubt own = kSure;
  if (test.presumed) {
    // What the known macros choose outweighs the tests before it, which rest on macros that nobody has defined.
    const bool outweighs = is_known && directive != HashElse && branch.rest == kPresumed;
    own = outweighs ? kSure : std::max(branch.rest, is_known ? kSure : kPresumed);
    branch.rest = own == kSure ? kRuledOut : std::max(branch.rest, kUntaken);
  } else {
    if (!is_known && branch.rest == kSure) branch.is_decided_later = is_decided_later();
    own = std::max(branch.rest, is_known || branch.is_decided_later ? kRuledOut : kUntaken);
    if (!is_known) branch.rest = std::max(branch.rest, kPresumed);
  }
  branch.doubt = combined(doubt(), own);

  // Inside an item only one branch makes sense.
  const bool is_second_version = !between_items && starts_branch(directive) && !branch.dead;
  branch.dead = branch.surely_taken || (test.known == false && !test.uses_macros) || is_in_dead_branch();
  branch.surely_taken |= test.known == true && !test.uses_macros;
  state_.conditional = static_cast<int32_t>(conditionals_.size());
  conditionals_.push_back(branch);
  return !branch.dead && !is_second_version;
}

// guard = ("#ifndef" name | "#if" "!" defined) "#define" name
// A #define with a value gives a default that the build may override, unless the file starts with it and goes on
// in that branch.
bool Grammar::is_include_guard(TokenType directive) {
  const std::span<const Token> tokens = reader_.source.tokens;
  const uint32_t end = reader_.limit;
  const bool is_negated = directive == HashIf && end - reader_.at <= 5 && reader_.at < end && token().type == Bang;
  if (directive != HashIfndef && !is_negated) return false;
  looked_at(std::min<uint32_t>(end + 2, tokens.size()));
  if (end + 1 >= tokens.size() || tokens[end].type != HashDefine) return false;
  if (tokens[end + 1].word != tokens[tokens[end - 1].type == RightParen ? end - 2 : end - 1].word) return false;
  uint32_t next_line = end + 2;
  while (next_line < tokens.size() && !tokens[next_line].layout.starts_line) ++next_line;
  looked_at(next_line);
  const bool opens_file =
      reader_.at == 1 && !reader_.in_insert && next_line < tokens.size() && tokens[next_line].type != HashEndif;
  is_guarded_ |= opens_file;
  return opens_file || next_line == end + 2;
}

// Whether the known macros make the test of a later branch true. The text below a cursor is not there to look at.
bool Grammar::is_decided_later() {
  if (mode_ != Mode::Declarations || !can_afford_lookups()) return false;
  const Reader outer = reader_;
  const uint32_t item_limit = std::exchange(item_limit_, UINT32_MAX);
  const auto count = static_cast<uint32_t>(reader_.source.tokens.size());
  bool is_decided = false;
  while (!is_decided) {
    const uint32_t next = end_of_branch(reader_.limit, count);
    effort_ += (next - reader_.limit) / 16;
    const TokenType directive = next < count ? reader_.source.tokens[next].type : End;
    if (!starts_branch(directive) || directive == HashElse) break;
    reader_.limit = count;
    reader_.limit = std::min(end_of_directive(next), next + kLongestItem);
    reader_.at = next + 1;
    failed_ = false;
    const Verdict test = parse_test(directive);
    is_decided = test.known == true && !test.uses_presumed_macros;
  }
  item_limit_ = item_limit;
  reader_ = outer;
  return is_decided;
}

// A name that is not in sight may be defined by the build, so it leaves a test unknown.
Grammar::Verdict Grammar::parse_test(TokenType directive) {
  mark(Slot::MacroTest);
  verdict_ = {};
  const bool in_test = std::exchange(in_test_, true);
  const bool in_constant = std::exchange(in_constant_, true);
  const bool has_expression = directive == HashIf || directive == HashElif;
  if (has_expression) want_ = {kIntType};
  const NodeId root = has_expression ? parse_binary(3) : parse_defined();
  in_constant_ = in_constant;
  in_test_ = in_test;
  if (failed_) return {};
  const bool is_negated = directive == HashIfndef || directive == HashElifndef;
  const std::optional<Constant> known = tree_.evaluate(root).constant;
  const std::optional<Constant> presumed = known ? known : tree_.evaluate(root, true).constant;
  if (known) verdict_.known = (known->value != 0) != is_negated;
  verdict_.presumed = presumed && (presumed->value != 0) != is_negated;
  return verdict_;
}

// defined = ["defined"] (name | "(" name ")")
NodeId Grammar::parse_defined() {
  const bool has_keyword = peek() == Identifier && token().word == name_id("defined") && eat(Identifier);
  const bool parenthesized = has_keyword && eat(LeftParen);
  mark(Slot::MacroTest);
  Node test;
  if (at(Identifier)) {
    const WordId name = token().word;
    if (name == name_id("__cplusplus")) {
      test = {.kind = NodeKind::Literal, .op = False};
    } else if (find_tested_macro(name) || !presumed_value_of(name).empty()) {
      test = {.kind = NodeKind::Literal, .op = True};
    }
    set_role(reader_.at, Role::Macro);
  }
  expect(Identifier);
  if (parenthesized) expect(RightParen);
  return tree_.add(test);
}

// Notes in the verdict what it rests on.
SymbolRef Grammar::find_tested_macro(WordId name) {
  const Macro macro = scope().find_macro(name, MacroUse::Test);
  const bool is_built_in = !macro.symbol && !presumed_value_of(name).empty();
  verdict_.uses_macros |= macro.symbol || is_built_in;
  verdict_.uses_presumed_macros |= macro.doubt != kSure || is_built_in;
  return macro.symbol;
}

NodeId Grammar::parse_tested_name() {
  const WordId name = token().word;
  if (name == name_id("defined")) return parse_defined();
  const uint32_t first = reader_.at;
  const SymbolRef macro = find_tested_macro(name);
  note_use(first, macro);
  Node node{.kind = NodeKind::Name, .text = text_at(reader_.at++), .type = macro ? kIntType : CType{}, .symbol = macro};
  if (name == name_id("__cplusplus")) {
    node.expansion = tree_.add({.kind = NodeKind::Literal, .op = False});
  } else if (macro) {
    if (!macro->takes_arguments && peek() != LeftParen) node.expansion = parse_value_of_macro(first, first + 1);
  } else if (const std::string_view value = presumed_value_of(name); !value.empty()) {
    if (peek() == LeftParen) skip_brackets();
    node.expansion = tree_.add({.kind = NodeKind::Literal, .op = Number, .text = value});
  }
  return tree_.add(node);
}

// The directive that ends the branch which a token is in, or `limit`.
uint32_t Grammar::end_of_branch(uint32_t token_index, uint32_t limit) const {
  for (int depth = 0; token_index < limit; ++token_index) {
    const TokenType type = reader_.source.tokens[token_index].type;
    if (!is_directive(type)) continue;
    if (depth == 0 && (starts_branch(type) || type == HashEndif)) break;
    depth += opens_conditional(type) ? 1 : type == HashEndif ? -1 : 0;
  }
  return token_index;
}

// Moves to the directive that ends this branch. If that is far off, or the cursor comes first, the branch is read
// after all: looking a long way ahead would void every checkpoint in it.
void Grammar::skip_branch() {
  constexpr uint32_t kFarthest = 256;
  const uint32_t limit = mode_ == Mode::Cursor ? std::min(reader_.limit, reader_.at + kFarthest) : reader_.limit;
  const uint32_t end = end_of_branch(reader_.at, limit);
  looked_at(end);
  if (end == limit && mode_ == Mode::Cursor) return;
  item_limit_ += end - reader_.at;
  while (reader_.at < end) skip_token();
}

}  // namespace foresee
