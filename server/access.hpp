// Who may talk to the daemon. Its answers show a project's names, so they are as private as the source.
#pragma once

#include <stdexcept>
#include <string>

namespace foresee {

struct HttpError : std::runtime_error {
  HttpError(int status, const std::string& message) : std::runtime_error(message), status(status) {}
  int status;
};

// The views are the request's headers, empty when absent.
struct Caller {
  std::string_view host;
  std::string_view origin;
  std::string_view authorization;
  bool same_user = false;
};

struct AccessPolicy {
  std::string own_host;  // As it stands in the daemon's URL.
  std::string token;

  // Throws an HttpError, 401 or 403, if the caller may not go on.
  void check(const Caller& caller, bool shows_code) const;
};

}  // namespace foresee
