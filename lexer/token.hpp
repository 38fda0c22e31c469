// Token types, tokens, and the ids that stand for their text everywhere past the lexer.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace foresee {

enum class TokenType : uint8_t {
#define FORESEE_TOKEN(name, text) name,
#include "lexer/token_types.inc"
#undef FORESEE_TOKEN
  End,  // No token: what lies at the cursor, or before the first token.
};

constexpr int kTokenTypeCount = static_cast<int>(TokenType::End);
// Names and literals come first. Every other type has just one spelling.
constexpr int kOpenTypeCount = static_cast<int>(TokenType::HeaderName) + 1;

constexpr std::array<std::string_view, kTokenTypeCount + 1> kTokenTypeNames = {
#define FORESEE_TOKEN(name, text) text,
#include "lexer/token_types.inc"
#undef FORESEE_TOKEN
    "",
};

constexpr int index_of(TokenType type) { return static_cast<int>(type); }
constexpr std::string_view name_of(TokenType type) { return kTokenTypeNames[index_of(type)]; }
constexpr bool is_open(TokenType type) { return index_of(type) < kOpenTypeCount; }
constexpr bool is_keyword(TokenType type) { return !is_open(type) && type < TokenType::Ellipsis; }
constexpr bool is_directive(TokenType type) { return type >= TokenType::HashDefine && type < TokenType::End; }
constexpr bool takes_header(TokenType type) {
  return type == TokenType::HashInclude || type == TokenType::HashIncludeNext || type == TokenType::HashEmbed;
}

// A token's text as a number. Being a hash, it is the same in every file, thread and run, with no table to share or
// to grow. Ids below kFirstOpenWord are token types; the top bits of the others give their type.
using WordId = uint32_t;
constexpr WordId kNoWord = 0;
constexpr WordId kFirstOpenWord = 1U << 30;

constexpr uint32_t hash_text(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return static_cast<uint32_t>(((hash ^ (hash >> 29)) * 0xbf58476d1ce4e5b9) >> 32);
}

constexpr uint32_t hash_pair(uint32_t first, uint32_t second) {
  const uint64_t both = ((uint64_t{first} << 32) | second) * 0x9e3779b97f4a7c15 + 1;
  return static_cast<uint32_t>(((both ^ (both >> 32)) * 0xd6e8feb86659fd93) >> 32);
}

constexpr WordId name_id(std::string_view name) { return hash_text(name) | (1U << 31); }

constexpr WordId word_id(TokenType type, std::string_view text) {
  if (type == TokenType::Identifier) return name_id(text);
  if (!is_open(type)) return index_of(type);
  return kFirstOpenWord | (static_cast<WordId>(index_of(type) - 1) << 28) | (hash_text(text) >> 4);
}

constexpr bool is_name(WordId word) { return (word >> 31) != 0; }

constexpr TokenType type_of(WordId word) {
  if (is_name(word)) return TokenType::Identifier;
  return static_cast<TokenType>(word < kFirstOpenWord ? word : ((word >> 28) & 3) + 1);
}

// The white space before a token.
enum class Gap : uint8_t { None, Space, Wide, Line };
constexpr int kGapCount = 4;

struct Layout {
  Gap gap = Gap::None;
  bool after_blank_line : 1 = false;
  bool after_comment : 1 = false;
  bool starts_line : 1 = false;  // Of a logical line: a line that a backslash joins to the last has a gap but no start.
  bool in_directive : 1 = false;
  uint8_t indent = 0;  // Of the token's line, in columns, with tab stops every eight.

  bool operator==(const Layout&) const = default;
};

// Points into a text that someone else owns.
struct Token {
  uint32_t byte_offset = 0;
  uint32_t length = 0;
  WordId word = kNoWord;
  TokenType type = TokenType::End;
  Layout layout;

  uint32_t end_offset() const { return byte_offset + length; }
  std::string_view text(std::string_view source) const { return source.substr(byte_offset, length); }
  bool operator==(const Token&) const = default;
};

}  // namespace foresee
