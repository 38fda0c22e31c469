#include "project/imports.hpp"

#include <algorithm>

#include "lexer/lexer.hpp"
#include "project/words.hpp"

namespace foresee {

// What a header sees while it is read.
class Imports::HeaderSurroundings : public Surroundings {
 public:
  HeaderSurroundings(Imports& imports, uint32_t visit) : imports_(imports), visit_(visit) {}

  void include(uint32_t, std::string_view header, const IncludeSite& site) override {
    imports_.import_up_to(visit_, *site.symbols, site.symbol_count);
    if (site.doubt == kRuledOut) return;
    imports_.visit(imports_.follow(header, visit().header), visit().depth + 1, combined(visit().doubt, site.doubt));
  }

  std::string text_of(std::string_view header) override {
    const Header* const found = imports_.follow(header, visit().header);
    return found != nullptr ? imports_.catalog_->codebase().storage->read(found->file.path) : "";
  }

  // The doubt is told from where the header stands, so that its reading serves wherever it is included.
  Macro find_macro(WordId name, uint32_t, MacroUse use) override {
    const IncludeSite& site = imports_.site_;
    const Scope text{.file = site.symbols, .surroundings = &imports_, .include_count = UINT32_MAX, .doubt = site.doubt};
    Macro macro = site.symbols != nullptr ? text.find_macro(name, MacroUse::Expansion)
                                          : imports_.find_macro(name, UINT32_MAX, use);
    if (macro.doubt != kSure) macro.doubt = seen_from(visit().doubt, macro.doubt) == kSure ? kPresumed : kUntaken;
    return serves(macro, use, kSure) ? macro : Macro{};
  }

 private:
  const Visit& visit() const { return imports_.visits_[visit_]; }

  Imports& imports_;
  const uint32_t visit_;
};

Imports::Imports(std::shared_ptr<const Catalog> catalog, std::string path)
    : catalog_(std::move(catalog)), path_(std::move(path)), flags_(catalog_->flags_of(path_)) {
  const std::string defines(flags_.defines);
  const auto declarations = std::make_shared<const Declarations>(read_declarations({defines, lex(defines)}));
  visits_.push_back({.declarations = declarations});
  import_up_to(0, declarations->symbols, declarations->symbols.size());
  for (const std::string& header : flags_.includes->forced) visit(follow(header, nullptr), 0, kSure);
}

void Imports::include(uint32_t ordinal, std::string_view header, const IncludeSite& site) {
  constexpr size_t kMostIncludes = 1024;
  if (ordinal < included_.size() && included_[ordinal].name == header &&
      included_[ordinal].macros_digest == site.macros_digest && included_[ordinal].doubt == site.doubt) {
    return;
  }
  forget_includes_from(ordinal);
  included_.push_back({{}, site.macros_digest, site.doubt, visits_.size(), imports_.size(), links_.size()});
  site_ = site;
  // Even one that is ruled out is followed, since the user may be writing that branch.
  if (ordinal < kMostIncludes) visit(follow(header, nullptr), 0, site.doubt);
  included_.back().name = header;  // Last, so that one that ran out of memory is done again.
}

std::string Imports::text_of(std::string_view header) {
  const Header* const found = find_header(*catalog_, *flags_.includes, header, nullptr);
  if (std::ranges::find(texts_, header, &Link::name) == texts_.end()) {
    if (texts_.size() == kMostVisits) return {};
    texts_.push_back({std::string(header), nullptr, found});
  }
  return found != nullptr ? catalog_->codebase().storage->read(found->file.path) : "";
}

// Where each platform has a folder with its own "io.h", a shared header means the one of the text's platform.
const Header* Imports::find_header(const Catalog& catalog, const IncludeFlags& flags, std::string_view name,
                                   const Header* from) const {
  if (from == nullptr) return catalog.find(name, path_, flags);
  const Header* const usual = catalog.find(name, *from, flags);
  if (usual == nullptr || usual->is_system || !usual->has_namesakes ||
      folder_of(usual->file.path) == folder_of(from->file.path) || is_under_any(usual->file.path, flags.folders)) {
    return usual;
  }
  const Header* const near = catalog.find(name, path_, flags);
  const bool is_nearer =
      near != nullptr && near != from && shared_depth(near->file.path, path_) > shared_depth(usual->file.path, path_);
  return is_nearer ? near : usual;
}

const Header* Imports::follow(std::string_view name, const Header* from) {
  return links_.emplace_back(std::string(name), from, find_header(*catalog_, *flags_.includes, name, from)).to;
}

// A header is read once, and again if it was first met in a branch that is not taken. A list of X macros, which has no
// guard and no includes, declares something new each time.
bool Imports::is_worth_visit(const Header& header, Doubt doubt) const {
  constexpr size_t kMostRepeats = 16;
  const auto earlier = visits_of_.find(&header);
  if (earlier == visits_of_.end() || earlier->second.empty()) return true;
  const Visit& last = visits_[earlier->second.back()];
  if (!last.declarations || doubt > kPresumed || earlier->second.size() == kMostRepeats) return false;
  const bool is_list =
      !last.declarations->is_guarded && last.declarations->includes.empty() && header.file.size <= kLargestIndexedBytes;
  return is_list || last.doubt > kPresumed;
}

void Imports::visit(const Header* header, int depth, Doubt doubt) {
  constexpr int kDeepest = 128;
  if (header == nullptr || header->file.path == path_ || visits_.size() == kMostVisits || depth == kDeepest ||
      !is_worth_visit(*header, doubt)) {
    return;
  }
  Origin origin = depth == 0 ? Origin::Header : Origin::IndirectHeader;
  if (stem_of(header->file.path) == stem_of(path_)) origin = Origin::OwnHeader;
  const auto number = static_cast<uint32_t>(visits_.size());
  visits_.push_back({.header = header,
                     .include_count = static_cast<uint32_t>(included_.size()),
                     .depth = static_cast<uint8_t>(depth),
                     .doubt = doubt,
                     .origin = header->is_system ? Origin::System : origin});
  visits_of_[header].push_back(number);
  HeaderSurroundings surroundings(*this, number);
  const std::shared_ptr<const Declarations> declarations =
      catalog_->cache().get_included(header->file, *catalog_->codebase().storage, surroundings);
  visits_[number].declarations = declarations;
  import_up_to(number, declarations->symbols, declarations->symbols.size());
}

// While a header is read its table may be any that starts with the same symbols.
void Imports::import_up_to(uint32_t number, const SymbolTable& table, size_t symbol_count) {
  Visit& visit = visits_[number];
  visit.table = &table;
  for (; visit.imported < std::min<size_t>(symbol_count, kMostSymbols); ++visit.imported) {
    const Symbol& symbol = table[static_cast<SymbolIndex>(visit.imported)];
    const auto next = static_cast<uint32_t>(imports_.size());
    if (symbol.bound) {
      uint32_t& held = latest_.try_emplace(symbol.name, std::array{kNoImport, kNoImport, kNoImport})
                           .first->second[namespace_of(symbol.role)];
      if (held != kNoImport && !replaces(symbol, visit, imports_[held])) continue;
      imports_.push_back({sort_key_of(table.name_of(symbol)), number, visit.imported, held, false});
      held = next;
    } else if (symbol.listed && visit.doubt <= kPresumed) {
      const auto macro = latest_.find(undefining(symbol.name));
      if (macro == latest_.end() || macro->second[kMacros] == kNoImport) continue;
      imports_.push_back({0, number, visit.imported, macro->second[kMacros], true});
      macro->second[kMacros] = next;
    }
  }
}

bool Imports::replaces(const Symbol& symbol, const Visit& visit, const Import& held) const {
  const Doubt doubt = seen_from(kSure, combined(visit.doubt, symbol.doubt));
  if (held.is_undefined) return true;
  if (symbol.role == Role::Tag && symbol.defined != symbol_of(held)->defined) return symbol.defined;
  if (const Doubt other = seen_from(kSure, doubt_of(held)); doubt != other) return doubt < other;
  const Visit& holder = visits_[held.visit];
  if (&holder == &visit || (symbol.role == Role::Macro && doubt == kSure)) return true;
  return holder.include_count == visit.include_count && visit.depth < holder.depth;
}

// It reads no header's table, since one that an exception left half read is gone.
void Imports::forget_includes_from(uint32_t ordinal) {
  if (ordinal >= included_.size()) return;
  const Included& first = included_[ordinal];
  if (imports_.size() > first.imports) {
    for (auto& [name, latest] : latest_) {
      for (uint32_t& held : latest) {
        while (held != kNoImport && held >= first.imports) held = imports_[held].replaced;
      }
    }
  }
  for (; visits_.size() > first.visits; visits_.pop_back())
    std::erase(visits_of_[visits_.back().header], visits_.size() - 1);
  imports_.resize(first.imports);
  links_.resize(first.links);
  included_.resize(ordinal);
}

// Goes back to the import that held after the text's first `include_count` includes.
const Imports::Import* Imports::as_of(uint32_t import, uint32_t include_count) const {
  const size_t end = include_count < included_.size() ? included_[include_count].imports : imports_.size();
  while (import != kNoImport && import >= end) import = imports_[import].replaced;
  return import == kNoImport ? nullptr : &imports_[import];
}

SymbolRef Imports::symbol_of(const Import& import) const {
  return {visits_[import.visit].table, static_cast<SymbolIndex>(import.symbol), visits_[import.visit].origin};
}

Doubt Imports::doubt_of(const Import& import) const {
  return combined(visits_[import.visit].doubt, symbol_of(import)->doubt);
}

Macro Imports::find_macro(WordId name, uint32_t include_count, MacroUse) {
  const auto found = latest_.find(name);
  const Import* const import = found == latest_.end() ? nullptr : as_of(found->second[kMacros], include_count);
  if (import == nullptr || import->is_undefined) return {};
  return {symbol_of(*import), doubt_of(*import), visits_[import->visit].include_count};
}

Binding Imports::find_included(WordId name, uint32_t include_count) const {
  Binding binding;
  const auto found = latest_.find(name);
  for (int space = 0; found != latest_.end() && space < kNamespaceCount; ++space) {
    const Import* import = as_of(found->second[space], include_count);
    while (import != nullptr && import->is_undefined) import = &imports_[import->replaced];
    if (import != nullptr) binding[space] = symbol_of(*import);
  }
  return binding;
}

// A header's own names come after those of the headers that it includes, so each include is gone through backwards.
void Imports::find_included_with_prefix(std::string_view prefix, uint32_t include_count, size_t most,
                                        std::vector<SymbolRef>& symbols) const {
  const SortKeyRange range(prefix);
  for (size_t ordinal = 0, first = 0; ordinal <= std::min<size_t>(include_count, included_.size()); ++ordinal) {
    const size_t end = ordinal < included_.size() ? included_[ordinal].imports : imports_.size();
    for (size_t i = end; i > first && symbols.size() < most; --i) {
      const Import& import = imports_[i - 1];
      if (range.holds(import.sort_key) && !import.is_undefined && symbol_of(import).name().starts_with(prefix)) {
        symbols.push_back(symbol_of(import));
      }
    }
    first = end;
  }
}

const SymbolTable* Imports::own_header(uint32_t include_count) const {
  const auto own = std::ranges::find(visits_, Origin::OwnHeader, &Visit::origin);
  return own != visits_.end() && own->include_count <= include_count ? own->table : nullptr;
}

bool Imports::take_catalog(std::shared_ptr<const Catalog> catalog) {
  const FileFlags flags = catalog->flags_of(path_);
  absl::flat_hash_map<const Header*, const Header*> moved = {{nullptr, nullptr}};
  const auto leads_to_same = [&](const Link& link) {
    const Header* const found = find_header(*catalog, *flags.includes, link.name, moved[link.from]);
    moved[link.to] = found;
    if (found == nullptr || link.to == nullptr) return found == link.to;
    return found->file == link.to->file && found->is_system == link.to->is_system;
  };
  if (flags.defines != flags_.defines || *flags.includes != *flags_.includes ||
      !std::ranges::all_of(links_, leads_to_same) || !std::ranges::all_of(texts_, leads_to_same)) {
    *this = Imports(std::move(catalog), path_);
    return false;
  }

  for (std::vector<Link>* links : {&links_, &texts_}) {
    for (Link& link : *links) std::tie(link.from, link.to) = std::pair(moved[link.from], moved[link.to]);
  }
  visits_of_.clear();
  for (uint32_t number = 1; number < visits_.size(); ++number) {
    visits_[number].header = moved[visits_[number].header];
    visits_of_[visits_[number].header].push_back(number);
  }
  flags_ = flags;
  catalog_ = std::move(catalog);
  return true;
}

}  // namespace foresee
