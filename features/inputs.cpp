#include "features/inputs.hpp"

#include <cmath>

#include "project/words.hpp"

namespace foresee {
namespace {

constexpr int kShapeRows = 512;

int16_t row_of(uint32_t hash) { return static_cast<int16_t>(kShapeRows + hash % (kWordRows - kShapeRows)); }

int16_t shape_of(TokenType type, std::string_view text) {
  const bool has_upper = std::ranges::any_of(text, absl::ascii_isupper);
  const bool has_lower = std::ranges::any_of(text, absl::ascii_islower);
  const int length = text.size() < 2 ? 0 : text.size() < 5 ? 1 : text.size() < 13 ? 2 : 3;
  int shape = (has_upper ? 1 : 0) | (has_lower ? 2 : 0) | length << 2;
  if (type != TokenType::Identifier)
    return static_cast<int16_t>(300 + index_of(type) * 32 + shape +
                                (text.find('%') != std::string_view::npos ? 16 : 0));
  shape |= (text.find('_') != std::string_view::npos ? 16 : 0) | (text.starts_with('_') ? 32 : 0);
  shape |= (text.ends_with("_t") ? 64 : 0) | (absl::ascii_isdigit(text.back()) ? 128 : 0);
  return static_cast<int16_t>(1 + shape);
}

}  // namespace

Level count_level(uint32_t count) {
  const auto compute = [](uint32_t n) {
    return n == 0 ? Level{0} : level_of(0.5F + 0.25F * std::log2(static_cast<float>(n)));
  };
  static const auto small = [&] {
    std::array<Level, 1024> levels{};
    for (uint32_t n = 0; n < levels.size(); ++n) levels[n] = compute(n);
    return levels;
  }();
  return count < small.size() ? small[count] : compute(count);
}

WordParts parts_of(TokenType type, std::string_view text) {
  WordParts parts{};
  if (!is_open(type) || text.empty()) return parts;
  parts[0] = shape_of(type, text);
  // A string's text never reaches the weights, since it may be a secret.
  if (type == TokenType::String) return parts;
  parts[1] = row_of(hash_text(text));
  if (type != TokenType::Identifier) return parts;
  // The last four subwords, since the first are mostly the project's prefix. The very last has rows of its own.
  uint32_t last = 0;
  for_each_subword(text, [&](uint32_t subword) {
    parts[2] = parts[3];
    parts[3] = parts[4];
    parts[4] = last == 0 ? int16_t{0} : row_of(last);
    last = subword;
  });
  parts[5] = row_of(hash_pair(last, 1));
  return parts;
}

}  // namespace foresee
