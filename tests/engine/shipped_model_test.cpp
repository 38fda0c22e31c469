// The few tests that depend on what the shipped weights have learnt.
#include "tests/engine/completing.hpp"

namespace foresee {
namespace {

using testing::StartsWith;

class ShippedModel : public Completing {
 protected:
  ShippedModel() { use_model(FORESEE_SOURCE_DIR "/weights/model.safetensors"); }
};

TEST_F(ShippedModel, HelpsABeginnerWithALoneFile) {
  EXPECT_EQ(first_at("#include <stdio.h>\nint main(void) { pri"), "printf");
  EXPECT_THAT(line_at("int sum(int *a, int n) {\n    int total = 0;\n    for (int i = 0; i < n; "), StartsWith("i++)"));
}

TEST_F(ShippedModel, PutsUnusedCasesFirst) {
  EXPECT_EQ(first_at("enum mode { IDLE, BUSY, DONE };\nint f(enum mode m) {\n    switch (m) {\n    case IDLE:\n        "
                     "return 1;\n    case DONE:\n        return 2;\n    case "),
            "BUSY");
}

TEST_F(ShippedModel, SpellsWhatTheCodeAroundSuggests) {
  EXPECT_THAT(ghost_at("#ifndef RING_QUEUE_H\n#define RING_QUEUE_H\nint f(void);\n#endif /* R"),
              StartsWith("ING_QUEUE_H"));
  EXPECT_THAT(ghost_at("/**\n * Sends it.\n *\n * @param channel The link.\n * @param p$0\n */\n"
                       "int send_it(int channel, const char *payload);\n"),
              StartsWith("ayload"));
  std::string siblings;
  for (const std::string verb : {"start", "stop", "pause", "resume"})
    siblings += "static int audio_mixer_" + verb + "(int id) { return id; }\n";
  EXPECT_THAT(ghost_at(siblings + "static int audio_m"), StartsWith("ixer_"));
}

TEST_F(ShippedModel, LendsItsSpellerToAModelThatHasNone) {
  use_model(kReleasedModel);
  EXPECT_THAT(ghost_at("int ring_buffer_reserve(int size);\n/* Call ring_buffer_res"), StartsWith("erve"));
}

}  // namespace
}  // namespace foresee
