// What the parser knows where it stops.
#pragma once

#include <bitset>

#include "syntax/scope.hpp"

namespace foresee {

using TypeSet = std::bitset<kTokenTypeCount + 1>;

// What the grammar has at the cursor.
enum class Slot : uint8_t {
  Other,
  FileItem,
  Statement,
  MemberDeclaration,
  Parameter,
  Specifier,
  Declarator,
  AfterDeclarator,
  Enumerator,
  Initializer,
  Operand,
  Argument,
  AfterOperand,
  Member,
  Designator,
  Tag,
  Label,
  Case,
  MacroName,
  MacroTest,
  Header,
};

enum class Certainty : uint8_t { Sure, Guessed, Recovered };

// The construct that most closely holds the cursor.
enum class FrameKind : uint8_t { File, Function, Block, If, Else, Loop, Do, Switch, Record, Enum, Initializer };

// How many more arguments the enclosing call takes after this one, by its prototype or its format string.
enum class Arity : uint8_t { Unknown, TooMany, Last, OneMore, SeveralMore, Variadic };

// What the code around an expression asks of it.
struct Want {
  CType type;
  std::string_view name;  // Of the parameter, the variable assigned to, or the words before a format's `%d`.
  Arity arity = Arity::Unknown;
  bool is_from_string = false;
};

// Valid until the parser next runs.
struct CursorContext {
  TypeSet legal;
  Certainty certainty = Certainty::Sure;
  Slot slot = Slot::Other;
  FrameKind frame = FrameKind::File;
  FrameKind owner = FrameKind::File;  // The statement that the innermost braces belong to.
  uint8_t depth = 0;                  // Of braces.
  uint8_t block_indent = 0;           // Of the line that opened the innermost braces.
  uint32_t block_token = 0;           // The first token inside them.
  bool in_directive = false;
  bool may_take_else = false;
  Scope scope;
  Want want;
  CType operand;  // Of the expression that ends at the cursor, or the type that is being declared.
  SymbolRef operand_symbol;
  CType record;  // Whose member comes next.
  bool record_guessed = false;
  bool has_wrong_operator = false;  // `.` stands where the record needs `->`, or the other way round.
  SymbolRef function;
  SymbolRef labels;  // The latest of this function's, placed or only jumped to.
  SymbolRef cases;   // The latest of the names after `case`. Those past `switch_token` are this switch's.
  uint32_t switch_token = 0;
  bool want_unused = false;  // Each name is written once here, as in a `case` or a designator.
};

}  // namespace foresee
