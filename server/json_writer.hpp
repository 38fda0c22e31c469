// Writes compact JSON straight into a string. A reply with 30 suggestions takes 6 us this way and 36 us through
// nlohmann's tree (bench/json_bench.cpp), on every key. Bytes that are not UTF-8 become U+FFFD.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace foresee {

class JsonWriter {
 public:
  JsonWriter& begin_object() { return raw("{"); }
  JsonWriter& begin_array() { return raw("["); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& end_array() { return close(']'); }

  // The name must need no escaping.
  JsonWriter& key(std::string_view name);
  JsonWriter& value(std::string_view text);
  JsonWriter& value(double number);
  JsonWriter& value(std::integral auto number) {
    if constexpr (std::same_as<decltype(number), bool>) {
      return raw(number ? "true" : "false");
    } else {
      return raw(std::to_string(number));
    }
  }
  JsonWriter& text_or_null(std::string_view text) { return text.empty() ? raw("null") : value(text); }
  // A value that is JSON already.
  JsonWriter& raw(std::string_view json);
  JsonWriter& field(std::string_view name, const auto& content) { return key(name).value(content); }

  std::string take() { return std::move(json_); }

 private:
  JsonWriter& close(char bracket);

  std::string json_;
};

}  // namespace foresee
