#include "features/neighbours.hpp"

namespace foresee {

std::span<const Token> recent_tokens(const Position& position) {
  constexpr size_t kFarthestBack = 48;
  const std::span<const Token> tokens = position.buffer().tokens();
  return tokens.last(std::min(tokens.size(), kFarthestBack));
}

Neighbours neighbours_of(const Position& position) {
  const Buffer& buffer = position.buffer();
  const CursorContext& context = position.context();
  const Trail& trail = position.trail();
  const WordId callee = trail.open_bracket > 0 ? buffer.tokens()[trail.open_bracket - 1].word : kNoWord;
  const std::string_view file_name = file_name_of(buffer.view().path());
  Neighbours neighbours;
  neighbours[kLastNameWords] = position.spelling_of(trail.last_name);
  neighbours[kNameBeforeWords] = position.spelling_of(trail.name_before);
  neighbours[kHeadWords] = position.spelling_of(is_name(callee) ? callee : trail.head);
  neighbours[kPreviousHeadWords] = position.spelling_of(trail.previous_head);
  neighbours[kWantedNameWords] = context.want.name;
  neighbours[kTypeNameWords] =
      position.spelling_of(context.want.type.known() ? context.want.type.name : context.operand.name);
  neighbours[kFunctionWords] = context.function ? context.function.name() : "";
  neighbours[kFileNameWords] = file_name.substr(0, file_name.size() - std::min<size_t>(2, file_name.size()));
  neighbours[kPassageWords] = position.spelling_of(position.best_follower_above());
  for (const Token& token : recent_tokens(position)) {
    if (token.type == TokenType::String) neighbours[kStringWords] = token.text(buffer.text());
  }
  for (std::string_view& text : neighbours) text = text.substr(0, kLongestNeighbour);
  return neighbours;
}

}  // namespace foresee
