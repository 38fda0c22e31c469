"""The yardstick's own reading of C: the token types of docs/api.md, kept apart from the product's lexer."""

import re
from typing import NamedTuple

KEYWORDS = frozenset(
    """
    alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern
    false float for goto if inline int long nullptr register restrict return short signed sizeof static
    static_assert struct switch thread_local true typedef typeof typeof_unqual union unsigned void volatile while
    _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Decimal128 _Decimal32 _Decimal64 _Generic _Imaginary
    _Noreturn _Static_assert _Thread_local""".split()
)
DIRECTIVES = """define elifdef elifndef elif else embed endif error ifdef ifndef if include_next include line pragma
    undef warning""".split()
OPERATORS = """... <<= >>= -> ++ -- << >> <= >= == != && || *= /= %= += -= &= ^= |= ##
    [ ] ( ) { } . & * + - ~ ! / % < > ^ | ? : ; = , #""".split()

_TOKEN = re.compile(
    r"""(?P<skip>/\*.*?(?:\*/|\Z)|//(?:\\\r?\n|[^\n])*|\\\r?\n|\s)"""
    rf"""|(?P<directive>\#[ \t]*(?:{"|".join(DIRECTIVES)})\b)"""
    r"""|(?P<string>(?:u8|[uUL])?"(?:\\\r\n|\\.|[^"\\\n])*"?)"""
    r"""|(?P<char>(?:u8|[uUL])?'(?:\\.|[^'\\\n])*'?)"""
    r"""|(?P<num>\.?\d(?:[eEpP][+-]|'\w|[\w.])*)"""
    r"""|(?P<ident>[\w$]+)"""
    rf"""|(?P<operator>{"|".join(map(re.escape, OPERATORS))})"""
    r"""|(?P<other>.)""",
    re.S,
)
_HEADER_NAME = re.compile(r"<[^>\n]*>")


class Token(NamedTuple):
    type: str
    text: str
    start: int
    end: int


def lex(source: str) -> list[Token]:
    tokens: list[Token] = []
    at, starts_line = 0, True
    while at < len(source):
        wants_header = tokens and tokens[-1].type in ("#include", "#include_next", "#embed")
        if wants_header and (header := _HEADER_NAME.match(source, at)):
            tokens.append(Token("@croc-dir", header[0], at, header.end()))
            at = header.end()
            continue
        match = _TOKEN.match(source, at)
        assert match is not None and match.lastgroup is not None
        group, text = match.lastgroup, match[0]
        if group == "directive" and not starts_line:
            group, text = "operator", "#"
        if group == "skip":
            starts_line = starts_line or text == "\n"
        elif group != "other":
            if group == "directive":
                kind = "#" + text[1:].strip()
            elif group == "operator" or text in KEYWORDS:
                kind = text
            else:
                kind = "@" + group
            tokens.append(Token(kind, kind if group == "directive" else text, at, at + len(text)))
            starts_line = False
        at += len(text)
    return tokens
