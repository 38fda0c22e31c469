// What each kind of evidence adds to a candidate's prior. The prior only picks the words that the ranker gets to see,
// so these weights are rough: on the reference projects they let the true name in at 95% of positions, of 98% that have
// it.
#pragma once

#include "project/contexts.hpp"

namespace foresee::prior {

// counted.cpp: it followed the same context. Each is multiplied by the context's weight and by the root of its share.
constexpr std::array<float, kContextCount> kOfContext = {0.6F, 1,    1.5F, 1.5F, 1.2F, 0.6F, 1,
                                                         0.6F, 0.8F, 1.5F, 1.5F, 1.5F, 1};
constexpr float kFollowedInBuffer = 1;
constexpr float kFollowedInProject = 0.7F;
constexpr float kFollowedInCommon = 0.25F;

// nearby.cpp: each but the last two falls with the root of a distance or a count.
constexpr float kRecent = 1.2F;
constexpr float kRecentInOtherPart = 0.3F;  // It was a member and none is wanted, or the reverse.
constexpr float kBelow = 1.5F;
constexpr float kSharesSubword = 0.25F;
constexpr float kBelowAfterSameToken = 0.2F;
constexpr float kLabelBelow = 2;

// analogies.cpp: times a passage's vote or score.
constexpr float kPassageVote = 2;
constexpr float kPassageScore = 0.02F;
constexpr float kAnalogy = 1;
constexpr float kSoonInPassage = 0.3F;
constexpr float kRewordedAtAll = 0.3F;
constexpr float kStringLength = 1;

// associations.cpp: times the root of the mean association.
constexpr float kAssociated = 0.6F;

// edited.cpp
constexpr float kDeletedHere = 0.6F;
constexpr float kInsertedElsewhere = 0.4F;
constexpr float kInRestOfLine = 0.3F;

// declared.cpp
constexpr float kMember = 1;
constexpr float kNextMember = 0.5F;
constexpr float kLocalAsValue = 0.7F;
constexpr float kLocal = 0.1F;
constexpr float kLabelAfterGoto = 2;
constexpr float kLabel = 0.2F;
constexpr float kEnumeratorAsCase = 1;
constexpr float kEnumerator = 0.35F;
constexpr float kWantedName = 0.3F;
constexpr float kUndefinedFunction = 0.5F;
constexpr float kUnusedSymbol = 0.08F;
constexpr float kLatestUnusedSymbol = 0.5F;  // Falls with the number of later ones.
constexpr float kUsedSymbol = 0.05F;
constexpr float kNextSibling = 0.4F;

// by_prefix.cpp: it starts with what is typed.
constexpr float kTypedInBuffer = 0.1F;
constexpr float kTypedPerLevel = 0.002F;  // Of its nearness in the buffer, or of its count elsewhere.
constexpr float kTypedSuitsSlot = 0.05F;
constexpr float kTypedInOwnHeader = 0.04F;
constexpr float kTypedInOtherHeader = 0.02F;
constexpr float kTypedDeclaredBelow = 0.15F;
constexpr float kTypedHeaderName = 0.5F;

}  // namespace foresee::prior
