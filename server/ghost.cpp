#include "server/ghost.hpp"

#include <algorithm>

#include "lexer/lexer.hpp"
#include "server/text_window.hpp"

namespace foresee {
namespace {

// Follows brackets and statements through the lines above the cursor, to indent the next line as the file does.
class Indenter {
 public:
  explicit Indenter(std::string_view above) : text_(last_lines(above, kWindowBytes)) {
    for (const Token& token : lex(text_)) {
      if (!token.layout.in_directive) read(token);
    }
  }

  // For a line that starts with a token of this type.
  std::string before(TokenType first) const {
    if (first == TokenType::Hash || is_directive(first)) return "";
    if (!blocks_.empty()) {
      const Block& block = blocks_.back();
      if (first == TokenType::RightBrace) return std::string(block.brace);
      if (is_case(first)) return std::string(block.case_label.value_or(block.brace));
    }
    const bool at_file_scope = blocks_.empty() && statement_.empty() && open_parens_ == 0;
    if (last_ == TokenType::LeftBrace) return deeper(blocks_.back().brace);
    if (last_ == TokenType::Colon && between_statements_) return deeper(statement_);
    if (between_statements_ || at_file_scope || first == TokenType::LeftBrace) return std::string(statement_);
    const bool awaits_body = open_parens_ == 0 && (last_ == TokenType::RightParen || last_ == TokenType::Else);
    if (awaits_body || line_ == statement_) return deeper(statement_);
    return std::string(line_);
  }

 private:
  static constexpr size_t kWindowBytes = 16 << 10;

  // The views in this class are the blanks that start a line of `text_`.
  struct Block {
    std::string_view statement;
    std::string_view brace;
    std::optional<std::string_view> case_label;
  };

  static bool is_case(TokenType type) { return type == TokenType::Case || type == TokenType::Default; }

  std::string deeper(std::string_view blanks) const { return std::string(blanks).append(step_); }

  void read(const Token& token) {
    const bool starts_line = token.layout.gap == Gap::Line;
    if (starts_line) start_line(token);
    if (between_statements_) statement_ = line_;
    const bool is_label_end = token.type == TokenType::Colon && !in_conditional_;
    switch (token.type) {
      case TokenType::LeftParen: ++open_parens_; break;
      case TokenType::RightParen: open_parens_ = std::max(open_parens_ - 1, 0); break;
      case TokenType::Question: in_conditional_ = true; break;
      case TokenType::Colon: in_conditional_ = false; break;
      case TokenType::LeftBrace:
        blocks_.push_back({statement_, starts_line ? line_ : statement_});
        open_parens_ = 0;
        break;
      case TokenType::RightBrace:
        if (blocks_.empty()) break;
        statement_ = blocks_.back().statement;
        blocks_.pop_back();
        break;
      default:
        if (is_case(token.type) && !blocks_.empty()) blocks_.back().case_label = line_;
    }
    // An item of an initializer or an enum counts as a statement.
    between_statements_ =
        open_parens_ == 0 && (is_label_end || token.type == TokenType::Semicolon || token.type == TokenType::Comma ||
                              token.type == TokenType::LeftBrace || token.type == TokenType::RightBrace);
    last_ = token.type;
  }

  void start_line(const Token& token) {
    const std::string_view start = last_line(std::string_view(text_).substr(0, token.byte_offset));
    line_ = start.substr(0, start.find_first_not_of(" \t"));
    if (last_ == TokenType::LeftBrace) {
      const std::string_view outer = blocks_.back().brace;
      if (line_.size() > outer.size() && line_.starts_with(outer)) step_ = line_.substr(outer.size());
    } else if (blocks_.empty() && line_.starts_with('\t')) {
      step_ = "\t";
    }
  }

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

std::string ask(Completer& completer, const CompletionRequest& request) {
  return completer.complete(request).line.value_or(LinePrediction{}).ghost;
}

}  // namespace

std::string ghost_at(Completer& completer, CompletionRequest request) {
  request.limit = 1;
  request.line = true;
  const std::string_view rest_of_line = request.suffix.substr(0, request.suffix.find_first_of("\r\n"));
  if (!last_line(request.prefix).empty() || !is_blank(rest_of_line)) return ask(completer, request);

  // The model reads indentation as evidence, so it must see the line as an editor would have started it.
  const Indenter indenter(request.prefix);
  const std::string indented = std::string(request.prefix) + indenter.before(TokenType::Identifier);
  request.prefix = indented;
  std::string ghost = ask(completer, request);
  const std::vector<Token> tokens = lex(ghost);
  if (tokens.empty()) return "";
  return ghost.replace(0, tokens.front().byte_offset, indenter.before(tokens.front().type));
}

}  // namespace foresee
