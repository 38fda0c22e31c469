#include "syntax/types.hpp"

#include <absl/strings/str_cat.h>

#include <utility>

namespace foresee {

std::string spell_type(CType type, const TypeWords& words) {
  static constexpr std::array<std::string_view, 20> kBaseNames = {"",
                                                                  "void",
                                                                  "bool",
                                                                  "char",
                                                                  "unsigned char",
                                                                  "short",
                                                                  "unsigned short",
                                                                  "int",
                                                                  "unsigned int",
                                                                  "long",
                                                                  "unsigned long",
                                                                  "long long",
                                                                  "unsigned long long",
                                                                  "float",
                                                                  "double",
                                                                  "long double",
                                                                  "",
                                                                  "struct ",
                                                                  "union ",
                                                                  "enum "};
  const bool is_named = type.base >= Base::Typedef;
  if (type.base == Base::Unknown || (type.base == Base::Typedef && words.base_name.empty())) return {};

  std::string declarator;
  std::string_view parameters = words.parameters;
  int64_t extent = words.extent;
  for (CType layer = type; layer.derivations != 0; layer = layer.inner()) {
    if (layer.outermost() == Derivation::Pointer) {
      declarator.insert(0, "*");
      continue;
    }
    if (declarator.starts_with('*')) declarator = absl::StrCat("(", declarator, ")");
    if (layer.outermost() == Derivation::Function) {
      absl::StrAppend(&declarator, "(", std::exchange(parameters, {}), ")");
    } else {
      declarator += extent > 0 ? absl::StrCat("[", std::exchange(extent, 0), "]") : "[]";
    }
  }
  const std::string_view name = words.base_name.empty() ? "{...}" : words.base_name;
  return absl::StrCat(type.is_const ? "const " : "", kBaseNames[static_cast<int>(type.base)], is_named ? name : "",
                      declarator.empty() ? "" : " ", declarator);
}

}  // namespace foresee
