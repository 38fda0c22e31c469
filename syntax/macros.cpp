// #define and #undef, and the type or value of one use of a macro.
#include "syntax/grammar.hpp"

namespace foresee {

// define = "#define" name ["(" [name {"," name}] ["..."] ")"] {token}
void Grammar::parse_define() {
  mark(Slot::MacroName);
  if (!at(Identifier) && !is_keyword(peek())) return fail();
  const auto name = static_cast<int32_t>(reader_.at++);
  SymbolIndex last_parameter = kNoSymbol;
  int parameters = 0;
  bool variadic = false;
  bool names_variable_arguments = false;
  const bool takes_arguments = at(LeftParen) && token().layout.gap == Gap::None;
  if (takes_arguments) {
    do {
      ++reader_.at;
      mark(Slot::Parameter);
      const bool is_named = at(Identifier) || is_keyword(peek());
      if (is_named) {
        last_parameter =
            declare({.previous = last_parameter, .role = Role::Parameter}, static_cast<int32_t>(reader_.at++));
        ++parameters;
      }
      variadic |= eat(Ellipsis);
      names_variable_arguments = variadic && is_named;
    } while (at(Comma));
    if (!expect(RightParen)) return;
  }
  if (!reader_.ends_at_cursor && is_name(reader_.source.tokens[name].word)) {
    const std::string_view body = text_between(reader_.at, reader_.limit);
    Symbol macro = classify_macro_body(takes_arguments);
    macro.value = parameters;
    macro.last_child = last_parameter;
    macro.role = Role::Macro;
    macro.bound = true;
    macro.takes_arguments = takes_arguments;
    macro.variadic = variadic;
    macro.names_variable_arguments = names_variable_arguments;
    judge_declaring(reader_.source.tokens.subspan(reader_.at, reader_.limit - reader_.at), macro);
    // A statement neither declares nor has a value, and large projects have megabytes of them.
    const bool is_statement = !body.empty() && (token().type == Do || token().type == If);
    macro.is_opaque = is_statement || body.size() > UINT16_MAX;
    declare(macro, name, macro.is_opaque ? "" : body);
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

// undef = "#undef" name
// The macro is still offered, and still explains the text above. Tests and expansions no longer see it.
void Grammar::parse_undef() {
  const WordId name = peek() == Identifier ? token().word : kNoWord;
  parse_test(HashIfdef);
  if (name == kNoWord || reader_.ends_at_cursor || doubt() > kPresumed || is_in_dead_branch()) return;
  declare({.value = state_.include_count, .name = undefining(name), .listed = true}, kNone);
}

// No use may take more than half of the effort that is left, so that one runaway macro does not starve the rest.
bool Grammar::expand(uint32_t first, uint32_t end, FindMacro find, size_t budget, Expansion& out) {
  constexpr uint32_t kCostOfUse = 16;
  if (!can_afford_lookups()) return false;
  const size_t granted = std::min<size_t>(budget, (effort_allowed_ - effort_) / 2);
  size_t left = granted;
  const bool is_whole = expand_macros(reader_.source, first, end, find, left, out);
  effort_ += granted - left + kCostOfUse;
  return is_whole;
}

Grammar::Reader Grammar::reader_of_insert(Source source) const {
  const uint32_t file_token = file_token_of(reader_.at);
  return {.source = source,
          .limit = static_cast<uint32_t>(source.tokens.size()),
          .in_insert = true,
          .file_token = file_token,
          .seed = hash_pair(hash_pair(file_token, symbols_.size()), hash_text(source.text))};
}

// The expression that a use of a macro stands for; kNoNode if it stands for none.
NodeId Grammar::parse_value_of_macro(uint32_t first, uint32_t end) {
  constexpr size_t kMostPerItem = 48;
  constexpr size_t kBudget = 8192;
  if (failed_ || stopped_ || reader_.only_for_value || expansions_.size() >= kMostPerItem) return kNoNode;
  const auto find = [&](WordId name) {
    if (in_test_) return find_tested_macro(name);
    // A macro that the file does not include yet still says what its use means.
    const SymbolRef meaning = scope().find_meaning(name);
    const bool wraps_function = meaning.role() == Role::Macro && scope().behind_macros(meaning)->name == name &&
                                scope().behind_macros(meaning).role() != Role::Macro;
    return meaning.role() == Role::Macro && !wraps_function ? meaning : SymbolRef{};
  };
  Expansion& expansion = expansions_.emplace_back();
  if (!expand(first, end, find, kBudget, expansion)) return kNoNode;
  Reader insert = reader_of_insert(expansion.source());
  insert.is_expanded = insert.only_for_value = true;
  const Reader outer = std::exchange(reader_, insert);
  const uint32_t item_limit = std::exchange(item_limit_, kLongestItem);
  const State state = state_;
  const bool guessed = guessed_;
  const NodeId root = parse_expression();
  const bool is_whole = !std::exchange(failed_, false) && reader_.at == reader_.limit;
  guessed_ = guessed;
  state_ = state;
  item_limit_ = item_limit;
  reader_ = outer;
  return is_whole ? root : kNoNode;
}

}  // namespace foresee
