// C types as small values. A type names its typedef or tag and does not point to it, so that a header can be read on
// its own and its types resolved later, wherever they are used.
#pragma once

#include <string>

#include "lexer/token.hpp"

namespace foresee {

enum class Base : uint8_t {
  Unknown,
  Void,
  Bool,
  Char,
  UnsignedChar,
  Short,
  UnsignedShort,
  Int,
  Unsigned,
  Long,
  UnsignedLong,
  LongLong,
  UnsignedLongLong,
  Float,
  Double,
  LongDouble,
  Typedef,
  Struct,
  Union,
  Enum,
};

enum class Derivation : uint8_t { None, Pointer, Array, Function };

struct CType {
  WordId name = kNoWord;     // Of the typedef or the tag.
  uint16_t derivations = 0;  // Two bits each, the outermost lowest.
  Base base = Base::Unknown;
  bool is_const = false;

  bool known() const { return base != Base::Unknown || derivations != 0; }
  Derivation outermost() const { return static_cast<Derivation>(derivations & 3); }
  bool is_indirect() const { return outermost() == Derivation::Pointer || outermost() == Derivation::Array; }
  bool is_record() const { return derivations == 0 && (base == Base::Struct || base == Base::Union); }

  // The pointee, the element or the result.
  CType inner() const { return {name, static_cast<uint16_t>(derivations >> 2), base, is_const}; }

  // Past eight derivations a type is unknown.
  CType derived(Derivation derivation) const {
    if (derivations >> 14) return {};
    return {name, static_cast<uint16_t>(derivations << 2 | static_cast<int>(derivation)), base, is_const};
  }

  bool operator==(const CType&) const = default;
};

constexpr CType kIntType{.base = Base::Int};
constexpr CType kStringType{.derivations = static_cast<int>(Derivation::Pointer), .base = Base::Char};

// What matters of a type to the code around it, once its typedefs are resolved.
enum class TypeClass : uint8_t {
  Unknown,
  Void,
  Bool,
  Char,
  Integer,
  WideInteger,
  Floating,
  Enum,
  Record,
  RecordPointer,
  CharPointer,
  VoidPointer,
  OtherPointer,
  CharArray,
  OtherArray,
  Function,
  VoidFunction,
  FunctionPointer,
};

// The parts of a type's spelling that the type itself does not hold.
struct TypeWords {
  std::string_view base_name;
  std::string parameters;  // Of the outermost function.
  int64_t extent = 0;      // Of the outermost array; 0 when unknown.
};

// As C writes it: `const char *`, `int (*)(void)`.
std::string spell_type(CType type, const TypeWords& words);

}  // namespace foresee
