#include "model/feed.hpp"

#include <gmock/gmock.h>

#include <semaphore>

namespace foresee {
namespace {

// Its width tells it from the others.
Batch batch_numbered(size_t number) { return Batch(std::vector<Example>(number)); }

TEST(Feeds, RepeatABatchOnlyWhileNoneIsFreshAndOnlyAFewTimes) {
  std::counting_semaphore<> may_make(1);
  size_t made = 0;
  const auto maker = [&] {
    may_make.acquire();
    return batch_numbered(++made);
  };
  Feed feed({maker}, at::kCPU, 1);
  for (int turn = 0; turn <= Feed::kMostRepeats; ++turn) EXPECT_EQ(feed.next().width, 1);
  may_make.release(100);
  EXPECT_EQ(feed.next().width, 2);
  EXPECT_EQ(feed.fresh_count(), 2);
}

TEST(Feeds, PassOnWhatAMakerThrows) {
  Feed feed({[]() -> Batch { throw InputError("damaged"); }}, at::kCPU, 1);
  EXPECT_THROW(feed.next(), InputError);
}

}  // namespace
}  // namespace foresee
