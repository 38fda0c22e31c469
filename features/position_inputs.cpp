// Turns a position into the inputs of the trunk, the gap head and the type head.
#include "features/position.hpp"

namespace foresee {
namespace {

// Of the end of the last token. Long lines all look alike.
size_t column_after(std::span<const Token> tokens) {
  constexpr size_t kFarthestBack = 64;
  if (tokens.empty()) return 0;
  size_t first = tokens.size() - 1;
  while (first > 0 && tokens[first].layout.gap != Gap::Line && tokens.size() - first < kFarthestBack) --first;
  return tokens[first].layout.indent + tokens.back().end_offset() - tokens[first].byte_offset;
}

}  // namespace

void Position::describe(const SymbolRef& symbol, SymbolFeatures& features) const {
  if (!symbol) return;
  const Scope& scope = context_->scope;
  const SymbolRef meant = symbol.role() == Role::Macro ? scope.behind_macros(symbol) : symbol;
  const bool is_function = meant->type.outermost() == Derivation::Function;
  features.role.set(symbol.role());
  features.role.set(meant.role());
  features.origin.set(symbol.origin);
  features.type_class.set(scope.classify(is_function ? meant->type.inner() : meant->type));
  features.takes_arguments = flag(is_function || meant->takes_arguments);
}

LayoutFeatures Position::layout_features(const Layout& layout) const {
  LayoutFeatures features{};
  features.gap.set(layout.gap);
  features.after_comment = flag(layout.after_comment);
  features.in_directive = flag(layout.in_directive && !layout.starts_line);
  const std::span<const Token> tokens = buffer_->tokens();
  if (layout.gap != Gap::Line || tokens.empty()) return features;
  features.after_blank_line = flag(layout.after_blank_line);
  features.starts_line = flag(layout.starts_line);
  features.in_first_column = flag(layout.indent == 0);
  features.indent_against_last_line.set(order_of(layout.indent, tokens.back().layout.indent));
  features.indent_against_block.set(order_of(layout.indent, context_->block_indent));
  // Against the statement that is under way, or else the one that has just ended.
  const size_t statement = buffer_->trail_at(tokens.size() - 1).statement_start;
  features.indent_against_statement.set(order_of(layout.indent, tokens[statement].layout.indent));
  return features;
}

TokenInput Position::token_input(const Token& token) const {
  TokenInput input{common_.vocabulary().parts_of(token.word, token.text(buffer_->text())), {}};
  TokenFeatures& features = input.features;
  features.type.set(token.type);
  features.layout = layout_features(token.layout);
  features.slot.set(context_->slot);
  if (!is_open(token.type)) return input;
  describe(symbol_of(token.word), features.symbol);
  const Buffer::Uses uses = buffer_->uses_of(token.word);
  features.uses_in_buffer = count_level(uses.count);
  features.is_new = flag(uses.count == 0);
  if (uses.count > 0) features.nearness = nearness_level(buffer_->cursor() - uses.last);
  return input;
}

PlaceFeatures Position::place_features() const {
  PlaceFeatures place{};
  const std::span<const Token> tokens = buffer_->tokens();
  const size_t column = column_after(tokens);
  place.column.set(column < 32 ? 0 : (column - 24) / 8);
  place.column_number = level_of(static_cast<float>(column) / 64);
  place.bracket_depth.set(trail().bracket_depth);
  place.argument_number = count_level(trail().argument);
  place.in_square_bracket =
      flag(trail().open_bracket >= 0 && tokens[trail().open_bracket].type == TokenType::LeftBracket);
  place.has_project = flag(!hints_[kProjectHints + int{kOneToken}].empty());
  for (int source = 0; source < kPassageSourceCount; ++source) {
    if (!passages_[source].empty()) place.passage_score[source] = level_of(2 * passages_[source].front().score);
  }
  place.after_directive_token = flag(!tokens.empty() && tokens.back().layout.in_directive);
  if (suffix_ != nullptr && !suffix_->below().empty() && !tokens.empty()) {
    place.next_line_indent.set(order_of(suffix_->below().front().layout.indent, tokens.back().layout.indent));
  }
  place.slot.set(context_->slot);
  place.arity.set(context_->want.arity);
  place.operand_points = flag(context_->operand.is_indirect());
  return place;
}

GapInput Position::gap_input(bool with_suffix) const {
  GapInput input{place_features(), {}};
  // After a directive's token the parse depends on whether the line ends, which is the very thing to predict.
  if (input.place.after_directive_token != 0) {
    input.place.slot = {};
    input.place.arity = {};
    input.place.operand_points = 0;
  }
  // When a file is retyped, which lines count as below the cursor depends on that too.
  if (!with_suffix) {
    input.place.next_line_indent = {};
    input.place.passage_score[kBelow] = 0;
  }
  for (int table = 0; table < kHintTableCount; ++table) {
    if (table == kNextLineHint || (!with_suffix && (table == kVotesBelow || table == kBestBelow))) continue;
    std::array<float, kGapCount> weights{};
    for (const Hint& hint : hints_[table]) weights[static_cast<int>(hint.gap)] += hint.weight;
    const float scale = 1 / (0.5F + weights[0] + weights[1] + weights[2] + weights[3]);
    for (int gap = 0; gap < kGapCount; ++gap) input.shares[table][gap] = level_of(weights[gap] * scale);
  }
  return input;
}

// Whether a value is at hand for what is wanted, and whether any still waits for its first use.
void Position::describe_locals(TypeFeatures& features) const {
  constexpr int kMostLocals = 24;
  const Scope& scope = context_->scope;
  const bool wants_value = context_->slot == Slot::Operand || context_->slot == Slot::Argument;
  if (!wants_value && context_->slot != Slot::Statement) return;
  std::array<uint32_t, 2> unused{};
  SymbolRef local{scope.file, scope.locals};
  for (int step = 0; local && step < kMostLocals; ++step, local = local.previous()) {
    if (wants_value) features.local_fits.set(scope.fit(local->type, context_->want.type));
    unused[local->role == Role::Parameter ? 1 : 0] +=
        std::cmp_equal(buffer_->uses_of(local->name).last, local->token_index) ? 1 : 0;
  }
  features.unused_locals = count_level(unused[0]);
  features.unused_parameters = count_level(unused[1]);
}

TypeInput Position::type_input(const Layout& layout) const {
  TypeInput input{};
  TypeFeatures& features = input.features;
  const CursorContext& context = *context_;
  const Scope& scope = context.scope;
  const auto parts_of = [&](std::string_view name) { return common_.vocabulary().parts_of(name_id(name), name); };
  // Before a format's `%d`, the name wanted is part of a string, and must not reach the weights.
  input.topics = {parts_of(context.function ? context.function.name() : ""),
                  parts_of(context.want.is_from_string ? "" : context.want.name)};
  for (int type = 0; type < kTokenTypeCount; ++type) features.legal[type] = flag(context.legal[type]);
  features.place = place_features();
  features.layout = layout_features(layout);
  features.suffix = suffix_features();
  features.edit = edit_features();
  features.certainty.set(context.certainty);
  features.frame.set(context.frame);
  features.owner.set(context.owner);
  features.depth.set(context.depth);
  features.wanted.set(scope.classify(context.want.type));
  features.operand.set(scope.classify(context.operand));
  features.returned.set(context.function ? scope.classify(context.function->type.inner()) : TypeClass::Unknown);
  features.operand_role.set(context.operand_symbol.role());
  features.operand_fit.set(scope.fit(context.operand, context.want.type));
  features.may_take_else = flag(context.may_take_else);
  features.record_known = flag(members_.found);
  features.want_unused = flag(context.want_unused);
  features.operand_takes_arguments = flag(context.operand_symbol && context.operand_symbol->takes_arguments);
  features.has_wanted_name = flag(!context.want.name.empty());
  features.has_open_label = flag(context.labels && !context.labels->defined);

  describe_locals(features);

  // What followed after another gap counts too, but less, since styles differ.
  constexpr float kOtherGapWeight = 0.08F;
  std::array<float, kTokenTypeCount + 1> weights{};
  for (int table = 0; table < kHintTableCount; ++table) {
    float total = 0;
    for (const Hint& hint : hints_[table]) {
      const float weight =
          hint.gap == layout.gap || table == kNextLineHint ? hint.weight : hint.weight * kOtherGapWeight;
      weights[index_of(hint.type)] += weight;
      total += weight;
    }
    std::array<std::pair<float, TokenType>, kTypesPerHint> best{};
    for (const Hint& hint : hints_[table]) {
      std::pair entry(std::exchange(weights[index_of(hint.type)], 0.0F), hint.type);
      if (entry.first <= best.back().first) continue;
      for (auto& held : best) {
        if (entry.first > held.first) std::swap(entry, held);
      }
    }
    for (int rank = 0; rank < kTypesPerHint; ++rank) {
      input.hint_types[table * kTypesPerHint + rank] = static_cast<uint8_t>(best[rank].second);
      input.hint_shares[table * kTypesPerHint + rank] = level_of(2 * best[rank].first / (total + 0.5F));
    }
    features.hint_support[table] = count_level(static_cast<uint32_t>(total + 0.6F)) / 2;
    features.hint_confidence[table] = input.hint_shares[static_cast<size_t>(table) * kTypesPerHint] / 2;
  }
  return input;
}

}  // namespace foresee
