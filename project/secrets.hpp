// Whether a text may be a secret by its look, and whether a name says that it holds one. Both err towards yes: a hidden
// literal costs a few keys, and a leaked one may cost much more. secret_places.hpp applies them to C.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace foresee {

enum class Suspicion : uint8_t {
  None,
  Possible,  // `key` and `token` have innocent meanings too.
  Likely,
  Certain,
};

// For a literal's content, a comment or any other text: it has a key, a token, credentials in a URL, or a value after
// a label such as `password=`.
bool looks_secret(std::string_view text);

// For prose, which may tell a secret in any words: it has a word or two such as `password` or `api key`.
bool speaks_of_secret(std::string_view text);

// A string or a character literal without its prefix and its quotes.
std::string_view content_of(std::string_view literal);

// Puts NULs in the place of each secret, wherever the text has it.
void blank_out(std::string& text, std::span<const std::string_view> secrets);

// Likely for `db_password` and `apiKey`, Possible for `key`, None for `password_length`.
Suspicion suspicion_of_name(std::string_view name);

// A word that no language has, such as `hunter2` or `4821`.
bool is_odd_word(std::string_view text);

}  // namespace foresee
