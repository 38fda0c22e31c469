#include "server/access.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

namespace foresee {
namespace {

std::string_view without_port(std::string_view host) {
  const size_t last_other = host.find_last_not_of("0123456789");
  return last_other != std::string_view::npos && host[last_other] == ':' ? host.substr(0, last_other) : host;
}

// A web page can point a name of its own at 127.0.0.1, and would then be allowed to read the replies.
bool is_local_host(std::string_view host, std::string_view own_host) {
  const std::string name = absl::AsciiStrToLower(without_port(host));
  return name == "localhost" || name == "127.0.0.1" || name == "[::1]" || name == own_host;
}

// Takes the same time wherever the two differ.
bool matches_secret(std::string_view given, std::string_view secret) {
  size_t difference = given.size() ^ secret.size();
  for (size_t i = 0; i < given.size(); ++i) difference |= static_cast<size_t>(given[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

bool bears(std::string_view authorization, std::string_view token) {
  constexpr std::string_view kScheme = "Bearer ";
  return absl::StartsWithIgnoreCase(authorization, kScheme) &&
         matches_secret(authorization.substr(kScheme.size()), token);
}

}  // namespace

void AccessPolicy::check(const Caller& caller, bool shows_code) const {
  if (std::string_view origin = caller.origin; !origin.empty()) {
    // A daemon with a token may stand behind a proxy that adds TLS.
    const bool known_scheme =
        absl::ConsumePrefix(&origin, "http://") || (!token.empty() && absl::ConsumePrefix(&origin, "https://"));
    if (!known_scheme || origin != caller.host) throw HttpError(403, "the Origin header names another site");
  }
  if (!token.empty()) {
    if (shows_code && !bears(caller.authorization, token)) {
      throw HttpError(401, "this daemon needs its token: send `Authorization: Bearer TOKEN`");
    }
  } else if (!is_local_host(caller.host, own_host)) {
    throw HttpError(403, "the Host header must be localhost, 127.0.0.1 or [::1], unless FORESEE_TOKEN is set");
  } else if (!caller.same_user) {
    throw HttpError(403, "this daemon serves only the user who started it, unless FORESEE_TOKEN is set");
  }
}

}  // namespace foresee
