#include "engine/conversions.hpp"

#include <absl/strings/match.h>

#include "syntax/formats.hpp"

namespace foresee {
namespace {

using enum TokenType;

// Any other letter belongs to some project's own printf.
bool agrees(const Conversion& conversion, CType type) {
  const bool is_number = type.derivations == 0 && type.base > Base::Void && type.base <= Base::LongDouble;
  if (!is_number && !type.is_indirect()) return true;
  const bool is_floating = is_number && type.base >= Base::Float;
  const bool is_long = is_number && !is_floating && type.base >= Base::Long;
  const bool says_long = conversion.options.find_first_of("lzjt") != std::string_view::npos;
  if (absl::StrContains("diuxXoc", conversion.letter)) return is_number && !is_floating && is_long == says_long;
  if (absl::StrContains("feg", conversion.letter)) return is_floating;
  if (conversion.letter == 's') return !is_number && type.base != Base::Struct && type.inner().derivations == 0;
  return conversion.letter != 'p' || !is_number;
}

}  // namespace

bool FormatCheck::allows(std::string_view format) {
  const std::vector<Conversion> conversions = conversions_in(format);
  if (conversions.empty() || conversions.back().end != format.size()) return true;
  if (!types_) types_ = argument_types();
  const size_t argument = count_arguments(conversions) - 1;
  return argument >= types_->size() || agrees(conversions.back(), (*types_)[argument]);
}

std::vector<CType> FormatCheck::argument_types() const {
  const std::string code(suffix_.substr(rest_of_spelling(SpeltKind::String, suffix_).size() + 1));
  std::vector<CType> types;
  std::optional<Hypothesis> end = session_.fork(string_.before, string_.spacing.text + "\"\"");
  int depth = 0;
  bool is_past_format = false;
  for (const Token& token : lex(code)) {
    if (!end || token.type == Semicolon) break;
    if (depth == 0 && (token.type == Comma || token.type == RightParen)) {
      const CursorContext& context = session_.parsed(*end, false).context();
      if (std::exchange(is_past_format, true)) types.push_back(context.scope.resolve(context.operand));
      if (token.type == RightParen) break;
    }
    depth += token.type == LeftParen ? 1 : token.type == RightParen ? -1 : 0;
    end = session_.fork(*end, " " + std::string(token.text(code)));
  }
  return types;
}

}  // namespace foresee
