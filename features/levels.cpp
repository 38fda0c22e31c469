#include "features/levels.hpp"

#include <cmath>

namespace foresee {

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

}  // namespace foresee
