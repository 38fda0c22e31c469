// The rules of C's tokens, which re2c turns into the functions of scanner.hpp.
#include "lexer/scanner.hpp"

namespace foresee {

using enum TokenType;

/*!re2c
  re2c:api:style = free-form;
  re2c:define:YYCTYPE = "unsigned char";
  re2c:define:YYCURSOR = at;
  re2c:define:YYMARKER = marker;
  re2c:define:YYLIMIT = limit;
  re2c:yyfill:enable = 0;
  re2c:eof = 0;

  newline = "\r\n" | [\r\n];
  splice = "\\" newline;
  hex = [0-9a-fA-F];
  // Code that was pasted from a web page is full of these. Any other byte past ASCII may be part of a letter.
  no_break_space = "\xc2\xa0";
  letter = [a-zA-Z_$\x80-\xc1\xc3-\xff] | "\xc2" [0-9a-zA-Z_\x80-\x9f\xa1-\xff] | "\\u" hex{4} | "\\U" hex{8};
  word = letter (letter | [0-9])*;
  escape = "\\" [^] | splice;
  encoding = "u8" | [uUL];
  string = encoding? ["] ([^"\\\r\n] | escape)*;
  character = encoding? ['] ([^'\\\r\n] | escape)*;
  space = [ \t] | no_break_space | splice | "/*" [^*\r\n]* "*/";
*/

Lexeme scan(const unsigned char* at, const unsigned char* limit) {
  const unsigned char* marker = at;
  const auto skip = [&](Lexeme::Kind kind, bool open = false) { return Lexeme{at, kind, Identifier, open}; };
  const auto token = [&](TokenType type, bool open = false) { return Lexeme{at, Lexeme::Kind::Token, type, open}; };
  /*!re2c
    ([ \t\f\v] | no_break_space)+ { return skip(Lexeme::Kind::Blank); }
    newline { return skip(Lexeme::Kind::Newline); }
    splice { return skip(Lexeme::Kind::Splice); }
    "/" splice* "/" ([^\r\n] | splice)* { return skip(Lexeme::Kind::Comment, true); }
    "/" splice* "*" { goto block_comment; }

    string ["] { return token(String); }
    string "\\"? { return token(String, true); }
    character ['] { return token(Character); }
    character "\\"? { return token(Character, true); }
    "."? [0-9] ([0-9a-zA-Z_.] | [eEpP] [+-] | ['] [0-9a-zA-Z_])* { return token(Number); }

    "alignas" { return token(Alignas); }
    "alignof" { return token(Alignof); }
    "asm" { return token(Asm); }
    "auto" { return token(Auto); }
    "bool" { return token(Bool); }
    "break" { return token(Break); }
    "case" { return token(Case); }
    "char" { return token(Char); }
    "const" { return token(Const); }
    "constexpr" { return token(Constexpr); }
    "continue" { return token(Continue); }
    "default" { return token(Default); }
    "do" { return token(Do); }
    "double" { return token(Double); }
    "else" { return token(Else); }
    "enum" { return token(Enum); }
    "extern" { return token(Extern); }
    "false" { return token(False); }
    "float" { return token(Float); }
    "for" { return token(For); }
    "goto" { return token(Goto); }
    "if" { return token(If); }
    "inline" { return token(Inline); }
    "int" { return token(Int); }
    "long" { return token(Long); }
    "nullptr" { return token(Nullptr); }
    "register" { return token(Register); }
    "restrict" { return token(Restrict); }
    "return" { return token(Return); }
    "short" { return token(Short); }
    "signed" { return token(Signed); }
    "sizeof" { return token(Sizeof); }
    "static" { return token(Static); }
    "static_assert" { return token(StaticAssert); }
    "struct" { return token(Struct); }
    "switch" { return token(Switch); }
    "thread_local" { return token(ThreadLocal); }
    "true" { return token(True); }
    "typedef" { return token(Typedef); }
    "typeof" { return token(Typeof); }
    "typeof_unqual" { return token(TypeofUnqual); }
    "union" { return token(Union); }
    "unsigned" { return token(Unsigned); }
    "void" { return token(Void); }
    "volatile" { return token(Volatile); }
    "while" { return token(While); }
    "_Alignas" { return token(OldAlignas); }
    "_Alignof" { return token(OldAlignof); }
    "_Atomic" { return token(Atomic); }
    "_BitInt" { return token(BitInt); }
    "_Bool" { return token(OldBool); }
    "_Complex" { return token(Complex); }
    "_Decimal128" { return token(Decimal128); }
    "_Decimal32" { return token(Decimal32); }
    "_Decimal64" { return token(Decimal64); }
    "_Generic" { return token(Generic); }
    "_Imaginary" { return token(Imaginary); }
    "_Noreturn" { return token(Noreturn); }
    "_Static_assert" { return token(OldStaticAssert); }
    "_Thread_local" { return token(OldThreadLocal); }
    "..." { return token(Ellipsis); }
    "<<=" { return token(ShiftLeftAssign); }
    ">>=" { return token(ShiftRightAssign); }
    "->" { return token(Arrow); }
    "++" { return token(Increment); }
    "--" { return token(Decrement); }
    "<<" { return token(ShiftLeft); }
    ">>" { return token(ShiftRight); }
    "<=" { return token(LessEqual); }
    ">=" { return token(GreaterEqual); }
    "==" { return token(Equal); }
    "!=" { return token(NotEqual); }
    "&&" { return token(AndAnd); }
    "||" { return token(OrOr); }
    "*=" { return token(StarAssign); }
    "/=" { return token(SlashAssign); }
    "%=" { return token(PercentAssign); }
    "+=" { return token(PlusAssign); }
    "-=" { return token(MinusAssign); }
    "&=" { return token(AmpersandAssign); }
    "^=" { return token(CaretAssign); }
    "|=" { return token(PipeAssign); }
    "##" | "%:%:" { return token(HashHash); }
    "[" | "<:" { return token(LeftBracket); }
    "]" | ":>" { return token(RightBracket); }
    "(" { return token(LeftParen); }
    ")" { return token(RightParen); }
    "{" | "<%" { return token(LeftBrace); }
    "}" | "%>" { return token(RightBrace); }
    "." { return token(Dot); }
    "&" { return token(Ampersand); }
    "*" { return token(Star); }
    "+" { return token(Plus); }
    "-" { return token(Minus); }
    "~" { return token(Tilde); }
    "!" { return token(Bang); }
    "/" { return token(Slash); }
    "%" { return token(Percent); }
    "<" { return token(Less); }
    ">" { return token(Greater); }
    "^" { return token(Caret); }
    "|" { return token(Pipe); }
    "?" { return token(Question); }
    ":" { return token(Colon); }
    ";" { return token(Semicolon); }
    "=" { return token(Assign); }
    "," { return token(Comma); }
    "#" | "%:" { return token(Hash); }

    word { return token(Identifier); }
    * { return skip(Lexeme::Kind::Stray); }
    $ { return skip(Lexeme::Kind::End); }
  */
block_comment:
  /*!re2c
    "*" splice* "/" { return skip(Lexeme::Kind::Comment); }
    [^*]+ | "*" { goto block_comment; }
    $ { return skip(Lexeme::Kind::Comment, true); }
  */
}

Lexeme scan_directive_name(const unsigned char* at, const unsigned char* limit) {
  const unsigned char* marker = at;
  const Lexeme bare_hash{at, Lexeme::Kind::Token, Hash, false};
  const auto directive = [&](TokenType type) { return Lexeme{at, Lexeme::Kind::Token, type, false}; };
  /*!re2c
    space* "define" { return directive(HashDefine); }
    space* "elif" { return directive(HashElif); }
    space* "elifdef" { return directive(HashElifdef); }
    space* "elifndef" { return directive(HashElifndef); }
    space* "else" { return directive(HashElse); }
    space* "embed" { return directive(HashEmbed); }
    space* "endif" { return directive(HashEndif); }
    space* "error" { return directive(HashError); }
    space* "if" { return directive(HashIf); }
    space* "ifdef" { return directive(HashIfdef); }
    space* "ifndef" { return directive(HashIfndef); }
    space* "include" { return directive(HashInclude); }
    space* "include_next" { return directive(HashIncludeNext); }
    space* "line" { return directive(HashLine); }
    space* "pragma" { return directive(HashPragma); }
    space* "undef" { return directive(HashUndef); }
    space* "warning" { return directive(HashWarning); }
    space* word { return bare_hash; }
    * { return bare_hash; }
    $ { return bare_hash; }
  */
}

}  // namespace foresee
