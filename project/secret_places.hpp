// Finds the literals of C source that may be secrets: by their look, and by what they are assigned to, defined as,
// passed as or compared with. It reads tokens, not a tree, so that macro bodies and dead branches are covered too.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <span>
#include <vector>

#include "lexer/token.hpp"
#include "project/secrets.hpp"

namespace foresee {

// What one file shows. A slot is a hash of a function's parameter, a struct's member, or a name that holds a literal.
struct SecretClues {
  struct Use {
    uint32_t slot;
    WordId word;          // A literal, or a name that may stand for one.
    Suspicion threshold;  // It is a secret if the slot is at least this suspect.
  };

  std::vector<uint32_t> secret_tokens;  // Their indices.
  std::vector<WordId> secret_words;     // Less those, such as one byte of a key, that give nothing away elsewhere.
  std::vector<std::pair<uint32_t, Suspicion>> slots;
  std::vector<Use> uses;
};

SecretClues find_secret_clues(std::string_view text, std::span<const Token> tokens);

// The literals that are secrets in any of the files, given what the others declare.
absl::flat_hash_set<WordId> secrets_among(std::span<const SecretClues> files);

}  // namespace foresee
