// Tokens lie in order inside the text, and resuming after a cut gives the same ones.
#include <cstdlib>

#include "lexer/lexer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace foresee;
  const std::string text = decode_source({reinterpret_cast<const char*>(data), size});
  const std::vector<Token> whole = lex(text);
  size_t end = 0;
  for (const Token& token : whole) {
    if (token.byte_offset < end || token.length == 0 || token.end_offset() > text.size()) std::abort();
    end = token.end_offset();
  }
  const size_t cut = text.size() / 2;
  std::vector<Token> resumed = lex(text.substr(0, cut));
  resumed.resize(count_stable_tokens(resumed, cut));
  lex_rest(text, resumed);
  if (resumed != whole) std::abort();
  return 0;
}
