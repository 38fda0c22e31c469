#include "server/json_writer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace foresee {

JsonWriter& JsonWriter::key(std::string_view name) {
  raw("\"").json_.append(name).append("\":");
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  const auto is_plain = [](unsigned char byte) { return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\'; };
  if (!std::ranges::all_of(text, is_plain)) {
    return raw(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  raw("\"").json_.append(text).push_back('"');
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  char digits[32];
  return raw({digits, std::to_chars(digits, std::end(digits), std::isfinite(number) ? number : 0).ptr});
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  const char last = json_.empty() ? ':' : json_.back();
  if (last != ':' && last != '{' && last != '[') json_ += ',';
  json_ += json;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  json_ += bracket;
  return *this;
}

}  // namespace foresee
