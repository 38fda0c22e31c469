// Who may read a file, and who may read all of some files.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <span>

namespace foresee {

struct Permissions {
  mode_t mode = 0600;
  std::optional<gid_t> group;  // The one that the mode means, where it matters.

  // Without what `limit` does not grant.
  Permissions within(const Permissions& limit) const;
};

constexpr Permissions kPublic = {0666};

// Nothing unless a regular file is there. A link is not followed.
std::optional<Permissions> permissions_of(const std::filesystem::path& file);

// The widest permissions that open `output` to nobody who cannot read every one of `sources`, or cannot pass the
// folders on the way to them. Those that hold `output` too guard it just as well, and do not count.
Permissions permissions_for(const std::filesystem::path& output, std::span<const std::string> sources);

}  // namespace foresee
