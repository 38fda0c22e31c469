// The expander ends within its budget, makes tokens that lie in its text, and gives the same for any budget that is
// enough. The input's #defines are applied to each of its other lines.
#include "lexer/lexer.hpp"
#include "syntax/parser.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace foresee;
  constexpr size_t kBudget = 20'000;
  const std::string text(reinterpret_cast<const char*>(data), size);
  const std::vector<Token> tokens = lex(text);
  const Declarations macros = read_declarations({text, tokens});
  const auto find = [&](WordId name) { return find_in(macros.symbols, name, Origin::File)[kMacros]; };
  size_t left = kBudget;
  for (uint32_t first = 0, end = 1; first < tokens.size(); first = end++) {
    while (end < tokens.size() && !tokens[end].layout.starts_line) ++end;
    Expansion out;
    const size_t before = left;
    if (tokens[first].layout.in_directive || !expand_macros({text, tokens}, first, end, find, left, out)) continue;
    size_t needed = before - left;
    if (out.tokens.size() > needed || out.origins.size() != out.tokens.size()) std::abort();
    for (size_t i = 0; i < out.tokens.size(); ++i) {
      if (out.tokens[i].end_offset() > out.text.size() || out.origins[i] < first || out.origins[i] >= end) std::abort();
    }
    Expansion again;
    if (!expand_macros({text, tokens}, first, end, find, needed, again) || again.text != out.text) std::abort();
  }
  return 0;
}
