// A buffer as it stood before the user's latest edits.
#pragma once

#include "project/index.hpp"

namespace foresee {

class Original {
 public:
  explicit Original(std::string text);
  // The saved copy, if the index has its statistics. The file is not read, so its words have no spelling here.
  static std::optional<Original> saved_in(const Index& index, std::string_view path);

  const std::string& text() const { return text_; }
  const TokenStream& stream() const { return stream_; }
  std::string_view text_at(size_t place) const { return tokens_.empty() ? "" : tokens_[place].text(text_); }

 private:
  std::string text_;
  std::vector<Token> tokens_;
  TokenStream stream_;
};

}  // namespace foresee
