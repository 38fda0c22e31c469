// What one text's includes bring in. Headers are read in the compiler's order, each with the macros of the build, of
// the text above the #include and of the headers before it. For one thread at a time.
#pragma once

#include "project/catalog.hpp"

namespace foresee {

class Imports : public Surroundings {
 public:
  // Where an #include led.
  struct Link {
    std::string name;
    const Header* from;  // Null for the text itself, and for its build's flags.
    const Header* to;    // Null for nowhere.
  };

  Imports(std::shared_ptr<const Catalog> catalog, std::string path);

  void include(uint32_t ordinal, std::string_view header, const IncludeSite& site = {}) override;
  std::string text_of(std::string_view header) override;
  Macro find_macro(WordId name, uint32_t include_count, MacroUse use) override;
  Binding find_included(WordId name, uint32_t include_count) const override;

  // Adds names that start with `prefix`, the nearest first, until there are `most`.
  void find_included_with_prefix(std::string_view prefix, uint32_t include_count, size_t most,
                                 std::vector<SymbolRef>& symbols) const;
  // The included header that has the text's own name, if any.
  const SymbolTable* own_header(uint32_t include_count) const;

  const std::string& path() const { return path_; }
  std::span<const Link> links() const { return links_; }

 protected:
  // Says whether the flags and all that was included are the same there. If not, the text must make its includes again.
  bool take_catalog(std::shared_ptr<const Catalog> catalog);

 private:
  class HeaderSurroundings;
  static constexpr uint32_t kNoImport = (1U << 31) - 1;
  static constexpr size_t kMostVisits = 1 << 12;
  static constexpr uint32_t kMostSymbols = 1 << 20;

  // One reading of one header, or of the build's defines.
  struct Visit {
    const Header* header;
    const SymbolTable* table = nullptr;
    std::shared_ptr<const Declarations> declarations;  // Null until it has been read to its end.
    uint32_t imported = 0;                             // How many of its symbols.
    uint32_t include_count = 0;                        // Of the text's, with the one that leads here.
    uint8_t depth = 0;
    Doubt doubt = kSure;
    Origin origin = Origin::Header;
  };
  // Packed, since each open buffer has tens of thousands.
  struct Import {
    uint64_t sort_key;
    uint32_t visit : 12;
    uint32_t symbol : 20;
    uint32_t replaced : 31;
    uint32_t is_undefined : 1;
  };
  // One of the text's own includes, with the sizes that the lists had before it.
  struct Included {
    std::string name;
    uint32_t macros_digest;
    Doubt doubt;
    size_t visits, imports, links;
  };

  const Header* find_header(const Catalog& catalog, const IncludeFlags& flags, std::string_view name,
                            const Header* from) const;
  const Header* follow(std::string_view name, const Header* from);
  bool is_worth_visit(const Header& header, Doubt doubt) const;
  void visit(const Header* header, int depth, Doubt doubt);
  void import_up_to(uint32_t visit, const SymbolTable& table, size_t symbol_count);
  bool replaces(const Symbol& symbol, const Visit& visit, const Import& held) const;
  void forget_includes_from(uint32_t ordinal);
  const Import* as_of(uint32_t import, uint32_t include_count) const;
  SymbolRef symbol_of(const Import& import) const;
  Doubt doubt_of(const Import& import) const;

  std::shared_ptr<const Catalog> catalog_;
  std::string path_;
  FileFlags flags_;

  std::vector<Included> included_;
  IncludeSite site_;  // Of the include that is being followed.
  std::vector<Link> links_;
  std::vector<Link> texts_;  // Of the text's includes in the middle of a type.
  std::vector<Visit> visits_;
  absl::flat_hash_map<const Header*, std::vector<uint32_t>> visits_of_;
  std::vector<Import> imports_;
  absl::flat_hash_map<WordId, std::array<uint32_t, kNamespaceCount>> latest_;
};

}  // namespace foresee
