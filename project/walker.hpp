// Finds a project's source files, and finds them again a folder at a time. Links are never followed.
#pragma once

#include <functional>
#include <map>

#include "project/ignore_rules.hpp"

namespace foresee {

struct SkippedFile {
  std::string path;
  std::string reason;
};

class Walker {
 public:
  // Called for each folder just before it is listed. Giving false abandons the scan.
  using OnFolder = std::function<bool(const std::string&)>;

  // Throws InputError if `root` is no readable folder. Ignore rules from outside it are looked up in `storage`.
  explicit Walker(const std::filesystem::path& root, std::shared_ptr<const Storage> storage = disk_storage());

  // Lists a known folder again, with the folders in it that are new, replaced or have new rules; or with all below it.
  void scan(const std::string& folder, bool deeply, const OnFolder& on_folder = {});

  const std::string& root() const { return root_; }
  bool knows(const std::string& folder) const { return folders_.contains(folder); }
  Codebase codebase(BuildFlags flags) const;
  std::vector<SkippedFile> skipped() const;

 private:
  struct Listing {
    std::vector<SourceFile> files;
    std::vector<std::string> folders;
    std::vector<SkippedFile> skipped;
    IgnoreRules rules;
    uint64_t stamp = 0;  // Of the folder's identity and its rule files.
  };

  void walk(const std::string& folder, bool deeply, const OnFolder& on_folder);
  bool is_current(const std::string& folder) const;
  IgnoreRules read_rules(const std::string& folder) const;
  static void list(const std::string& folder, Listing& listing);
  void forget(const std::string& folder);

  std::string root_;
  std::shared_ptr<const Storage> storage_;
  bool drops_blanket_rule_ = false;
  std::map<std::string, Listing> folders_;
};

// Walks a folder once.
Codebase open_codebase(const std::filesystem::path& root, const std::vector<std::string>& include_folders,
                       const std::string& compile_commands = {});

}  // namespace foresee
