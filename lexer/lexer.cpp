#include "lexer/lexer.hpp"

#include <simdutf.h>

#include <algorithm>
#include <cstring>

#include "lexer/scanner.hpp"

namespace foresee {
namespace {

using Bytes = const unsigned char*;
using Kind = Lexeme::Kind;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

Bytes bytes_of(const std::string& text) { return reinterpret_cast<Bytes>(text.c_str()); }

std::string_view view(Bytes begin, Bytes end) {
  return {reinterpret_cast<const char*>(begin), static_cast<size_t>(end - begin)};
}

// The length of the backslash-newline that `text` starts with, or 0.
size_t splice_length(std::string_view text) {
  if (text.starts_with("\\\r\n")) return 3;
  return text.starts_with("\\\n") || text.starts_with("\\\r") ? 2 : 0;
}

// Scans a token that a splice may continue, as in `unsig\` `ned`, from a copy without the splices.
Lexeme scan_spliced(Bytes start, Bytes limit, bool starts_line) {
  constexpr size_t kLongestSplicedToken = 256;
  std::string joined;
  std::vector<Bytes> ends;
  for (Bytes at = start; at < limit && joined.size() < kLongestSplicedToken;) {
    if (const size_t length = splice_length(view(at, limit))) {
      at += length;
    } else if (*at == '\n' || *at == '\r') {
      break;
    } else {
      joined += static_cast<char>(*at++);
      ends.push_back(at);
    }
  }
  const Bytes copy = bytes_of(joined);
  Lexeme lexeme = scan(copy, copy + joined.size());
  if (lexeme.type == TokenType::Hash && starts_line) lexeme = scan_directive_name(lexeme.end, copy + joined.size());
  lexeme.end = ends[lexeme.end - copy - 1];
  return lexeme;
}

Lexeme scan_header_name(Bytes start, Bytes limit) {
  Bytes end = start;
  while (end < limit && *end != '>' && *end != '\n' && *end != '\r') ++end;
  const bool closed = end < limit && *end == '>';
  return {closed ? end + 1 : end, Kind::Token, TokenType::HeaderName, !closed};
}

// What a token inherits from the one before it on its line.
Layout layout_after(const Layout& previous) {
  return {.in_directive = previous.in_directive, .indent = previous.indent};
}

}  // namespace

TextEnd lex_rest(const std::string& text, std::vector<Token>& tokens) {
  const Bytes begin = bytes_of(text);
  const Bytes limit = begin + text.size();
  Bytes at = begin + (text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  Layout layout{.gap = Gap::Line, .starts_line = true};
  Ending ending = Ending::Blank;
  TokenType previous = TokenType::End;
  bool line_is_empty = true;
  if (!tokens.empty()) {
    at = begin + tokens.back().end_offset();
    layout = layout_after(tokens.back().layout);
    ending = Ending::Token;
    previous = tokens.back().type;
    line_is_empty = false;
  }
  for (;;) {
    Lexeme lexeme = scan(at, limit);
    switch (lexeme.kind) {
      case Kind::Token: {
        const bool quoted = lexeme.type == TokenType::String || lexeme.type == TokenType::Character;
        bool spliced = quoted && std::memchr(at, '\\', lexeme.end - at) != nullptr;
        if (lexeme.type == TokenType::Hash && layout.starts_line) lexeme = scan_directive_name(lexeme.end, limit);
        if (*at == '<' && takes_header(previous) && layout.in_directive) {
          lexeme = scan_header_name(at, limit);
        } else if (!quoted && (*lexeme.end == '\\' || (lexeme.type == TokenType::Hash && layout.starts_line))) {
          const Lexeme longer = scan_spliced(at, limit, layout.starts_line);
          spliced = longer.kind == Kind::Token && longer.end > lexeme.end;
          if (spliced) lexeme = longer;
        }
        if (layout.starts_line && (lexeme.type == TokenType::Hash || is_directive(lexeme.type))) {
          layout.in_directive = true;
        }
        const std::string_view spelling = view(at, lexeme.end);
        const WordId word = spliced ? word_id(lexeme.type, without_splices(spelling)) : word_id(lexeme.type, spelling);
        tokens.push_back(
            {static_cast<uint32_t>(at - begin), static_cast<uint32_t>(spelling.size()), word, lexeme.type, layout});
        layout = layout_after(layout);
        ending = lexeme.open ? Ending::Literal : Ending::Token;
        previous = lexeme.type;
        line_is_empty = false;
        break;
      }
      case Kind::Blank: {
        const std::string_view blanks = view(at, lexeme.end);
        if (line_is_empty) layout.indent = static_cast<uint8_t>(std::min<size_t>(width_of(blanks), 255));
        if (layout.gap != Gap::Line) layout.gap = blanks == " " || blanks == kNoBreakSpace ? Gap::Space : Gap::Wide;
        ending = Ending::Blank;
        break;
      }
      case Kind::Newline:
        layout.starts_line = true;
        layout.in_directive = false;
        [[fallthrough]];
      case Kind::Splice:
        layout.after_blank_line |= line_is_empty;
        layout.gap = Gap::Line;
        layout.indent = 0;
        line_is_empty = true;
        ending = Ending::Blank;
        break;
      case Kind::Comment:
        layout.after_comment = true;
        line_is_empty = false;
        [[fallthrough]];
      case Kind::Stray:
        if (layout.gap == Gap::None) layout.gap = Gap::Space;
        ending = lexeme.open ? Ending::Comment : Ending::Blank;
        break;
      case Kind::End: return {ending, layout};
    }
    at = lexeme.end;
  }
}

std::vector<Token> lex(const std::string& text) {
  std::vector<Token> tokens;
  tokens.reserve(text.size() / 6);
  lex_rest(text, tokens);
  return tokens;
}

size_t count_stable_tokens(std::span<const Token> tokens, size_t unchanged_bytes) {
  // A new byte can join the two tokens before it, as the last one does in `...` and in `1'0`.
  constexpr size_t kJoinable = 2;
  const auto changed =
      std::ranges::partition_point(tokens, [&](const Token& token) { return token.end_offset() <= unchanged_bytes; });
  const auto whole = static_cast<size_t>(changed - tokens.begin());
  return whole - std::min(whole, kJoinable);
}

bool runs_together(std::string_view left, std::string_view right) {
  if (left.empty() || right.empty()) return false;
  if (left.size() > 1 && left.front() == '#' && left.back() != '#') left = "directive";
  std::string both(left);
  both += right.substr(0, 4);
  return scan(bytes_of(both), bytes_of(both) + both.size()).end > bytes_of(both) + left.size();
}

size_t comment_length(std::string_view text) {
  const std::string copy(text);
  return scan(bytes_of(copy), bytes_of(copy) + copy.size()).end - bytes_of(copy);
}

size_t start_of_last_comment(const std::string& space) {
  const Bytes limit = bytes_of(space) + space.size();
  Bytes at = bytes_of(space);
  for (Bytes end = scan(at, limit).end; end < limit; end = scan(at, limit).end) at = end;
  return at - bytes_of(space);
}

bool is_utf8(std::string_view text) { return simdutf::validate_utf8(text.data(), text.size()); }

std::pair<size_t, size_t> LineCounter::locate(size_t byte_offset) {
  for (; at_ < byte_offset; ++at_) {
    if (text_[at_] != '\n' && (text_[at_] != '\r' || text_.substr(at_).starts_with("\r\n"))) continue;
    ++line_;
    line_start_ = at_ + 1;
  }
  return {line_, byte_offset - line_start_ + 1};
}

size_t width_of(std::string_view line) {
  size_t width = 0;
  for (const char byte : line) width = byte == '\t' ? (width | 7) + 1 : width + (byte == kNoBreakSpace[0] ? 0 : 1);
  return width;
}

std::string without_splices(std::string_view text) {
  std::string joined;
  while (!text.empty()) {
    const size_t length = splice_length(text);
    if (length == 0) joined += text.front();
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return joined;
}

std::string decode_source(std::string bytes) {
  const simdutf::encoding_type encoding = simdutf::BOM::check_bom(bytes.data(), bytes.size());
  if (encoding == simdutf::UTF8) bytes.erase(0, kByteOrderMark.size());
  if (encoding != simdutf::UTF16_LE && encoding != simdutf::UTF16_BE) return bytes;
  std::u16string units(bytes.size() / 2 - 1, u'\0');
  std::memcpy(units.data(), bytes.data() + 2, units.size() * 2);
  if (encoding == simdutf::UTF16_BE) simdutf::change_endianness_utf16(units.data(), units.size(), units.data());
  simdutf::to_well_formed_utf16le(units.data(), units.size(), units.data());
  std::string text(simdutf::utf8_length_from_utf16le(units.data(), units.size()), '\0');
  text.resize(simdutf::convert_valid_utf16le_to_utf8(units.data(), units.size(), text.data()));
  return text;
}

}  // namespace foresee
