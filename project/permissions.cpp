#include "project/permissions.hpp"

#include <sys/stat.h>

#include <set>

#include "project/codebase.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;

// Those who may read a file, or pass through a folder.
Permissions admitted_by(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  const bool is_folder = S_ISDIR(status.st_mode);
  if ((status.st_mode & (is_folder ? S_IXGRP : S_IRGRP)) == 0) return {};
  return (status.st_mode & (is_folder ? S_IXOTH : S_IROTH)) != 0 ? kPublic : Permissions{0660, status.st_gid};
}

}  // namespace

Permissions Permissions::within(const Permissions& limit) const {
  if ((limit.mode & S_IROTH) != 0) return *this;
  // What is open to all is open to the limit's group too.
  const bool shares_group = group == limit.group || (mode & S_IROTH) != 0;
  return {static_cast<mode_t>(mode & (S_IRWXU | (shares_group ? limit.mode : 0))), limit.group};
}

std::optional<Permissions> permissions_of(const fs::path& file) {
  struct stat status{};
  if (lstat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return Permissions{static_cast<mode_t>(status.st_mode & 0777), status.st_gid};
}

Permissions permissions_for(const fs::path& output, std::span<const std::string> sources) {
  const fs::path folder = fs::weakly_canonical(fs::absolute(output).parent_path());
  // Folders above this do not count. A project's own always does, since its .foresee may be copied or mounted apart.
  const fs::path home = folder.filename() == ".foresee" ? folder.parent_path() : folder / output.filename();
  Permissions permissions = kPublic;
  std::set<fs::path> seen;
  for (const std::string& source : sources) {
    for (fs::path path = fs::weakly_canonical(fs::absolute(source));
         !is_within(home.native(), path.native()) && seen.insert(path).second; path = path.parent_path()) {
      permissions = permissions.within(admitted_by(path));
    }
  }
  return permissions;
}

}  // namespace foresee
