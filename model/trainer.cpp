// On the processor, each thread makes its own examples and computes their gradient; then the threads share out the
// weights to update. That keeps the cores busy with no small parallel regions, and the sums in a fixed order. With a
// GPU, one thread learns and the others make examples.
#include "model/trainer.hpp"

#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <spdlog/spdlog.h>
#include <torch/csrc/autograd/autograd.h>

#include <barrier>

#include "model/feed.hpp"
#include "model/objective.hpp"
#include "model/optimizer.hpp"
#include "platform/platform.hpp"

namespace foresee {
namespace {

using Clock = std::chrono::steady_clock;

// In each step.
constexpr size_t kExamplesOfThread = 11;
constexpr size_t kExamplesOfGpu = 96;

// Of the best weights so far, in a checkpoint.
constexpr const char* kBestPrefix = "optimizer.best.";

// cuDNN remarks at every step that it has copied the LSTM's weights, which costs next to nothing.
class WarningsToDebugLog : public c10::WarningHandler {
 public:
  void process(const c10::Warning& warning) override { spdlog::debug("{}", warning.msg()); }

 private:
  c10::WarningUtils::WarningHandlerGuard guard_{this};
};

class Run {
 public:
  Run(Model start, const Dataset& dataset, std::span<const HeldOutFile> held_out, const TrainingOptions& options);
  Model finish();

 private:
  void work(int thread);
  std::function<Batch()> batch_maker(int thread) const;
  std::vector<Tensor> gradients_of(const Batch& batch);
  Network network() const;
  void end_step();
  void check();
  double learning_rate() const;
  Model snapshot() const;
  void save_checkpoint() const;
  void resume();
  std::string signature() const;

  const Dataset& dataset_;
  const TrainingOptions& options_;
  const at::TensorOptions compute_;
  const int learners_;
  Model best_;
  double best_loss_ = 0;
  const std::string start_checksum_;
  const ptrdiff_t learnt_count_ = std::ranges::count(weights_of(best_.shape), false, is_of_gate);
  std::vector<Tensor> weights_;
  std::vector<Tensor> masks_;  // For the gradients, if some features are hidden.
  std::optional<Optimizer> optimizer_;
  std::vector<Batch> held_out_;
  std::optional<Feed> feed_;

  TrainingProgress progress_;
  Clock::time_point last_step_at_ = Clock::now();
  double checked_at_ = 0;
  double saved_at_seconds_ = 0;
  std::barrier<> barrier_;
  std::vector<std::vector<Tensor>> gradients_;  // By thread.
  std::vector<std::exception_ptr> errors_;
  std::atomic<size_t> next_weight_ = 0;
  std::atomic<size_t> tokens_of_step_ = 0;
  bool is_over_ = false;
};

at::TensorOptions compute_options() {
  if (!at::hasCUDA()) return at::TensorOptions().dtype(has_fast_bfloat16() ? at::kBFloat16 : at::kFloat);
  at::globalContext().setAllowTF32CuBLAS(true);
  return at::TensorOptions(at::kCUDA).dtype(at::kFloat);
}

std::vector<Tensor> masks_of_parser(const Shape& shape, at::Device device) {
  Model masks{shape};
  for (const WeightSpec& spec : weights_of(shape))
    hide_features(spec, masks.weights.emplace_back(spec.size(), 1.0F), is_from_parser);
  std::vector<Tensor> tensors = view_weights(masks);
  for (Tensor& tensor : tensors) tensor = tensor.to(device).clone();
  return tensors;
}

Run::Run(Model start, const Dataset& dataset, std::span<const HeldOutFile> held_out, const TrainingOptions& options)
    : dataset_(dataset),
      options_(options),
      compute_(compute_options()),
      learners_(at::hasCUDA() ? 1 : options.threads),
      best_(std::move(start)),
      start_checksum_(pack_model(best_, true).metadata.at("checksum")),
      barrier_(learners_),
      gradients_(learners_),
      errors_(learners_) {
  constexpr size_t kHeldOutExamples = 192;
  compute_on_this_thread_alone();
  for (const Tensor& weight : view_weights(best_))
    weights_.push_back(weight.to(compute_.device()).clone().requires_grad_());
  if (!best_.shape.parsed) masks_ = masks_of_parser(best_.shape, compute_.device());
  optimizer_.emplace(weights_of(best_.shape), weights_, compute_.dtype().toScalarType());
  const std::vector<Example> examples = examples_of(held_out, dataset, *best_.common, kHeldOutExamples);
  for (size_t start = 0; start < examples.size(); start += kExamplesOfThread) {
    held_out_.emplace_back(std::span(examples).subspan(start, std::min(kExamplesOfThread, examples.size() - start)))
        .transform([&](const Tensor& tensor) { return tensor.to(compute_.device()); });
  }
  best_loss_ = std::numeric_limits<double>::infinity();
  check();
  resume();
}

Model Run::finish() {
  if (at::hasCUDA()) {
    std::vector<std::function<Batch()>> makers;
    for (int thread = 0; thread < std::max(1, options_.threads - 1); ++thread) makers.push_back(batch_maker(thread));
    feed_.emplace(std::move(makers), compute_.device(), options_.device_memory_bytes);
  }
  {
    std::vector<std::jthread> threads;
    for (int thread = 1; thread < learners_; ++thread) threads.emplace_back(&Run::work, this, thread);
    work(0);
  }
  for (const std::exception_ptr& error : errors_) {
    if (error) std::rethrow_exception(error);
  }
  if (feed_) spdlog::info("{} of these steps had fresh examples", feed_->fresh_count());
  if (progress_.done < 1) {
    save_checkpoint();
  } else if (!options_.checkpoint.empty()) {
    std::filesystem::remove(options_.checkpoint);
  }
  return std::move(best_);
}

std::function<Batch()> Run::batch_maker(int thread) const {
  const uint64_t seed = (options_.seed * 1000 + thread) * 1'000'003 + progress_.steps;
  const auto sampler = std::make_shared<Sampler>(dataset_, *best_.common, SamplerOptions{seed, options_.fine_tune});
  // The sampler's common words must outlive the model, which is given away at the end.
  return [sampler, common = best_.common, count = at::hasCUDA() ? kExamplesOfGpu : kExamplesOfThread] {
    std::vector<Example> examples(count);
    for (Example& example : examples) example = sampler->next();
    return Batch(examples);
  };
}

void Run::work(int thread) {
  compute_on_this_thread_alone();
  const std::function<Batch()> make_batch = feed_ ? nullptr : batch_maker(thread);
  // A thread that fails must still meet the others at each barrier.
  const auto then_wait = [&](const auto& phase) {
    try {
      phase();
    } catch (...) {
      errors_[thread] = std::current_exception();
    }
    barrier_.arrive_and_wait();
  };
  barrier_.arrive_and_wait();
  while (!is_over_) {
    then_wait([&] {
      gradients_[thread].clear();
      gradients_[thread] = feed_ ? gradients_of(feed_->next()) : gradients_of(make_batch());
    });
    then_wait([&] {
      if (std::ranges::any_of(gradients_, &std::vector<Tensor>::empty)) return;
      for (size_t weight = next_weight_++; std::cmp_less(weight, learnt_count_); weight = next_weight_++) {
        const Tensor sum = gradients_[0][weight].contiguous();
        for (int other = 1; other < learners_; ++other) sum.add_(gradients_[other][weight]);
        optimizer_->update(weight, sum, learning_rate(), progress_.steps + 1);
      }
    });
    then_wait([&] {
      if (thread != 0) return;
      is_over_ = true;
      if (std::ranges::count(errors_, nullptr) == learners_) end_step();
    });
  }
}

Network Run::network() const {
  std::vector<Tensor> cast = weights_;
  for (size_t i = 1; i < cast.size(); ++i) cast[i] = cast[i].to(compute_);
  return {best_.shape, cast};
}

std::vector<Tensor> Run::gradients_of(const Batch& batch) {
  tokens_of_step_ += batch.token_count;
  const Tensor loss = loss_on(network(), batch, compute_.dtype().toScalarType());
  std::vector<Tensor> gradients = torch::autograd::grad({loss / tokens_in_step(options_.threads)},
                                                        {weights_.begin(), weights_.begin() + learnt_count_});
  // A model for all projects meets each one's own words unlearnt, so it must train that way.
  if (!options_.fine_tune && !best_.common->spellings().empty()) gradients[0].slice(0, kFirstProjectRow).zero_();
  for (size_t i = 0; i < std::min(masks_.size(), gradients.size()); ++i) gradients[i] = gradients[i] * masks_[i];
  return gradients;
}

double Run::learning_rate() const {
  // At the rate that suits a million tokens, a fifth of that is learnt by heart within one pass.
  const double tuning = std::clamp(1e-9 * static_cast<double>(dataset_.token_count()), 2e-4, 1e-3);
  constexpr double kGoingOn = 1.5e-3;
  const double peak = options_.fine_tune ? tuning : !options_.from_scratch ? kGoingOn : feed_ ? 2.5e-3 : 3.5e-3;
  return peak * rate_share(progress_);
}

void Run::end_step() {
  constexpr double kSecondsBetweenCheckpoints = 120;
  const Clock::time_point now = Clock::now();
  // A machine that was asleep has not trained.
  progress_.seconds += std::min(10.0, std::chrono::duration<double>(now - std::exchange(last_step_at_, now)).count());
  count_step(progress_, options_);
  progress_.tokens += static_cast<double>(tokens_of_step_.exchange(0));
  next_weight_ = 0;
  const bool is_last = progress_.done >= 1 || (options_.stop != nullptr && *options_.stop);
  if (is_last || progress_.done - checked_at_ >= 0.1) {
    check();
  } else if (options_.on_progress) {
    options_.on_progress(progress_);
  }
  if (progress_.seconds - saved_at_seconds_ > kSecondsBetweenCheckpoints) {
    saved_at_seconds_ = progress_.seconds;
    save_checkpoint();
  }
  is_over_ = is_last;
}

void Run::check() {
  const at::NoGradGuard no_gradients;
  const Network current = network();
  Score score;
  for (const Batch& batch : held_out_) loss_on(current, batch, compute_.dtype().toScalarType(), &score);
  checked_at_ = progress_.done;
  if (score.loss <= best_loss_) {
    best_loss_ = score.loss;
    best_.weights = snapshot().weights;
  }
  TrainingProgress report = progress_;
  if (score.tokens > 0) report.held_out = score;
  if (options_.on_progress) options_.on_progress(report);
}

Model Run::snapshot() const {
  Model model{best_.shape, {}, best_.common};
  for (const Tensor& weight : weights_) model.weights.push_back(copy_of(weight));
  return model;
}

std::string Run::signature() const {
  return absl::StrCat(dataset_.file_count(), " files, ", dataset_.token_count(), " tokens, seed ", options_.seed, ", ",
                      options_.steps, " steps, ", options_.seconds, " s, ",
                      options_.fine_tune ? "fine-tuning" : "general", " from ", start_checksum_);
}

void Run::save_checkpoint() const {
  if (options_.checkpoint.empty()) return;
  TensorFile file = pack_model(snapshot(), true);
  optimizer_->store(file);
  const std::vector<WeightSpec> specs = weights_of(best_.shape);
  for (size_t i = 0; i < specs.size(); ++i)
    file.tensors[kBestPrefix + specs[i].name] = pack_floats(best_.weights[i], specs[i], true);
  file.metadata["best_loss"] = absl::StrFormat("%.17g", best_loss_);
  file.metadata["run"] = signature();
  file.metadata["steps"] = std::to_string(progress_.steps);
  file.metadata["seconds"] = std::to_string(progress_.seconds);
  file.metadata["tokens"] = std::to_string(progress_.tokens);
  file.metadata["done"] = std::to_string(progress_.done);
  write_safetensors(file, options_.checkpoint);
}

void Run::resume() try {
  if (options_.checkpoint.empty() || !std::filesystem::exists(options_.checkpoint)) return;
  TensorFile file = read_safetensors(options_.checkpoint);
  Model saved = unpack_model(file);
  TrainingProgress progress;
  double best_loss = 0;
  if (file.metadata["run"] != signature() || saved.shape != best_.shape ||
      !absl::SimpleAtoi(file.metadata["steps"], &progress.steps) ||
      !absl::SimpleAtod(file.metadata["seconds"], &progress.seconds) ||
      !absl::SimpleAtod(file.metadata["tokens"], &progress.tokens) ||
      !absl::SimpleAtod(file.metadata["best_loss"], &best_loss) ||
      !absl::SimpleAtod(file.metadata["done"], &progress.done)) {
    throw ModelFormatError("it is from a run with other files, options or starting model");
  }
  std::vector<std::vector<float>> best;
  for (const WeightSpec& spec : weights_of(best_.shape))
    best.push_back(unpack_floats(file, kBestPrefix + spec.name, spec));
  const at::NoGradGuard no_gradients;
  optimizer_->restore(file);
  best_.weights = std::move(best);
  best_loss_ = best_loss;
  const std::vector<Tensor> weights = view_weights(saved);
  for (size_t i = 0; i < weights.size(); ++i) weights_[i].copy_(weights[i]);
  progress_ = progress;
  saved_at_seconds_ = progress.seconds;
  spdlog::info("resuming from step {} of {}", progress_.steps, options_.checkpoint.string());
  check();
} catch (const ModelFormatError& error) {
  spdlog::warn("starting afresh, not from {}: {}", options_.checkpoint.string(), error.what());
}

}  // namespace

int64_t tokens_in_step(int threads) {
  return static_cast<int64_t>(kWindowTokens * (at::hasCUDA() ? kExamplesOfGpu : threads * kExamplesOfThread));
}

void count_step(TrainingProgress& progress, const TrainingOptions& options) {
  ++progress.steps;
  const double by_time = options.seconds > 0 ? progress.seconds / options.seconds : 0;
  const double by_steps =
      options.steps > 0 ? static_cast<double>(progress.steps) / static_cast<double>(options.steps) : 0;
  progress.done = std::min(1.0, std::max(by_time, by_steps));
}

double rate_share(const TrainingProgress& progress) {
  constexpr double kWarmUpSteps = 30;
  constexpr double kFall = 0.7;
  return std::min(1.0, static_cast<double>(progress.steps + 1) / kWarmUpSteps) *
         std::min(1.0, (1 - progress.done) / kFall);
}

Model train(Model start, const Dataset& dataset, std::span<const HeldOutFile> held_out,
            const TrainingOptions& options) {
  retain_free_memory();
  const WarningsToDebugLog quiet;
  return Run(std::move(start), dataset, held_out, options).finish();
}

}  // namespace foresee
