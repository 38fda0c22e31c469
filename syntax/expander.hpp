// Macro replacement as the C standard defines it, with GNU's `args...` and `, ## __VA_ARGS__`.
#pragma once

#include <absl/functional/function_ref.h>

#include <span>

#include "syntax/symbols.hpp"

namespace foresee {

// A text and its tokens, which the caller owns.
struct Source {
  std::string_view text;
  std::span<const Token> tokens;
};

// A text that macros have made.
struct Expansion {
  std::string text;
  std::vector<Token> tokens;
  std::vector<uint32_t> origins;  // For each token, the source's token that it is a copy of, or that led to it.

  void append(std::string_view spelling, WordId word, TokenType type, uint32_t origin);
  Source source() const { return {text, tokens}; }
};

// Gives nothing for a name that is to stay as it is.
using FindMacro = absl::FunctionRef<SymbolRef(WordId)>;

// Appends tokens `first` to `end` of the source, with their macros replaced. Each token that is handled on the way
// takes one from `budget`, or more if it is long. Gives false if that runs out, if arguments nest too deeply, or if a
// macro's arguments are unclosed or of the wrong number. The name after `defined` is left alone.
bool expand_macros(Source source, uint32_t first, uint32_t end, FindMacro find, size_t& budget, Expansion& out);

}  // namespace foresee
