// The commands `corpus` and `train`.
#include <absl/strings/str_format.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <csignal>
#include <indicators/progress_bar.hpp>
#include <iostream>

#include "cli/lone_buffer.hpp"
#include "cli/model_output.hpp"
#include "cli/terminal.hpp"
#include "engine/evaluation.hpp"
#include "engine/gate_training.hpp"
#include "engine/speller_training.hpp"
#include "model/trainer.hpp"
#include "platform/platform.hpp"
#include "project/corpus.hpp"
#include "project/parallel.hpp"

namespace foresee {
namespace {

// Leaves time within five minutes to read the files and to compare the models.
constexpr double kDefaultSeconds = 255;
// More passes over a codebase teach it by heart.
constexpr size_t kMostPasses = 4;
// Code has about half a byte of comments and strings for each token, and the speller must not learn them by heart.
constexpr size_t kTokensForOneSpellerStep = 2048;
// How many keys the gate learns from.
constexpr size_t kTokensForOneKey = 200;
constexpr size_t kMostKeys = 300'000;
constexpr size_t kFewestTokens = 20'000;

std::atomic<bool> interrupted = false;  // A signal handler can reach nothing but a global.

// A bar on a terminal; elsewhere, only the lines with held-out figures.
class ProgressDisplay {
 public:
  void show(const TrainingProgress& progress) {
    const bool on_terminal = isatty(STDERR_FILENO) != 0;
    if (const std::optional<Score>& score = progress.held_out) {
      if (on_terminal) std::cerr << "\r\033[K";
      spdlog::info("{:3.0f}%  step {}  {:.1f}M tokens  {}  held out: loss {:.3f}, type@1 {:.1f}, name@1 {:.1f}",
                   100 * progress.done, progress.steps, progress.tokens / 1e6, time_left(progress),
                   score->loss / score->tokens, 100 * score->right_types / score->tokens,
                   100 * score->right_names / std::max(1.0, score->names));
    }
    if (!on_terminal || progress.done >= 1) return;
    bar_.set_option(indicators::option::PostfixText(time_left(progress)));
    bar_.set_progress(static_cast<size_t>(100 * progress.done));
  }

 private:
  static std::string time_left(const TrainingProgress& progress) {
    if (progress.done <= 0) return "starting";
    const auto seconds = static_cast<int>(progress.seconds * (1 - progress.done) / progress.done);
    return absl::StrFormat("%d:%02d left", seconds / 60, seconds % 60);
  }

  indicators::ProgressBar bar_{indicators::option::BarWidth(40), indicators::option::ShowPercentage(true),
                               indicators::option::Stream(std::cerr)};
};

TrainingOptions options_of(const Arguments& arguments, const Dataset& dataset, int threads) {
  TrainingOptions options{arguments.minutes * 60,
                          arguments.steps,
                          threads,
                          arguments.seed,
                          !arguments.from_scratch && !arguments.general,
                          arguments.project.memory_bytes};
  options.from_scratch = arguments.from_scratch;
  if (options.seconds == 0 && options.steps == 0) {
    options.seconds = kDefaultSeconds;
    options.steps = static_cast<int64_t>(kMostPasses * dataset.token_count()) / tokens_in_step(threads) + 1;
  }
  return options;
}

bool is_asked_for(const Arguments& arguments, std::string_view part) {
  return arguments.only.empty() || arguments.only == part;
}

// The speller reads the trunk, and the gate judges them both.
void train_other_parts(Model& model, const Dataset& dataset, const Arguments& arguments, TrainingOptions options) {
  if (arguments.only.empty()) options.seconds /= 3;
  const auto one_pass = static_cast<int64_t>(dataset.token_count() / kTokensForOneSpellerStep) + 1;
  options.steps = options.steps > 0 ? std::min(options.steps, one_pass) : one_pass;
  if (is_asked_for(arguments, "speller") && model.shape.parsed && !interrupted) {
    spdlog::info("teaching the speller");
    train_speller(model, dataset, options);
  }
  if (is_asked_for(arguments, "gate") && !interrupted) {
    spdlog::info("teaching the gate when to show a ghost");
    train_gate(model, dataset,
               {std::min(dataset.token_count() / kTokensForOneKey, kMostKeys), options.threads, options.seed});
  }
}

// Prints the table, and says whether the new model is the better. There may be no old one.
bool compare(const std::shared_ptr<const Predictor>& before, Model after, const Dataset& dataset,
             std::span<const HeldOutFile> files) {
  const auto measure = [&](const std::shared_ptr<const Predictor>& predictor) {
    return evaluate(predictor, dataset.codebases(), files, {.positions = 12000, .tokens_only = true}).figures;
  };
  std::map<std::string, Rate> now = measure(predictor_of(std::move(after)));
  std::map<std::string, Rate> old = before ? measure(before) : Report().figures;
  std::cout << absl::StrFormat("On %d tokens of %d files kept out of training:\n%-8s %7s %7s\n", now["token@1"].count,
                               files.size(), "", "before", "after");
  for (const char* figure : {"type@1", "token@1", "mrr", "name@1", "name@5"}) {
    std::cout << absl::StrFormat("%-8s %7s %7.1f\n", figure,
                                 before ? absl::StrFormat("%.1f", 100 * old[figure].mean()) : "-",
                                 100 * now[figure].mean());
  }
  return now["token@1"].mean() > old["token@1"].mean();
}

// What the new model must beat: for a project's own, whichever serves the project now; else the one it was tuned from.
std::shared_ptr<const Predictor> rival_of(const Arguments& arguments, const ModelOutput& output, const Model& start) {
  if (!output.served_root.empty()) return model_for({}, output.served_root).predictor;
  return arguments.from_scratch ? nullptr : predictor_of(start);
}

}  // namespace

int run_corpus(const Arguments& arguments) {
  const std::vector<Codebase> codebases =
      open_inputs(arguments.inputs, arguments.project.include_folders, arguments.project.compile_commands);
  if (std::ranges::all_of(codebases, [](const Codebase& codebase) { return codebase.files.empty(); }))
    throw InputError("there are no .c or .h files to pack");
  const CorpusSummary summary = write_corpus(codebases, arguments.out);
  std::cout << absl::StrFormat("%s: %d codebases, %d files, %d tokens, and %d headers that they include\n",
                               printable(arguments.out), codebases.size(), summary.files, summary.tokens,
                               summary.headers);
  return 0;
}

int run_train(const Arguments& arguments) {
  lower_thread_priority();
  const int threads = arguments.threads > 0 ? arguments.threads : std::min(core_count(), 8);
  std::vector<Codebase> codebases =
      open_inputs(arguments.inputs, arguments.project.include_folders, arguments.project.compile_commands);
  const std::vector<std::string> sources = sources_of(arguments, codebases);
  const std::vector<HeldOutFile> held_out = hold_out(codebases, kHeldOutShare, kMostHeldOut);
  // Some choose the checkpoint, and the rest judge it. A lone file does both.
  const size_t check_count = std::min<size_t>(held_out.size() / 2, 48);
  const std::span for_table = std::span(held_out).first(held_out.size() - check_count);
  const std::span for_checks = check_count > 0 ? std::span(held_out).last(check_count) : for_table;
  const Dataset dataset(std::move(codebases), threads);
  if (dataset.token_count() < kFewestTokens || for_checks.empty()) {
    throw InputError(absl::StrFormat(
        "too little code to learn from: %d tokens in %d files, after some were held out; it takes %d "
        "tokens and a .c file to measure on. The shipped model already adapts to a project's names without training",
        dataset.token_count(), dataset.file_count(), kFewestTokens));
  }
  const ModelOutput output = prepare_output(arguments, sources);
  spdlog::info("learning from {} tokens in {} files, on {} threads", dataset.token_count(), dataset.file_count(),
               threads);

  Shape shape = arguments.shape;
  shape.parsed = !arguments.without_parser;
  Model start = arguments.from_scratch ? random_model(shape, arguments.seed)
                                       : load_with_speller(named_or_shipped_model(arguments.model));
  if (arguments.from_scratch)
    start.common = std::make_shared<CommonWords>(CommonWords::gather(dataset.codebases(), threads));

  ProgressDisplay display;
  TrainingOptions options = options_of(arguments, dataset, threads);
  options.checkpoint = output.checkpoint;
  options.stop = &interrupted;
  options.on_progress = [&](const TrainingProgress& progress) { display.show(progress); };
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int caught) {
      interrupted = true;
      std::signal(caught, SIG_DFL);  // A second one ends the program at once.
    });
  }
  Model trained = is_asked_for(arguments, "network") ? train(start, dataset, for_checks, options) : start;
  if (interrupted) spdlog::info("stopped early; the same command goes on from {}", options.checkpoint.string());
  if (!options.fine_tune) train_other_parts(trained, dataset, arguments, options);
  const std::shared_ptr<const Predictor> rival = rival_of(arguments, output, start);
  // As it will be read back, in half precision.
  if (!compare(rival, unpack_model(pack_model(trained, false)), dataset, for_table) && rival &&
      !(arguments.general && !arguments.out.empty())) {
    std::cout << "The new model is no better, so nothing was written.\n";
    return 0;
  }
  write_safetensors(pack_model(trained, false), output.path, output.permissions);
  std::cout << "Wrote " << printable(output.path.string()) << '\n';
  return 0;
}

}  // namespace foresee
