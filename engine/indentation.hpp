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
  int open_parens_ = 0;
  bool between_statements_ = true;
  bool in_conditional_ = false;
};

}  // namespace foresee
