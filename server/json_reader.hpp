// Reads a request's JSON. Errors name the field and never quote the text, which is someone's source.
// Every key brings the whole buffer: simdjson reads 62 kB in 17 us, and nlohmann in 270 us (bench/json_bench.cpp).
#pragma once

#include <simdjson.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace foresee {

struct BadRequest : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Points into its JsonReader until the next parse, as do the texts that it gives. A missing field and a null one are
// both absent. Asking for the wrong type throws BadRequest.
class JsonValue {
 public:
  using Element = simdjson::simdjson_result<simdjson::dom::element>;

  JsonValue(Element element, std::string_view name) : element_(element), name_(name) {}

  JsonValue operator[](const char* name) const { return {element_[name], name}; }
  bool present() const { return element_.error() == simdjson::SUCCESS && !element_.is_null(); }
  bool is_text() const { return element_.is_string(); }
  bool is_integer() const { return element_.is_int64(); }

  std::string_view text() const { return as<std::string_view>("a string"); }
  int64_t integer() const { return as<int64_t>("an integer"); }
  std::string_view text_or(std::string_view absent) const { return present() ? text() : absent; }
  int64_t integer_or(int64_t absent) const { return present() ? integer() : absent; }
  bool flag_or(bool absent) const { return present() ? as<bool>("true or false") : absent; }
  // An array's elements. Any other value stands for itself, and an absent one for none.
  std::vector<JsonValue> items() const;

 private:
  template <typename Type>
  Type as(std::string_view wanted) const {
    Type value{};
    if (element_.get(value) != simdjson::SUCCESS) throw mismatch(wanted);
    return value;
  }
  BadRequest mismatch(std::string_view wanted) const;

  Element element_;
  std::string_view name_;
};

// Keeps its buffers from one parse to the next, unless they have grown large.
class JsonReader {
 public:
  // The capacity to leave spare after a text, for it to be parsed with no copy.
  static constexpr size_t kPadding = simdjson::SIMDJSON_PADDING;

  // Throws BadRequest unless the text is an object. Broken characters are mended in place.
  JsonValue parse(std::string& text);
  // Ends the life of the values, and gives back what a large text took.
  void trim();

 private:
  simdjson::dom::parser parser_;
};

}  // namespace foresee
