#include "project/contexts.hpp"

#include <utility>

namespace foresee {

void TokenStream::resize(size_t size) {
  words_.resize(size + kMargin, index_of(TokenType::End));
  types_.resize(size + kMargin, index_of(TokenType::End));
  prints_.resize(size + kMargin);
  gaps_.resize(size + kMargin);
}

void TokenStream::reserve(size_t size) {
  words_.reserve(size + kMargin);
  types_.reserve(size + kMargin);
  prints_.reserve(size + kMargin);
  gaps_.reserve(size + kMargin);
}

void TokenStream::push(WordId word, Gap gap) {
  words_.push_back(word);
  types_.push_back(static_cast<uint8_t>(type_of(word)));
  prints_.push_back(static_cast<uint8_t>(word));
  gaps_.push_back(gap);
}

Trail next_trail(std::span<const WordId> words, std::span<const Trail> trails, Gap gap) {
  using enum TokenType;
  const auto index = static_cast<int32_t>(words.size() - 1);
  const WordId word = words[index];
  const TokenType type = type_of(word);
  const TokenType before = index > 0 ? type_of(words[index - 1]) : End;
  Trail trail = trails[index];
  const auto end_statement = [&](uint32_t next_start) {
    if (trail.head != kNoWord) trail.earlier_head = std::exchange(trail.previous_head, trail.head);
    trail.head = kNoWord;
    trail.head_is_callee = false;
    trail.statement_start = next_start;
    trail.open_bracket = -1;
    trail.argument = trail.bracket_depth = 0;
  };
  const bool leaves_directive =
      gap == Gap::Line && is_directive(type_of(words[std::min<uint32_t>(trail.statement_start, index)]));
  if (is_directive(type) || leaves_directive) end_statement(index);
  switch (type) {
    case Identifier:
      trail.name_before = trail.last_name;
      trail.last_name = word;
      if (before == Dot || before == Arrow) trail.last_member = word;
      if (trail.head == kNoWord) trail.head = word;
      break;
    case LeftParen:
      if (before == Identifier && !trail.head_is_callee) trail.head = words[index - 1];
      trail.head_is_callee |= before == Identifier;
      [[fallthrough]];
    case LeftBracket:
      trail.open_bracket = index;
      trail.argument = 0;
      ++trail.bracket_depth;
      break;
    case RightParen:
    case RightBracket:
      if (trail.open_bracket >= 0) {
        const Trail& outside = trails[trail.open_bracket];
        trail.open_bracket = outside.open_bracket;
        trail.argument = outside.argument;
        trail.bracket_depth = outside.bracket_depth;
      }
      break;
    case Comma: ++trail.argument; break;
    case Semicolon:
      if (trail.open_bracket > 0 && type_of(words[trail.open_bracket - 1]) == For) {
        ++trail.argument;
        break;
      }
      [[fallthrough]];
    case LeftBrace:
    case RightBrace: end_statement(index + 1); break;
    default: break;
  }
  return trail;
}

ContextKeys keys_after(std::span<const WordId> words, const Trail& trail) {
  constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;
  const auto back = [&](size_t distance) {
    return distance <= words.size() ? words[words.size() - distance] : kNoWord;
  };
  const auto finish = [](uint64_t state) { return static_cast<uint32_t>(((state ^ (state >> 32)) * kMixer) >> 32); };
  ContextKeys keys;
  uint64_t tokens = 1;
  uint64_t types = 1;
  for (size_t distance = 1; distance <= 12; ++distance) {
    const WordId word = back(distance);
    if (distance <= 8) tokens = (tokens + word) * kMixer;
    types = types * 131 + index_of(type_of(word));
    if (distance <= 3) keys[kOneToken + distance - 1] = finish(tokens);
    if (distance == 4) {
      keys[kFourTokens] = finish(tokens);
      keys[kFourTypes] = finish(types);
    }
  }
  keys[kEightTokens] = finish(tokens);
  keys[kTwelveTypes] = finish(types);

  const auto last_type = static_cast<uint32_t>(type_of(back(1)));
  const auto key_of = [&](WordId first, uint32_t second) {
    return finish(((first * kMixer) + second) * kMixer + last_type);
  };
  const WordId callee = trail.open_bracket > 0 ? words[trail.open_bracket - 1] : trail.head;
  keys[kArgument] = key_of(callee, trail.argument * 2 + (trail.open_bracket > 0 ? 1 : 0));
  keys[kLastName] = key_of(trail.last_name, static_cast<uint32_t>(type_of(back(2))));
  keys[kLastStatement] = key_of(trail.previous_head, trail.head);
  keys[kEarlierStatement] = key_of(trail.earlier_head, trail.head);
  keys[kLastMember] = key_of(trail.last_member, 0);
  keys[kTwoNames] = key_of(trail.last_name, trail.name_before);
  return keys;
}

}  // namespace foresee
