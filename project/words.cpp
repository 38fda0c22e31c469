#include "project/words.hpp"

namespace foresee {

bool is_suggestible(TokenType type, std::string_view text) {
  constexpr size_t kLongest = 120;
  if (!is_open(type) || text.size() > kLongest) return false;
  if (type == TokenType::Identifier || type == TokenType::Number) return text.find('\\') == std::string_view::npos;
  const char closer = type == TokenType::String ? '"' : type == TokenType::Character ? '\'' : '>';
  return text.size() > 1 && text.back() == closer && text.find_first_of("\r\n") == std::string_view::npos;
}

uint64_t sort_key_of(std::string_view text) {
  uint64_t sort_key = 0;
  for (size_t i = 0; i < 8; ++i)
    sort_key = sort_key << 8 | (i < text.size() ? static_cast<unsigned char>(text[i]) : 0U);
  return sort_key;
}

void Lexicon::add(WordId word, std::string_view text, uint32_t count) {
  const auto [found, is_new] = index_.try_emplace(word, static_cast<uint32_t>(entries_.size()));
  if (is_new) {
    entries_.push_back({word, 0, static_cast<uint32_t>(text_.size()), static_cast<uint32_t>(text.size())});
    sort_keys_.push_back(sort_key_of(text));
    text_ += text;
  }
  entries_[found->second].count += count;
}

}  // namespace foresee
