// The candidates that declarations supply: members, locals, enumerators, labels, and the neighbours of recent names.
#include "features/providers.hpp"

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

// What the file or its own header declares. That which has not been used yet is the most likely to be next.
void add_file_symbols(const Position& position, const SymbolTable& table, Pool& pool) {
  constexpr int kMostOffered = 64;
  constexpr int kMostVisited = 1500;
  const CursorContext& context = position.context();
  const bool defines =
      context.frame == FrameKind::File && (context.slot == Slot::Declarator || context.slot == Slot::Specifier);
  const uint32_t uses_by_declaring = &table == context.scope.file ? 1 : 0;
  const auto last = static_cast<SymbolIndex>(table.size()) - 1;
  int offered = 0;
  for (SymbolRef symbol{&table, last}; symbol && last - symbol.index < kMostVisited && offered < kMostOffered;
       --symbol.index) {
    if (!symbol->bound || (defines && (symbol->role != Role::Function || symbol->defined))) continue;
    if ((symbol->role == Role::Tag) != (context.slot == Slot::Tag)) continue;
    const bool is_unused = position.buffer().uses_of(symbol->name).count <= uses_by_declaring;
    const float if_unused = prior::kUnusedSymbol + prior::kLatestUnusedSymbol / static_cast<float>(offered + 2);
    pool.add(symbol, defines ? prior::kUndefinedFunction : is_unused ? if_unused : prior::kUsedSymbol);
    ++offered;
  }
}

}  // namespace

void from_members(const Position& position, Pool& pool) {
  if (pool.type() != TokenType::Identifier) return;
  const Buffer& buffer = position.buffer();
  const std::vector<SymbolRef>& members = position.members().list;
  size_t latest = SIZE_MAX;
  int32_t latest_use = -1;
  for (size_t i = 0; i < members.size(); ++i) {
    Candidate* const found = pool.entry(members[i]->name, members[i].name());
    if (found == nullptr) continue;
    found->prior += prior::kMember;
    found->evidence.member_position = nearness_level(i + 1);
    const int32_t use = buffer.uses_of(members[i]->name).last;
    const bool is_declaration = members[i].origin == Origin::File && std::cmp_equal(use, members[i]->token_index);
    if (use > latest_use && !is_declaration) std::tie(latest, latest_use) = std::pair(i, use);
  }
  // Members tend to be used in the order of their declaration.
  for (size_t step = 1; step <= 4 && latest != SIZE_MAX && latest + step < members.size(); ++step) {
    if (Candidate* const next = pool.entry(members[latest + step]->name)) {
      next->evidence.follows_sibling = static_cast<Level>(2 * kOn / step);
      next->prior += prior::kNextMember;
    }
  }
  if (position.members_only()) pool.close();
}

void from_scope(const Position& position, Pool& pool) {
  constexpr int kMostLocals = 64;
  if (pool.type() != TokenType::Identifier || position.members_only()) return;
  const CursorContext& context = position.context();
  const Scope& scope = context.scope;
  const bool wants_value = context.slot == Slot::Operand || context.slot == Slot::Argument ||
                           context.slot == Slot::Statement || context.slot == Slot::Initializer;
  SymbolRef local{scope.file, scope.locals, Origin::Local};
  for (int step = 0; local && step < kMostLocals; ++step, local = local.previous()) {
    pool.add(local, wants_value ? prior::kLocalAsValue : prior::kLocal);
    // Parameters are often passed on in their own order.
    Candidate* const found = local->previous != kNoSymbol && local.previous()->name == position.trail().last_name
                                 ? pool.entry(local->name)
                                 : nullptr;
    if (found != nullptr) found->evidence.parameter_is_next = kOn;
  }
  SymbolRef label = context.labels;
  for (int step = 0; label && step < kMostLocals; ++step, label = label.previous())
    pool.add(label, context.slot == Slot::Label ? prior::kLabelAfterGoto : prior::kLabel);

  if (scope.classify(context.want.type) == TypeClass::Enum) {
    Members enumerators;
    scope.list_members(context.want.type, enumerators);
    for (const SymbolRef& constant : enumerators.list)
      pool.add(constant, context.slot == Slot::Case ? prior::kEnumeratorAsCase : prior::kEnumerator);
  }
  add_file_symbols(position, *scope.file, pool);
  if (const SymbolTable* const header = position.buffer().view().own_header(scope.include_count))
    add_file_symbols(position, *header, pool);
  // A variable is often named as the parameter that it is passed to.
  if (!context.want.is_from_string && !context.want.name.empty() && context.slot != Slot::Initializer) {
    if (scope.find_meaning(name_id(context.want.name)))
      pool.add(name_id(context.want.name), prior::kWantedName, context.want.name);
  }
}

// What is declared just after a name that was used lately: the next constant, the next function to define.
void from_siblings(const Position& position, Pool& pool) {
  if (pool.type() != TokenType::Identifier || position.members_only()) return;
  const Buffer& buffer = position.buffer();
  const CursorContext& context = position.context();
  const std::array anchors = {position.best_follower_above(), position.trail().last_name,
                              position.trail().previous_head,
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
      Candidate* const found =
          symbol->bound && symbol->role == role ? pool.entry(symbol->name, symbol.name()) : nullptr;
      if (found == nullptr || found->word == anchor) continue;
      raise(found->evidence.follows_sibling, static_cast<Level>(2 * kOn / step));
      found->prior += prior::kNextSibling / static_cast<float>(step++);
    }
  }
}

}  // namespace foresee
