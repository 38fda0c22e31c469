#include <gmock/gmock.h>

#include "model/predictor.hpp"
#include "model/trainer.hpp"
#include "project/safe_file.hpp"
#include "project/walker.hpp"
#include "tests/model/network_probe.hpp"
#include "tests/support/scratch.hpp"

namespace foresee {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Shape kTiny{.word = 2, .input = 8, .trunk = 16, .layers = 2, .type_head = 16, .ranker = 8, .memory = 4};

class Models : public testing::Test {
 protected:
  Model trained(const TrainingOptions& options) { return trained(options, random_model(kTiny, options.seed)); }

  Model trained(const TrainingOptions& options, Model start) {
    for (unsigned seed = 0; seed < 6; ++seed)
      folder_.write("app/" + std::to_string(seed) + ".c", sample_source(seed, 8));
    std::vector<Codebase> codebases = {open_codebase(folder_.path("app"), {})};
    const std::vector<HeldOutFile> held_out = hold_out(codebases, 0.1, 1);
    return train(std::move(start), Dataset(codebases, 1), held_out, options);
  }

  Model load(const std::string& bytes) const { return load_model(folder_.write("bad.safetensors", bytes)); }

  std::string saved(const TensorFile& file) const {
    write_safetensors(file, folder_.path("model.safetensors"));
    return read_file(folder_.path("model.safetensors"));
  }

  ScratchFolder folder_;
};

TEST_F(Models, ReadTokensOneAtATimeAsTrainingDoesAllAtOnce) {
  Model model = unpack_model(pack_model(random_model(kTiny, 1), false));
  std::vector<TokenInput> tokens(20);
  for (size_t i = 0; i < tokens.size(); ++i) {
    tokens[i].features.type.set(i * 7 % kTokenTypeCount);
    const std::string name = "name_" + std::to_string(i);
    tokens[i].word = Vocabulary().parts_of(name_id(name), name);
  }
  const std::vector<float> at_once = memories_as_in_training(model, tokens);
  for (const auto& [precision, tolerance] : {std::pair(Precision::Float, 1e-5F), {Precision::Byte, 3e-3F}}) {
    const auto predictor = predictor_of(model, precision);
    TrunkState state;
    std::vector<float> stepped = predictor->advance(std::span(tokens).first(9), std::array{&state});
    for (const TokenInput& token : std::span(tokens).subspan(9))
      std::ranges::copy(predictor->advance({&token, 1}, std::array{&state}), std::back_inserter(stepped));
    EXPECT_THAT(stepped, testing::Pointwise(testing::FloatNear(tolerance), at_once));
  }
}

TEST_F(Models, AreTheSameForTheSameSeedStepsAndThreads) {
  const Model first = trained({.steps = 4, .threads = 2, .seed = 5});
  EXPECT_TRUE(first.weights == trained({.steps = 4, .threads = 2, .seed = 5}).weights);
  EXPECT_FALSE(first.weights == random_model(kTiny, 5).weights);
}

// A run that is stopped once it has made `stop_at` steps, and notes each report of its progress.
struct StoppedRun {
  StoppedRun(const std::string& checkpoint, int64_t stop_at) {
    options = {.steps = 8,
               .checkpoint = checkpoint,
               .stop = &stop,
               .on_progress = [=, this](const TrainingProgress& progress) {
                 stop = progress.steps == stop_at - 1;
                 steps.push_back(progress.steps);
               }};
  }
  std::atomic<bool> stop = false;
  std::vector<int64_t> steps;
  TrainingOptions options;
};

TEST_F(Models, ResumeFromACheckpoint) {
  StoppedRun run(folder_.path("run.checkpoint"), 3);
  trained(run.options);
  ASSERT_TRUE(std::filesystem::exists(run.options.checkpoint));
  trained(run.options);
  EXPECT_THAT(run.steps, testing::ElementsAre(0, 1, 2, 3, 0, 3, 4, 5, 6, 7, 8));
  EXPECT_FALSE(std::filesystem::exists(run.options.checkpoint));
}

TEST_F(Models, DoNotResumeFromTheCheckpointOfAnotherStartingModel) {
  trained(StoppedRun(folder_.path("run.checkpoint"), 3).options);
  StoppedRun other(folder_.path("run.checkpoint"), 100);
  trained(other.options, random_model(kTiny, 7));
  EXPECT_THAT(other.steps, testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
}

TEST_F(Models, KeepTheBestOfTheRunThatTheyResume) {
  const std::string checkpoint = folder_.path("run.checkpoint");
  const Model best = trained(StoppedRun(checkpoint, 3).options);
  TensorFile file = read_safetensors(checkpoint);
  file.metadata["best_loss"] = "0";  // No later step can beat it.
  write_safetensors(file, checkpoint);
  EXPECT_TRUE(trained(StoppedRun(checkpoint, 100).options).weights == best.weights);
}

TEST_F(Models, LearnNothingFromTheParserWhenItIsHidden) {
  Shape shape = kTiny;
  shape.parsed = false;
  for (const Shape& each : {shape, kTiny}) {
    const Model model = trained({.steps = 3}, random_model(each, 1));
    Model hidden = model;
    const std::vector<WeightSpec> specs = weights_of(each);
    for (size_t i = 0; i < specs.size(); ++i) hide_features(specs[i], hidden.weights[i], is_from_parser);
    EXPECT_EQ(hidden.weights == model.weights, !each.parsed);
  }
}

TEST_F(Models, RefuseAFeatureOfALaterRelease) {
  TensorFile file = pack_model(random_model(kTiny, 2), false);
  // Renamed so that the tensors keep their order, and so their checksum.
  auto tensor = file.tensors.extract("rank.first.weight:word");
  tensor.key() += "s";
  file.tensors.insert(std::move(tensor));
  EXPECT_THAT([&] { unpack_model(file); }, ThrowsMessage<ModelFormatError>(HasSubstr("later release")));
}

TEST_F(Models, SurviveSavingAndLoading) {
  const Model model = random_model(kTiny, 2);
  const Model loaded = load(saved(pack_model(model, false)));
  EXPECT_EQ(loaded.shape, kTiny);
  EXPECT_THAT(loaded.weights[1], testing::Pointwise(testing::FloatNear(1e-3F), model.weights[1]));
}

TEST_F(Models, AreRefusedWhenCutOrCorrupt) {
  const std::string bytes = saved(pack_model(random_model(kTiny, 2), false));
  EXPECT_THAT([&] { load(bytes.substr(0, bytes.size() - 1)); },
              ThrowsMessage<ModelFormatError>(HasSubstr("cut short")));
  EXPECT_THAT([&] { load(bytes.substr(0, 100)); }, ThrowsMessage<ModelFormatError>(HasSubstr("cut short")));
  EXPECT_THAT([&] { load(std::string(bytes).replace(bytes.size() / 2, 4, "oops")); },
              ThrowsMessage<ModelFormatError>(HasSubstr("checksum")));
  EXPECT_THAT([&] { load("PK\3\4 some other file"); }, ThrowsMessage<ModelFormatError>(HasSubstr("not a safetensors")));
}

TEST_F(Models, AreRefusedWhenHostileOrNewer) {
  for (const std::string& header :
       {std::string(R"({"a":{"dtype":"F32","shape":[4611686018427387904,4],"data_offsets":[0,0]}})"),
        {R"({"a":{"dtype":"F32","shape":[-1],"data_offsets":[0,4]}})"},
        {R"({"a":{"dtype":"F32","shape":[1],"data_offsets":[4,0]}})"},
        "{\"a\":" + std::string(100000, '[')}) {
    EXPECT_THROW(load(little_endian(header.size()) + header), ModelFormatError);
  }
  Model model = random_model(kTiny, 2);
  TensorFile file = pack_model(model, false);
  file.metadata["trunk"] = "2000";
  EXPECT_THAT([&] { load(saved(file)); }, ThrowsMessage<ModelFormatError>(HasSubstr("wrong shape")));
  file.metadata["foresee_format"] = "9";
  EXPECT_THAT([&] { load(saved(file)); },
              ThrowsMessage<ModelFormatError>(HasSubstr("format 9, and this foresee reads formats 1 to 2")));
  model.weights[1][0] = std::nanf("");
  EXPECT_THAT([&] { load(saved(pack_model(model, false))); }, ThrowsMessage<ModelFormatError>(HasSubstr("not finite")));
}

TEST_F(Models, StayWholeWhenAWriteIsAbandoned) {
  const std::string path = folder_.write("kept/model", "old");
  SafeFile(path).write("half of the n");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path("kept")), {}), 1);
}

TEST(FirstFormat, StillOpens) {
  EXPECT_EQ(load_model(FORESEE_SOURCE_DIR "/tests/formats/first.safetensors").shape.trunk, 8);
}

}  // namespace
}  // namespace foresee
