// Batches for a device that learns faster than the processor can make examples. While no fresh batch is ready it gives
// an earlier one again, so which batches come depends on timing. Private to model/.
#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "model/batch.hpp"

namespace foresee {

class Feed {
 public:
  // More than this, and the network would learn the kept batches by heart.
  static constexpr int kMostRepeats = 3;

  // Each of `makers` gets a thread. The batches that are kept on the device take about `memory_bytes`.
  Feed(std::vector<std::function<Batch()>> makers, at::Device device, size_t memory_bytes);

  // For one thread. Rethrows what a maker threw.
  const Batch& next();
  int64_t fresh_count() const { return fresh_count_; }

 private:
  void make(const std::stop_token& stop, const std::function<Batch()>& maker);

  const at::Device device_;
  const size_t memory_bytes_;
  const size_t most_ready_;
  std::deque<Batch> kept_;
  size_t kept_bytes_ = 0;
  int64_t fresh_count_ = 0;
  int64_t repeat_count_ = 0;
  std::mt19937_64 random_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Batch> ready_;
  std::exception_ptr error_;
  std::vector<std::jthread> threads_;  // Last, so that they end first.
};

}  // namespace foresee
