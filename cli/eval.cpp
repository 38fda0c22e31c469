// The command `eval`.
#include <absl/strings/str_format.h>
#include <spdlog/spdlog.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/html_report.hpp"
#include "cli/lone_buffer.hpp"
#include "cli/terminal.hpp"
#include "engine/completion.hpp"
#include "engine/replay.hpp"
#include "project/corpus.hpp"
#include "project/safe_file.hpp"

namespace foresee {
namespace {

using Rates = std::map<std::string, Rate>;
using Bins = std::array<Report::Bin, Report::kBins>;

void print_rates(const char* title, const Rates& rates, bool by_count) {
  constexpr size_t kMostRows = 20;
  std::vector<std::pair<std::string, Rate>> rows(rates.begin(), rates.end());
  if (by_count) {
    std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.second.count; });
    rows.resize(std::min(rows.size(), kMostRows));
  }
  std::cout << title << '\n';
  for (const auto& [name, rate] : rows)
    std::cout << absl::StrFormat("  %-38s %6.1f  of %d\n", name, 100 * rate.mean(), rate.count);
}

void print_report(const Report& report) {
  print_rates("figures:", report.figures, false);
  print_rates("token@1 by type:", report.by_type, true);
  print_rates("name@1 by role:", report.by_role, true);
  print_rates("misses by cause:", report.misses, false);
  std::cout << "calibration, as probability given and share right:\n  between tokens   inside a name\n";
  for (int bin = 0; bin < Report::kBins; ++bin) {
    for (const Bins* bins : {&report.calibration, &report.typed_calibration}) {
      std::cout << absl::StrFormat("  %6.1f %6.1f  ", 100 * (*bins)[bin].claimed.mean(),
                                   100 * (*bins)[bin].right.mean());
    }
    std::cout << '\n';
  }
}

void print_replay(const ReplayReport& report) {
  print_rates(absl::StrFormat("replay of %d commits:", report.commits).c_str(), report.typing.figures, false);
  std::cout << "calibration of the ghost, as probability given and share right:\n";
  for (const auto& [claimed, right] : report.typing.calibration) {
    if (right.count > 0)
      std::cout << absl::StrFormat("  %6.1f %6.1f  of %d\n", 100 * claimed.mean(), 100 * right.mean(), right.count);
  }
}

double percent(const Rate& rate) { return std::round(10000 * rate.mean()) / 100; }

nlohmann::json to_json(const Bins& bins) {
  nlohmann::json out;
  for (const auto& [claimed, right] : bins)
    out.push_back({{"given", percent(claimed)}, {"right", percent(right)}, {"count", right.count}});
  return out;
}

nlohmann::json to_json(const ReplayReport& report) {
  nlohmann::json out = {{"commits", report.commits}, {"calibration", to_json(report.typing.calibration)}};
  for (const auto& [name, rate] : report.typing.figures) out[name] = percent(rate);
  return out;
}

nlohmann::json to_json(const Report& report) {
  nlohmann::json out = {{"files", report.files.size()}};
  for (const auto& [name, rate] : report.figures) out[name] = percent(rate);
  for (const auto& [title, rates] :
       {std::pair("by_type", &report.by_type), {"by_role", &report.by_role}, {"misses", &report.misses}}) {
    for (const auto& [name, rate] : *rates) out[title][name] = {{"percent", percent(rate)}, {"count", rate.count}};
  }
  out["calibration"] = to_json(report.calibration);
  out["typed_calibration"] = to_json(report.typed_calibration);
  return out;
}

// Of the inputs that are checkouts, together. A corpus file has no history, even if its folders are still there.
ReplayReport replay_inputs(const Arguments& arguments, std::span<const Codebase> codebases,
                           const std::shared_ptr<const Predictor>& predictor) {
  const OpenBuffer open_buffer = [&](std::shared_ptr<const Index> index, const std::string& path) {
    return [session = std::make_shared<Session>(predictor, std::move(index), path)](const CompletionRequest& request) {
      return complete_in(*session, request);
    };
  };
  ReplayReport sum;
  for (const std::string& input : arguments.inputs) {
    if (arguments.commits == 0 || !std::filesystem::is_directory(input)) continue;
    const auto codebase = std::ranges::find(codebases, checked_folder(input), &Codebase::root);
    const std::shared_ptr<const History> history = codebase == codebases.end() ? nullptr : History::open(*codebase);
    if (!history) continue;
    spdlog::info("replaying the latest commits of {}", printable(input));
    const ReplayReport part = replay(*history, open_buffer, {arguments.commits, arguments.skipped_commits});
    if (part.commits == 0) spdlog::warn("{} has no commit that is small enough to replay", printable(input));
    sum.commits += part.commits;
    sum.typing += part.typing;
  }
  return sum;
}

}  // namespace

int run_eval(const Arguments& arguments) {
  std::vector<Codebase> codebases =
      open_inputs(arguments.inputs, arguments.project.include_folders, arguments.project.compile_commands);
  const bool is_one_folder = arguments.inputs.size() == 1 && std::filesystem::is_directory(arguments.inputs[0]);
  const auto predictor = model_for(arguments, is_one_folder ? codebases[0].root : "").predictor;
  const ReplayReport replayed = replay_inputs(arguments, codebases, predictor);
  const std::vector<HeldOutFile> files = hold_out(codebases, kHeldOutShare, kMostHeldOut);
  if (files.empty()) throw InputError("there are no .c files to measure on");
  const Report report = evaluate(predictor, codebases, files, {arguments.positions});
  if (arguments.json) {
    nlohmann::json out = to_json(report);
    if (replayed.commits > 0) out["replay"] = to_json(replayed);
    std::cout << out.dump() << '\n';
  } else {
    print_report(report);
    if (replayed.commits > 0) print_replay(replayed);
  }
  if (arguments.html.empty()) return 0;
  constexpr uint64_t kMostShownBytes = 200'000;
  size_t shown = 0;
  for (uint64_t bytes = 0; shown < files.size() && bytes < kMostShownBytes; ++shown) bytes += files[shown].file.size;
  SafeFile page(arguments.html);
  page.write(html_report(
      report,
      evaluate(predictor, codebases, std::span(files).first(shown), {.positions = 0, .tokens_only = true}).files));
  page.commit();
  return 0;
}

}  // namespace foresee
