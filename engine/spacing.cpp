#include "engine/spacing.hpp"

namespace foresee {
namespace {

constexpr size_t kFarthestTokens = 96;

size_t column_at(std::string_view text, size_t offset) {
  constexpr size_t kLongest = 256;
  const std::string_view before = text.substr(0, offset).substr(offset - std::min(offset, kLongest));
  return width_of(before.substr(before.find_last_of("\r\n") + 1));
}

// A token after a wide gap.
struct Stop {
  size_t column;
  int stars;  // That it starts with.
  bool uses_tabs;
  size_t line;  // Counted away from the cursor's.
};

void add_stop(std::string_view text, std::span<const Token> from, size_t line, std::vector<Stop>& stops) {
  const auto stars =
      std::ranges::find_if(from, [](const Token& token) { return token.type != TokenType::Star; }) - from.begin();
  stops.push_back(
      {column_at(text, from[0].byte_offset), static_cast<int>(stars), text[from[0].byte_offset - 1] == '\t', line});
}

std::vector<Stop> stops_near(const Position& position) {
  std::vector<Stop> stops;
  const std::span<const Token> above = position.buffer().tokens();
  for (size_t back = 1, line = 0; back <= std::min(above.size(), kFarthestTokens); ++back) {
    const std::span<const Token> from = above.last(back);
    if (from[0].layout.gap == Gap::Wide) add_stop(position.buffer().text(), from, line, stops);
    line += from[0].layout.gap == Gap::Line ? 1 + (from[0].layout.after_blank_line ? 2 : 0) : 0;
  }
  const std::span<const Token> below =
      position.suffix() != nullptr ? position.suffix()->below() : std::span<const Token>();
  for (size_t at = 0, line = 0; at < std::min(below.size(), kFarthestTokens / 2); ++at) {
    line += below[at].layout.gap == Gap::Line ? 1 + (below[at].layout.after_blank_line ? 2 : 0) : 0;
    if (below[at].layout.gap == Gap::Wide) add_stop(position.suffix()->text(), below.subspan(at), line, stops);
  }
  return stops;
}

}  // namespace

std::string aligning_blanks(const Position& position, TokenType next) {
  const size_t here = column_at(position.buffer().text(), position.buffer().tokens().back().end_offset());
  std::vector<Stop> stops = stops_near(position);
  std::erase_if(stops, [&](const Stop& stop) { return stop.column <= here + 1; });
  if (stops.empty()) return "  ";
  const Stop nearest = std::ranges::min(stops, {}, [](const Stop& stop) { return std::pair(stop.line, stop.column); });
  if (nearest.uses_tabs) return std::string(nearest.column / 8 - here / 8, '\t');
  // Some align the names, with the stars hanging to their left, and others align the stars too.
  const bool stars_hang = std::ranges::none_of(
      stops, [&](const Stop& stop) { return stop.column == nearest.column && stop.stars != nearest.stars; });
  const int shift = stars_hang ? nearest.stars - (next == TokenType::Star ? 1 : 0) : 0;
  return std::string(nearest.column + shift - here, ' ');
}

Spacing spacing_of(Session& session, Hypothesis after, Gap gap) {
  const Token& last = after.last_token();
  const Layout layout{.gap = gap, .in_directive = last.layout.in_directive, .indent = last.layout.indent};
  if (gap == Gap::Wide) return {layout, aligning_blanks(session.parsed(after, false), TokenType::Identifier)};
  if (gap != Gap::Line) return {layout, gap == Gap::Space ? " " : ""};
  const auto indent =
      static_cast<uint8_t>(std::min(255, last.layout.indent + (last.type == TokenType::LeftBrace ? 4 : 0)));
  return {{.gap = gap, .starts_line = true, .indent = indent}, "\n" + std::string(indent, ' ')};
}

}  // namespace foresee
