#include "engine/sampling.hpp"

#include <bit>
#include <random>
#include <set>

namespace foresee {
namespace {

// The Mersenne Twister's seeding by an array, here of one number, which the standard library lacks.
struct ArraySeed {
  using result_type = uint32_t;
  uint32_t key;

  void generate(uint32_t* state, uint32_t* end) const {
    const auto size = static_cast<uint32_t>(end - state);
    const auto spread = [&](uint32_t i, uint32_t factor) { return (state[i - 1] ^ (state[i - 1] >> 30)) * factor; };
    state[0] = 19650218;
    for (uint32_t i = 1; i < size; ++i) state[i] = spread(i, 1812433253) + i;
    for (uint32_t round = 0; round < 2 * size - 1; ++round) {
      const uint32_t i = 1 + round % (size - 1);
      state[i] = round < size ? (state[i] ^ spread(i, 1664525)) + key : (state[i] ^ spread(i, 1566083941)) - i;
      if (i == size - 1) state[0] = state[i];
    }
    state[0] = 1U << 31;
  }
};

}  // namespace

std::vector<size_t> sample_numbers(uint32_t seed, uint32_t size, size_t count) {
  ArraySeed seeding{seed};
  std::mt19937 random(seeding);
  std::set<size_t> chosen;
  while (chosen.size() < std::min<size_t>(count, size)) {
    if (const size_t number = random() >> std::countl_zero(size); number < size) chosen.insert(number);
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace foresee
