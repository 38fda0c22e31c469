// Name lookup and type resolution at one point of a file, through its locals, its own declarations, its headers and
// the rest of the project.
#pragma once

#include <functional>

#include "syntax/symbols.hpp"

namespace foresee {

// What lies outside the text being parsed.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  // The text's include number `ordinal` names `header`, with its delimiters. Any later ones are void if it is new.
  virtual void include(uint32_t ordinal, std::string_view header) = 0;
  // Looks through the text's first `include_count` includes, and the macros that the build defines.
  virtual Binding find_included(WordId name, uint32_t include_count) const = 0;
  // Looks through the files that are not included.
  virtual Binding find_elsewhere(WordId name) const = 0;
};

struct Members {
  std::vector<SymbolRef> list;  // In order, with those of anonymous members, then the macros that stand for one.
  bool found = false;
  bool certain = true;  // False if a macro may add members, or the definition is not one that the file includes.
};

// How well a value suits the type that is wanted.
enum class Fit : uint8_t { Unknown, Mismatch, Convertible, Same, SameName, ByAddress, ByResult, ByPointee };

struct Scope {
  const SymbolTable* file = nullptr;
  const Surroundings* surroundings = nullptr;
  const SymbolTable* below = nullptr;  // What is declared under the cursor, from `below_from_token` on.
  uint32_t below_from_token = 0;
  SymbolIndex locals = kNoSymbol;
  uint32_t include_count = 0;

  Binding find(WordId name) const;
  // What a name in an expression or a declaration stands for: a local, else a macro, else a file-scope name.
  SymbolRef find_meaning(WordId name) const;
  // Looks through macros such as `#define ngx_memcpy memcpy`, and prefers a function to the macro that wraps it.
  SymbolRef behind_macros(SymbolRef symbol) const;
  SymbolRef find_macro(WordId name) const;

  // Replaces a typedef name that is the whole type. `signature` gets the last typedef that declared parameters.
  CType resolve(CType type, SymbolRef* signature = nullptr) const;
  TypeClass classify(CType type) const;
  Fit fit(CType given, CType wanted) const;

  // The members of a struct or union, from every #if branch; or an enum's constants.
  void list_members(CType type, Members& members) const;

 private:
  SymbolRef find_type(WordId name) const;
  CType canonical(CType type) const;
  void add_members(CType type, Members& members, int depth) const;
  void add_definition(const SymbolRef& tag, Members& members, int depth) const;
};

}  // namespace foresee
