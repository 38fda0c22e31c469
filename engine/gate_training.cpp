#include "engine/gate_training.hpp"

#include <numeric>

#include "engine/completion.hpp"
#include "engine/typist.hpp"
#include "features/scenes.hpp"
#include "model/gate.hpp"
#include "project/parallel.hpp"

namespace foresee {
namespace {

constexpr size_t kScenesOfIndex = 8;
// A long edit would outweigh many short ones.
constexpr size_t kLongestEditBytes = 1200;

class SampleMaker {
 public:
  SampleMaker(std::shared_ptr<const Predictor> predictor, const Dataset& dataset, uint64_t seed)
      : predictor_(std::move(predictor)), dataset_(dataset), random_(seed) {}

  std::vector<GateSample> watch(size_t keys);

 private:
  void watch_scene(Scene scene);

  std::shared_ptr<const Predictor> predictor_;
  const Dataset& dataset_;
  std::mt19937_64 random_;
  std::vector<GateSample> samples_;
  size_t keys_ = 0;
};

std::vector<GateSample> SampleMaker::watch(size_t keys) {
  for (size_t visit = 0; keys_ < keys && visit < keys; ++visit) {
    for (Scene& scene : draw_scenes(dataset_, kScenesOfIndex, random_)) watch_scene(std::move(scene));
  }
  return std::move(samples_);
}

void SampleMaker::watch_scene(Scene scene) {
  Episode& episode = scene.episode;
  std::erase_if(episode.edits, [](const TextEdit& edit) { return edit.text.size() > kLongestEditBytes; });
  // Some clients send no path and no original, and some not even the suffix.
  const auto kind = random_() % 10;
  const bool knows_original = kind > 1;
  const bool knows_suffix = kind > 0;
  Session session(predictor_, index_to_see(scene, random_), scene.path);
  std::vector<Proposal> proposals;
  const auto ask = [&](CompletionRequest request) {
    if (episode.original) request.original = *episode.original;
    if (!knows_original) request.original = "";
    if (!knows_suffix) request.suffix = {};
    return complete_in(session, request, &proposals);
  };
  const auto note = [&](const Keystroke& key) {
    ++keys_;
    // A wrong ghost that merely stays is no new claim.
    if (!key.is_judged && key.moment == Keystroke::Moment::Typing && !key.completion.ghost->text.empty()) return;
    // With no suffix, nothing tells where an edit should end, so whatever the file goes on with is right.
    const std::string truth =
        std::string(key.wanted).append(key.request.suffix.substr(0, knows_suffix ? 0 : kLongestEditBytes));
    for (const Proposal& proposal : proposals)
      samples_.push_back({proposal.facts, logit_of(proposal.probability), truth.starts_with(proposal.text)});
  };
  const Change change{scene.path, episode.before, episode.edits};
  NewNames new_names;
  Typist typist(ask, note);
  typist.look_through(change, 2);
  typist.make(change, new_names);
}

}  // namespace

void train_gate(Model& model, const Dataset& dataset, const GateTrainingOptions& options) {
  const std::shared_ptr<const Predictor> predictor = predictor_of(model);
  std::vector<std::vector<GateSample>> parts(options.threads);
  parallel_for(parts.size(), options.threads, [&](size_t part) {
    parts[part] = SampleMaker(predictor, dataset, options.seed * 1000 + part).watch(options.keys / parts.size());
  });
  std::vector<GateSample> samples;
  for (const std::vector<GateSample>& part : parts) samples.insert(samples.end(), part.begin(), part.end());
  fit_gate(model, samples, options.seed);
}

}  // namespace foresee
