// Looks up every header that a source may reach, whatever its macros are. Safe from any thread.
#pragma once

#include <absl/container/flat_hash_set.h>

#include "project/catalog.hpp"

namespace foresee {

class IncludeCrawler {
 public:
  explicit IncludeCrawler(Codebase codebase) : catalog_(std::move(codebase)) {}

  void crawl(const std::string& path, Source source);

 private:
  std::vector<std::string> names_to_follow(const Header& header, const IncludeFlags& flags);

  const Catalog catalog_;
  std::mutex mutex_;
  absl::flat_hash_set<std::pair<const Header*, const IncludeFlags*>> followed_;
  absl::flat_hash_map<const Header*, std::vector<std::string>> names_;
};

}  // namespace foresee
