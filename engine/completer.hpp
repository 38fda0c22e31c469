// What a transport may ask of the engine: text in, plain structs out. Every call is safe from any thread.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace foresee {

// The caller owns the texts, which may hold any bytes.
struct CompletionRequest {
  std::string_view prefix;
  std::string_view suffix;
  std::string_view
      path;  // Picks the project and the saved copy to leave out. Its links are followed, and it is never opened.
  int limit = 10;
  bool partial = true;  // The last token may be half typed.
  bool line = false;
  bool ghost = false;
  // The same stretch of the buffer before the user's latest edits. Without it, the saved copy stands in.
  std::optional<std::string_view> original;
  bool comments = true;  // The ghost may go on inside a comment.
};

struct RankedType {
  std::string_view type;  // Static text, as are `type` and `role` below.
  double probability = 0;
};

struct Suggestion {
  std::string text;
  std::string typed;  // The end of the prefix, which `text` replaces.
  std::string_view type;
  std::string_view role;  // Empty when unknown.
  std::string detail;     // The C type; empty when unknown.
  double probability = 0;
  bool needs_other_operator = false;  // A member that needs `->` for the `.` before it, or `.` for the `->`.
};

struct LinePrediction {
  std::string text;
  std::string ghost;  // The start of `text` that is likely enough to show unasked.
  double probability = 0;
};

// What an editor should show now. It goes in at the cursor as it is, and is often empty.
struct Ghost {
  std::string text;
  double probability = 0;  // That all of it is right.
};

struct Completion {
  std::vector<RankedType> types;
  std::vector<Suggestion> suggestions;
  std::optional<LinePrediction> line;
  std::optional<Ghost> ghost;  // When it is asked for.
};

struct ClassifiedToken {
  std::string_view type;
  std::string text;
  std::string_view role;
  size_t line = 1;
  size_t column = 1;  // In bytes.
};

struct IndexStatus {
  bool indexing = false;
  size_t projects = 0;
  size_t files_indexed = 0;
  size_t files_found = 0;
  std::string_view problem;  // Empty when all is well. Static text, which names no path, as is `model`.
  std::string_view model;    // Where it comes from: "project" if any project has its own, else "named" or "shipped".
};

class Completer {
 public:
  virtual ~Completer() = default;

  virtual Completion complete(const CompletionRequest& request) = 0;
  virtual std::vector<ClassifiedToken> classify(std::string_view text) = 0;
  virtual IndexStatus status() const = 0;
  // As in the status, but of the model that serves a buffer at this path.
  virtual std::string_view model_origin(std::string_view path) const = 0;

  // Starts indexing in the background. Throws a std::runtime_error that names the cause if the folder is unusable.
  virtual void add_project(const std::filesystem::path& folder) = 0;
  virtual void remove_project(const std::filesystem::path& folder) = 0;
  // Reads a project's file again, for file systems whose change events do not arrive.
  virtual void file_saved(const std::filesystem::path& file) = 0;
};

// For the protocols that take just one insertion.
inline std::string ghost_at(Completer& completer, CompletionRequest request) {
  request.limit = 1;
  request.ghost = true;
  return completer.complete(request).ghost.value_or(Ghost{}).text;
}

}  // namespace foresee
