// The candidates that declarations supply: members, locals, enumerators, labels, and the neighbours of recent names.
#include "features/candidates.hpp"

namespace foresee {
namespace {

WordId last_defined_function(const SymbolTable& table) {
  constexpr SymbolIndex kMostVisited = 256;
  const auto last = static_cast<SymbolIndex>(table.size()) - 1;
  for (SymbolIndex index = last; index >= 0 && last - index < kMostVisited; --index) {
    if (table[index].role == Role::Function && table[index].defined) return table[index].name;
  }
  return kNoWord;
}

}  // namespace

void Candidates::from_members() {
  const Buffer& buffer = position_->buffer();
  const std::vector<SymbolRef>& members = position_->members().list;
  size_t latest = SIZE_MAX;
  int32_t latest_use = -1;
  for (size_t i = 0; i < members.size(); ++i) {
    Candidate* const found = entry(members[i]->name, members[i].name());
    if (found == nullptr) continue;
    found->promise += 1;
    found->evidence.member_position = nearness_level(i + 1);
    const int32_t use = buffer.uses_of(members[i]->name).last;
    const bool is_declaration = members[i].origin == Origin::File && std::cmp_equal(use, members[i]->token_index);
    if (use > latest_use && !is_declaration) std::tie(latest, latest_use) = std::pair(i, use);
  }
  // Members tend to be used in the order of their declaration.
  for (size_t step = 1; step <= 4 && latest != SIZE_MAX && latest + step < members.size(); ++step) {
    if (Candidate* const next = entry(members[latest + step]->name)) {
      next->evidence.follows_sibling = static_cast<Level>(2 * kOn / step);
      next->promise += 0.5F;
    }
  }
  is_closed_ = position_->members_only();
}

void Candidates::from_scope() {
  constexpr int kMostLocals = 64;
  const CursorContext& context = position_->context();
  const Scope& scope = context.scope;
  const bool wants_value = context.slot == Slot::Operand || context.slot == Slot::Argument ||
                           context.slot == Slot::Statement || context.slot == Slot::Initializer;
  SymbolRef local{scope.file, scope.locals, Origin::Local};
  for (int step = 0; local && step < kMostLocals; ++step, local = local.previous()) {
    add(local, wants_value ? 0.7F : 0.1F);
    // Parameters are often passed on in their own order.
    Candidate* const found = local->previous != kNoSymbol && local.previous()->name == position_->trail().last_name
                                 ? entry(local->name)
                                 : nullptr;
    if (found != nullptr) found->evidence.parameter_is_next = kOn;
  }
  SymbolRef label = context.labels;
  for (int step = 0; label && step < kMostLocals; ++step, label = label.previous())
    add(label, context.slot == Slot::Label ? 2 : 0.2F);

  if (scope.classify(context.want.type) == TypeClass::Enum) {
    scope.list_members(context.want.type, enumerators_);
    for (const SymbolRef& constant : enumerators_.list) add(constant, context.slot == Slot::Case ? 1 : 0.35F);
  }
  from_file_symbols(*scope.file);
  if (const SymbolTable* const header = position_->buffer().view().own_header(scope.include_count))
    from_file_symbols(*header);
  // A variable is often named as the parameter that it is passed to.
  if (!context.want.is_from_string && !context.want.name.empty() && context.slot != Slot::Initializer) {
    if (scope.find_meaning(name_id(context.want.name))) add(name_id(context.want.name), 0.3F, context.want.name);
  }
}

// What the file or its own header declares. That which has not been used yet is the most likely to be next.
void Candidates::from_file_symbols(const SymbolTable& table) {
  constexpr int kMostOffered = 64;
  constexpr int kMostVisited = 1500;
  const CursorContext& context = position_->context();
  const bool defines =
      context.frame == FrameKind::File && (context.slot == Slot::Declarator || context.slot == Slot::Specifier);
  const uint32_t uses_by_declaring = &table == context.scope.file ? 1 : 0;
  const auto last = static_cast<SymbolIndex>(table.size()) - 1;
  int offered = 0;
  for (SymbolRef symbol{&table, last}; symbol && last - symbol.index < kMostVisited && offered < kMostOffered;
       --symbol.index) {
    if (!symbol->bound || (defines && (symbol->role != Role::Function || symbol->defined))) continue;
    if ((symbol->role == Role::Tag) != (context.slot == Slot::Tag)) continue;
    const bool is_unused = position_->buffer().uses_of(symbol->name).count <= uses_by_declaring;
    add(symbol, defines ? 0.5F : is_unused ? 0.08F + 0.5F / static_cast<float>(offered + 2) : 0.05F);
    ++offered;
  }
}

// What is declared just after a name that was used lately: the next constant, the next function to define.
void Candidates::from_siblings() {
  const Buffer& buffer = position_->buffer();
  const CursorContext& context = position_->context();
  const std::span<const Passage> passages = position_->passages(kAbove);
  const std::array anchors = {passages.empty() ? kNoWord : passages.front().follower(), position_->trail().last_name,
                              position_->trail().previous_head,
                              context.cases && context.slot == Slot::Case ? context.cases->name : kNoWord,
                              context.frame == FrameKind::File ? last_defined_function(*context.scope.file) : kNoWord};
  for (const WordId anchor : anchors) {
    SymbolRef symbol = is_name(anchor) ? context.scope.find_meaning(anchor) : SymbolRef{};
    if (!symbol || !symbol->bound) continue;
    if (symbol->defined && symbol->role == Role::Function) {  // Its prototype has the siblings.
      symbol = symbol->shadowed != kNoSymbol
                   ? symbol.sibling(symbol->shadowed)
                   : buffer.view().find_included(anchor, context.scope.include_count)[kOrdinary];
    }
    const Role role = symbol.role();
    const auto end = symbol ? std::min<size_t>(symbol.table->size(), symbol.index + 32) : 0;
    for (int step = 1; step <= 3 && std::cmp_less(++symbol.index, end);) {
      Candidate* const found = symbol->bound && symbol->role == role ? entry(symbol->name, symbol.name()) : nullptr;
      if (found == nullptr || found->word == anchor) continue;
      found->evidence.follows_sibling = std::max(found->evidence.follows_sibling, static_cast<Level>(2 * kOn / step));
      found->promise += 0.4F / static_cast<float>(step++);
    }
  }
}

}  // namespace foresee
