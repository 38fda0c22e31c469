// A codebase's past, from the git checkout that holds it: what each commit changed, and how things stood before it.
// Safe from any thread. Only files under the codebase's root come out of it, and none that today's ignore rules
// exclude.
#pragma once

#include "project/codebase.hpp"
#include "project/text_edits.hpp"

namespace foresee {

struct Commit {
  std::string id;  // In hexadecimal.
  std::string parent_id;
};

// What a commit did to one file.
struct Change {
  std::string path;
  std::string before;
  std::vector<TextEdit> edits;
};

class History {
 public:
  // Null if the root lies in no checkout, or if no commit there has a parent.
  static std::shared_ptr<const History> open(const Codebase& codebase);

  const Codebase& present() const;
  // Up to `most` of the commits that have just one parent, newest first. It reads no file.
  std::vector<Commit> commits(size_t most) const;
  // The sources that the commit changed, and neither added nor removed, in order. It reads none of them.
  std::vector<std::string> modified_paths(const Commit& commit) const;
  // With all its edits, typed or not.
  Change change(const Commit& commit, const std::string& path) const;
  // The changes of an ordinary commit, one small enough to have been typed, in the order of typing: headers first.
  // They hold only the edits that are typed. Empty for any other commit.
  std::vector<Change> ordinary_changes(const Commit& commit) const;
  // The codebase at the commit's parent. What git does not keep, such as a generated header, is read as it is today.
  Codebase before(const Commit& commit) const;

  class Repository;
  explicit History(std::shared_ptr<const Repository> repository) : repository_(std::move(repository)) {}

 private:
  std::shared_ptr<const Repository> repository_;
};

// The codebase once the change has been made and saved.
Codebase with_change(Codebase codebase, const Change& change);

}  // namespace foresee
