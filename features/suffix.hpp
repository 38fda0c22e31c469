// The text after a cursor: the rest of its line, and the lines below.
#pragma once

#include "lexer/lexer.hpp"
#include "project/contexts.hpp"
#include "project/tables.hpp"
#include "syntax/parser.hpp"

namespace foresee {

class Suffix {
 public:
  explicit Suffix(std::string text);

  // Training holds a whole file here, and hides all of it that comes before this place.
  void start_at(size_t byte_offset);

  std::string_view text() const { return text_; }
  // The space before the first token. The layout that the lexer gave that token is of no use.
  const Layout& lead() const { return lead_; }
  std::span<const Token> tokens() const { return std::span(tokens_).subspan(first_); }
  std::span<const Token> rest_of_line() const { return tokens().first(below_ - first_); }
  std::span<const Token> below() const { return std::span(tokens_).subspan(below_); }
  // The `)` and `]` that close what was opened before the cursor, as far as the statement goes.
  int closer_count() const { return closer_count_; }

  DeclaredBelow declared() const { return {&declarations_.symbols, declared_from_}; }
  // Its places are numbered as for text_at().
  const TokenStream& stream() const { return stream_; }
  std::string_view text_at(size_t place) const { return tokens_[place].text(text_); }
  void find_places(const ContextKeys& keys, std::vector<uint32_t>& places) const;

 private:
  std::string text_;
  std::vector<Token> tokens_;
  Declarations declarations_;
  TokenStream stream_;
  std::array<PlaceTable, kPlacedContexts.size()> places_;
  size_t first_item_ = 0;  // The declarations count their tokens from here.
  size_t first_ = 0;
  size_t below_ = 0;
  uint32_t declared_from_ = 0;
  Layout lead_;
  int closer_count_ = 0;
};

}  // namespace foresee
