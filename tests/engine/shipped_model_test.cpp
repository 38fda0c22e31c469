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

}  // namespace
}  // namespace foresee
