// What the network sees, as plain bytes. schema.inc declares the features; this file has the lists that index them.
// Models are trained on those lists, so each may grow at its end only.
#pragma once

#include "features/levels.hpp"
#include "features/vocabulary.hpp"
#include "project/contexts.hpp"
#include "syntax/cursor.hpp"

namespace foresee {

constexpr size_t kTypeClassCount = static_cast<size_t>(TypeClass::FunctionPointer) + 1;
constexpr size_t kOriginCount = static_cast<size_t>(Origin::Elsewhere) + 1;
constexpr size_t kFitCount = static_cast<size_t>(Fit::ByPointee) + 1;
constexpr size_t kSlotCount = static_cast<size_t>(Slot::Header) + 1;
constexpr size_t kFrameKindCount = static_cast<size_t>(FrameKind::Initializer) + 1;
constexpr size_t kArityCount = static_cast<size_t>(Arity::Variadic) + 1;

// Where passages that resemble the text before the cursor are looked for.
enum PassageSource : uint8_t { kAbove, kInProject, kBelow, kInOtherEdits, kInDeleted, kPassageSourceCount };

// A hint is one table's opinion of what comes next.
enum HintTable : uint8_t {
  kBufferHints = 0,
  kProjectHints = kBufferHints + int{kContextCount},
  kCommonHints = kProjectHints + kCountedContexts,
  kVotesAbove = kCommonHints + kCommonContexts,
  kVotesInProject,
  kVotesBelow,
  kBestAbove,
  kBestInProject,
  kBestBelow,
  kNextLineHint,
  kVotesInOtherEdits,
  kVotesInDeleted,
  kBestInOtherEdits,
  kBestInDeleted,
  kHintTableCount,
};
// By source: the table of all its passages, and that of the best one.
constexpr std::array<HintTable, kPassageSourceCount> kVoteHints = {kVotesAbove, kVotesInProject, kVotesBelow,
                                                                   kVotesInOtherEdits, kVotesInDeleted};
constexpr std::array<HintTable, kPassageSourceCount> kBestPassageHints = {kBestAbove, kBestInProject, kBestBelow,
                                                                          kBestInOtherEdits, kBestInDeleted};

constexpr int kTypesPerHint = 3;
// The type head mixes the hints in this many ways: one goes straight to its result, and it reads the others.
constexpr int kHintChannels = 3;

// The texts near the cursor that a candidate may share subwords with.
enum Neighbour : uint8_t {
  kLastNameWords,
  kNameBeforeWords,
  kHeadWords,
  kPreviousHeadWords,
  kWantedNameWords,
  kTypeNameWords,
  kFunctionWords,
  kStringWords,
  kFileNameWords,
  kRecentWords,
  kPassageWords,
  kNeighbourCount,
};

// The kinds of token beside a name that tell how it was used.
constexpr size_t kAdjacentKindCount = 12;

// What the speller writes. The comments come first.
enum class SpeltKind : uint8_t { BlockComment, LineComment, String, Name };
constexpr size_t kSpeltKindCount = static_cast<size_t>(SpeltKind::Name) + 1;

// Where the speller looks for the last few bytes. A resumed match has another word in the place of a recent one.
enum MatchSource : uint8_t {
  kMatchesAbove,
  kMatchesBelow,
  kMatchesInProject,
  kMatchesInDeleted,
  kMatchesResumed,
  kMatchSourceCount,
};

enum Subject : uint8_t {
  kConditionalSubject,  // What the #if tests, after its #else or #endif.
  kFunctionSubject,
  kCallSubject,  // The call above, and a constant that it was given.
  kConstantSubject,
  kDeclaredBelowSubject,
  kNextNameSubject,  // The parameter that a comment has still to describe, or the argument that a format has to.
  kFileSubject,
  kLastNameSubject,
  kSubjectCount,
};

// Of all the matches of one source.
struct MatchSummary {
  Level longest_exact, longest_folded, aligned_count, nearness;
};

// Of those that go on with one byte, or with any that folds to the same.
struct LetterVotes {
  Level longest_exact, longest_folded;
  Level share, folded_share, near_share;
  Level nearness, aligned_count;
};

struct Share {
  Level share, count;
};

struct AssociationFeatures {
  Level mean, strongest;              // Over the cues.
  Level in_context, in_best_context;  // Weighted by how many of the other cues were there too.
};

// How often the next token came after each of these, or was one.
struct LineHabit {
  Level blank_line, comment, closing, case_label;
};

using LineHabits = std::array<LineHabit, 5>;
template <size_t size>
using Shares = std::array<Share, size>;
using BySource = Levels<kPassageSourceCount>;
using Associations = std::array<AssociationFeatures, kInProject + 1>;
using MatchesBySource = std::array<MatchSummary, kMatchSourceCount>;
using VotesBySource = std::array<LetterVotes, kMatchSourceCount>;
using GapsByTable = std::array<Levels<kGapCount>, kHintTableCount>;

struct Feature {
  enum Source : uint8_t { kText, kParser };

  std::string name;
  size_t width = 0;
  Source source = kText;
  std::string_view meaning;
};

// A struct's features, in the order of its bytes.
using Schema = std::vector<Feature>;

#define FORESEE_GROUP(Name) \
  struct Name {             \
    static Schema schema();
#define FORESEE_FEATURE(Type, name, source, meaning) Type name;
#define FORESEE_NESTED(Type, name) Type name;
#define FORESEE_END \
  }                 \
  ;
#include "features/schema.inc"
#undef FORESEE_GROUP
#undef FORESEE_FEATURE
#undef FORESEE_NESTED
#undef FORESEE_END

struct TokenInput {
  WordParts word;
  TokenFeatures features;
};

// Names that bear on a position though the trunk may never have read them: the enclosing function's, and the one
// wanted.
constexpr int kTopicCount = 2;

struct TypeInput {
  std::array<WordParts, kTopicCount> topics;
  TypeFeatures features;
  std::array<uint8_t, size_t{kHintTableCount} * kTypesPerHint> hint_types;
  Levels<size_t{kHintTableCount} * kTypesPerHint> hint_shares;
};

constexpr int32_t kNoToken = -1;

struct CandidateInput {
  WordParts word;
  int32_t last_token = kNoToken;  // Where it last occurred in the buffer.
  CandidateFeatures features;
};

// The last few bytes and subwords, hashed in several ways to rows of the speller's table.
constexpr int kSpellerParts = 12;
constexpr int kSpellerRowCount = 1 << 16;
using SpellerRows = std::array<uint16_t, kSpellerParts>;
constexpr int kSpellerCandidates = 10;

struct SpellerInput {
  SpellerRows rows{};
  SpellingFeatures features{};
  std::array<uint8_t, kSpellerCandidates> symbols{};
  std::array<LetterFeatures, kSpellerCandidates> letters{};
};

}  // namespace foresee
