// Finds a project's source files, and finds them again a folder at a time. Links are never followed.
#pragma once

#include <functional>
#include <map>

#include "project/codebase.hpp"

struct git_repository;

namespace foresee {

struct SkippedFile {
  std::string path;
  std::string reason;
};

class Walker {
 public:
  // Called for each folder just before it is listed. Giving false abandons the scan.
  using OnFolder = std::function<bool(const std::string&)>;

  // Throws InputError if `root` is no readable folder.
  explicit Walker(const std::filesystem::path& root);
  ~Walker();
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;

  // Lists a known folder again, with the folders that are new in it; or with all below it.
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
    std::string rules;  // Its .foreseeignore, with each pattern made relative to the checkout.
  };

  void walk(const std::string& folder, bool deeply, const OnFolder& on_folder);
  Listing list(const std::string& folder);
  void forget(const std::string& folder);
  void open_repository();
  bool is_ignored(const std::string& path) const;

  std::string root_;
  std::string checkout_;  // The folder that ignore rules are relative to.
  git_repository* repository_ = nullptr;
  std::map<std::string, Listing> folders_;
};

// Walks a folder once.
Codebase open_codebase(const std::filesystem::path& root, const std::vector<std::string>& include_folders);

bool is_source_name(std::string_view name);

}  // namespace foresee
