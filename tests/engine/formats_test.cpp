// Stored files go on giving the answers that they gave when their format was released. tests/formats/1 has the model of
// foresee 0.1.0, a corpus that 0.1.0 wrote, and what its daemon answered in that corpus's pool.c.
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include "engine/completion.hpp"
#include "project/corpus.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

const std::string kFolder = FORESEE_SOURCE_DIR "/tests/formats/1/";

// Gives by how much each stored probability differs from the one that comes now.
std::vector<double> differences(const std::shared_ptr<const Predictor>& predictor) {
  const Codebase codebase = read_corpus(kFolder + "project.corpus").at(0);
  const std::string path = codebase.root + "/pool.c";
  const std::string text = codebase.storage->read(path);
  Session session(predictor, index_near(codebase, path), path);
  std::vector<double> found;
  const std::string answers = read_file(kFolder + "answers.tsv");
  for (const std::string_view row : absl::StrSplit(answers, '\n', absl::SkipEmpty())) {
    // The cursor, `partial`, whether the lines below were sent, the list, an entry, and its probability.
    const std::vector<std::string> cells = absl::StrSplit(row, '\t');
    const size_t cursor = std::stoul(cells[0]);
    const Completion completion =
        complete_in(session, {.prefix = std::string_view(text).substr(0, cursor),
                              .suffix = cells[2] == "1" ? std::string_view(text).substr(text.find('\n', cursor)) : "",
                              .partial = cells[1] == "1"});
    double probability = 0;
    for (const RankedType& type : completion.types)
      probability += cells[3] == "type" && type.type == cells[4] ? type.probability : 0;
    for (const Suggestion& token : completion.suggestions)
      probability += cells[3] == "token" && token.text == cells[4] ? token.probability : 0;
    found.push_back(std::abs(probability - std::stod(cells[5])));
  }
  return found;
}

TEST(FirstFormat, GivesTheAnswersOfItsRelease) {
  const std::vector<double> found = differences(std::make_shared<Predictor>(load_model(kFolder + "model.safetensors")));
  EXPECT_EQ(found.size(), 2439);
  EXPECT_LT(std::ranges::max(found), 0.001);
}

}  // namespace
}  // namespace foresee
