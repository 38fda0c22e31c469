// A codebase's files by name: where an #include leads. Safe from any thread.
// An #include never leads outside the project and its include folders.
#pragma once

#include <absl/container/node_hash_map.h>

#include "project/declaration_cache.hpp"

namespace foresee {

struct Header {
  SourceFile file;
  bool is_system = false;
  bool has_namesakes = false;  // Other files of the project have its name.
};

// What the build says of one file. Valid as long as the catalog.
struct FileFlags {
  const IncludeFlags* includes;
  std::string_view defines;
};

class Catalog {
 public:
  explicit Catalog(Codebase codebase, std::shared_ptr<DeclarationCache> cache = nullptr);

  const Codebase& codebase() const { return codebase_; }
  DeclarationCache& cache() const { return *cache_; }
  FileFlags flags_of(std::string_view path) const;

  // `name` has its delimiters, and `flags` are this catalog's. The header lives as long as the catalog.
  const Header* find(std::string_view name, std::string_view from_path, const IncludeFlags& flags) const;
  // The same, but remembered.
  const Header* find(std::string_view name, const Header& from, const IncludeFlags& flags) const;

  // Names, with their delimiters, of the headers that start with `typed`, which has the opening one.
  std::vector<std::string> header_names(std::string_view typed, std::string_view from_path) const;

 private:
  class Search;
  // By file name, in lower case.
  using PathsByName = absl::flat_hash_map<std::string, std::vector<const std::string*>>;

  bool may_read(std::string_view path) const;
  bool is_system(std::string_view path) const;

  Codebase codebase_;
  std::shared_ptr<DeclarationCache> cache_;
  IncludeFlags default_flags_;
  PathsByName own_files_;
  PathsByName ignored_files_;

  mutable std::mutex mutex_;  // Never held while a file is looked for or read.
  mutable absl::node_hash_map<std::string, Header> headers_;
  mutable absl::flat_hash_map<std::pair<const Header*, const IncludeFlags*>,
                              absl::flat_hash_map<std::string, const Header*>>
      found_;
};

}  // namespace foresee
