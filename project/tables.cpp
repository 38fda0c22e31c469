#include "project/tables.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace foresee {
namespace {

// Leaves a directory slot for every few entries.
int shift_for(size_t entries) { return 32 - static_cast<int>(std::bit_width(entries / 8)); }

size_t slot_of(uint32_t key, int shift) { return uint64_t{key} >> shift; }

}  // namespace

std::vector<KeyedFollower> count_sightings(std::vector<uint64_t>& sightings) {
  hwy::VQSort(sightings.data(), sightings.size(), hwy::SortAscending());
  // Sized exactly, here and below, since these are the peak of the daemon's memory.
  size_t distinct = 0;
  for (size_t i = 0; i < sightings.size(); ++i) distinct += i == 0 || sightings[i] != sightings[i - 1] ? 1 : 0;
  std::vector<KeyedFollower> counted;
  counted.reserve(distinct);
  for (size_t i = 0; i < sightings.size(); ++i) {
    if (i == 0 || sightings[i] != sightings[i - 1]) {
      counted.push_back({static_cast<uint32_t>(sightings[i] >> 32), {static_cast<WordId>(sightings[i]), 0}});
    }
    ++counted.back().follower.count;
  }
  return counted;
}

FollowerTable::FollowerTable(std::span<const KeyedFollower> sorted, size_t most_words) {
  size_t keys = 1;
  for (size_t i = 0; i < sorted.size(); ++i) keys += i == 0 || sorted[i].key != sorted[i - 1].key ? 1 : 0;
  contexts_.reserve(keys);
  followers_.reserve(sorted.size());
  for (size_t i = 0; i < sorted.size();) {
    const uint32_t key = sorted[i].key;
    contexts_.push_back({key, static_cast<uint32_t>(followers_.size())});
    size_t words = 0;
    for (; i < sorted.size() && sorted[i].key == key; ++i) {
      followers_.push_back(sorted[i].follower);
      words += sorted[i].follower.is_type() ? 0 : 1;
    }
    if (words <= most_words) continue;
    const auto dropped = followers_.end() - static_cast<ptrdiff_t>(words - most_words);
    std::partial_sort(followers_.end() - static_cast<ptrdiff_t>(words), dropped, followers_.end(),
                      [](Follower a, Follower b) { return std::pair(a.count, a.word) > std::pair(b.count, b.word); });
    followers_.erase(dropped, followers_.end());
  }
  shift_ = shift_for(contexts_.size() * 2);
  directory_.resize(slot_of(UINT32_MAX, shift_) + 2);
  for (const Start& context : contexts_) ++directory_[slot_of(context.key, shift_) + 1];
  std::partial_sum(directory_.begin(), directory_.end(), directory_.begin());
  contexts_.push_back({0, static_cast<uint32_t>(followers_.size())});
}

std::span<const Follower> FollowerTable::find(uint32_t key) const {
  if (directory_.empty()) return {};
  const size_t slot = slot_of(key, shift_);
  for (uint32_t i = directory_[slot]; i < directory_[slot + 1]; ++i) {
    if (contexts_[i].key != key) continue;
    return {followers_.data() + contexts_[i].first_follower, followers_.data() + contexts_[i + 1].first_follower};
  }
  return {};
}

PlaceTable::PlaceTable(std::span<const uint32_t> key_at_each_place)
    : entries_(key_at_each_place.size() - std::ranges::count(key_at_each_place, kNoKey)),
      shift_(shift_for(entries_.size())) {
  directory_.resize(slot_of(UINT32_MAX, shift_) + 3);
  for (const uint32_t key : key_at_each_place) directory_[slot_of(key, shift_) + 2] += key != kNoKey ? 1 : 0;
  std::partial_sum(directory_.begin(), directory_.end(), directory_.begin());
  for (uint32_t place = 0; place < key_at_each_place.size(); ++place) {
    const uint32_t key = key_at_each_place[place];
    if (key == kNoKey) continue;
    entries_[directory_[slot_of(key, shift_) + 1]++] = place << kCheckBits | (key & ((1U << kCheckBits) - 1));
  }
}

void PlaceTable::find_near(uint32_t key, uint32_t skip_begin, uint32_t skip_end, size_t most,
                           std::vector<uint32_t>& places) const {
  if (directory_.empty()) return;
  const size_t slot = slot_of(key, shift_);
  const uint32_t* const begin = entries_.data() + directory_[slot];
  const uint32_t* const end = entries_.data() + directory_[slot + 1];
  const uint32_t* left = std::lower_bound(begin, end, uint64_t{skip_begin} << kCheckBits);
  const uint32_t* right = std::lower_bound(left, end, uint64_t{skip_end} << kCheckBits);
  const size_t full = places.size() + most;
  const auto take = [&](uint32_t entry) {
    if (((entry ^ key) & ((1U << kCheckBits) - 1)) == 0) places.push_back(entry >> kCheckBits);
  };
  // A rare key may share its slot with a very common one.
  for (size_t steps = most * 8; steps > 0 && places.size() < full && (left > begin || right < end); --steps) {
    if (left > begin) take(*--left);
    if (right < end) take(*right++);
  }
}

}  // namespace foresee
