#include "project/history.hpp"

#include <gmock/gmock.h>

#include "project/parallel.hpp"
#include "project/walker.hpp"
#include "tests/support/checkout.hpp"

namespace foresee {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

class Histories : public testing::Test {
 protected:
  std::shared_ptr<const History> open(const std::string& folder = "") const {
    return History::open(open_codebase(checkout.path(folder), {}));
  }
  Commit latest() const { return open()->commits(1).at(0); }

  auto at(const std::string& name) const { return Field(&SourceFile::path, checkout.path(name)); }

  std::vector<Change> ordinary_changes_of(const std::string& before, const std::string& after) const {
    checkout.write("a.c", before);
    checkout.commit();
    checkout.write("a.c", after);
    checkout.commit();
    return open()->ordinary_changes(latest());
  }

  ScratchCheckout checkout;
};

TEST_F(Histories, NeedACommitWithAParent) {
  const ScratchFolder plain;
  EXPECT_EQ(History::open(open_codebase(plain.path(), {})), nullptr);
  EXPECT_EQ(History::open({}), nullptr);
  EXPECT_EQ(open(), nullptr);
  checkout.write("a.c", "int a;\n");
  checkout.commit();
  EXPECT_EQ(open(), nullptr);
  checkout.write("a.c", "int b;\n");
  checkout.commit();
  EXPECT_NE(open(), nullptr);
}

TEST_F(Histories, ListTheLatestCommitsThatAreNoMerges) {
  checkout.write("a.c", "int a;\n");
  const std::string first = checkout.commit();
  checkout.git("checkout -q -b side");
  checkout.write("b.c", "int b;\n");
  const std::string second = checkout.commit();
  checkout.git("checkout -q main");
  checkout.git("merge -q --no-ff -m merge side");
  checkout.write("a.c", "int c;\n");
  const std::string last = checkout.commit();
  const std::vector<Commit> commits = open()->commits(10);
  ASSERT_THAT(commits, ElementsAre(Field(&Commit::id, last), Field(&Commit::id, second)));
  EXPECT_EQ(commits[1].parent_id, first);
  EXPECT_EQ(open()->commits(1).size(), 1);
}

TEST_F(Histories, GiveTheModifiedSourcesUnderTheRoot) {
  for (const char* name : {"a.c", "gone.c", "notes.txt", "lib/b.h", "lib/same.c"}) checkout.write(name, "int a;\n");
  checkout.commit();
  for (const char* name : {"a.c", "new.c", "notes.txt", "lib/b.h"}) checkout.write(name, "int b;\n");
  checkout.git("rm -q gone.c");
  checkout.commit();
  EXPECT_THAT(open()->modified_paths(latest()), ElementsAre(checkout.path("a.c"), checkout.path("lib/b.h")));
  EXPECT_THAT(open("lib")->modified_paths(latest()), ElementsAre(checkout.path("lib/b.h")));
  EXPECT_THAT(open("lib")->before(latest()).files, ElementsAre(at("lib/b.h"), at("lib/same.c")));
  EXPECT_EQ(open("lib")->change(latest(), checkout.path("a.c")).before, "");
  const Change change = open("lib")->change(latest(), checkout.path("lib/b.h"));
  EXPECT_EQ(change.before, "int a;\n");
  EXPECT_THAT(change.edits, ElementsAre(TextEdit{4, 5, "b"}));
}

TEST_F(Histories, ShowTheCodebaseAsItStood) {
  checkout.write(".gitignore", "config.h\n");
  const std::string generated = checkout.write("config.h", "#define FAST 1\n");
  checkout.write("a.c", "\xEF\xBB\xBFint old;\n");
  checkout.write("same.c", "int same;\n");
  checkout.commit();
  const std::string later = checkout.write("later.h", "int later;\n");
  checkout.write("a.c", "int fresh;\n");
  checkout.commit();
  checkout.write("a.c", "int fresher;\n");
  checkout.commit();

  const std::vector<Commit> commits = open()->commits(2);
  const Codebase first = open()->before(commits[1]), second = open()->before(commits[0]);
  ASSERT_THAT(first.files, ElementsAre(at("a.c"), at("same.c")));
  ASSERT_THAT(second.files, ElementsAre(at("a.c"), at("later.h"), at("same.c")));
  EXPECT_NE(first.files[0].version, second.files[0].version);
  EXPECT_EQ(first.files[1], second.files[2]);
  EXPECT_EQ(first.storage->read(checkout.path("a.c")), "int old;\n");
  EXPECT_EQ(first.storage->locate(checkout.path("a.c")), first.files[0]);
  EXPECT_EQ(first.storage->locate(later), std::nullopt);
  EXPECT_EQ(first.storage->read(later), "");
  EXPECT_THAT(first.storage->list(checkout.path()), testing::Not(testing::Contains("later.h")));
  EXPECT_EQ(first.storage->read(generated), "#define FAST 1\n");

  const Codebase saved = with_change(first, open()->change(commits[1], checkout.path("a.c")));
  EXPECT_EQ(saved.storage->read(checkout.path("a.c")), "int fresh;\n");
  EXPECT_NE(saved.files[0].version, first.files[0].version);
  EXPECT_EQ(saved.storage->locate(checkout.path("a.c")), saved.files[0]);
}

TEST_F(Histories, GiveNothingThatIsExcludedToday) {
  const std::vector<std::string> names = {"a.c", "keys.h", "private/b.c", "untracked.h"};
  for (const std::string& name : names) checkout.write(name, "int secret;\n");
  checkout.commit();
  for (const std::string& name : names) checkout.write(name, "int other;\n");
  checkout.commit();
  const Commit commit = latest();
  checkout.git("rm -qr private untracked.h");
  checkout.write(".gitignore", "untracked.h\n");
  checkout.write(".foreseeignore", "keys.h\nprivate/\n");

  const std::shared_ptr<const History> history = open();
  EXPECT_THAT(history->modified_paths(commit), ElementsAre(checkout.path("a.c")));
  const Codebase past = history->before(commit);
  EXPECT_THAT(past.files, ElementsAre(at("a.c")));
  for (const std::string& name : std::span(names).subspan(1)) {
    EXPECT_EQ(history->change(commit, checkout.path(name)).before, "") << name;
    EXPECT_NE(past.storage->read(checkout.path(name)), "int secret;\n") << name;
  }
}

TEST_F(Histories, GiveFilesThatHaveGoneButNoneThatWasHeldOut) {
  for (const char* text : {"int a;\n", "int b;\n"}) {
    for (const char* name : {"held.c", "old/gone.c", "table.inc"}) checkout.write(name, text);
    checkout.commit();
  }
  checkout.git("rm -qr old");
  Codebase codebase = open_codebase(checkout.path(), {});
  codebase.files.clear();
  const std::shared_ptr<const History> history = History::open(codebase);
  EXPECT_THAT(history->modified_paths(latest()), ElementsAre(checkout.path("old/gone.c")));
  EXPECT_THAT(history->before(latest()).files, ElementsAre(at("old/gone.c")));
  EXPECT_EQ(history->before(latest()).storage->read(checkout.path("table.inc")), "int a;\n");
}

TEST_F(Histories, TypeHeadersFirstAndLeaveOutBlanks) {
  checkout.write("z.h", "int f(void);\n");
  const std::vector<Change> changes = ordinary_changes_of("  int a;\nint b;\nint c;\n", "int a;\nint b;\nint d;\n");
  ASSERT_EQ(changes.size(), 1);
  EXPECT_THAT(changes[0].edits, ElementsAre(Field(&TextEdit::text, "d")));
  checkout.write("z.h", "int g(void);\n");
  checkout.write("a.c", "int e;\n");
  checkout.commit();
  EXPECT_THAT(open()->ordinary_changes(latest()),
              ElementsAre(Field(&Change::path, checkout.path("z.h")), Field(&Change::path, checkout.path("a.c"))));
}

TEST_F(Histories, CallNoCommitOrdinaryThatNobodyTyped) {
  const std::string moved = "int a_line_that_moves;\n", rest = "int a;\nint b;\n";
  EXPECT_THAT(ordinary_changes_of(moved + rest, rest + moved), IsEmpty());
  EXPECT_THAT(ordinary_changes_of(moved + rest, rest), IsEmpty());
  EXPECT_THAT(ordinary_changes_of(moved, sample_source(1, 3) + moved + sample_source(2, 4)), IsEmpty());
  for (const char* text : {"int a;\n", "int b;\n"}) {
    for (int number = 0; number < 7; ++number) checkout.write(std::to_string(number) + ".c", text);
    checkout.commit();
  }
  EXPECT_THAT(open()->ordinary_changes(latest()), IsEmpty());
}

TEST_F(Histories, AreReadFromSeveralThreads) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    checkout.write("a.c", sample_source(seed, 2));
    checkout.commit();
  }
  checkout.git("gc -q");
  const std::shared_ptr<const History> history = open();
  parallel_for(64, 4, [&](size_t job) {
    const Commit commit = history->commits(4).at(job % 4);
    const Change change = history->change(commit, history->modified_paths(commit).at(0));
    EXPECT_EQ(history->before(commit).storage->read(change.path), sample_source(3 - job % 4, 2));
    EXPECT_EQ(apply_edits(change.before, change.edits), sample_source(4 - job % 4, 2));
  });
}

}  // namespace
}  // namespace foresee
