// Name lookup and type resolution at one point of a file, through its locals, its own declarations, its headers and
// the rest of the project.
#pragma once

#include <functional>

#include "syntax/symbols.hpp"

namespace foresee {

// Why the preprocessor's meaning of a name is asked for. Each takes only some macros, which keeps what a header
// declares from depending on the others.
enum class MacroUse : uint8_t {
  Test,         // In an #if: one that the compiler probably sees.
  Declaration,  // One that may declare.
  Expansion,    // Any.
};

struct Macro {
  SymbolRef symbol;
  Doubt doubt = kSure;         // With that of the includes that lead to it.
  uint32_t include_count = 0;  // How many of the text's includes it takes to have it.
};

// What the text above an #include hands to the header.
struct IncludeSite {
  const SymbolTable* symbols = nullptr;
  uint32_t symbol_count = 0;   // Of those above it.
  uint32_t macros_digest = 0;  // Of its #defines and #undefs.
  Doubt doubt = kSure;
};

// What lies outside the text being parsed.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  // The text's include number `ordinal` names `header`, with its delimiters. Any later ones are void if it is new.
  virtual void include(uint32_t ordinal, std::string_view header, const IncludeSite& site) = 0;
  // The text of a header that is included in the middle of a struct or an enum.
  virtual std::string text_of(std::string_view header) = 0;
  // A macro of the first `include_count` includes or of the build, unless it has been undefined there.
  virtual Macro find_macro(WordId name, uint32_t include_count, MacroUse use) = 0;
  // Looks through the text's first `include_count` includes, and the macros that the build defines.
  virtual Binding find_included(WordId /*name*/, uint32_t /*include_count*/) const { return {}; }
  // Looks through the files that are not included.
  virtual Binding find_elsewhere(WordId /*name*/) const { return {}; }
};

// Whether a macro that has been found serves a use.
bool serves(const Macro& macro, MacroUse use, Doubt here);

struct Members {
  std::vector<SymbolRef> list;  // In order, with those of anonymous members, then the macros that stand for one.
  bool found = false;
  bool certain = true;  // False if a macro may add members, or the definition is not one that the file includes.
};

// How well a value suits the type that is wanted.
enum class Fit : uint8_t { Unknown, Mismatch, Convertible, Same, SameName, ByAddress, ByResult, ByPointee };

struct Scope {
  const SymbolTable* file = nullptr;
  Surroundings* surroundings = nullptr;
  const SymbolTable* below = nullptr;  // What is declared under the cursor, from `below_from_token` on.
  uint32_t below_from_token = 0;
  SymbolIndex locals = kNoSymbol;
  uint32_t include_count = 0;
  SymbolIndex first_local = 0;  // Of the function.
  Doubt doubt = kSure;

  Binding find(WordId name) const;
  // What a name in an expression or a declaration stands for: a local, else a macro, else a file-scope name.
  SymbolRef find_meaning(WordId name) const;
  // Looks through macros such as `#define ngx_memcpy memcpy`, and prefers a function to the macro that wraps it.
  SymbolRef behind_macros(SymbolRef symbol) const;
  Macro find_macro(WordId name, MacroUse use) const;

  // Replaces a typedef name that is the whole type. `signature` gets the last typedef that declared parameters.
  CType resolve(CType type, SymbolRef* signature = nullptr) const;
  TypeClass classify(CType type) const;
  Fit fit(CType given, CType wanted) const;
  // As _Generic compares them.
  bool are_compatible(CType given, CType wanted) const;

  // The members of a struct or union, from every #if branch that is not ruled out; or an enum's constants.
  void list_members(CType type, Members& members) const;

 private:
  SymbolIndex find_local(WordId name) const;
  SymbolRef find_type(WordId name) const;
  CType canonical(CType type) const;
  void add_members(CType type, Members& members, int depth) const;
  void add_definition(const SymbolRef& tag, Members& members, int depth) const;
};

}  // namespace foresee
