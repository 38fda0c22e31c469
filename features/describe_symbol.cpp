#include "features/describers.hpp"

namespace foresee {

SymbolDescriber::SymbolDescriber(const Position& position) : position_(position) {
  constexpr size_t kMostLocals = 24;
  const Buffer& buffer = position.buffer();
  const Scope& scope = position.context().scope;
  for (SymbolRef local{scope.file, scope.locals}; local && locals_.size() < kMostLocals; local = local.previous())
    locals_.push_back({local->name, local->type, nearness_level(buffer.cursor() - buffer.uses_of(local->name).last)});
  if (const SymbolRef in_passage = position.symbol_of(position.best_follower_above()))
    type_in_passage_ = in_passage->type;
}

void SymbolDescriber::describe(const Candidate& candidate, CandidateFeatures& features) {
  const CursorContext& context = position_.context();
  const SymbolRef symbol = position_.symbol_of(candidate.word);
  const bool is_member = candidate.evidence.member_position != 0;
  features.is_member_here = flag(is_member);
  features.is_not_member_here = flag(!is_member && position_.members().found);
  if (!symbol) return;
  position_.describe(symbol, features.symbol);
  const SymbolRef meant = context.scope.behind_macros(symbol);
  features.fit.set(context.scope.fit(meant->type, context.want.type));
  features.is_this_function = flag(context.function && context.function->name == candidate.word);
  if (meant.role() == Role::Function) describe_parameters(meant, features);
  if (meant.role() >= Role::Variable && meant.role() <= Role::Member) describe_members(meant->type, features);
  features.is_defined = flag(symbol->defined);
  features.is_static = flag(symbol->is_static);
  features.is_statement_macro = flag(symbol->macro_kind == MacroKind::Statement);
  features.is_type_macro = flag(symbol->macro_kind == MacroKind::Type || symbol->macro_kind == MacroKind::Decoration);
  features.same_type_as_in_passage = flag(symbol->type.known() && symbol->type == type_in_passage_);
  const int32_t last_use = position_.buffer().uses_of(candidate.word).last;
  if (symbol.table == context.scope.file) {
    features.unused_since_declared = flag(std::cmp_equal(last_use, symbol->token_index));
    features.declared_in_this_block = flag(symbol.origin == Origin::Local && symbol->depth == context.depth);
    features.declaration_nearness = nearness_level(position_.buffer().cursor() - symbol->token_index);
  }
  if (context.slot == Slot::Designator) features.already_listed = flag(std::cmp_greater(last_use, context.block_token));
  SymbolRef used = context.slot == Slot::Case ? context.cases : SymbolRef{};
  for (int step = 0; used && used->token_index >= context.switch_token && step < 256; ++step, used = used.previous()) {
    if (used->name == candidate.word) features.already_listed = kOn;
  }
}

// Whether what a call would need is at hand. Only named types count, since some `int` always is.
void SymbolDescriber::describe_parameters(const SymbolRef& function, CandidateFeatures& features) const {
  constexpr uint32_t kMostParameters = 12;
  uint32_t count = 0;
  uint32_t same_types = 0;
  uint32_t same_names = 0;
  // The list starts at the last parameter.
  for (SymbolRef parameter = function.last_child(); parameter && count < kMostParameters;
       parameter = parameter.previous()) {
    const WordId type_name = parameter->type.name;
    Level nearness = 0;
    for (const Local& local : locals_) {
      same_names += local.name == parameter->name ? 1 : 0;
      if (type_name != kNoWord && local.type.name == type_name) nearness = std::max(nearness, local.nearness);
    }
    ++count;
    same_types += nearness > 0 ? 1 : 0;
    if (nearness == 0 && type_name != kNoWord && parameter->type.is_indirect()) features.parameter_type_lacking = kOn;
    features.first_parameter_nearness = nearness;
  }
  if (count == 0) return;
  features.parameter_count = count_level(count);
  features.parameter_types_at_hand = share_and_number(same_types, count);
  features.parameter_names_at_hand = share_and_number(std::min(same_names, count), count);
}

// Whether a member would give what is wanted, as `c->log` does where a log is.
void SymbolDescriber::describe_members(CType type, CandidateFeatures& features) {
  const CursorContext& context = position_.context();
  const Want& want = context.want;
  if (type.name == kNoWord || (want.type.name == kNoWord && want.name.empty())) return;
  const auto [entry, is_new] = wanted_members_.try_emplace(type.name);
  auto& [by_type, by_name] = entry->second;
  if (is_new) {
    const CType resolved = context.scope.resolve({.name = type.name, .base = type.base});
    context.scope.list_members(resolved.is_indirect() ? resolved.inner() : resolved, members_);
    const WordId wanted_name = name_id(want.name);
    for (const SymbolRef& member : members_.list) {
      if (want.type.name != kNoWord && member->type.name == want.type.name) by_type = kOn;
      if (member->name == wanted_name) by_name = kOn;
    }
  }
  features.has_member_of_wanted_type = by_type;
  features.has_member_of_wanted_name = by_name;
}

}  // namespace foresee
