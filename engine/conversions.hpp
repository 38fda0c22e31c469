// Keeps a format that is being spelt in agreement with the arguments that are written after it already.
#pragma once

#include "engine/spelling.hpp"

namespace foresee {

class FormatCheck {
 public:
  // `suffix` has the rest of the string and its closing quote.
  FormatCheck(const Unfinished& string, Session& session, std::string_view suffix)
      : string_(string), session_(session), suffix_(suffix) {}

  // False if `format` ends with one of printf's conversions that its argument's type rules out.
  bool allows(std::string_view format);

 private:
  // With their typedefs resolved.
  std::vector<CType> argument_types() const;

  const Unfinished& string_;
  Session& session_;
  std::string_view suffix_;
  std::optional<std::vector<CType>> types_;
};

}  // namespace foresee
