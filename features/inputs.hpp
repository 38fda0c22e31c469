// What the network sees, as plain bytes. Each field is a feature with a name, so that a rank can be explained.
// A model is trained on this layout, so a change here needs a new model format.
#pragma once

#include <algorithm>

#include "features/vocabulary.hpp"
#include "project/contexts.hpp"
#include "syntax/cursor.hpp"

namespace foresee {

// A number from 0 to 4, in 64ths.
using Level = uint8_t;
constexpr Level kOn = 64;

inline Level level_of(float value) { return static_cast<Level>(std::clamp(value * kOn + 0.5F, 0.0F, 255.0F)); }
inline Level flag(bool on) { return on ? kOn : 0; }
// Grows with the logarithm: 1 gives 0.5, and about 16,000 gives the most.
Level count_level(uint32_t count);
// 1 for the nearest, falling with the logarithm.
inline Level nearness_level(uint32_t distance) {
  return static_cast<Level>(std::max(4, 160 - count_level(distance) * 5 / 8));
}

// For a OneOf<3>: less, equal or greater.
inline int order_of(int first, int second) { return first < second ? 0 : first == second ? 1 : 2; }

template <size_t size>
struct OneOf {
  template <typename Choice>
  void set(Choice choice) {
    levels[std::min(static_cast<size_t>(choice), size - 1)] = kOn;
  }
  std::array<Level, size> levels;
};

constexpr size_t kTypeClassCount = static_cast<size_t>(TypeClass::FunctionPointer) + 1;
constexpr size_t kOriginCount = static_cast<size_t>(Origin::Elsewhere) + 1;
constexpr size_t kFitCount = static_cast<size_t>(Fit::ByPointee) + 1;
constexpr size_t kSlotCount = static_cast<size_t>(Slot::Header) + 1;
constexpr size_t kFrameKindCount = static_cast<size_t>(FrameKind::Initializer) + 1;
constexpr size_t kArityCount = static_cast<size_t>(Arity::Variadic) + 1;

struct SymbolFeatures {
  OneOf<kRoleCount> role;
  OneOf<kOriginCount> origin;
  OneOf<kTypeClassCount> type_class;  // Of a function's result.
  Level takes_arguments;
};

struct LayoutFeatures {
  OneOf<kGapCount> gap;
  OneOf<3> indent_against_last_line;
  OneOf<3> indent_against_block;
  OneOf<3> indent_against_statement;
  Level after_blank_line, after_comment, starts_line, in_directive, in_first_column;
};

// A token that the trunk reads. All zeros stands for the start of a window.
struct TokenFeatures {
  OneOf<kTokenTypeCount> type;
  LayoutFeatures layout;
  SymbolFeatures symbol;
  OneOf<kSlotCount> slot;
  Level uses_in_buffer, nearness, is_new;
};

struct TokenInput {
  WordParts word;
  TokenFeatures features;
};

// Where passages that resemble the text before the cursor are looked for.
enum PassageSource : uint8_t { kAbove, kInProject, kBelow, kPassageSourceCount };

// A hint is one table's opinion of what comes next.
enum HintTable : uint8_t {
  kBufferHints = 0,
  kProjectHints = kBufferHints + int{kContextCount},
  kCommonHints = kProjectHints + kCountedContexts,
  kVoteHints = kCommonHints + kCommonContexts,
  kBestPassageHints = kVoteHints + int{kPassageSourceCount},
  kNextLineHint = kBestPassageHints + int{kPassageSourceCount},
  kHintTableCount,
};
constexpr int kTypesPerHint = 3;
// The type head mixes the hints in this many ways: one goes straight to its result, and it reads the others.
constexpr int kHintChannels = 3;

// What is known of a position before its gap is.
struct PlaceFeatures {
  OneOf<kSlotCount> slot;
  OneOf<kArityCount> arity;
  OneOf<4> bracket_depth;
  OneOf<8> column;
  OneOf<3> next_line_indent;
  std::array<Level, kPassageSourceCount> passage_score;
  Level column_number, after_directive_token, in_square_bracket, has_project, argument_number, operand_points;
};

struct GapInput {
  PlaceFeatures place;
  std::array<std::array<Level, kGapCount>, kHintTableCount> shares;
};

struct TypeFeatures {
  std::array<Level, kTokenTypeCount> legal;  // First, since the network also adds it to its result.
  PlaceFeatures place;
  LayoutFeatures layout;
  OneOf<3> certainty;
  OneOf<kFrameKindCount> frame, owner;
  OneOf<4> depth;
  OneOf<kTypeClassCount> wanted, operand, returned;
  OneOf<kRoleCount> operand_role;
  OneOf<kFitCount> operand_fit, local_fits;
  std::array<Level, kHintTableCount> hint_support;
  std::array<Level, kHintTableCount> hint_confidence;
  Level may_take_else, record_known, want_unused, operand_takes_arguments, has_wanted_name, has_open_label,
      unused_locals, unused_parameters;
};

// Names that bear on a position though the trunk may never have read them: the enclosing function's, and the one
// wanted.
constexpr int kTopicCount = 2;

struct TypeInput {
  std::array<WordParts, kTopicCount> topics;
  TypeFeatures features;
  std::array<uint8_t, size_t{kHintTableCount} * kTypesPerHint> hint_types;
  std::array<Level, size_t{kHintTableCount} * kTypesPerHint> hint_shares;
};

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

// The kinds of token that tell how a name was used.
constexpr size_t kCompanyCount = 12;

struct Share {
  Level share, count;
};

struct AssociationFeatures {
  Level mean, strongest, in_company, in_best_company;
};

struct CandidateFeatures {
  OneOf<kOpenTypeCount> type;
  std::array<Share, kContextCount> buffer;
  std::array<Level, kContextCount> buffer_nearness;
  std::array<Share, kCountedContexts> project;
  std::array<Level, kCommonContexts> common;
  std::array<Level, kPassageSourceCount> passage_votes, passage_score, soon_in_passage, renamed, reworded;
  std::array<AssociationFeatures, kBelow> associations;
  Level incremented, continues_series, is_string_length, same_as_in_passage, is_unheard_of;
  Level uses_in_project, uses_in_common, uses_in_buffer, uses_in_function, nearness, second_nearness, recency_rank;
  Level in_this_statement, in_last_statement, in_these_brackets, in_block_head, was_in_condition;
  OneOf<kCompanyCount> before_last_use, after_last_use;
  std::array<Level, kCompanyCount> before_uses, after_uses;  // Counted over this function.
  OneOf<3> last_use_indent;
  Level uses_in_block, last_use_after_same_word, is_this_function, has_member_of_wanted_type, has_member_of_wanted_name;
  Level parameter_count, parameter_types_at_hand, parameter_names_at_hand, parameter_type_lacking,
      first_parameter_nearness;
  Level below_nearness, below_uses, below_after_same_token, label_below;
  SymbolFeatures symbol;
  OneOf<kFitCount> fit;
  Level is_member_here, is_not_member_here, member_position, unused_since_declared, already_listed, is_defined,
      is_static;
  Level declared_in_this_block, declaration_nearness, parameter_is_next, follows_sibling, same_type_as_in_passage,
      is_statement_macro, is_type_macro;
  std::array<Level, kNeighbourCount> shared_subwords;
  Level ends_like_wanted, ends_like_last_name, is_wanted_name, prefix_with_last_name, prefix_with_function,
      prefix_with_passage, subword_count;
};

constexpr int32_t kNoToken = -1;

struct CandidateInput {
  WordParts word;
  int32_t last_token = kNoToken;  // Where it last occurred in the buffer.
  CandidateFeatures features;
};

}  // namespace foresee
