#include "project/held_out.hpp"

#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace foresee {
namespace {

// Larger .c files are mostly generated or bundled.
constexpr uint64_t kLargestHeldOutBytes = 200'000;

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

Digest digest_of(std::string_view text) {
  Digest digest;
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return digest;
}

}  // namespace

std::vector<HeldOutFile> hold_out(std::span<Codebase> codebases, double share, size_t most) {
  std::vector<std::tuple<Digest, size_t, size_t>> eligible;
  for (size_t number = 0; number < codebases.size(); ++number) {
    const Codebase& codebase = codebases[number];
    for (size_t i = 0; i < codebase.files.size(); ++i) {
      const SourceFile& file = codebase.files[i];
      if (!is_header_name(file.path) && file.size <= kLargestHeldOutBytes)
        eligible.emplace_back(digest_of(file.path.substr(codebase.root.size() + 1)), number, i);
    }
  }
  std::ranges::sort(eligible);
  const size_t wanted = std::max(1L, std::lrint(static_cast<double>(eligible.size()) * share));
  eligible.resize(std::min({wanted, most, eligible.size()}));
  std::vector<HeldOutFile> held;
  held.reserve(eligible.size());
  for (const auto& [digest, number, i] : eligible) held.push_back({number, codebases[number].files[i]});
  for (const HeldOutFile& file : held) std::erase(codebases[file.codebase].files, file.file);
  return held;
}

}  // namespace foresee
