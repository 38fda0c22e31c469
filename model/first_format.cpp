#include "model/first_format.hpp"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

namespace foresee {
namespace {

// Each word is a feature's name, with its width after a colon unless that is 1.
constexpr std::string_view kSymbol = "symbol.role:10 symbol.origin:9 symbol.type_class:18 symbol.takes_arguments ";
constexpr std::string_view kLayout =
    "layout.gap:4 layout.indent_against_last_line:3 layout.indent_against_block:3 layout.indent_against_statement:3 "
    "layout.after_blank_line layout.after_comment layout.starts_line layout.in_directive layout.in_first_column ";
constexpr std::string_view kPlace =
    "place.slot:21 place.arity:6 place.bracket_depth:4 place.column:8 place.next_line_indent:3 place.passage_score:3 "
    "place.column_number place.after_directive_token place.in_square_bracket place.has_project place.argument_number "
    "place.operand_points ";
constexpr std::string_view kType =
    "certainty:3 frame:11 owner:11 depth:4 wanted:18 operand:18 returned:18 operand_role:10 operand_fit:8 local_fits:8 "
    "hint_support:35 hint_confidence:35 may_take_else record_known want_unused operand_takes_arguments "
    "has_wanted_name has_open_label unused_locals unused_parameters";
constexpr std::string_view kBeforeSymbol =
    "type:5 evidence.buffer:26 evidence.buffer_nearness:13 evidence.project:20 evidence.common:5 "
    "evidence.passage_votes:3 evidence.passage_score:3 evidence.soon_in_passage:3 evidence.renamed:3 "
    "evidence.reworded:3 evidence.associations:8 evidence.incremented evidence.continues_series "
    "evidence.is_string_length evidence.same_as_in_passage is_unheard_of uses_in_project uses_in_common uses_in_buffer "
    "uses_in_function nearness second_nearness evidence.recency_rank in_this_statement in_last_statement "
    "in_these_brackets in_block_head was_in_condition before_last_use:12 after_last_use:12 before_uses:12 "
    "after_uses:12 last_use_indent:3 uses_in_block last_use_after_same_word is_this_function has_member_of_wanted_type "
    "has_member_of_wanted_name parameter_count parameter_types_at_hand parameter_names_at_hand parameter_type_lacking "
    "first_parameter_nearness evidence.below_nearness evidence.below_uses evidence.below_after_same_token "
    "evidence.label_below ";
constexpr std::string_view kAfterSymbol =
    "fit:8 is_member_here is_not_member_here evidence.member_position unused_since_declared already_listed is_defined "
    "is_static declared_in_this_block declaration_nearness evidence.parameter_is_next evidence.follows_sibling "
    "same_type_as_in_passage is_statement_macro is_type_macro shared_subwords:11 ends_like_wanted ends_like_last_name "
    "is_wanted_name prefix_with_last_name prefix_with_function prefix_with_passage subword_count ";

// The features whose first choice a blank parse always made.
constexpr std::array<std::string_view, 12> kSetWhenBlank = {"slot",    "place.slot", "place.arity",  "certainty",
                                                            "frame",   "owner",      "depth",        "wanted",
                                                            "operand", "returned",   "operand_role", "operand_fit"};

std::string layout_of(const std::string& name, const Shape& shape) {
  using absl::StrCat;
  if (name == "token.weight")
    return StrCat("word:", shape.word, " type:130 ", kLayout, kSymbol, "slot:21 uses_in_buffer nearness is_new");
  if (name == "gap.hidden.weight") return StrCat("state:", shape.trunk, " ", kPlace, "shares:140");
  if (name == "type.first.weight")
    return StrCat("state:", shape.trunk, " topics:", 2 * shape.word, " legal:130 ", kPlace, kLayout, kType);
  if (name == "rank.first.weight")
    return StrCat(kBeforeSymbol, kSymbol, kAfterSymbol, "word:", shape.word, " memory:", shape.memory);
  return name.starts_with("type.gates.") ? "channel0:35 channel1:35 channel2:35 legal" : "";
}

}  // namespace

WeightSpec in_first_format(WeightSpec spec, const Shape& shape) {
  const std::string layout = layout_of(spec.name, shape);
  if (layout.empty()) return spec;
  int64_t& extent = spec.parts_are_rows ? spec.rows : spec.columns;
  extent = 0;
  spec.parts.clear();
  for (const std::string_view word : absl::StrSplit(layout, ' ')) {
    const std::pair<std::string, std::string> halves = absl::StrSplit(word, ':');
    spec.parts.push_back({halves.first, halves.second.empty() ? 1 : std::stoul(halves.second)});
    extent += static_cast<int64_t>(spec.parts.back().width);
  }
  return spec;
}

void hide_parser_as_first_format_did(Model& model) {
  const std::vector<WeightSpec> specs = weights_of(model.shape);
  for (size_t i = 0; i < specs.size(); ++i) {
    for (const Slice& slice : slices_of(specs[i])) {
      if (std::ranges::find(kSetWhenBlank, slice.part->name) == kSetWhenBlank.end()) continue;
      std::vector<float>& bias = model.weights[i + 1];
      for (size_t row = 0; row < slice.count; ++row) bias[row] += slice.run(model.weights[i], row)[0];
    }
    hide_features(specs[i], model.weights[i], is_from_parser);
  }
}

}  // namespace foresee
