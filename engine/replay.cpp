#include "engine/replay.hpp"

#include "project/parallel.hpp"

namespace foresee {
namespace {

constexpr size_t kIdlePlaces = 10;  // In each file.
constexpr size_t kMostPassedOverCommits = 5000;

struct OrdinaryCommit {
  Commit commit;
  std::vector<Change> changes;
};

std::vector<OrdinaryCommit> choose_commits(const History& history, const ReplayOptions& options) {
  const std::vector<Commit> commits = history.commits(options.skip + options.commits + kMostPassedOverCommits);
  std::vector<OrdinaryCommit> chosen;
  for (size_t i = options.skip; i < commits.size() && chosen.size() < options.commits; ++i) {
    std::vector<Change> changes = history.ordinary_changes(commits[i]);
    if (!changes.empty()) chosen.push_back({commits[i], std::move(changes)});
  }
  return chosen;
}

// In a large project, only the files that are indexed for this path.
std::vector<SourceFile> files_near(const Index& index, const std::string& path) {
  std::vector<SourceFile> files;
  for (const size_t number : index.near_shards(path))
    std::ranges::copy(index.shards[number]->files, std::back_inserter(files));
  return files;
}

TypingReport replay_commit(Codebase codebase, std::span<const Change> changes, const OpenBuffer& open_buffer,
                           const KeyObserver& observer, const std::shared_ptr<DeclarationCache>& cache) {
  TypingReport report;
  std::optional<NewNames> new_names;
  for (const Change& change : changes) {
    const std::shared_ptr<const Index> index = index_near(codebase, change.path, cache);
    if (!new_names) new_names = find_new_names(changes, files_near(*index, change.path), *codebase.storage);
    Typist typist(open_buffer(index, change.path), observer);
    typist.look_through(change, kIdlePlaces);
    typist.make(change, *new_names);
    report += typist.report();
    codebase = with_change(std::move(codebase), change);
  }
  return report;
}

}  // namespace

ReplayReport replay(const History& history, const OpenBuffer& open_buffer, const ReplayOptions& options) {
  const std::vector<OrdinaryCommit> chosen = choose_commits(history, options);
  const auto cache = std::make_shared<DeclarationCache>();
  std::vector<TypingReport> parts(chosen.size());
  parallel_for(chosen.size(), core_count(), [&](size_t i) {
    parts[i] = replay_commit(history.before(chosen[i].commit), chosen[i].changes, open_buffer, options.observer, cache);
  });
  ReplayReport report{chosen.size()};
  for (const TypingReport& part : parts) report.typing += part;
  return report;
}

}  // namespace foresee
