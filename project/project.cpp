#include "project/project.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "lexer/lexer.hpp"
#include "platform/platform.hpp"
#include "project/imports.hpp"
#include "project/parallel.hpp"

namespace foresee {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMostFoci = 4;
// Requests can name any number of headers.
constexpr size_t kMostLookups = 200'000;
// Measured on Linux and nginx, and used until a shard has been built.
constexpr uint64_t kStatisticsBytesPerSourceByte = 11;

uint64_t statistics_cost(std::span<const SourceFile> files) {
  uint64_t bytes = 0;
  for (const SourceFile& file : files) bytes += file.size * kStatisticsBytesPerSourceByte;
  return bytes;
}

}  // namespace

Project::Project(const std::filesystem::path& root, ProjectOptions options,
                 const std::shared_ptr<const Storage>& storage)
    : options_(std::move(options)),
      rule_lookups_(std::make_shared<LookupLog>(storage, [this] { wake(); })),
      lookups_(std::make_shared<LookupLog>(storage, [this] { wake(); })),
      walker_(root, rule_lookups_) {
  Codebase unread{.root = walker_.root(), .flags = read_build_flags("", options_.include_folders)};
  published_ = std::make_shared<const Index>(Index{std::make_shared<const Catalog>(std::move(unread))});
  thread_ = std::thread([this] { run(); });
}

Project::~Project() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  stopped_.notify_all();
  wake();
  thread_.join();
  lookups_->stop_reporting();
}

std::shared_ptr<const Index> Project::index() const {
  const std::scoped_lock lock(mutex_);
  return published_;
}

Project::Progress Project::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void Project::focus(std::string_view path) {
  const std::scoped_lock lock(mutex_);
  if (!foci_.empty() && foci_.front() == path) return;
  std::erase(foci_, path);
  foci_.emplace_front(path);
  foci_.resize(std::min(foci_.size(), kMostFoci));
  wake();
}

void Project::file_changed(std::string_view path) {
  const std::scoped_lock lock(mutex_);
  saved_folders_.emplace(folder_of(path));
  wake();
}

void Project::wake() {
  woken_ = true;
  watcher_.wake();
}

void Project::run() {
  lower_thread_priority();
  for (std::chrono::seconds pause = 1s; !stopping_; pause = std::min(2 * pause, 16s)) {
    try {
      follow_changes();
    } catch (const std::exception& error) {
      pause_after(error, pause);
    }
  }
}

// The index that was last published serves meanwhile. Nothing here may need memory.
void Project::pause_after(const std::exception& error, std::chrono::seconds pause) {
  draft_ = {};
  release_free_memory();
  const std::string_view problem = is_out_of_memory(error) ? "out of memory while indexing" : "indexing failed";
  if (progress().problem != problem) spdlog::error("{}: {} ({}); trying again", root(), problem, error.what());
  std::unique_lock lock(mutex_);
  progress_.problem = problem;
  stopped_.wait_for(lock, pause, [&] { return stopping_.load(); });
}

void Project::follow_changes() {
  start_over();
  while (!stopping_) {
    const bool built = build_next_shard();
    if (!built && draft_changed_) {
      publish(false);
      read_included_headers();
      cache_->drop_unused(root());
      release_free_memory();
    }
    Changes changes = watcher_.take_changes();
    const bool is_idle = !built && !changes.everything && changes.folders.empty() && changes.paths.empty();
    // After the events are taken, since that also takes the signal of a wake().
    if (!woken_.exchange(false) && is_idle) {
      watcher_.wait();
      std::this_thread::sleep_for(20ms);  // A save is several events, and a checkout is thousands.
    } else if (changes.everything || lookups_->size() > kMostLookups) {
      start_over();
    } else {
      apply(std::move(changes));
    }
  }
}

// Trusts nothing that was noted or watched before. Shards whose files are as they were stay.
void Project::start_over() {
  watcher_.forget_paths();
  rule_lookups_->clear();
  lookups_->clear();
  rule_lookups_->locate(root());  // A folder above it may be replaced.
  apply({.everything = true});
}

void Project::apply(Changes changes) {
  {
    const std::scoped_lock lock(mutex_);
    changes.folders.merge(std::exchange(saved_folders_, {}));
  }
  for (LookupLog* const log : {rule_lookups_.get(), lookups_.get()}) {
    for (const std::string& path : log->take_new_paths()) {
      watcher_.watch_path(path);
      changes.paths.insert(path);  // It may have changed before the watch began.
    }
  }
  const bool rules_changed = rule_lookups_->has_changed(changes.paths) || changes.everything;
  const bool lookups_changed = lookups_->has_changed(changes.paths) || changes.everything;
  if (!rules_changed && !lookups_changed && changes.folders.empty()) return;

  if (rules_changed) changes.folders = {root()};
  for (const std::string& folder : changes.folders) {
    walker_.scan(folder, rules_changed, [&](const std::string& listed) {
      watcher_.watch_folder(listed);
      return !stopping_;
    });
  }
  watcher_.keep_only_folders([&](const std::string& folder) { return walker_.knows(folder); });
  // A new folder in the root may be a build's.
  if (lookups_changed || changes.folders.contains(root())) {
    flags_ = read_build_flags(root(), options_.include_folders, options_.compile_commands, *lookups_);
  }
  Codebase codebase = walker_.codebase(flags_);
  codebase.storage = lookups_;
  const Codebase* const old = draft_.catalog ? &draft_.catalog->codebase() : nullptr;
  if (lookups_changed || old == nullptr || old->files != codebase.files || old->flags != codebase.flags ||
      old->ignored_folders != codebase.ignored_folders || old->large_headers != codebase.large_headers ||
      old->ignored_headers != codebase.ignored_headers) {
    replace_codebase(std::move(codebase));
  }
}

// A shard whose files have changed stays in use until it has been rebuilt.
void Project::replace_codebase(Codebase codebase) {
  const Index old = std::exchange(draft_, {std::make_shared<const Catalog>(std::move(codebase), cache_)});
  stale_.clear();
  runs_ = partition_files(draft_.catalog->codebase().files);
  size_t next_old = 0;
  for (const std::span<const SourceFile> files : runs_) {
    while (next_old < old.shards.size() && old.shards[next_old]->files.back().path < files.front().path) ++next_old;
    const bool overlaps = next_old < old.shards.size() && old.shards[next_old]->files.front().path <= files.back().path;
    draft_.shards.push_back(overlaps ? old.shards[next_old++]
                                     : std::make_shared<const Shard>(Shard{{files.begin(), files.end()}}));
    stale_.push_back(!std::ranges::equal(draft_.shards.back()->files, files));
  }
  draft_changed_ = true;
}

// Each shard with what it should hold, the most urgent first.
std::vector<std::pair<size_t, Project::Level>> Project::plan() {
  std::deque<std::string> foci;
  {
    const std::scoped_lock lock(mutex_);
    foci = foci_;
  }
  if (foci.empty()) foci.push_back(root() + "/");
  std::vector<size_t> order;
  for (const std::string& focus : foci) {
    for (const size_t number : draft_.near_shards(focus)) {
      if (std::ranges::find(order, number) == order.end()) order.push_back(number);
    }
  }
  const size_t near_count = order.size();
  for (const size_t number : draft_.shards_by_nearness(foci.front())) {
    if (std::find(order.begin(), order.begin() + static_cast<ptrdiff_t>(near_count), number) ==
        order.begin() + static_cast<ptrdiff_t>(near_count))
      order.push_back(number);
  }

  const uint64_t share = options_.memory_bytes / 2;
  const bool all_fit = statistics_cost(draft_.catalog->codebase().files) <= share;
  if (!all_fit && order.size() > 1 && !std::exchange(said_memory_is_short_, true)) {
    spdlog::warn(
        "{} does not fit in {} MiB: folders far from the open files keep only their declarations (see --memory)",
        root(), options_.memory_bytes >> 20);
  }
  std::vector<std::pair<size_t, Level>> levels;
  uint64_t used = 0;
  for (const size_t number : order) {
    const Shard& shard = *draft_.shards[number];
    const uint64_t cost = statistics_cost(runs_[number]);
    Level level = used < options_.memory_bytes ? Level::Declarations : Level::Nothing;
    if (all_fit || levels.empty() || (levels.size() < near_count && used + cost <= share)) level = Level::Statistics;
    used += (level == Level::Statistics ? cost : 0) +
            (level != Level::Nothing && shard.exports ? shard.exports->memory_bytes() : 0);
    levels.emplace_back(number, level);
  }
  return levels;
}

// Gives false if nothing was left to build.
bool Project::build_next_shard() {
  const std::vector<std::pair<size_t, Level>> levels = plan();
  const auto level_of = [](const Shard& shard) {
    return shard.statistics ? Level::Statistics : shard.exports ? Level::Declarations : Level::Nothing;
  };
  for (const auto& [number, level] : levels) {
    const Shard& shard = *draft_.shards[number];
    if (level >= level_of(shard) && !(level == Level::Nothing && stale_[number])) continue;
    const bool keeps = level == Level::Declarations;
    draft_.shards[number] = std::make_shared<const Shard>(keeps ? Shard{shard.files, shard.exports}
                                                                : Shard{{runs_[number].begin(), runs_[number].end()}});
    stale_[number] = stale_[number] && keeps;
    draft_changed_ = true;
  }
  const auto next = std::ranges::find_if(levels, [&](const auto& entry) {
    return stale_[entry.first] || entry.second > level_of(*draft_.shards[entry.first]);
  });
  if (next == levels.end()) return false;
  {
    const std::scoped_lock lock(mutex_);
    progress_.indexing = true;
    progress_.files_found = draft_.catalog->codebase().files.size();
  }
  const auto [number, level] = *next;
  draft_.shards[number] = std::make_shared<const Shard>(
      build_shard(*draft_.catalog, runs_[number], level == Level::Statistics, core_count()));
  stale_[number] = false;
  // Each new index makes the open buffers start over, so distant shards are published in batches.
  if (std::cmp_less(next - levels.begin(), Index::kNearShards) || std::chrono::steady_clock::now() - published_at_ > 5s)
    publish(true);
  draft_changed_ = true;
  return true;
}

void Project::publish(bool indexing) {
  Progress progress{indexing, 0, draft_.catalog->codebase().files.size()};
  for (const auto& shard : draft_.shards) progress.files_indexed += shard->exports ? shard->files.size() : 0;
  std::shared_ptr<const Index> index = std::make_shared<const Index>(draft_);
  published_at_ = std::chrono::steady_clock::now();
  draft_changed_ = false;
  const std::scoped_lock lock(mutex_);
  if (published_->catalog != index->catalog || published_->shards != index->shards) published_.swap(index);
  if (indexing) progress.problem = progress_.problem;
  progress_ = progress;
}

// So that the first request in a file finds its headers read. A source that names no new header is likely to need no
// new reading either.
void Project::read_included_headers() {
  constexpr size_t kMostSources = 100;
  if (draft_.shards.size() > Index::kNearShards) return;
  std::set<std::string_view> seen;
  size_t sources = 0;
  for (const auto& shard : draft_.shards) {
    for (size_t file = 0; shard->exports && file < shard->files.size() && sources < kMostSources; ++file) {
      const Declarations& declarations = shard->exports->of_file(file);
      const size_t known = seen.size();
      if (stopping_ || is_header_name(shard->files[file].path)) continue;
      seen.insert(declarations.includes.begin(), declarations.includes.end());
      if (seen.size() == known || !read_sources_.emplace(shard->files[file].path).second) continue;
      Imports imports(draft_.catalog, shard->files[file].path);
      const std::string text = lookups_->read(shard->files[file].path);
      read_declarations({text, lex(text)}, &imports);
      ++sources;
    }
  }
}

}  // namespace foresee
