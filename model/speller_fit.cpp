#include "model/speller_fit.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/zeros.h>
#include <spdlog/spdlog.h>
#include <torch/csrc/autograd/autograd.h>

#include "model/optimizer.hpp"
#include "model/speller.hpp"
#include "platform/platform.hpp"

namespace foresee {
namespace {

constexpr int64_t kBatch = 1024;
// The samples of one draw are much alike, and must be mixed with many others.
constexpr size_t kMostMixed = 300'000;

// The mean loss of some samples, and the loss to learn from. They are used up: the rows would learn by heart what they
// saw twice, and be trusted too far.
std::pair<Tensor, Tensor> losses_of(const Speller& speller, std::vector<SpellerSample>& samples, int64_t trunk,
                                    at::ScalarType compute_type, std::mt19937_64& random) {
  // The rows learn sooner when they must also do without the corrections.
  constexpr double kUnaidedWeight = 0.2;
  std::vector<SpellerInput> inputs;
  inputs.reserve(kBatch);
  const Tensor states = at::zeros({kBatch, trunk});
  const Tensor symbols = at::empty({kBatch}, at::kLong);
  for (int64_t row = 0; row < kBatch; ++row) {
    std::swap(samples[random() % samples.size()], samples.back());
    const SpellerSample& sample = samples.back();
    inputs.push_back(sample.input);
    symbols.data_ptr<int64_t>()[row] = sample.symbol;
    if (sample.state) std::ranges::copy(*sample.state, states.data_ptr<float>() + row * trunk);
    samples.pop_back();
  }
  const Speller::Logits logits = speller.predict(inputs, states.to(compute_type));
  const Tensor loss = at::cross_entropy_loss(logits.corrected, symbols);
  return {loss, loss + at::cross_entropy_loss(logits.unaided, symbols) * kUnaidedWeight};
}

}  // namespace

void fit_speller(Model& model, const std::function<std::vector<SpellerSample>()>& draw,
                 const TrainingOptions& options) {
  using Clock = std::chrono::steady_clock;
  compute_on_this_thread_alone();
  const double peak_rate = model.speller.empty() ? 4e-3 : 2.5e-3;
  const std::vector<WeightSpec> specs = speller_weights_of(model.shape);
  for (size_t i = model.speller.size(); i < specs.size(); ++i)
    model.speller.push_back(initial_values(specs[i], model.shape, options.seed));
  std::vector<Tensor> weights = view_weights(specs, model.speller);
  for (Tensor& weight : weights) weight.requires_grad_();
  const at::ScalarType compute_type = has_fast_bfloat16() ? at::kBFloat16 : at::kFloat;
  Optimizer optimizer(specs, weights, compute_type);

  std::mt19937_64 random(options.seed);
  std::vector<SpellerSample> samples;
  TrainingProgress progress;
  double mean_loss = 0;
  for (const Clock::time_point start = Clock::now();
       progress.done < 1 && !(options.stop != nullptr && *options.stop);) {
    // The store fills early in the run, and is used up towards its end.
    const auto by_steps = static_cast<double>(std::min<size_t>(kMostMixed, (progress.steps + 1) * kBatch));
    const auto wanted = kBatch + static_cast<size_t>(by_steps * std::min(1.0, 8 * (1 - progress.done)));
    while (samples.size() < wanted) {
      std::vector<SpellerSample> fresh = draw();
      if (fresh.empty()) return;
      std::ranges::move(fresh, std::back_inserter(samples));
    }

    std::vector<Tensor> cast = weights;
    for (size_t i = 1; i < cast.size(); ++i) cast[i] = cast[i].to(compute_type);
    const auto [loss, objective] = losses_of(Speller(cast), samples, model.shape.trunk, compute_type, random);
    const std::vector<Tensor> gradients = torch::autograd::grad({objective}, weights);
    const double rate = peak_rate * rate_share(progress);
    for (size_t i = 0; i < weights.size(); ++i) optimizer.update(i, gradients[i], rate, progress.steps + 1);

    const auto tenths = static_cast<int>(progress.done * 10);
    progress.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    count_step(progress, options);
    mean_loss += (loss.item<double>() - mean_loss) / static_cast<double>(std::min<int64_t>(progress.steps, 100));
    if (static_cast<int>(progress.done * 10) > tenths) {
      spdlog::info("{:3.0f}%  step {}  {:.1f}M bytes spelt  loss {:.3f}", 100 * progress.done, progress.steps,
                   static_cast<double>(progress.steps * kBatch) / 1e6, mean_loss);
    }
  }
}

}  // namespace foresee
