#include "syntax/scope.hpp"

#include <algorithm>

namespace foresee {
namespace {

// Bounds that keep a lookup quick in generated or circular code.
constexpr int kNearLocals = 200;
constexpr int kLongestChain = 8;
constexpr size_t kMostMembers = 1 << 16;

void merge(Binding& nearer, const Binding& farther) {
  for (int space = 0; space < kNamespaceCount; ++space) {
    if (supersedes(farther[space], nearer[space])) nearer[space] = farther[space];
  }
}

bool is_arithmetic(TypeClass kind) { return kind >= TypeClass::Bool && kind <= TypeClass::Enum; }

// Arrays and functions turn into pointers when they are used.
CType decayed(CType type) {
  if (type.outermost() == Derivation::Array) return type.inner().derived(Derivation::Pointer);
  return type.outermost() == Derivation::Function ? type.derived(Derivation::Pointer) : type;
}

}  // namespace

bool serves(const Macro& macro, MacroUse use, Doubt here) {
  if (!macro.symbol || use == MacroUse::Expansion) return static_cast<bool>(macro.symbol);
  return use == MacroUse::Test ? seen_from(here, macro.doubt) == kSure : macro.symbol->may_declare;
}

// The near ones are walked, which is exact. A farther one is found by name, and is taken to be in scope if it is no
// deeper in braces than they are.
SymbolIndex Scope::find_local(WordId name) const {
  SymbolIndex local = locals;
  for (int step = 0; local != kNoSymbol && step < kNearLocals; ++step, local = (*file)[local].previous) {
    if ((*file)[local].name == name) return local;
  }
  if (local == kNoSymbol) return kNoSymbol;
  SymbolIndex namesake = file->latest_listed(name);
  for (int step = 0; namesake >= first_local && step < kNearLocals; ++step, namesake = (*file)[namesake].shadowed) {
    if (namesake <= local && (*file)[namesake].depth <= (*file)[local].depth) return namesake;
  }
  return kNoSymbol;
}

Binding Scope::find(WordId name) const {
  Binding binding = find_in(*file, name, Origin::File);
  if (const SymbolIndex local = find_local(name); local != kNoSymbol) binding[kOrdinary] = {file, local, Origin::Local};
  if (surroundings != nullptr) merge(binding, surroundings->find_included(name, include_count));
  const auto is_settled = [&] {
    return binding[kTags] ? binding[kTags]->defined : binding[kOrdinary] || binding[kMacros];
  };
  if (is_settled()) return binding;
  if (below != nullptr) {
    Binding later = find_in(*below, name, Origin::Below);
    for (SymbolRef& symbol : later) {
      if (symbol && symbol->token_index < below_from_token) symbol = {};
    }
    merge(binding, later);
  }
  if (!is_settled() && surroundings != nullptr) merge(binding, surroundings->find_elsewhere(name));
  return binding;
}

SymbolRef Scope::find_meaning(WordId name) const {
  const Binding binding = find(name);
  const SymbolRef& ordinary = binding[kOrdinary];
  const SymbolRef& macro = binding[kMacros];
  // A macro in a header often stands in an #if branch that a declaration in this file does without.
  // The system's headers wrap `printf` in a macro for some builds only.
  const bool is_wrapped =
      ordinary.role() == Role::Function && macro.origin == Origin::System && macro.table != ordinary.table;
  const bool is_nearer = ordinary && (!macro || ordinary.origin < macro.origin || is_wrapped);
  return likeliest(is_nearer ? ordinary : macro, doubt);
}

SymbolRef Scope::behind_macros(SymbolRef symbol) const {
  for (int step = 0; symbol.role() == Role::Macro && step < kLongestChain; ++step) {
    const bool is_alias = symbol->macro_kind == MacroKind::Alias;
    const SymbolRef target = is_alias ? find_meaning(symbol->type.name) : SymbolRef{};
    if (!target || target->name == symbol->name) {
      const SymbolRef wrapped = find(symbol->name)[kOrdinary];
      return wrapped ? wrapped : symbol;
    }
    symbol = target;
  }
  return symbol;
}

Macro Scope::find_macro(WordId name, MacroUse use) const {
  const SymbolRef own = likeliest(find_in(*file, name, Origin::File)[kMacros], doubt);
  const SymbolIndex undefined = file->latest_listed(undefining(name));
  Macro macro = own.index > undefined ? Macro{own, own->doubt} : Macro{};
  if (surroundings != nullptr && (!macro.symbol || seen_from(doubt, macro.doubt) != kSure)) {
    const Macro outer = surroundings->find_macro(name, include_count, use);
    const bool is_undone = undefined != kNoSymbol && outer.include_count <= (*file)[undefined].value;
    if (outer.symbol && !is_undone && (!macro.symbol || outer.doubt < macro.doubt)) macro = outer;
  }
  return serves(macro, use, doubt) ? macro : Macro{};
}

SymbolRef Scope::find_type(WordId name) const {
  Binding binding = find(name);
  if (binding[kOrdinary].origin == Origin::Local && binding[kOrdinary].role() != Role::Type) {
    Scope outer = *this;  // `node *node` hides the typedef that its own type names.
    outer.locals = kNoSymbol;
    binding = outer.find(name);
  }
  if (binding[kOrdinary].role() == Role::Type) return binding[kOrdinary];
  const SymbolRef& macro = binding[kMacros];
  return macro && (macro->macro_kind == MacroKind::Type || macro->macro_kind == MacroKind::Alias) ? macro : SymbolRef{};
}

CType Scope::resolve(CType type, SymbolRef* signature) const {
  for (int step = 0; type.base == Base::Typedef && type.derivations == 0 && step < kLongestChain; ++step) {
    const SymbolRef definition = likeliest(find_type(type.name), doubt);
    if (!definition) break;
    if (signature != nullptr && definition->type.derivations != 0) *signature = definition;
    type = definition->type;
  }
  return type;
}

// With no typedef left at any level, and no qualifier.
CType Scope::canonical(CType type) const {
  for (int step = 0; type.base == Base::Typedef && step < kLongestChain; ++step) {
    const SymbolRef definition = likeliest(find_type(type.name), doubt);
    if (!definition) break;
    const int shift = (std::bit_width(type.derivations) + 1) & ~1;
    const uint32_t derivations = type.derivations | (uint32_t{definition->type.derivations} << shift);
    type = {definition->type.name, static_cast<uint16_t>(derivations), definition->type.base};
  }
  type.is_const = false;
  return type;
}

TypeClass Scope::classify(CType type) const {
  using enum TypeClass;
  type = canonical(type);
  const CType inner = type.inner();
  const bool of_void = inner.derivations == 0 && inner.base == Base::Void;
  const bool of_char = inner.derivations == 0 && (inner.base == Base::Char || inner.base == Base::UnsignedChar);
  switch (type.outermost()) {
    case Derivation::Function: return of_void ? VoidFunction : Function;
    case Derivation::Array: return of_char ? CharArray : OtherArray;
    case Derivation::Pointer:
      if (inner.outermost() == Derivation::Function) return FunctionPointer;
      if (inner.is_record() || (inner.derivations == 0 && inner.base == Base::Typedef)) return RecordPointer;
      return of_char ? CharPointer : of_void ? VoidPointer : OtherPointer;
    case Derivation::None: break;
  }
  if (type.base == Base::Unknown || type.base == Base::Typedef) return Unknown;
  if (type.base == Base::Void) return Void;
  if (type.base == Base::Bool) return Bool;
  if (type.base <= Base::UnsignedChar) return Char;
  if (type.base <= Base::Unsigned) return Integer;
  if (type.base <= Base::UnsignedLongLong) return WideInteger;
  if (type.base <= Base::LongDouble) return Floating;
  return type.base == Base::Enum ? Enum : Record;
}

Fit Scope::fit(CType given, CType wanted) const {
  if (!given.known() || !wanted.known()) return Fit::Unknown;
  if (given.base >= Base::Typedef && given.name == wanted.name && given.derivations == wanted.derivations) {
    return Fit::SameName;
  }
  given = canonical(given);
  wanted = decayed(canonical(wanted));
  if (decayed(given) == wanted) return Fit::Same;
  if (given.derived(Derivation::Pointer) == wanted) return Fit::ByAddress;
  if (given.outermost() == Derivation::Function && given.inner() == wanted) return Fit::ByResult;
  if (given.is_indirect() && given.inner() == wanted) return Fit::ByPointee;
  const TypeClass from = classify(given.outermost() == Derivation::Function ? given.inner() : decayed(given));
  const TypeClass to = classify(wanted);
  if (from == TypeClass::Unknown || to == TypeClass::Unknown) return Fit::Unknown;
  if (is_arithmetic(from) && is_arithmetic(to)) return Fit::Convertible;
  const bool both_point = from >= TypeClass::RecordPointer && to >= TypeClass::RecordPointer;
  const bool mixes = from == TypeClass::VoidPointer || to == TypeClass::VoidPointer ||
                     (from == TypeClass::CharPointer && to == TypeClass::CharPointer);
  return both_point && mixes ? Fit::Convertible : Fit::Mismatch;
}

bool Scope::are_compatible(CType given, CType wanted) const {
  return given.known() && decayed(canonical(given)) == canonical(wanted);
}

void Scope::list_members(CType type, Members& members) const {
  members.list.clear();
  members.found = false;
  members.certain = true;
  add_members(type, members, 0);
  if (members.list.empty() || members.list.front().role() != Role::Member) return;
  const SymbolRef first = members.list.front();
  const auto declared = static_cast<ptrdiff_t>(members.list.size());
  // Such macros stand in the struct or next to it.
  constexpr SymbolIndex kNearby = 64;
  const std::vector<SymbolIndex>& aliases = first.table->member_aliases();
  const SymbolIndex end = members.list.back().index + kNearby;
  auto index = std::ranges::lower_bound(aliases, first.index - kNearby);
  for (int tried = 0; index != aliases.end() && *index < end && tried < kNearby; ++index, ++tried) {
    const SymbolRef alias = first.sibling(*index);
    const auto is_target = [&](const SymbolRef& member) { return member->name == alias->type.name; };
    if (std::any_of(members.list.begin(), members.list.begin() + declared, is_target)) members.list.push_back(alias);
  }
}

void Scope::add_members(CType type, Members& members, int depth) const {
  if (type.derivations != 0 || type.base < Base::Typedef || depth > kLongestChain) return;
  const bool is_typedef = type.base == Base::Typedef;
  SymbolRef symbol = is_typedef ? find_type(type.name) : find(type.name)[kTags];
  if (symbol.origin == Origin::Elsewhere) members.certain = false;
  const auto is_version = [&](const SymbolRef& version) { return is_typedef || version->defined; };
  // A version that the known macros choose is the only one, except for code that they speak against.
  const SymbolRef chosen = likeliest(symbol, doubt);
  const bool is_chosen = chosen && chosen->doubt == kSure && is_version(chosen) && doubt < kUntaken;
  if (is_chosen) {
    symbol = chosen;
  } else if (symbol && symbol->bound && symbol->conditional) {
    symbol = find_in(*symbol.table, type.name, symbol.origin)[namespace_of(symbol->role)];
  }
  CType previous;
  for (int step = 0; symbol && step < kLongestChain - depth; ++step, symbol = symbol.sibling(symbol->shadowed)) {
    if (is_typedef && symbol->type != previous && symbol->type != type) add_members(symbol->type, members, depth + 2);
    if (!is_typedef && symbol->defined) add_definition(symbol, members, depth);
    previous = symbol->type;
    if (is_chosen || !symbol->conditional || !symbol->bound) break;
  }
}

void Scope::add_definition(const SymbolRef& tag, Members& members, int depth) const {
  members.found = true;
  const auto start = static_cast<ptrdiff_t>(members.list.size());
  for (SymbolRef member = tag.last_child(); member && members.list.size() < kMostMembers; member = member.previous()) {
    if (member->doubt == kRuledOut && tag->doubt != kRuledOut && doubt < kUntaken) continue;
    if (member->name != kNoWord) {
      members.list.push_back(member);
      continue;
    }
    // An anonymous struct or union; or a macro, which may declare anything.
    const auto inner = static_cast<ptrdiff_t>(members.list.size());
    const bool is_record = resolve(member->type).is_record();
    if (is_record) add_members(member->type, members, depth + 1);
    members.certain &= is_record;
    std::reverse(members.list.begin() + inner, members.list.end());
  }
  std::reverse(members.list.begin() + start, members.list.end());
}

}  // namespace foresee
