#include "server/json_reader.hpp"

#include <algorithm>
#include <charconv>

namespace foresee {
namespace {

// Which half of a surrogate pair a `\uXXXX` at this place is.
enum class Half { None, High, Low };

Half surrogate_at(std::string_view text, size_t at) {
  if (at + 6 > text.size() || text.substr(at, 2) != "\\u") return Half::None;
  unsigned unit = 0;
  std::from_chars(text.data() + at + 2, text.data() + at + 6, unit, 16);
  if (unit < 0xd800 || unit > 0xdfff) return Half::None;
  return unit < 0xdc00 ? Half::High : Half::Low;
}

// An editor that counts UTF-16 units can cut an emoji in two.
void replace_lone_surrogates(std::string& text) {
  for (size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const Half half = surrogate_at(text, at);
    if (half == Half::High && surrogate_at(text, at + 6) == Half::Low) {
      at += 6;
    } else if (half != Half::None) {
      text.replace(at + 2, 4, "fffd");
    }
  }
}

// The encoding is unknown, but such bytes are nearly always in comments and literals, where only their number matters.
void replace_non_ascii(std::string& text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte >= 0x80; }, '?');
}

}  // namespace

JsonValue JsonReader::parse(std::string& text) {
  JsonValue::Element root = parser_.parse(text);
  if (root.error() == simdjson::UTF8_ERROR) {
    replace_non_ascii(text);
    root = parser_.parse(text);
  }
  if (root.error() == simdjson::STRING_ERROR) {
    replace_lone_surrogates(text);
    root = parser_.parse(text);
  }
  if (root.error() == simdjson::MEMALLOC) {
    parser_ = simdjson::dom::parser();  // It is left half grown.
    throw std::bad_alloc();
  }
  if (root.error() != simdjson::SUCCESS) {
    throw BadRequest(std::string("the request is not valid JSON (") + simdjson::error_message(root.error()) + ")");
  }
  if (!root.is_object()) throw BadRequest("the request must be a JSON object");
  return {root, "request"};
}

void JsonReader::trim() {
  constexpr size_t kKeptBytes = 2 << 20;
  if (parser_.capacity() > kKeptBytes) parser_ = simdjson::dom::parser();
}

std::vector<JsonValue> JsonValue::items() const {
  if (!present()) return {};
  simdjson::dom::array array;
  if (element_.get(array) != simdjson::SUCCESS) return {*this};
  std::vector<JsonValue> items;
  for (simdjson::dom::element item : array) items.emplace_back(simdjson::dom::element(item), name_);
  return items;
}

BadRequest JsonValue::mismatch(std::string_view wanted) const {
  return BadRequest("`" + std::string(name_) + (present() ? "` must be " : "` is required: ") + std::string(wanted));
}

}  // namespace foresee
