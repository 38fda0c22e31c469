#include "server/original_text.hpp"

#include <gtest/gtest.h>

namespace foresee {
namespace {

using namespace std::chrono_literals;

TEST(OriginalText, StaysSomeMinutesBehindAndHoldsNoHalfLine) {
  const OriginalText::Clock::time_point start;
  OriginalText original("opened", start);
  original.note_edit("early", 1, start + 4min);
  original.note_edit("first copy", 2, start + 6min);
  original.note_edit("soon after", 3, start + 7min);
  EXPECT_EQ(original.text(), "opened");
  original.note_edit("half a line", 3, start + 1h);
  EXPECT_EQ(original.text(), "opened");
  original.note_edit("second copy", 4, start + 1h);
  EXPECT_EQ(original.text(), "first copy");
  original.note_edit("third copy", 5, start + 2h);
  EXPECT_EQ(original.text(), "second copy");
}

}  // namespace
}  // namespace foresee
