// A codebase's files by name: where an #include leads, and what each file declares. Safe from any thread.
// An #include never leads outside the project and its include folders.
#pragma once

#include <absl/container/node_hash_map.h>

#include <mutex>

#include "project/codebase.hpp"
#include "syntax/parser.hpp"

namespace foresee {

// What files declare, kept from one state of a project to the next.
class DeclarationCache {
 public:
  explicit DeclarationCache(const std::string& defines);

  // Reads the file, unless this version has been read. The caller may have its text at hand.
  std::shared_ptr<const Declarations> get(const SourceFile& file, const Storage& storage,
                                          const Source* source = nullptr);
  // Drops the files of the project that nothing uses any more.
  void drop_unused(std::string_view root);
  size_t size() const;
  const SymbolTable& defines() const { return defines_.symbols; }

 private:
  Declarations defines_;
  mutable std::mutex mutex_;
  absl::flat_hash_map<std::string, std::pair<SourceFile, std::shared_ptr<const Declarations>>> files_;
};

struct Header {
  SourceFile file;
  bool is_system = false;
  bool has_namesakes = false;  // Other files of the project have its name.
  std::shared_ptr<const Declarations> declarations;
  std::vector<const Header*> includes;  // One for each of the declarations'; null where it leads nowhere.
};

class Catalog {
 public:
  explicit Catalog(Codebase codebase, std::shared_ptr<DeclarationCache> cache = nullptr);

  const Codebase& codebase() const { return codebase_; }
  DeclarationCache& cache() const { return *cache_; }

  // `name` has its delimiters. The header, with all that it includes, lives as long as the catalog.
  const Header* include(std::string_view name, std::string_view from_path) const;

  // Names, with their delimiters, of the headers that start with `typed`, which has the opening one.
  std::vector<std::string> header_names(std::string_view typed, std::string_view from_path) const;

 private:
  std::optional<SourceFile> resolve(std::string_view name, std::string_view from_path) const;
  std::optional<SourceFile> find_in_folder(std::string_view folder, std::string_view name,
                                           std::string_view from_path) const;
  const SourceFile* find_nearest(std::string_view name, std::string_view from_path) const;
  bool may_read(std::string_view path) const;
  bool is_system(std::string_view path) const;

  Codebase codebase_;
  std::shared_ptr<DeclarationCache> cache_;
  absl::flat_hash_map<std::string_view, std::vector<const SourceFile*>> by_file_name_;
  mutable std::mutex mutex_;
  mutable absl::node_hash_map<std::string, Header> headers_;
};

}  // namespace foresee
