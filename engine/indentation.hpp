// Follows brackets and statements through the lines above a place, to indent the next line as the file does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lexer/token.hpp"

namespace foresee {

class Indenter {
 public:
  explicit Indenter(std::string_view above);

  // For a line that starts with a token of this type.
  std::string before(TokenType first) const;
  // How many the file leaves where it sets the next line apart.
  size_t blank_lines() const { return blocks_.empty() ? blank_lines_between_items_ : 1; }

 private:
  // The views in this class are the blanks that start a line of `text_`.
  struct Block {
    std::string_view statement;
    std::string_view brace;
    std::optional<std::string_view> case_label;
  };

  std::string deeper(std::string_view blanks) const { return std::string(blanks).append(step_); }
  void read(const Token& token);
  void start_line(const Token& token);

  const std::string text_;
  std::vector<Block> blocks_;
  std::string_view line_;
  std::string_view statement_;
  std::string_view step_ = "    ";
  TokenType last_ = TokenType::End;
  std::vector<size_t> open_parens_;  // The column after each.
  bool aligns_with_paren_ = false;   // As the last line that went on inside brackets did.
  bool indents_cases_ = false;
  size_t blank_lines_between_items_ = 1;
  bool between_statements_ = true;
  bool in_conditional_ = false;
};

}  // namespace foresee
