// Training. With the same model, files, seed, steps and threads, one processor gives the same weights. A GPU does not.
#pragma once

#include <atomic>
#include <functional>

#include "features/sampler.hpp"
#include "model/model.hpp"

namespace foresee {

// Sums over some examples.
struct Score {
  double tokens = 0;
  double loss = 0;
  double right_types = 0;
  double names = 0;
  double right_names = 0;
};

struct TrainingProgress {
  double done = 0;  // 0 to 1.
  int64_t steps = 0;
  double seconds = 0;
  double tokens = 0;
  std::optional<Score> held_out;  // When it has just been measured.
};

struct TrainingOptions {
  // It ends at the first of the two limits.
  double seconds = 0;
  int64_t steps = 0;
  int threads = 1;
  uint64_t seed = 0;
  bool fine_tune = false;          // To these codebases; otherwise the model is for any.
  size_t device_memory_bytes = 0;  // For the examples that a GPU keeps to learn from again.
  // Written now and then, and read at the start if it is from a run with the same model, files and options.
  std::filesystem::path checkpoint;
  const std::atomic<bool>* stop = nullptr;
  std::function<void(const TrainingProgress&)> on_progress;
  bool from_scratch = false;
};

int64_t tokens_in_step(int threads);

// Once its seconds are up to date.
void count_step(TrainingProgress& progress, const TrainingOptions& options);
// Of the learning rate's peak: a short warm-up, a plateau, and a long fall to zero.
double rate_share(const TrainingProgress& progress);

// Gives the model that did best on `held_out`, which may be the one that it started from.
Model train(Model start, const Dataset& dataset, std::span<const HeldOutFile> held_out, const TrainingOptions& options);

}  // namespace foresee
