#include "project/secrets.hpp"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "project/words.hpp"

namespace foresee {
namespace {

enum class Meaning : uint8_t { Other, Secret, Ambiguous, Innocent, Qualifier, Filler, Attribute };

Meaning meaning_of(std::string_view word) {
  using enum Meaning;
  static const WordTable<Meaning> kMeanings = {
      {Secret,
       "pwd pw psk pswd userpwd apikey privkey passcode passkey pincode cred creds authorization bearer totp otp "
       "mnemonic"},
      {Ambiguous,
       "key token pass pin puk salt pepper seed iv auth cookie signature sig jwt license licence dsn webhook"},
      // By themselves, that is.
      {Innocent, "keys tokens code"},
      // `api_key` is no hash table's key.
      {Qualifier,
       "api access private priv aes des rsa hmac ssh tls session master wifi wpa ap sta db admin root user bot "
       "app client enc encryption crypto cipher sign signing shared refresh oauth unlock door card sim login "
       "mqtt smtp ftp aws github slack stripe service"},
      {Filler, "str string value val data buf bytes hex b base text t default prod production dev test live hash"},
      // These tell of a secret without being it.
      {Attribute,
       "len length size sz max min count file filename path dir prompt msg message error err name label type "
       "flag flags fmt format field env var timeout mode help hint usage cb callback required failed policy "
       "method methods names"},
  };
  const Meaning meaning = kMeanings.find(word);
  if (meaning != Other) return meaning;
  if (absl::ascii_isdigit(word[0])) return Filler;
  // These are run together with other words too: PGPASSWORD.
  for (const std::string_view part : {"passw", "passphrase", "secret", "credential", "authtoken", "accesskey"}) {
    if (word.size() >= part.size() && absl::StrContainsIgnoreCase(word, part)) return Secret;
  }
  return Other;
}

bool names_secret(Meaning previous, Meaning meaning) {
  return meaning == Meaning::Secret || ((meaning == Meaning::Ambiguous || meaning == Meaning::Innocent) &&
                                        (previous == Meaning::Qualifier || previous == Meaning::Ambiguous));
}

bool has_any(std::string_view text, bool (*is_wanted)(unsigned char)) { return std::ranges::any_of(text, is_wanted); }

// Letters and digits that change kind every few characters, or that go on for longer than any word.
bool is_random_run(std::string_view run) {
  if (run.size() < 12) return false;
  size_t subwords = 1;
  size_t steps = 0;  // An alphabet, or one letter over and over, has many.
  for (size_t at = 1; at < run.size(); ++at) {
    subwords += is_subword_boundary(run, at) ? 1 : 0;
    steps += run[at] == run[at - 1] || run[at] == run[at - 1] + 1 ? 1 : 0;
  }
  if (steps * 2 > run.size()) return false;
  const bool is_mixed = has_any(run, absl::ascii_isdigit) && has_any(run, absl::ascii_isalpha);
  return subwords * 3 > run.size() || (run.size() >= 20 && is_mixed) || (run.size() >= 28 && subwords == 1) ||
         (is_mixed && std::ranges::all_of(run, absl::ascii_isxdigit));
}

bool has_random_run(std::string_view text) {
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end =
        std::find_if_not(text.begin() + static_cast<ptrdiff_t>(start), text.end(), absl::ascii_isalnum) - text.begin();
    if (is_random_run(text.substr(start, end - start))) return true;
  }
  return false;
}

bool has_known_prefix(std::string_view word) {
  static constexpr std::array kPrefixes = {"sk_live_", "sk_test_",    "rk_live_", "sk-",   "ghp_",   "gho_",
                                           "ghs_",     "github_pat_", "glpat-",   "xoxb-", "xoxp-",  "AKIA",
                                           "ASIA",     "AIza",        "eyJ",      "hf_",   "whsec_", "$2a$",
                                           "$2b$",     "$2y$",        "$5$",      "$6$",   "$argon2"};
  return word.size() >= 12 &&
         std::ranges::any_of(kPrefixes, [&](const char* prefix) { return word.starts_with(prefix); });
}

// `%s`, `<password>` and `$KEY` stand for a value.
bool is_value(std::string_view word) {
  return !word.empty() && !absl::StrContains("%<$[{", word[0]) && has_any(word, absl::ascii_isalnum);
}

// user:password@host
bool has_login(std::string_view word) {
  const size_t at = word.rfind('@');
  if (at == std::string_view::npos || word.starts_with("mailto:")) return false;
  const size_t scheme = word.substr(0, at).find("://");
  const size_t start = scheme == std::string_view::npos ? 0 : scheme + 3;
  const size_t colon = word.find(':', start);
  if (colon >= at) return false;
  const bool is_port = word[word.find_first_not_of("0123456789", colon + 1)] == '/';
  return !is_port && is_value(word.substr(colon + 1, at - colon - 1));
}

// What a rule for passwords asks for: both cases and a digit, or letters, a digit and a sign.
bool is_like_password(std::string_view text) {
  if (text.size() < 8 || text.find_first_of(" %/\\") != std::string_view::npos || !is_odd_word(text)) return false;
  return has_any(text, absl::ascii_isdigit) && has_any(text, absl::ascii_islower) &&
         (has_any(text, absl::ascii_isupper) || text.find_first_of("!@#$^*") != std::string_view::npos);
}

// The words of a text, between blanks, quotes, escapes and the signs that part a label from its value.
std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find_first_of(" \t\r\n\"'\\=:;,&?", start), text.size());
    if (end > start) words.push_back(text.substr(start, end - start));
    if (end < text.size() && text[end] == '\\') ++end;
  }
  return words;
}

// password=x, "token": "x", Authorization: Basic x, AUTH x, the password is x1
bool has_labelled_value(std::string_view text) {
  constexpr size_t kReach = 3;
  const std::vector<std::string_view> words = words_of(text);
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    const std::string_view label = words[i];
    const size_t label_end = &label.back() + 1 - text.data();
    const size_t value_start = &words[i + 1].front() - text.data();
    const std::string_view gap = text.substr(label_end, value_start - label_end);
    const std::string_view rest = text.substr(value_start + words[i + 1].size());
    const bool ends_line = rest.empty() || rest[0] != ' ' || !has_any(rest, absl::ascii_isalnum);
    const bool is_command =
        label == "Bearer" || label == "AUTH" || label == "PASS" || label == "--password" ||
        (i > 0 && (absl::EndsWithIgnoreCase(words[i - 1], "authorization") || words[i - 1] == "IDENTIFIED"));
    if (is_command && gap.starts_with(' ') && ends_line && is_value(words[i + 1])) return true;
    const Suspicion suspicion = suspicion_of_name(label);
    if (suspicion == Suspicion::None) continue;
    const bool is_assigned =
        gap.find_first_of("=\"'") != std::string_view::npos || (absl::StrContains(gap, ':') && ends_line);
    if (suspicion == Suspicion::Likely && is_assigned && !absl::StrContains(gap, 'n') && is_value(words[i + 1]))
      return true;
    const auto near = std::span(words).subspan(i + 1, std::min(kReach, words.size() - i - 1));
    if (std::ranges::any_of(near, is_odd_word)) return true;
  }
  return false;
}

// "\x2b\x7e\x15\x16..."
bool has_escaped_bytes(std::string_view text) {
  size_t count = 0;
  for (size_t at = text.find("\\x"); at != std::string_view::npos; at = text.find("\\x", at + 2))
    count += text.substr(at + 2).starts_with('0') ? 0 : 1;
  return count >= 8;
}

}  // namespace

bool looks_secret(std::string_view text) {
  if (is_like_password(text) || has_random_run(text) || has_escaped_bytes(text) || has_labelled_value(text) ||
      absl::StrContains(text, "PRIVATE KEY-----"))
    return true;
  const std::vector<std::string_view> words = absl::StrSplit(text, absl::ByAnyChar(" \t\r\n\"'="));
  return std::ranges::any_of(words, [](std::string_view word) { return has_known_prefix(word) || has_login(word); });
}

bool speaks_of_secret(std::string_view text) {
  bool speaks = false;
  Meaning previous = Meaning::Other;
  for_each_subword_text(text, [&](std::string_view word) {
    const Meaning meaning = meaning_of(word);
    const bool has_value = text.substr(&word.back() + 1 - text.data(), 2).find_first_of(":=") != std::string_view::npos;
    speaks |= names_secret(previous, meaning) || (meaning == Meaning::Ambiguous && has_value);
    previous = meaning;
  });
  return speaks;
}

std::string_view content_of(std::string_view literal) {
  literal.remove_prefix(std::min(literal.size(), literal.find_first_of("\"'") + 1));
  return literal.substr(0, literal.size() - (literal.ends_with('"') ? 1 : 0));
}

void blank_out(std::string& text, std::span<const std::string_view> secrets) {
  constexpr size_t kShortest = 4;
  absl::flat_hash_map<std::string_view, std::vector<std::string_view>> by_start;
  for (const std::string_view secret : secrets) {
    if (secret.size() >= kShortest) by_start[secret.substr(0, kShortest)].push_back(secret);
  }
  std::vector<std::span<char>> found;
  for (size_t at = 0; !by_start.empty() && at < text.size(); ++at) {
    const auto alike = by_start.find(std::string_view(text).substr(at, kShortest));
    if (alike == by_start.end()) continue;
    for (const std::string_view secret : alike->second) {
      if (std::string_view(text).substr(at).starts_with(secret)) found.emplace_back(&text[at], secret.size());
    }
  }
  for (const std::span<char> secret : found) std::ranges::fill(secret, '\0');
}

Suspicion suspicion_of_name(std::string_view name) {
  Suspicion suspicion = Suspicion::None;
  Meaning previous = Meaning::Other;
  for_each_subword_text(name, [&](std::string_view word) {
    const Meaning meaning = meaning_of(word);
    if (names_secret(previous, meaning)) {
      suspicion = Suspicion::Likely;
    } else if (meaning == Meaning::Ambiguous) {
      suspicion = std::max(suspicion, Suspicion::Possible);
    } else if (meaning == Meaning::Attribute || (meaning != Meaning::Filler && suspicion == Suspicion::Possible)) {
      suspicion = Suspicion::None;  // KEY_UP is about something else.
    }
    previous = meaning;
  });
  return suspicion;
}

bool is_odd_word(std::string_view text) {
  if (text.size() < 4 || text.find_first_of(" %") != std::string_view::npos) return false;
  if (std::ranges::all_of(text, absl::ascii_isdigit)) return true;
  return text.size() >= 6 && has_any(text, absl::ascii_isalpha) &&
         (has_any(text, absl::ascii_isdigit) ||
          text.substr(0, text.size() - 1).find_first_of("!@#$^") != std::string_view::npos);
}

}  // namespace foresee
