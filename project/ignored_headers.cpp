#include "project/ignored_headers.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <deque>

namespace foresee {
namespace {

constexpr size_t kMostNames = 40'000;
constexpr size_t kCostOfFolder = 12;  // In names.

bool holds_no_library(std::string_view entry) {
  return entry == ".git/" || entry == "CMakeFiles/" || entry == "__pycache__/" || entry == "node_modules/";
}

// An environment of Python's or conda's has a system's worth of headers.
bool is_environment(std::string_view entry) { return entry == "pyvenv.cfg" || entry == "conda-meta/"; }

}  // namespace

// The folders take turns, and each is searched from the top, so a huge one cannot crowd out the others.
std::vector<std::string> find_ignored_headers(const std::vector<std::string>& folders, const Storage& storage) {
  std::deque<std::deque<std::string>> searches;
  for (const std::string& folder : folders) {
    if (!holds_no_library(absl::StrCat(file_name_of(folder), "/"))) searches.push_back({folder});
  }
  std::vector<std::string> headers;
  for (size_t cost = 0; !searches.empty() && cost < kMostNames; searches.pop_front()) {
    std::deque<std::string>& pending = searches.front();
    const std::string folder = std::move(pending.front());
    pending.pop_front();
    std::vector<std::string> entries = storage.list(folder);
    cost += kCostOfFolder + entries.size();
    if (std::ranges::any_of(entries, is_environment)) entries.clear();
    for (const std::string& entry : entries) {
      if (is_header_name(entry)) headers.push_back(absl::StrCat(folder, "/", entry));
      if (entry.ends_with('/') && !holds_no_library(entry))
        pending.push_back(absl::StrCat(folder, "/", folder_of(entry)));
    }
    if (!pending.empty()) searches.push_back(std::move(pending));
  }
  std::ranges::sort(headers);
  return headers;
}

}  // namespace foresee
