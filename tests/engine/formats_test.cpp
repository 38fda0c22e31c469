// Stored files go on giving the answers that they gave when their format was released. tests/formats/1 has the model of
// foresee 0.1.0, a corpus that 0.1.0 wrote, and what its daemon answered in that corpus's pool.c.
// tests/formats/2 has the first model of format 2, and what each of its parts answered during edits to the same file.
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include <iterator>
#include <numeric>
#include <set>

#include "engine/completion.hpp"
#include "engine/spelling.hpp"
#include "project/corpus.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

const std::string kFolder = FORESEE_SOURCE_DIR "/tests/formats/1/";

constexpr double kTolerance = 0.001;

// In full precision the saved copy is no original, since what it seems to have deleted would be further candidates.
// Gives by how much each stored probability differs from the one that comes now, up to the first that is past `enough`.
std::vector<double> differences(Model model, Precision precision, double enough = 1) {
  const Codebase codebase = read_corpus(kFolder + "project.corpus").at(0);
  const std::string path = codebase.root + "/pool.c";
  const std::string text = codebase.storage->read(path);
  Session session(predictor_of(std::move(model), precision), index_near(codebase, path), path);
  std::vector<double> found;
  const std::string answers = read_file(kFolder + "answers.tsv");
  for (const std::string_view row : absl::StrSplit(answers, '\n', absl::SkipEmpty())) {
    // The cursor, `partial`, whether the lines below were sent, the list, an entry, and its probability.
    const std::vector<std::string> cells = absl::StrSplit(row, '\t');
    const size_t cursor = std::stoul(cells[0]);
    const Completion completion = complete_in(
        session, {.prefix = std::string_view(text).substr(0, cursor),
                  .suffix = cells[2] == "1" ? std::string_view(text).substr(text.find('\n', cursor)) : "",
                  .partial = cells[1] == "1",
                  .original = precision == Precision::Float ? std::optional<std::string_view>("") : std::nullopt});
    double probability = 0;
    for (const RankedType& type : completion.types)
      probability += cells[3] == "type" && type.type == cells[4] ? type.probability : 0;
    for (const Suggestion& token : completion.suggestions)
      probability += cells[3] == "token" && token.text == cells[4] ? token.probability : 0;
    found.push_back(std::abs(probability - std::stod(cells[5])));
    if (found.back() > enough) break;
  }
  return found;
}

Model first_model() { return load_model(kFolder + "model.safetensors"); }

TEST(FirstFormat, GivesTheAnswersOfItsRelease) {
  const std::vector<double> found = differences(first_model(), Precision::Float);
  EXPECT_EQ(found.size(), 2817);
  EXPECT_LT(std::ranges::max(found), kTolerance);
}

TEST(FirstFormat, GivesThemNearlyWithWeightsOfOneByteAndOnceSavedAnew) {
  const std::vector<double> found = differences(unpack_model(pack_model(first_model(), false)), Precision::Byte);
  EXPECT_LT(std::ranges::max(found), 0.05);
  EXPECT_LT(std::accumulate(found.begin(), found.end(), 0.0) / static_cast<double>(found.size()), 0.004);
}

// So that a change in the meaning of any feature fails the tests above.
TEST(FirstFormat, HasAnswersThatDependOnEveryFeature) {
  const Model model = first_model();
  const std::vector<WeightSpec> specs = weights_of(model.shape);
  std::set<std::string> names;
  for (const WeightSpec& spec : specs) {
    for (const Feature& part : spec.parts) names.insert(part.name);
  }
  size_t features = 0;
  for (const std::string& name : names) {
    Model without = model;
    for (size_t i = 0; i < specs.size() && !specs[i].is_optional; ++i)
      hide_features(specs[i], without.weights[i], [&](const Feature& each) { return each.name == name; });
    if (without.weights == model.weights) continue;  // It came after that format.
    ++features;
    EXPECT_GT(differences(std::move(without), Precision::Float, kTolerance).back(), kTolerance) << name;
  }
  EXPECT_GT(features, 120);
}

// Of the types, the suggestions, the sequels, the gate and the speller, with a few bytes deleted at each cursor.
std::vector<double> answers_during_edits(Model model) {
  const Codebase codebase = read_corpus(kFolder + "project.corpus").at(0);
  const std::string path = codebase.root + "/pool.c";
  const std::string text = codebase.storage->read(path);
  Session session(predictor_of(std::move(model), Precision::Float), index_near(codebase, path), path);
  std::vector<double> answers;
  for (size_t cursor = 7; cursor + 20 < text.size(); cursor += 23) {
    const std::string prefix = text.substr(0, cursor), suffix = text.substr(cursor + cursor % 20);
    const Completion completion = complete_in(session, {.prefix = prefix, .suffix = suffix, .original = text});
    if (!completion.suggestions.empty())
      answers.insert(answers.end(), {completion.types[0].probability, completion.suggestions[0].probability});
    answers.push_back(std::ranges::max(session.sequels(session.cursor())));
    if (const std::optional<Unfinished> prose = unfinished_prose(session))
      answers.push_back(probability_of_last_bytes(*prose, session));
  }
  const GateInput ghost{.surprise = 20, .probability = 70, .tokens = kOn, .characters = 90, .has_suffix = kOn};
  answers.push_back(session.predictor()->judge({&ghost, 1})[0]);
  return answers;
}

TEST(SecondFormat, GivesTheAnswersOfItsRelease) {
  const std::string folder = FORESEE_SOURCE_DIR "/tests/formats/2/";
  const std::vector<double> answers = answers_during_edits(load_model(folder + "model.safetensors"));
  std::istringstream file(read_file(folder + "answers.txt"));
  const std::vector<double> stored(std::istream_iterator<double>{file}, {});
  ASSERT_EQ(answers.size(), stored.size()) << absl::StrJoin(answers, " ");
  // A feature is a whole number of 64ths, and another processor may round one the other way.
  EXPECT_THAT(answers, testing::Pointwise(testing::DoubleNear(5 * kTolerance), stored));
}

}  // namespace
}  // namespace foresee
