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

constexpr Shape kTiny{.word = 2, .input = 8, .trunk = 16, .layers = 2, .head = 16, .ranker = 8, .memory = 4};

class Models : public testing::Test {
 protected:
  Model trained(const TrainingOptions& options) {
    for (unsigned seed = 0; seed < 6; ++seed)
      folder_.write("app/" + std::to_string(seed) + ".c", sample_source(seed, 8));
    std::vector<Codebase> codebases = {open_codebase(folder_.path("app"), {})};
    const std::vector<HeldOutFile> held_out = hold_out(codebases, 0.1, 1);
    return train(random_model(kTiny, options.seed), Syllabus(codebases, 1), held_out, options);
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
  const Predictor predictor(model);
  TrunkState state;
  std::vector<float> stepped;
  predictor.advance(std::span(tokens).first(9), state, stepped);
  for (const TokenInput& token : std::span(tokens).subspan(9)) predictor.advance({&token, 1}, state, stepped);
  EXPECT_THAT(stepped, testing::Pointwise(testing::FloatNear(1e-5F), at_once));
}

TEST_F(Models, AreTheSameForTheSameSeedStepsAndThreads) {
  const Model first = trained({.steps = 4, .threads = 2, .seed = 5});
  EXPECT_TRUE(first.weights == trained({.steps = 4, .threads = 2, .seed = 5}).weights);
  EXPECT_FALSE(first.weights == random_model(kTiny, 5).weights);
}

TEST_F(Models, ResumeFromACheckpoint) {
  std::atomic<bool> stop = false;
  std::vector<int64_t> steps;
  const TrainingOptions options{.steps = 8,
                                .checkpoint = folder_.path("run.checkpoint"),
                                .stop = &stop,
                                .on_progress = [&](const TrainingProgress& progress) {
                                  stop = progress.steps == 2;
                                  steps.push_back(progress.steps);
                                }};
  trained(options);
  ASSERT_TRUE(std::filesystem::exists(options.checkpoint));
  trained(options);
  EXPECT_THAT(steps, testing::ElementsAre(0, 1, 2, 3, 0, 3, 4, 5, 6, 7, 8));
  EXPECT_FALSE(std::filesystem::exists(options.checkpoint));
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
              ThrowsMessage<ModelFormatError>(HasSubstr("format 9, and this foresee reads format 1")));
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
