// Where the recent edits may show what comes next: in what another edit inserted, and in what this one deleted.
#pragma once

#include "features/passage.hpp"
#include "features/recent_edits.hpp"

namespace foresee {

// How the edit under way compares with the others. Each is the best over them, from 0 to 1.
struct Repetition {
  float site = 0;        // It is made in a like place, and deletes the like.
  float ends_here = 0;   // It has also typed the like, and that was all.
  float ends_alike = 0;  // The other one ended after such tokens and before such tokens.
};

Repetition find_in_other_edits(const RecentEdits& edits, const Buffer& buffer, std::vector<Passage>& passages);
void find_in_deleted(const RecentEdits& edits, const Buffer& buffer, std::vector<Passage>& passages);

}  // namespace foresee
