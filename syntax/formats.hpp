// The conversions of a printf format.
#pragma once

#include <string_view>
#include <vector>

namespace foresee {

struct Conversion {
  size_t begin, end;  // From its `%` to past its letter.
  char letter;
  std::string_view options;  // Its flags, width and length.

  bool takes_width() const { return options.find('*') != std::string_view::npos; }
};

// Those that are whole and take an argument.
inline std::vector<Conversion> conversions_in(std::string_view format) {
  std::vector<Conversion> conversions;
  for (size_t from = 0, percent = 0; (percent = format.find('%', from)) != std::string_view::npos;) {
    const size_t letter = format.find_first_not_of("-+ #.0123456789*hlzjt", percent + 1);
    if (letter == std::string_view::npos) break;
    from = letter + 1;
    if (format[letter] != '%' && format[letter] != 'm')
      conversions.push_back({percent, from, format[letter], format.substr(percent + 1, letter - percent - 1)});
  }
  return conversions;
}

inline size_t count_arguments(const std::vector<Conversion>& conversions) {
  size_t count = 0;
  for (const Conversion& conversion : conversions) count += conversion.takes_width() ? 2 : 1;
  return count;
}

}  // namespace foresee
