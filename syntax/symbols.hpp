// What one file declares. Symbols are only ever appended, so cutting the table back undoes a parse.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <string>
#include <vector>

#include "syntax/types.hpp"

namespace foresee {

enum class Role : uint8_t { Unknown, Type, Tag, Function, Variable, Parameter, Member, Constant, Macro, Label };
constexpr int kRoleCount = static_cast<int>(Role::Label) + 1;

// Empty for Role::Unknown.
std::string_view name_of(Role role);

// What a macro's body looks like, which decides how a use of it is parsed.
enum class MacroKind : uint8_t {
  Other,
  Decoration,  // Nothing, attributes, qualifiers or storage classes.
  Type,
  Alias,    // One name.
  Path,     // `st_mtim.tv_sec`
  Pointer,  // An expression that may have members, as `((GPIO_TypeDef *)BASE)` has.
  Statement,
};

// How much the macros in sight speak against the compiler's reading a place, through all the #ifs around it.
using Doubt = uint8_t;
constexpr Doubt kSure = 0;
constexpr Doubt kPresumed = 1;  // It is read unless the build defines a macro that is not in sight.
constexpr Doubt kUntaken = 2;   // It is read only if the build does. Each further such #if adds one.
constexpr Doubt kRuledOut = 7;  // The known macros choose another branch.

constexpr Doubt combined(Doubt outer, Doubt inner) {
  const auto [less, more] = std::minmax(outer, inner);
  return less < kUntaken || more == kRuledOut ? more : std::min<Doubt>(less + more - 1, kRuledOut - 1);
}

// Seen from a place of doubt `here`, whatever is as likely as that place is as good as certain.
constexpr Doubt seen_from(Doubt here, Doubt doubt) { return doubt <= std::max(here, kPresumed) ? kSure : doubt; }

using SymbolIndex = int32_t;
constexpr SymbolIndex kNoSymbol = -1;

struct Symbol {
  int64_t value = 0;  // A constant's value or an array's extent, if `has_value`; a macro's number of parameters.
  WordId name = kNoWord;
  CType type;
  SymbolIndex previous = kNoSymbol;    // In its list: the locals, a record's members, a function's parameters.
  SymbolIndex last_child = kNoSymbol;  // Its last member, enumerator or parameter.
  SymbolIndex shadowed = kNoSymbol;    // The earlier symbol of this name, if both are bound or both listed.
  uint32_t token_index = 0;
  uint32_t text_offset = 0;  // The table's text holds the name, then the type's base name or the macro's body.
  uint16_t extra_length = 0;
  uint8_t name_length = 0;
  uint8_t depth = 0;
  Role role = Role::Unknown;
  MacroKind macro_kind = MacroKind::Other;
  bool bound : 1 = false;   // Found by name, and not only through a list.
  bool listed : 1 = false;  // Found by SymbolTable::latest_listed.
  bool has_value : 1 = false;
  bool defined : 1 = false;  // It has a body, or it is a label that has been placed.
  bool is_static : 1 = false;
  bool takes_arguments : 1 = false;  // A function-like macro.
  bool variadic : 1 = false;
  bool conditional : 1 = false;               // Under an #if, so another branch may declare it too.
  Doubt doubt : 3 = kSure;                    // Within its own file.
  bool names_variable_arguments : 1 = false;  // A macro whose parameters end in `rest...`.
  bool is_opaque : 1 = false;                 // A macro whose body is not kept.
  bool may_declare : 1 = false;               // A macro whose body may be a part of a declaration that matters,
  bool starts_declaration : 1 = false;        // and even among statements.
};

// C keeps tags apart from ordinary names, and the preprocessor keeps macros apart from both.
enum Namespace : uint8_t { kOrdinary, kMacros, kTags, kNamespaceCount };

constexpr Namespace namespace_of(Role role) {
  return role == Role::Macro ? kMacros : role == Role::Tag ? kTags : kOrdinary;
}

// An #undef is a listed symbol with no role, under this name. Applied to that, it gives the macro's name back.
constexpr WordId undefining(WordId macro) { return macro ^ 0x5bd1e995; }

class SymbolTable {
 public:
  using Entry = std::array<SymbolIndex, kNamespaceCount>;
  static constexpr size_t kLongestName = 255;

  SymbolIndex add(Symbol symbol, std::string_view name, std::string_view extra);
  void truncate(size_t size);
  void shrink_to_fit();

  const Symbol& operator[](SymbolIndex index) const { return symbols_[index]; }
  size_t size() const { return symbols_.size(); }
  size_t memory_bytes() const;
  std::string_view name_of(const Symbol& symbol) const { return {&text_[symbol.text_offset], symbol.name_length}; }
  std::string_view extra_of(const Symbol& symbol) const {
    return {&text_[symbol.text_offset + symbol.name_length], symbol.extra_length};
  }

  // The latest file-scope symbol of each name.
  const absl::flat_hash_map<WordId, Entry>& names() const { return names_; }
  // Of the locals and the #undefs.
  SymbolIndex latest_listed(WordId name) const;
  // Macros that may stand for a member.
  const std::vector<SymbolIndex>& member_aliases() const { return member_aliases_; }

 private:
  std::vector<Symbol> symbols_;
  std::string text_;
  absl::flat_hash_map<WordId, Entry> names_;
  absl::flat_hash_map<WordId, SymbolIndex> listed_;
  std::vector<SymbolIndex> member_aliases_;
};

// Where a symbol was found, nearest first.
enum class Origin : uint8_t { Nowhere, Local, File, Below, OwnHeader, Header, IndirectHeader, System, Elsewhere };

// Valid while the table lives and is not cut back.
struct SymbolRef {
  const SymbolTable* table = nullptr;
  SymbolIndex index = kNoSymbol;
  Origin origin = Origin::Nowhere;

  explicit operator bool() const { return index != kNoSymbol; }
  const Symbol* operator->() const { return &(*table)[index]; }
  SymbolRef sibling(SymbolIndex other) const { return {table, other, origin}; }
  SymbolRef previous() const { return sibling((*this)->previous); }
  SymbolRef last_child() const { return sibling((*this)->last_child); }
  std::string_view name() const { return table->name_of((*table)[index]); }
  std::string_view extra() const { return table->extra_of((*table)[index]); }
  Role role() const { return *this ? (*this)->role : Role::Unknown; }

  // The C type, as a user would write it; empty when it is unknown.
  std::string detail() const;
};

// All that one name stands for.
using Binding = std::array<SymbolRef, kNamespaceCount>;

Binding find_in(const SymbolTable& table, WordId name, Origin origin);

// Of a symbol and those that it shadows, the one that the compiler probably sees at a place of doubt `here`.
SymbolRef likeliest(const SymbolRef& latest, Doubt here);

// Whether `other` should take the place of `held`, a nearer symbol of the same name: a tag's body beats a mention.
inline bool supersedes(const SymbolRef& other, const SymbolRef& held) {
  return other && (!held || (other->role == Role::Tag && other->defined && !held->defined));
}

}  // namespace foresee
