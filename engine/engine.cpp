#include "engine/engine.hpp"

#include "engine/completion.hpp"
#include "platform/platform.hpp"
#include "project/saved_copy.hpp"

namespace foresee {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostSessions = 128;
constexpr size_t kMostKeptTokens = 600'000;

// A session keeps its index alive until it is next used, which must not hold many old ones in memory.
bool is_abandoned(const Session& session, const Index& newest) {
  constexpr std::chrono::seconds kLongestPause{20};
  return session.buffer().view().index().get() != &newest &&
         std::chrono::steady_clock::now() - session.used_at() > kLongestPause;
}

std::string normal_form(const fs::path& path) {
  std::string normal = path.lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return normal;
}

}  // namespace

Engine::Served::Served(const fs::path& folder, const ProjectOptions& options)
    : project(folder, options), given_root(normal_form(fs::absolute(folder))) {}

Engine::Engine(EngineOptions options)
    : options_(std::move(options)),
      models_(options_.model, !options_.prefer_project_models, options_.load),
      no_project_(index_of_no_project(options_.project)) {
  models_.choose("");
}

Completion Engine::complete(const CompletionRequest& request) try {
  auto [served, path] = locate(request.path);
  if (served && !path.empty()) served->project.focus(path);
  const std::shared_ptr<const Index> index = served ? served->project.index() : no_project_;
  if (served && path.empty()) path = find_saved_copy(*index, request.prefix);
  const std::shared_ptr<const Predictor> predictor = models_.choose(served ? served->project.root() : "").predictor;
  std::unique_ptr<Session> session = take_session(predictor, index, path, request.prefix);
  const bool is_new = session->buffer().text().empty();
  CompletionRequest allowed = request;
  allowed.comments &= options_.comments;
  Completion completion = complete_in(*session, allowed);
  keep_session(std::move(session));
  // Reading a buffer leaves much behind that its tables have outgrown.
  if (is_new && !path.empty()) release_free_memory();
  is_short_of_memory_ = false;
  return completion;
} catch (const std::exception& error) {
  if (is_out_of_memory(error)) is_short_of_memory_ = true;
  throw;
}

std::pair<std::shared_ptr<Engine::Served>, std::string> Engine::locate(std::string_view path) const {
  constexpr size_t kLongestPath = 4096;
  if (path.size() > kLongestPath) return {};
  std::shared_ptr<Served> only;
  if (!path.starts_with('/')) {
    const std::vector<std::shared_ptr<Served>> all = projects();
    if (all.size() != 1) return {nullptr, std::string(path)};
    only = all[0];
    if (path.empty()) return {only, ""};
  }
  const fs::path given = only ? fs::path(only->project.root()) / path : fs::path(path);
  // The index knows a file by where its links lead. One that leads out of every project belongs where it stands.
  std::error_code error;
  auto found = innermost_holder(normal_form(fs::weakly_canonical(given, error)));
  if (!found.first) found = innermost_holder(normal_form(given));
  if (!found.first) found.first = only;
  return found;
}

std::pair<std::shared_ptr<Engine::Served>, std::string> Engine::innermost_holder(const std::string& path) const {
  std::pair<std::shared_ptr<Served>, std::string> found(nullptr, path);
  size_t shortest_rest = SIZE_MAX;
  for (const std::shared_ptr<Served>& served : projects()) {
    for (const std::string* root : {&served->project.root(), &std::as_const(served->given_root)}) {
      if (!is_within(path, *root) || path.size() - root->size() >= shortest_rest) continue;
      shortest_rest = path.size() - root->size();
      found = {served, served->project.root() + path.substr(root->size())};
    }
  }
  return found;
}

std::vector<std::shared_ptr<Engine::Served>> Engine::projects() const {
  const std::scoped_lock lock(mutex_);
  return projects_;
}

std::unique_ptr<Session> Engine::take_session(const std::shared_ptr<const Predictor>& predictor,
                                              const std::shared_ptr<const Index>& index, const std::string& path,
                                              std::string_view prefix) {
  std::list<std::unique_ptr<Session>> outdated;  // Freed after the lock is.
  std::unique_ptr<Session> best;
  {
    const std::scoped_lock lock(mutex_);
    auto chosen = sessions_.end();
    // Buffers with no path are told apart by how they start.
    size_t longest = path.empty() ? std::min<size_t>(prefix.size() / 2, 4096) : 0;
    for (auto next = sessions_.begin(); next != sessions_.end();) {
      const auto session = next++;
      const Buffer& buffer = (*session)->buffer();
      if (buffer.view().index()->catalog->codebase().root != index->catalog->codebase().root) continue;
      if ((*session)->predictor() != predictor || is_abandoned(**session, *index)) {
        outdated.splice(outdated.end(), sessions_, session);
      } else if (buffer.view().path() == path) {
        const size_t same = path.empty() ? common_prefix_length(buffer.text(), prefix) : 0;
        if (same > longest || (same == longest && chosen == sessions_.end()))
          std::tie(chosen, longest) = std::pair(session, same);
      }
    }
    if (chosen != sessions_.end()) {
      best = std::move(*chosen);
      sessions_.erase(chosen);
    } else if (!path.empty() && capacity_ < kMostSessions) {
      const auto lately = std::chrono::steady_clock::now() - std::chrono::milliseconds(500);
      capacity_ += std::erase_if(dropped_paths_,
                                 [&](const auto& entry) { return entry.first == path && entry.second > lately; });
    }
  }
  if (!best) return std::make_unique<Session>(predictor, index, path);
  best->move_to(index);
  return best;
}

void Engine::keep_session(std::unique_ptr<Session> session) {
  std::list<std::unique_ptr<Session>> dropped;
  const std::scoped_lock lock(mutex_);
  if (!sessions_.empty()) sessions_.front()->rest();
  sessions_.push_front(std::move(session));
  size_t tokens = 0;
  auto end = std::next(sessions_.begin());
  for (size_t count = 1; end != sessions_.end() && count < capacity_; ++end, ++count) {
    tokens += (*end)->buffer().all_tokens().size() + (*end)->buffer().text().size() / 128;
    if (tokens > kMostKeptTokens) break;
  }
  dropped.splice(dropped.end(), sessions_, end, sessions_.end());
  for (const auto& each : dropped)
    dropped_paths_.emplace_front(each->buffer().view().path(), std::chrono::steady_clock::now());
  dropped_paths_.resize(std::min(dropped_paths_.size(), kMostSessions));
}

std::vector<ClassifiedToken> Engine::classify(std::string_view text) {
  const std::shared_ptr<Served> served = locate("").first;
  return classify_tokens(std::string(text), served ? served->project.index() : no_project_, "");
}

IndexStatus Engine::status() const {
  IndexStatus status{.problem = is_short_of_memory_ ? "out of memory" : "", .model = models_.choose("").origin};
  for (const std::shared_ptr<Served>& served : projects()) {
    const Project::Progress progress = served->project.progress();
    ++status.projects;
    status.indexing |= progress.indexing;
    status.files_indexed += progress.files_indexed;
    status.files_found += progress.files_found;
    if (!progress.problem.empty()) status.problem = progress.problem;
    if (status.model == "shipped") status.model = models_.choose(served->project.root()).origin;
  }
  return status;
}

std::string_view Engine::model_origin(std::string_view path) const {
  const std::shared_ptr<Served> served = locate(path).first;
  return models_.choose(served ? served->project.root() : "").origin;
}

void Engine::add_project(const fs::path& folder) {
  const std::string root = checked_folder(folder);
  const std::scoped_lock lock(mutex_);
  if (std::ranges::none_of(projects_, [&](const auto& served) { return served->project.root() == root; })) {
    projects_.push_back(std::make_shared<Served>(folder, options_.project));
  }
}

void Engine::remove_project(const fs::path& folder) {
  const std::string root = normal_form(fs::absolute(folder));
  std::shared_ptr<Served> removed;  // Its thread is joined after the lock is freed.
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(
      projects_, [&](const auto& served) { return served->given_root == root || served->project.root() == root; });
  if (found == projects_.end()) return;
  removed = *found;
  projects_.erase(found);
  models_.forget(removed->project.root());
  sessions_.remove_if([&](const auto& session) {
    return session->buffer().view().index()->catalog->codebase().root == removed->project.root();
  });
}

void Engine::file_saved(const fs::path& file) {
  if (const auto [served, path] = locate(file.string()); served) served->project.file_changed(path);
}

std::vector<ClassifiedToken> classify_tokens(const std::string& text, std::shared_ptr<const Index> index,
                                             std::string path) {
  ProjectView view(std::move(index), std::move(path));
  const std::vector<Token> tokens = lex(text);
  const Annotations annotations = annotate({text, tokens}, &view);
  std::vector<ClassifiedToken> classified;
  classified.reserve(tokens.size());
  LineCounter lines(text);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const auto [line, column] = lines.locate(tokens[i].byte_offset);
    const Role role = tokens[i].type == TokenType::Identifier ? annotations.roles[i] : Role::Unknown;
    classified.push_back({name_of(tokens[i].type), std::string(tokens[i].text(text)), name_of(role), line, column});
  }
  return classified;
}

std::shared_ptr<const Index> index_of_no_project(const ProjectOptions& options) {
  return index_near({.flags = read_build_flags("", options.include_folders, options.compile_commands)}, "");
}

}  // namespace foresee
