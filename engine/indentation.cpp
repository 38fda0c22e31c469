#include "engine/indentation.hpp"

#include <algorithm>

#include "features/sequel.hpp"
#include "lexer/lexer.hpp"
#include "lexer/text_window.hpp"

namespace foresee {
namespace {

constexpr size_t kWindowBytes = 16 << 10;

bool is_case(TokenType type) { return type == TokenType::Case || type == TokenType::Default; }

}  // namespace

Indenter::Indenter(std::string_view above) : text_(last_lines(above, kWindowBytes)) {
  for (const Token& token : lex(text_)) {
    if (!token.layout.in_directive) read(token);
  }
}

std::string Indenter::before(TokenType first) const {
  if (first == TokenType::Hash || is_directive(first)) return "";
  if (!blocks_.empty()) {
    const Block& block = blocks_.back();
    if (first == TokenType::RightBrace) return std::string(block.brace);
    if (is_case(first))
      return block.case_label ? std::string(*block.case_label)
             : indents_cases_ ? deeper(block.brace)
                              : std::string(block.brace);
  }
  if (!open_parens_.empty() && aligns_with_paren_ && last_ != TokenType::LeftParen) {
    const size_t column = open_parens_.back();
    return step_ == "\t" ? std::string(column / 8, '\t').append(column % 8, ' ') : std::string(column, ' ');
  }
  const bool at_file_scope = blocks_.empty() && statement_.empty() && open_parens_.empty();
  if (last_ == TokenType::LeftBrace) return deeper(blocks_.back().brace);
  if (last_ == TokenType::Colon && between_statements_) return deeper(statement_);
  if (between_statements_ || at_file_scope || first == TokenType::LeftBrace) return std::string(statement_);
  const bool awaits_body = open_parens_.empty() && (last_ == TokenType::RightParen || last_ == TokenType::Else);
  if (awaits_body || line_ == statement_) return deeper(statement_);
  return std::string(line_);
}

void Indenter::read(const Token& token) {
  const bool starts_line = token.layout.gap == Gap::Line;
  if (starts_line) start_line(token);
  if (between_statements_) statement_ = line_;
  const bool is_label_end = token.type == TokenType::Colon && !in_conditional_;
  switch (token.type) {
    case TokenType::LeftParen:
      open_parens_.push_back(width_of(last_line(std::string_view(text_).substr(0, token.end_offset()))));
      break;
    case TokenType::RightParen:
      if (!open_parens_.empty()) open_parens_.pop_back();
      break;
    case TokenType::Question: in_conditional_ = true; break;
    case TokenType::Colon: in_conditional_ = false; break;
    case TokenType::LeftBrace:
      blocks_.push_back({statement_, starts_line ? line_ : statement_});
      open_parens_.clear();
      break;
    case TokenType::RightBrace:
      if (blocks_.empty()) break;
      statement_ = blocks_.back().statement;
      blocks_.pop_back();
      break;
    default:
      if (!is_case(token.type) || blocks_.empty()) break;
      blocks_.back().case_label = line_;
      indents_cases_ = line_ != blocks_.back().brace;
  }
  // An item of an initializer or an enum counts as a statement.
  between_statements_ =
      open_parens_.empty() && (is_label_end || token.type == TokenType::Semicolon || token.type == TokenType::Comma ||
                               token.type == TokenType::LeftBrace || token.type == TokenType::RightBrace);
  last_ = token.type;
}

void Indenter::start_line(const Token& token) {
  const std::string_view start = last_line(std::string_view(text_).substr(0, token.byte_offset));
  line_ = start.substr(0, start.find_first_not_of(" \t"));
  if (blocks_.empty() && token.layout.after_blank_line && !token.layout.after_comment && last_ != TokenType::End) {
    const std::string_view above = std::string_view(text_).substr(0, token.byte_offset);
    blank_lines_between_items_ = std::clamp<size_t>(count_breaks(after_last_comment(above)), 2, 3) - 1;
  }
  if (!open_parens_.empty()) aligns_with_paren_ = width_of(line_) == open_parens_.back();
  if (last_ == TokenType::LeftBrace) {
    const std::string_view outer = blocks_.back().brace;
    if (line_.size() > outer.size() && line_.starts_with(outer)) step_ = line_.substr(outer.size());
  } else if (blocks_.empty() && line_.starts_with('\t')) {
    step_ = "\t";
  }
}

}  // namespace foresee
