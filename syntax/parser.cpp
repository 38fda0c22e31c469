#include "syntax/parser.hpp"

#include "syntax/grammar.hpp"

namespace foresee {

Parser::Parser(Surroundings* surroundings) : grammar_(std::make_unique<Grammar>(Grammar::Mode::Cursor, surroundings)) {}

Parser::~Parser() = default;

void Parser::forget_from(size_t token_index) { grammar_->forget_from(token_index); }

const CursorContext& Parser::analyse(Source source, bool starts_line, DeclaredBelow below) {
  return grammar_->analyse(source, starts_line, below);
}

Declarations read_declarations(Source source, Surroundings* surroundings) {
  Grammar grammar(Grammar::Mode::Declarations, surroundings);
  grammar.analyse(source, true, {});
  return grammar.take_declarations();
}

Annotations annotate(Source source, Surroundings* surroundings, bool with_outline) {
  const Declarations whole_file = read_declarations(source, surroundings);
  Grammar grammar(with_outline ? Grammar::Mode::Outline : Grammar::Mode::Annotate, surroundings);
  grammar.analyse(source, true, {&whole_file.symbols, 0});
  return grammar.take_annotations();
}

ParsedExpression parse_expression(Source source) {
  const auto grammar = std::make_shared<Grammar>(Grammar::Mode::Strict, nullptr);
  ParsedExpression parsed = grammar->parse_one_expression(source);
  parsed.owner = grammar;
  return parsed;
}

}  // namespace foresee
