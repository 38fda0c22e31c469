// The preprocessor's lines. conditionals.cpp has #if, and macros.cpp #define.
#include "syntax/grammar.hpp"

namespace foresee {

uint32_t Grammar::end_of_directive(uint32_t token_index) {
  const std::span<const Token> tokens = reader_.source.tokens;
  ++token_index;
  while (token_index < reader_.limit && !tokens[token_index].layout.starts_line) ++token_index;
  looked_at(token_index);
  return token_index;
}

// directive = include | define | undef | "#if" constant | "#ifdef" name | ... | "#endif"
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
  reader_.at = outer.at + 1;
  reader_.limit = end;
  reader_.ends_at_cursor = outer.ends_at_cursor && end == outer.limit && !cursor_starts_line_;
  reader_.in_directive = true;
  if (mode_ == Mode::Outline) note(text_between(outer.at, std::min(end, outer.at + 2)));

  bool is_dead = false;
  if (directive == HashEmbed) {
    mark(Slot::Header);
    if (!at(HeaderName) && !at(String) && !at(Identifier)) fail();
  } else if (takes_header(directive)) {
    parse_include(between_items);
  } else if (directive == HashDefine || directive == HashUndef) {
    directive == HashDefine ? parse_define() : parse_undef();
    state_.macros_digest = hash_pair(state_.macros_digest + doubt(), hash_text(text_between(outer.at, end)));
  } else if (directive == HashPragma) {
    is_guarded_ |= reader_.at < end && token().word == name_id("once") && !reader_.in_insert;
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

// include = "#include" (header | string | macro)
void Grammar::parse_include(bool between_items) {
  mark(Slot::Header);
  const bool is_written_out = at(HeaderName) || at(String);
  if (!is_written_out && !at(Identifier)) return fail();
  const std::string header = is_written_out ? std::string(text_at(reader_.at++)) : expand_header_name();
  // The header is read on this stack, and so are those that it includes.
  constexpr int kDeepestInclude = 16;
  if (header.empty() || reader_.in_insert || is_in_dead_branch() || nesting_ > kDeepestInclude) return;
  if (mode_ == Mode::Declarations) includes_.push_back(header);
  if (surroundings_ == nullptr) return;
  if (between_items && (frame().kind == FrameKind::Record || frame().kind == FrameKind::Enum)) {
    if (!reader_.ends_at_cursor) parse_included_members(header);
  } else {
    surroundings_->include(state_.include_count++, header,
                           {&symbols_, static_cast<uint32_t>(symbols_.size()), state_.macros_digest, doubt()});
  }
}

// Empty if the rest of the line gives no header's name.
std::string Grammar::expand_header_name() {
  constexpr size_t kBudget = 1024;
  const auto find = [&](WordId name) { return scope().find_macro(name, MacroUse::Expansion).symbol; };
  Expansion expansion;
  set_role(reader_.at, Role::Macro);
  if (reader_.ends_at_cursor || !expand(reader_.at, reader_.limit, find, kBudget, expansion)) return {};
  std::string header;
  for (const Token& token : expansion.tokens) header += token.text(expansion.text);
  return header.starts_with('"') || header.starts_with('<') ? header : "";
}

}  // namespace foresee
