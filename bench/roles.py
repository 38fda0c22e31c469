#!/usr/bin/env python3
"""Compares the roles that /lex gives with clangd's semantic tokens, over the names that both classify."""

import argparse
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import completers
from daemon import Daemon, wait_until

# clangd gives a typedef of a struct the struct's kind, so the word before the name tells a tag from a type.
ROLES = {
    "variable": "variable",
    "parameter": "parameter",
    "function": "function",
    "property": "member",
    "enumMember": "constant",
    "macro": "macro",
    "label": "label",
    "type": "type",
    "class": "type",
    "enum": "type",
}


def clangd_roles(clangd: completers.Clangd, file: Path, text: str) -> Iterator[tuple[tuple[int, int], str]]:
    clangd.prepare(completers.Buffer(file, text, ""))
    numbers = clangd.ask("textDocument/semanticTokens/full", {"textDocument": {"uri": file.as_uri()}})["data"]
    kinds = clangd.abilities["semanticTokensProvider"]["legend"]["tokenTypes"]
    line = column = 0
    for at in range(0, len(numbers), 5):
        line, column = line + numbers[at], numbers[at + 1] + (0 if numbers[at] else column)
        if role := ROLES.get(kinds[numbers[at + 3]]):
            yield (line + 1, column + 1), role


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="one that clangd can compile with no configuring")
    parser.add_argument("--clangd", default="clangd")
    options = parser.parse_args()
    pairs: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(shutil.copytree(options.project, Path(scratch).resolve() / "project"))
        clangd = completers.Clangd(project, options.clangd)
        with Daemon(project) as daemon:
            wait_until(lambda: not daemon.indexing())
            for file in sorted(project.glob("*.c")):
                text = file.read_text(errors="replace")
                theirs, tokens = dict(clangd_roles(clangd, file, text)), daemon.ask("/lex", text)["tokens"]
                for before, token in zip(tokens, tokens[1:], strict=False):
                    if token["role"] and (role := theirs.get((token["line"], token["column"]))):
                        pairs[token["role"], "tag" if before["text"] in ("struct", "union", "enum") else role] += 1
        clangd.close()
    agreed = sum(count for (ours, theirs), count in pairs.items() if ours == theirs)
    print(f"roles agree for {100 * agreed / pairs.total():.1f}% of {pairs.total()} names")
    for (ours, theirs_role), count in pairs.most_common():
        if ours != theirs_role:
            print(f"  {count} times {ours} where clangd has {theirs_role}")


if __name__ == "__main__":
    main()
