#include "project/catalog.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace foresee {
namespace {

using Folders = std::span<const std::string>;
using Found = std::optional<SourceFile>;

std::string key_of(std::string_view path) { return absl::AsciiStrToLower(file_name_of(path)); }

}  // namespace

// The search for one #include. A header never finds itself.
class Catalog::Search {
 public:
  Search(const Catalog& catalog, std::string_view delimited, std::string_view from_path, const IncludeFlags& flags)
      : catalog_(catalog),
        codebase_(catalog.codebase_),
        name_(absl::StrReplaceAll(delimited.substr(1, delimited.size() - 2), {{"\\\\", "/"}, {"\\", "/"}})),
        is_quoted_(delimited.front() == '"'),
        from_path_(from_path),
        flags_(flags) {}

  Found run() const {
    if (!is_includable(name_)) return std::nullopt;
    if (Found file = as_the_compiler()) return file;
    if (!catalog_.is_system(from_path_)) return by_guess();
    // A library's headers include each other through its folder, which the user may have named with --include.
    return flags_.is_from_build ? std::nullopt : first_in(codebase_.flags.include_folders);
  }

 private:
  Found as_the_compiler() const {
    if (Found file = is_quoted_ ? in_folder(folder_of(from_path_)) : std::nullopt) return file;
    Folders folders = Folders(flags_.folders).subspan(is_quoted_ ? 0 : flags_.quoted_only);
    // A header that includes its own name wants the next of that name, as #include_next does.
    const auto holds_includer = [&](const std::string& folder) { return is_path_in(from_path_, folder); };
    if (const auto own = std::ranges::find_if(folders, holds_includer); own != folders.end()) {
      folders = {own + 1, folders.end()};
    } else if (std::ranges::any_of(flags_.system_folders, holds_includer)) {
      folders = {};
    }
    if (Found file = first_in(folders)) return file;
    const bool trusts_system = flags_.is_from_build && !flags_.lacks_sysroot && !is_quoted_;
    return trusts_system || catalog_.is_system(from_path_) ? first_in(flags_.system_folders) : std::nullopt;
  }

  Found by_guess() const {
    if (Found file = is_quoted_ ? beside_in_any_case() : std::nullopt) return file;
    const std::string* const nearest = nearest_of(catalog_.own_files_);
    const std::string_view base =
        nearest != nullptr ? std::string_view(*nearest).substr(0, nearest->size() - name_.size() - 1) : "";
    const std::vector<std::string>& listed = codebase_.flags.include_folders;
    const bool is_exact = nearest != nullptr && nearest->ends_with(name_);
    if (is_exact && std::ranges::find(listed, base) != listed.end()) return at(*nearest);
    if (Found file = first_in(listed)) return file;
    // <time.h> is the system's, even if the project has a util/time.h, unless that lies in an include folder.
    if (is_exact && (is_quoted_ || flags_.lacks_sysroot || base.ends_with("/include") || base.ends_with("/uapi"))) {
      return at(*nearest);
    }
    if (Found file = is_quoted_ ? std::nullopt : first_in(flags_.system_folders)) return file;
    if (is_exact) return at(*nearest);
    if (Found file = in_folder(codebase_.root)) return file;
    if (Found file = first_in(codebase_.ignored_folders)) return file;
    if (nearest != nullptr) return at(*nearest);
    if (Found file = is_quoted_ ? first_in(flags_.system_folders) : std::nullopt) return file;
    if (const std::string* const ignored = nearest_of(catalog_.ignored_files_)) return at(*ignored);
    return outside_in_any_case();
  }

  bool is_path_in(std::string_view path, std::string_view folder) const {
    return path.size() == folder.size() + 1 + name_.size() && is_within(path, folder) && path.ends_with(name_);
  }

  std::string path_in(std::string_view folder) const {
    return (std::filesystem::path(folder) / name_).lexically_normal();
  }

  Found at(const std::string& path) const {
    if (path == from_path_ || !catalog_.may_read(path)) return std::nullopt;
    const auto listed = std::ranges::lower_bound(codebase_.files, path, {}, &SourceFile::path);
    if (listed != codebase_.files.end() && listed->path == path) return *listed;
    const Found file = codebase_.storage->locate(path);
    return file && catalog_.may_read(file->path) && is_includable(file->path) ? file : std::nullopt;
  }

  Found in_folder(std::string_view folder) const { return at(path_in(folder)); }

  Found first_in(Folders folders) const {
    for (const std::string& folder : folders) {
      if (Found file = in_folder(folder)) return file;
    }
    return std::nullopt;
  }

  std::span<const std::string* const> namesakes_in(const PathsByName& files) const {
    const auto found = files.find(key_of(name_));
    return found == files.end() ? std::span<const std::string* const>() : found->second;
  }

  // Of the files whose paths end in the name. One in the right case beats any other.
  const std::string* nearest_of(const PathsByName& files) const {
    const std::string ending = "/" + name_;
    const std::string* nearest = nullptr;
    std::tuple<bool, int, ptrdiff_t> best;
    for (const std::string* const path : namesakes_in(files)) {
      if (!absl::EndsWithIgnoreCase(*path, ending) || *path == from_path_) continue;
      const std::tuple nearness(path->ends_with(ending), shared_depth(*path, from_path_),
                                -std::ranges::count(*path, '/'));
      if (nearest == nullptr || nearness > best) std::tie(nearest, best) = std::pair(path, nearness);
    }
    return nearest;
  }

  // Code that was written on Windows or macOS may spell a name in any case.
  Found beside_in_any_case() const {
    const std::string wanted = path_in(folder_of(from_path_));
    for (const std::string* const path : namesakes_in(catalog_.own_files_)) {
      if (absl::EqualsIgnoreCase(*path, wanted)) return at(*path);
    }
    return std::nullopt;
  }

  Found outside_in_any_case() const {
    for (const std::string& folder : codebase_.flags.include_folders) {
      if (folder == codebase_.root || is_within(folder, codebase_.root) || catalog_.is_system(folder + "/x")) continue;
      if (Found file = below_in_any_case(folder)) return file;
    }
    const std::string lower = absl::AsciiStrToLower(name_);
    for (const std::string& folder : lower == name_ ? Folders() : Folders(flags_.system_folders)) {
      if (Found file = at((std::filesystem::path(folder) / lower).lexically_normal())) return file;
    }
    return std::nullopt;
  }

  Found below_in_any_case(std::string path) const {
    for (const std::string_view part : absl::StrSplit(name_, '/')) {
      const std::vector<std::string> entries = codebase_.storage->list(path);
      const auto entry = std::ranges::find_if(
          entries, [&](std::string_view name) { return absl::EqualsIgnoreCase(absl::StripSuffix(name, "/"), part); });
      if (entry == entries.end()) return std::nullopt;
      absl::StrAppend(&path, "/", absl::StripSuffix(*entry, "/"));
    }
    return at(path);
  }

  const Catalog& catalog_;
  const Codebase& codebase_;
  const std::string name_;
  const bool is_quoted_;
  const std::string_view from_path_;
  const IncludeFlags& flags_;
};

Catalog::Catalog(Codebase codebase, std::shared_ptr<DeclarationCache> cache)
    : codebase_(std::move(codebase)),
      cache_(cache ? std::move(cache) : std::make_shared<DeclarationCache>()),
      default_flags_{.system_folders = codebase_.flags.system_folders} {
  own_files_.reserve(codebase_.files.size());
  for (const SourceFile& file : codebase_.files) own_files_[key_of(file.path)].push_back(&file.path);
  for (const std::string& path : codebase_.large_headers) own_files_[key_of(path)].push_back(&path);
  for (const std::string& path : codebase_.ignored_headers) ignored_files_[key_of(path)].push_back(&path);
}

FileFlags Catalog::flags_of(std::string_view path) const {
  const BuildUnits& build = *codebase_.flags.build;
  const BuildUnit* const unit = build.nearest_to(path);
  return unit != nullptr ? FileFlags{&build.include_flags[unit->include_flags], unit->defines}
                         : FileFlags{&default_flags_};
}

const Header* Catalog::find(std::string_view name, std::string_view from_path, const IncludeFlags& flags) const {
  if (name.size() < 3 || name.back() != (name.front() == '<' ? '>' : '"')) return nullptr;
  const Found file = Search(*this, name, from_path, flags).run();
  if (!file) return nullptr;
  const auto namesakes = own_files_.find(key_of(file->path));
  const Header header{*file, is_system(file->path), namesakes != own_files_.end() && namesakes->second.size() > 1};
  const std::scoped_lock lock(mutex_);
  return &headers_.try_emplace(file->path, header).first->second;
}

const Header* Catalog::find(std::string_view name, const Header& from, const IncludeFlags& flags) const {
  {
    const std::scoped_lock lock(mutex_);
    const auto& known = found_[{&from, &flags}];
    if (const auto found = known.find(name); found != known.end()) return found->second;
  }
  const Header* const header = find(name, from.file.path, flags);
  const std::scoped_lock lock(mutex_);
  return found_[{&from, &flags}].try_emplace(name, header).first->second;
}

bool Catalog::may_read(std::string_view path) const {
  return is_within(path, codebase_.root) || is_under_any(path, codebase_.flags.include_folders) ||
         is_under_any(path, codebase_.flags.system_folders);
}

bool Catalog::is_system(std::string_view path) const {
  return !is_within(path, codebase_.root) && is_under_any(path, codebase_.flags.system_folders);
}

std::vector<std::string> Catalog::header_names(std::string_view typed, std::string_view from_path) const {
  constexpr size_t kMostNames = 400;
  const std::string_view opener = typed.substr(0, 1);
  const std::string_view closer = opener == "<" ? ">" : "\"";
  const std::string_view start = typed.substr(1);
  const std::string_view subfolder = start.substr(0, start.rfind('/') + 1);
  std::vector<std::string> names;
  const auto offer = [&](std::string_view name) {
    if (names.size() < kMostNames && name.starts_with(start) && is_header_name(name))
      names.push_back(absl::StrCat(opener, name, closer));
  };
  const auto offer_folder = [&](std::string_view base) {
    const std::string folder = std::filesystem::path(absl::StrCat(base, "/", subfolder)).lexically_normal();
    if (!may_read(folder + "x")) return;
    for (const std::string& entry : codebase_.storage->list(std::string(folder_of(folder))))
      offer(absl::StrCat(subfolder, entry));
  };
  if (opener == "<") std::ranges::for_each(codebase_.flags.system_folders, offer_folder);
  std::ranges::for_each(codebase_.flags.include_folders, offer_folder);
  // A project's header goes by its path from the buffer's folder, from an include folder, or by its bare name.
  for (const bool beside : {true, false}) {
    const auto offer_file = [&](std::string_view path) {
      if (!is_header_name(path) || path == from_path || is_within(path, folder_of(from_path)) != beside) return;
      const size_t include = path.rfind("/include/");
      if (beside && opener == "\"") offer(path.substr(folder_of(from_path).size() + 1));
      if (include != std::string_view::npos && include >= codebase_.root.size()) {
        offer(path.substr(include + 9));
      } else if (!beside || opener == "<") {
        offer(subfolder.empty() ? file_name_of(path) : path.substr(codebase_.root.size() + 1));
      }
    };
    for (const SourceFile& file : codebase_.files) offer_file(file.path);
    std::ranges::for_each(codebase_.large_headers, offer_file);
  }
  return names;
}

}  // namespace foresee
