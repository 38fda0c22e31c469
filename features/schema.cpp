// Turns schema.inc into lists that a program can read.
#include "features/inputs.hpp"

namespace foresee {
namespace {

void nest(std::string_view name, const Schema& inner, Schema& schema) {
  for (const Feature& feature : inner) schema.emplace_back(feature).name.insert(0, std::string(name) + ".");
}

}  // namespace

#define FORESEE_GROUP(Name)                                                                   \
  Schema Name::schema() {                                                                     \
    static_assert(alignof(Name) == 1, "a feature is made of levels, so there is no padding"); \
    Schema schema;
#define FORESEE_FEATURE(Type, name, source, meaning) schema.push_back({#name, sizeof(Type), Feature::source, meaning});
#define FORESEE_NESTED(Type, name) nest(#name, Type::schema(), schema);
#define FORESEE_END \
  return schema;    \
  }
#include "features/schema.inc"

}  // namespace foresee
