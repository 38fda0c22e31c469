// Sampling that bench/ can repeat, so that a measure from outside looks at the same places as one from inside.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace foresee {

// Up to `count` distinct numbers below `size`, in order. Where `size` is far the larger, they are those of Python's
// `random.Random(seed).sample(range(size), count)`.
std::vector<size_t> sample_numbers(uint32_t seed, uint32_t size, size_t count);

}  // namespace foresee
