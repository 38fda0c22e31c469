// Runs independent jobs on several threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace foresee {

inline int core_count() { return static_cast<int>(std::max(1U, std::thread::hardware_concurrency())); }

// Calls `job(0)` to `job(count - 1)`, on the calling thread too, and rethrows what one of them throws.
template <typename Job>
void parallel_for(size_t count, int threads, const Job& job) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) job(index);
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < std::min<size_t>(threads, count); ++i) helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace foresee
