#include "project/catalog.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "lexer/lexer.hpp"

namespace foresee {
namespace {

// All that a header can know of the world when it is read on its own.
class BuildDefines : public Surroundings {
 public:
  explicit BuildDefines(const SymbolTable& defines) : defines_(defines) {}
  void include(uint32_t, std::string_view) override {}
  Binding find_included(WordId name, uint32_t) const override { return find_in(defines_, name, Origin::System); }
  Binding find_elsewhere(WordId) const override { return {}; }

 private:
  const SymbolTable& defines_;
};

Declarations declarations_of(const std::string& text, Surroundings* surroundings) {
  return read_declarations({text, lex(text)}, surroundings);
}

// Anything else that an #include names, a file of secrets for one, is left unread.
bool is_includable(std::string_view name) {
  return std::ranges::any_of(std::array{".h", ".c", ".inc", ".def", ".inl", ".x", ".tbl"},
                             [&](std::string_view extension) { return name.ends_with(extension); });
}

bool is_under_any(std::string_view path, const std::vector<std::string>& folders) {
  return std::ranges::any_of(folders, [&](const std::string& folder) { return is_within(path, folder); });
}

}  // namespace

DeclarationCache::DeclarationCache(const std::string& defines) : defines_(declarations_of(defines, nullptr)) {}

std::shared_ptr<const Declarations> DeclarationCache::get(const SourceFile& file, const Storage& storage,
                                                          const Source* source) {
  {
    const std::scoped_lock lock(mutex_);
    const auto found = files_.find(file.path);
    if (found != files_.end() && found->second.first == file) return found->second.second;
  }
  BuildDefines surroundings(defines());
  auto declarations =
      std::make_shared<const Declarations>(source != nullptr ? read_declarations(*source, &surroundings)
                                                             : declarations_of(storage.read(file.path), &surroundings));
  const std::scoped_lock lock(mutex_);
  files_[file.path] = {file, declarations};
  return declarations;
}

void DeclarationCache::drop_unused(std::string_view root) {
  const std::scoped_lock lock(mutex_);
  absl::erase_if(
      files_, [&](const auto& entry) { return entry.second.second.use_count() == 1 && is_within(entry.first, root); });
}

size_t DeclarationCache::size() const {
  const std::scoped_lock lock(mutex_);
  return files_.size();
}

Catalog::Catalog(Codebase codebase, std::shared_ptr<DeclarationCache> cache)
    : codebase_(std::move(codebase)),
      cache_(cache ? std::move(cache) : std::make_shared<DeclarationCache>(codebase_.flags.defines)) {
  for (const SourceFile& file : codebase_.files) by_file_name_[file_name_of(file.path)].push_back(&file);
}

const Header* Catalog::include(std::string_view name, std::string_view from_path) const {
  const std::scoped_lock lock(mutex_);
  std::vector<Header*> unlinked;
  const auto reach = [&](std::string_view included, std::string_view from) -> const Header* {
    const std::optional<SourceFile> file = resolve(included, from);
    if (!file) return nullptr;
    const auto [entry, is_new] = headers_.try_emplace(file->path);
    if (is_new) {
      const auto namesakes = by_file_name_.find(file_name_of(file->path));
      entry->second = {*file, is_system(file->path), namesakes != by_file_name_.end() && namesakes->second.size() > 1,
                       cache_->get(*file, *codebase_.storage)};
      unlinked.push_back(&entry->second);
    }
    return &entry->second;
  };
  const Header* const root = reach(name, from_path);
  while (!unlinked.empty()) {
    Header* const header = unlinked.back();
    unlinked.pop_back();
    for (const std::string& nested : header->declarations->includes)
      header->includes.push_back(reach(nested, header->file.path));
  }
  return root;
}

std::optional<SourceFile> Catalog::resolve(std::string_view name, std::string_view from_path) const {
  if (name.size() < 3 || name.back() != (name.front() == '<' ? '>' : '"')) return std::nullopt;
  const bool is_quoted = name.front() == '"';
  name = name.substr(1, name.size() - 2);
  if (!is_includable(name)) return std::nullopt;
  const auto first_in = [&](const std::vector<std::string>& folders) -> std::optional<SourceFile> {
    for (const std::string& folder : folders) {
      if (auto file = find_in_folder(folder, name, from_path)) return file;
    }
    return std::nullopt;
  };
  if (auto beside = is_quoted ? find_in_folder(folder_of(from_path), name, from_path) : std::nullopt) return beside;
  if (is_system(from_path)) return first_in(codebase_.flags.system_folders);

  const SourceFile* const nearest = find_nearest(name, from_path);
  // <time.h> is the system's, even if the project has a util/time.h, unless that lies in an include folder.
  if (nearest != nullptr) {
    const std::string_view base = std::string_view(nearest->path).substr(0, nearest->path.size() - name.size() - 1);
    const std::vector<std::string>& listed = codebase_.flags.include_folders;
    if (std::ranges::find(listed, base) != listed.end()) return *nearest;
    if (auto file = first_in(listed)) return file;
    if (is_quoted || base.ends_with("/include") || base.ends_with("/uapi")) return *nearest;
  } else if (auto file = first_in(codebase_.flags.include_folders)) {
    return file;
  }
  if (auto file = is_quoted ? std::nullopt : first_in(codebase_.flags.system_folders)) return file;
  if (nearest != nullptr) return *nearest;
  if (auto file = find_in_folder(codebase_.root, name, from_path)) return file;
  if (auto file = first_in(codebase_.ignored_folders)) return file;
  return is_quoted ? first_in(codebase_.flags.system_folders) : std::nullopt;
}

// A header never finds itself, which is what #include_next wants.
std::optional<SourceFile> Catalog::find_in_folder(std::string_view folder, std::string_view name,
                                                  std::string_view from_path) const {
  const std::string path = (std::filesystem::path(folder) / name).lexically_normal();
  if (path == from_path || !may_read(path)) return std::nullopt;
  const auto listed = std::ranges::lower_bound(codebase_.files, path, {}, &SourceFile::path);
  if (listed != codebase_.files.end() && listed->path == path) return *listed;
  std::optional<SourceFile> file = codebase_.storage->locate(path);
  return file && may_read(file->path) && is_includable(file->path) ? file : std::nullopt;
}

const SourceFile* Catalog::find_nearest(std::string_view name, std::string_view from_path) const {
  const auto namesakes = by_file_name_.find(file_name_of(name));
  if (namesakes == by_file_name_.end()) return nullptr;
  const SourceFile* nearest = nullptr;
  std::pair<int, ptrdiff_t> best;
  for (const SourceFile* file : namesakes->second) {
    const std::string& path = file->path;
    if (path.size() <= name.size() || !path.ends_with(name) || path[path.size() - name.size() - 1] != '/' ||
        path == from_path)
      continue;
    const std::pair nearness(shared_depth(path, from_path), -std::ranges::count(path, '/'));
    if (nearest == nullptr || nearness > best) std::tie(nearest, best) = std::pair(file, nearness);
  }
  return nearest;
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
    if (names.size() < kMostNames && name.starts_with(start) && name.ends_with(".h"))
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
    for (const SourceFile& file : codebase_.files) {
      const std::string_view path = file.path;
      if (!path.ends_with(".h") || path == from_path || is_within(path, folder_of(from_path)) != beside) continue;
      const size_t include = path.rfind("/include/");
      if (beside && opener == "\"") offer(path.substr(folder_of(from_path).size() + 1));
      if (include != std::string_view::npos && include >= codebase_.root.size()) {
        offer(path.substr(include + 9));
      } else if (!beside || opener == "<") {
        offer(subfolder.empty() ? file_name_of(path) : path.substr(codebase_.root.size() + 1));
      }
    }
  }
  return names;
}

}  // namespace foresee
