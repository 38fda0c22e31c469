// A programmer who makes changes key by key, takes what is offered whenever it is right, and keeps count.
// Comments, strings and line breaks are typed too. Indentation and deleting cost nothing.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <functional>

#include "engine/completer.hpp"
#include "engine/evaluation.hpp"
#include "project/history.hpp"

namespace foresee {

// What a character belongs to. A name is new at its first use only.
enum class TextKind : uint8_t { Code, Comment, String, NewName };

struct Keystroke {
  enum class Moment : uint8_t { Typing, Finished, Idle };

  const CompletionRequest& request;
  const Completion& completion;
  std::string_view wanted;  // The rest of the edit. It is empty unless the moment is Typing, and any ghost is wrong.
  Moment moment;
  TextKind kind;   // Of the first character wanted.
  bool is_judged;  // There is a ghost, and it counts in `right`: a wrong one that stays as its start is typed counts
                   // once.
};

using Ask = std::function<Completion(const CompletionRequest&)>;
using KeyObserver = std::function<void(const Keystroke&)>;
using NewNames = absl::flat_hash_set<std::string>;

// docs/training.md defines the figures.
struct TypingReport {
  std::map<std::string, Rate> figures;
  std::array<Report::Bin, Report::kBins> calibration;  // Of the ghosts that are judged.

  void operator+=(const TypingReport& other);
};

class Typist {
 public:
  explicit Typist(Ask ask, KeyObserver observer = {}) : ask_(std::move(ask)), observer_(std::move(observer)) {}

  // Puts the cursor at some places within the lines of the file as it stands before the change, and types nothing.
  void look_through(const Change& change, size_t place_count);
  // Makes each edit, from the top. Names leave `new_names` as they are typed.
  void make(const Change& change, NewNames& new_names);

  const TypingReport& report() const { return report_; }

 private:
  void type_in(const Change& change, std::string prefix, std::string_view suffix, std::string_view text,
               const std::vector<TextKind>& kinds);
  void note(const Keystroke& key);

  Ask ask_;
  KeyObserver observer_;
  TypingReport report_;
};

// The words that the changes type and that none of `files` has, even in a comment.
NewNames find_new_names(std::span<const Change> changes, std::span<const SourceFile> files, const Storage& storage);

}  // namespace foresee
