#!/usr/bin/env python3
"""Times requests of odd shapes at two sizes, ten times apart, and at the largest that the daemon accepts."""

import resource
import tempfile
from pathlib import Path

from daemon import Daemon, seconds_of

MEMBERS = "".join(f"int m{number};" for number in range(3000))
# A head, and a piece that is repeated after it.
SHAPES = {
    "ordinary": ("", "static int f(int a)\n{\n    return a + 1;\n}\n"),
    "one name": ("", "a"),
    "one comment": ("int a; /*", "* "),
    "splices": ("", "a\\\n"),
    "parentheses": ("int a = ", "("),
    "braces": ("", "{"),
    "calls": ("void f(void) {", "g(a,"),
    "ifs": ("void f(void) {", "if (a)"),
    "structs": ("", "struct {"),
    "statement expressions": ("void f(void) {", "({"),
    "one sum": ("int a[", "1+"),
    "one macro": ("#define A", " a"),
    "dead branch": ("#if 0\n", "int a;\n"),
    "dead branches": ("", "#if 0\n"),
    "includes": ("", "#include <stdio.h>\n"),
    "locals": ("void f(void) {", "int a; b;"),
    "members": ("struct s {" + MEMBERS + "} *p; void f(void) {", "p->x;"),
    "expansions": ("#define P (*" + "Q+" * 900 + "1)\n#define Q (*P)\nvoid f(void) {", "P;"),
    "member macros": ("#define M " + "N " * 900 + "\n#define N int a;\nstruct s {\n", "M\n"),
}
MEMORY_CAP = 4 << 30


def main() -> int:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    slowest = 0.0
    with tempfile.TemporaryDirectory() as empty, Daemon(Path(empty)) as daemon:
        print(f"{'seconds for':24} 100 kB    1 MB   16 MB    /lex")
        for name, (head, piece) in SHAPES.items():
            times = []
            for size in (100_000, 1_000_000, 10_000_000 if "\n" in piece else 16_000_000):
                text = head + piece * (size // 2 // len(piece))
                request = {"prefix": text + text[len(head) :][: size * 2 // 5], "suffix": "\n" + text[: size // 20]}
                times.append(seconds_of(daemon.ask, "/complete", request | {"path": f"{size}{name}.c", "line": True}))
            times.append(seconds_of(daemon.ask, "/lex", head + piece * (1_000_000 // len(piece))))
            print(f"{name:23}", *(f"{seconds:7.2f}" for seconds in times))
            slowest = max(slowest, *times[:3])
        print(f"slowest completion {slowest:.2f} s; peak {daemon.memory_mib('VmHWM')} MiB")
    return 0 if slowest < 2 else 1


if __name__ == "__main__":
    raise SystemExit(main())
