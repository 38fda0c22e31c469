// The numbers that features are made of: bytes, which the network reads as 0 to 4.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace foresee {

// A number from 0 to 4, in 64ths.
using Level = uint8_t;
constexpr Level kOn = 64;

template <size_t size>
using Levels = std::array<Level, size>;

inline Level level_of(float value) { return static_cast<Level>(std::clamp(value * kOn + 0.5F, 0.0F, 255.0F)); }
inline Level flag(bool on) { return on ? kOn : 0; }
// Grows with the logarithm: 1 gives 0.5, and about 16,000 gives the most.
Level count_level(uint32_t count);
// Highest for the nearest, falling with the logarithm.
inline Level nearness_level(uint32_t distance) {
  return static_cast<Level>(std::max(4, 160 - count_level(distance) * 5 / 8));
}
// Half for the share of some things, and half for their number.
inline Level share_and_number(uint32_t some, uint32_t all) {
  return static_cast<Level>(some * kOn / all + std::min(some, 4U) * kOn / 4);
}
inline void raise(Level& level, Level to) { level = std::max(level, to); }

// For a OneOf<3>: less, equal or greater.
inline int order_of(int first, int second) { return first < second ? 0 : first == second ? 1 : 2; }

template <size_t size>
struct OneOf {
  template <typename Choice>
  void set(Choice choice) {
    levels[std::min(static_cast<size_t>(choice), size - 1)] = kOn;
  }
  Levels<size> levels;
};

}  // namespace foresee
