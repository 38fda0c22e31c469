// What a project's build tells the preprocessor, file by file, and the system's include folders. No compiler is run.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace foresee {

class Storage;

// Where the includes of one or more files are looked for.
struct IncludeFlags {
  std::vector<std::string> folders;
  size_t quoted_only = 0;                   // How many of the first folders are for `"name.h"` alone.
  std::vector<std::string> system_folders;  // None under -nostdinc.
  std::vector<std::string> forced;          // Included before the first line. With their quotes.
  bool is_from_build = false;
  bool lacks_sysroot = false;  // So this machine's system folders stand in.

  bool operator==(const IncludeFlags&) const = default;
};

// The flags of a source file, or of a folder if the path ends in a slash.
struct BuildUnit {
  std::string path;
  size_t include_flags = 0;  // An index.
  std::string defines;       // As #define lines.

  bool operator==(const BuildUnit&) const = default;
};

struct BuildUnits {
  std::vector<BuildUnit> units;  // In the order of their paths.
  std::vector<IncludeFlags> include_flags;
  std::vector<std::string> sources;  // The files that they were read from.

  // That of the path itself, or of its nearest neighbour. Null if there are none.
  const BuildUnit* nearest_to(std::string_view path) const;
  bool operator==(const BuildUnits&) const = default;
};

struct BuildFlags {
  // Those of all files together.
  std::vector<std::string> include_folders;
  std::vector<std::string> system_folders;
  // Shared, since a large build has megabytes of them.
  std::shared_ptr<const BuildUnits> build = std::make_shared<const BuildUnits>();

  bool operator==(const BuildFlags& other) const {
    return include_folders == other.include_folders && system_folders == other.system_folders &&
           (build == other.build || *build == *other.build);
  }
};

// From the database `compile_commands`; or, if that is empty, from the compile_commands.json and compile_flags.txt
// files of `root` and its build folders. `root` may be empty.
BuildFlags read_build_flags(const std::string& root, const std::vector<std::string>& extra_include_folders,
                            const std::string& compile_commands, const Storage& storage);
BuildFlags read_build_flags(const std::string& root, const std::vector<std::string>& extra_include_folders,
                            const std::string& compile_commands = {});

}  // namespace foresee
