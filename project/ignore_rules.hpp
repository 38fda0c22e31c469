// What a project excludes. A .foreseeignore decides first. Where it is silent, git's own order holds: a tracked file
// is in, and the others follow the .gitignore files, info/exclude and the user's global rules, checkout or not.
#pragma once

#include <array>

#include "project/codebase.hpp"

namespace foresee {

// The rules in force in one folder. Copies are cheap, and are for one thread at a time.
class IgnoreRules {
 public:
  IgnoreRules() = default;

  // The rules of a project's root: with those above it in its checkout, unless they exclude the root itself.
  // What lies outside the folders that are entered, the repository's files included, is looked up in `storage`.
  static IgnoreRules of_root(const std::string& root, const Storage& storage);
  // Whether a file is excluded, by the rules from the top of its checkout down; with no checkout, from `base` down.
  static bool exclude_file(const std::string& path, const std::string& base);

  // The rules of a folder that lies directly in this one. A submodule starts afresh, but for .foreseeignore.
  IgnoreRules enter(const std::string& folder, const Storage& storage) const;
  // Debian's source trees end their .gitignore with `/*`, for the sake of the packaging's own repository. Takes that
  // line out of this folder's rules, and says whether there was one.
  bool drop_blanket_rule();

  // `path` lies directly in this folder, and ends with a slash if it is a folder.
  bool exclude(const std::string& path) const;

 private:
  class RuleFile;
  struct Checkout;
  using RuleFiles = std::vector<std::shared_ptr<const RuleFile>>;  // The last has the first word.

  static IgnoreRules at_top(const std::string& folder, const Storage& storage);
  static std::optional<IgnoreRules> descend(const std::string& top, const std::string& folder, const Storage& storage);
  static std::optional<bool> verdict_of(const RuleFiles& files, const std::string& path);
  void start_checkout(const Storage& storage);
  void read_own_files();
  void add(RuleFiles& files, const std::string& text) const;
  bool git_ignores(const std::string& path) const;

  std::string folder_;
  std::shared_ptr<const Checkout> checkout_;
  RuleFiles foresee_files_;
  RuleFiles git_files_;
  bool only_tracked_ = false;  // Git ignores this folder, but tracks something in it.
};

// The files whose presence or text changes a folder's rules.
constexpr std::array<std::string_view, 3> kRuleFileNames = {".gitignore", ".foreseeignore", ".git"};

}  // namespace foresee
