#!/usr/bin/env python3
"""Times a key through each protocol, the first answer in a long file beside clangd's, and each command."""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import completers
from daemon import PROGRAM, Daemon, Json, seconds_of, spread, typical_file, wait_until

KEYS = 1500


def cursors_in(text: str) -> range:
    start = text.index("\n{\n", len(text) // 3)
    return range(start, start + KEYS)


def time_routes(project: Path, file: Path) -> None:
    text = file.read_text(errors="replace")

    def window(prefix: str) -> str:
        return "\n".join(prefix.split("\n")[-257:])

    bodies: dict[str, Callable[[str], Json]] = {
        "/complete": lambda prefix: {"prefix": prefix, "path": str(file), "line": True},
        "/infill": lambda prefix: {"input_prefix": window(prefix), "prompt": "", "input_suffix": "\n"},
        "/v1/completions": lambda prefix: {"prompt": window(prefix), "suffix": "\n"},
    }
    with Daemon(project) as daemon:
        wait_until(lambda: not daemon.indexing())
        for route, body in bodies.items():
            print(
                f"key, {route}:",
                spread([1000 * seconds_of(daemon.ask, route, body(text[:at])) for at in cursors_in(text)]),
            )
        for source in (text, (text * 100)[:1_000_000]):
            print(f"/lex, {len(source) // 1000} kB: {1000 * seconds_of(daemon.ask, '/lex', source):.0f} ms")


def time_language_server(project: Path, file: Path) -> None:
    text = file.read_text(errors="replace")
    server = completers.LanguageServer(f"{PROGRAM} lsp")
    server.ask("initialize", {"rootUri": project.as_uri(), "capabilities": {}})
    server.tell("initialized", {})
    time.sleep(1)

    def press(method: str, at: int) -> None:
        def position(offset: int) -> Json:
            return {"line": text.count("\n", 0, offset), "character": offset - text.rfind("\n", 0, offset) - 1}

        document = {"uri": file.as_uri(), "version": at}
        change = {"range": {"start": position(at), "end": position(at)}, "text": text[at]}
        server.tell("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        server.ask(method, {"textDocument": document, "position": position(at + 1), "context": {"triggerKind": 1}})

    for method in ("textDocument/inlineCompletion", "textDocument/completion"):
        cursors = cursors_in(text)
        opened = {"uri": file.as_uri(), "languageId": "c", "version": 0, "text": text[: cursors.start]}
        server.tell("textDocument/didOpen", {"textDocument": opened})
        print(f"key, {method}:", spread([1000 * seconds_of(press, method, at) for at in cursors]))
    server.close()


def time_first_answer(project: Path, long_file: Path, clangd: str) -> None:
    buffer = completers.Buffer(project / "long.c", long_file.read_text(errors="replace"), "")
    for name, peer in (
        ("foresee", partial(completers.Foresee, project, f"{PROGRAM} serve")),
        ("clangd", partial(completers.Clangd, project, clangd)),
    ):
        completer = peer()
        seconds = seconds_of(completer.prepare, buffer) + seconds_of(completer.complete, buffer, True)
        print(f"first answer at the end of 25,000 lines, {name}: {1000 * seconds:.0f} ms")
        completer.close()


def time_commands(project: Path, files: list[Path], scratch: Path) -> None:
    commands: list[list[str | Path]] = [[name, file] for name in ("lex", "parse", "complete") for file in files]
    commands += [
        ["complete", files[0], "--project", project],
        ["corpus", project, "--out", scratch / "a.corpus"],
        ["eval", project],
    ]
    for command in commands:
        seconds = seconds_of(partial(subprocess.run, [PROGRAM, *command], stdout=subprocess.DEVNULL, check=True))
        words = [
            f"{part.stat().st_size // 1000} kB" if part in files and isinstance(part, Path) else Path(part).name
            for part in command
        ]
        print(f"{' '.join(words)}: {seconds:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("long_file", type=Path, help="25,000 lines of the project's C")
    parser.add_argument("--clangd", default="clangd")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        project = Path(shutil.copytree(options.project, scratch / "project"))
        file, tenfold = typical_file(project), scratch / "tenfold.c"
        tenfold.write_bytes(options.long_file.read_bytes() * 10)
        time_routes(project, file)
        time_language_server(project, file)
        time_commands(project, [file, options.long_file, tenfold], scratch)
        time_first_answer(project, options.long_file, options.clangd)


if __name__ == "__main__":
    main()
