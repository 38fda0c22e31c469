// Every way into the parser ends, and one that resumes agrees with one that starts over.
#include "lexer/lexer.hpp"
#include "syntax/parser.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace foresee;
  const std::string text(reinterpret_cast<const char*>(data), size);
  const std::vector<Token> tokens = lex(text);
  to_dot(annotate({text, tokens}, nullptr, true).outline);
  try {
    const auto [tree, root, owner] = parse_expression({text, tokens});
    tree.print(root, Order::In);
    tree.evaluate(root);
  } catch (const ExpressionError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }

  Parser resumed;
  for (size_t quarter = 1; quarter < 4; ++quarter)
    resumed.analyse({text, std::span(tokens).first(tokens.size() * quarter / 4)}, quarter == 2);
  Parser fresh;
  const CursorContext& got = resumed.analyse({text, tokens}, false);
  const CursorContext& wanted = fresh.analyse({text, tokens}, false);
  if (got.legal != wanted.legal || got.slot != wanted.slot || got.scope.file->size() != wanted.scope.file->size())
    std::abort();
  Members members;
  got.scope.list_members(got.record, members);
  for (SymbolRef symbol{got.scope.file, static_cast<SymbolIndex>(got.scope.file->size()) - 1}; symbol; --symbol.index) {
    got.scope.behind_macros(symbol).detail();
    got.scope.fit(symbol->type, got.want.type);
  }
  return 0;
}
