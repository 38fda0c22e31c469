#include "syntax/symbols.hpp"

#include <algorithm>
#include <utility>

namespace foresee {
namespace {

constexpr SymbolTable::Entry kUnbound = {kNoSymbol, kNoSymbol, kNoSymbol};

std::string spell_parameters(const SymbolRef& function) {
  std::string list = function->variadic ? "..." : "";
  for (SymbolRef parameter = function.last_child(); parameter; parameter = parameter.previous()) {
    const std::string type = spell_type(parameter->type, {.base_name = parameter.extra()});
    list.insert(0, (type.empty() ? std::string(parameter.name()) : type) + (list.empty() ? "" : ", "));
  }
  return list.empty() ? "void" : list;
}

}  // namespace

std::string_view name_of(Role role) {
  static constexpr std::array<std::string_view, kRoleCount> kNames = {
      "", "type", "tag", "function", "variable", "parameter", "member", "constant", "macro", "label"};
  return kNames[static_cast<int>(role)];
}

SymbolIndex SymbolTable::add(Symbol symbol, std::string_view name, std::string_view extra) {
  const auto index = static_cast<SymbolIndex>(symbols_.size());
  if (name.size() > kLongestName) name = {};
  if (extra.size() > UINT16_MAX) extra = {};
  symbol.text_offset = static_cast<uint32_t>(text_.size());
  symbol.name_length = static_cast<uint8_t>(name.size());
  symbol.extra_length = static_cast<uint16_t>(extra.size());
  text_.append(name).append(extra);
  if (symbol.bound) {
    SymbolIndex& latest = names_.try_emplace(symbol.name, kUnbound).first->second[namespace_of(symbol.role)];
    symbol.shadowed = latest;
    latest = index;
  } else if (symbol.listed) {
    symbol.shadowed = std::exchange(listed_.try_emplace(symbol.name, kNoSymbol).first->second, index);
  }
  if (symbol.macro_kind == MacroKind::Alias || symbol.macro_kind == MacroKind::Path) member_aliases_.push_back(index);
  symbols_.push_back(symbol);
  return index;
}

void SymbolTable::truncate(size_t size) {
  for (; symbols_.size() > size; symbols_.pop_back()) {
    const Symbol& symbol = symbols_.back();
    text_.resize(symbol.text_offset);
    if (symbol.listed && symbol.shadowed == kNoSymbol) listed_.erase(symbol.name);
    if (symbol.listed && symbol.shadowed != kNoSymbol) listed_[symbol.name] = symbol.shadowed;
    if (!symbol.bound) continue;
    const auto entry = names_.find(symbol.name);
    entry->second[namespace_of(symbol.role)] = symbol.shadowed;
    if (entry->second == kUnbound) names_.erase(entry);
  }
  while (!member_aliases_.empty() && static_cast<size_t>(member_aliases_.back()) >= size) member_aliases_.pop_back();
}

SymbolIndex SymbolTable::latest_listed(WordId name) const {
  const auto found = listed_.find(name);
  return found == listed_.end() ? kNoSymbol : found->second;
}

void SymbolTable::shrink_to_fit() {
  symbols_.shrink_to_fit();
  text_.shrink_to_fit();
}

size_t SymbolTable::memory_bytes() const {
  return symbols_.capacity() * sizeof(Symbol) + text_.capacity() + names_.capacity() * (sizeof(Entry) + 5);
}

std::string SymbolRef::detail() const {
  if (!*this || role() == Role::Label || role() == Role::Macro) return {};
  const Symbol& symbol = (*table)[index];
  const bool is_array = symbol.has_value && symbol.role != Role::Constant;
  return spell_type(symbol.type, {.base_name = symbol.role == Role::Tag ? name() : extra(),
                                  .parameters = symbol.role == Role::Tag ? "" : spell_parameters(*this),
                                  .extent = is_array ? symbol.value : 0});
}

Binding find_in(const SymbolTable& table, WordId name, Origin origin) {
  Binding binding;
  const auto entry = table.names().find(name);
  if (entry == table.names().end()) return binding;
  for (int space = 0; space < kNamespaceCount; ++space) binding[space] = {&table, entry->second[space], origin};
  return binding;
}

SymbolRef likeliest(const SymbolRef& latest, Doubt here) {
  constexpr int kMostVersions = 32;
  SymbolRef best = latest;
  SymbolRef symbol = latest;
  for (int step = 0; symbol && step < kMostVersions; ++step, symbol = symbol.sibling(symbol->shadowed)) {
    if (seen_from(here, symbol->doubt) == kSure || !symbol->bound) return symbol;
    if (symbol->doubt < best->doubt) best = symbol;
  }
  return best;
}

}  // namespace foresee
