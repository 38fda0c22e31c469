#!/usr/bin/env python3
"""Scores a completer on C projects that it has never seen, from outside, as an editor would use it.

A fifth of each project's .c files is removed from the copy that the completer indexes, then typed in from the top.
  type@k   the next token's type is among the first k of `types`
  token@1  the first suggestion is the next token; mrr is its mean reciprocal rank in the first ten
  name@k   the next token is a name, nothing of it is typed, and it is among the first k names suggested
  line     `line.text` is the rest of the line, token for token, from a random token
  shown    the share of those lines with a `line.ghost`; right is the share of the ghosts that begin the true rest
  saved    keys saved by a typist who takes the ghost or the first suggestion, with one key, when it is right
  key      the round trip for one such keystroke, line included; jump is that of the first request at a new place
           Keys inside a string or a character literal have nothing to predict: they count in saved, and are not timed.
With --below the lines under the cursor's line are sent too, as when a line is added to a finished file.
Figures are means over the projects.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import cases
import completers
from ctokens import lex
from measuring import ask, command_line, first_suggestion, percentiles, print_scores, start_peer


def buffer_at(source: cases.Source, offset: int, line_end: int, below: bool) -> completers.Buffer:
    suffix = "".join(source.text[line_end:].partition("\n")[1:]) if below else ""
    return completers.Buffer(source.path, source.text[:offset], suffix)


def is_name(text: str) -> bool:
    return [t.type for t in lex(text)] == ["@ident"]


def score_tokens(completer: completers.Completer, spots: list[tuple[cases.Source, int]], below: bool) -> dict:
    hits: dict[str, list[float]] = {k: [] for k in "type@1 type@3 token@1 mrr name@1 name@5 line shown right".split()}
    times: list[float] = []
    for source, index in spots:
        token, end = source.tokens[index], source.tokens[source.line_end(index) - 1].end
        answer = ask(completer, buffer_at(source, token.start, end, below), False, times)
        types = [t["type"] for t in answer["types"]]
        texts = [s["text"] for s in answer["suggestions"]]
        hits["type@1"].append(token.type in types[:1])
        hits["type@3"].append(token.type in types[:3])
        hits["token@1"].append(token.text in texts[:1])
        hits["mrr"].append(1 / (texts.index(token.text) + 1) if token.text in texts[:10] else 0)
        if token.type == "@ident":
            names = list(filter(is_name, texts))
            hits["name@1"].append(token.text in names[:1])
            hits["name@5"].append(token.text in names[:5])
        rest = [t.text for t in lex(source.text[token.start : end])]
        line = answer["line"] or {"text": "", "ghost": ""}
        ghost = [t.text for t in lex(line["ghost"])]
        hits["line"].append([t.text for t in lex(line["text"])] == rest)
        hits["shown"].append(bool(ghost))
        if ghost:
            hits["right"].append(ghost == rest[: len(ghost)])
    return {k: 100 * statistics.fmean(v or [0]) for k, v in hits.items()} | percentiles("jump", times)


def score_typing(completer: completers.Completer, spots: list[tuple[cases.Source, int]], below: bool) -> dict:
    characters = keys = 0
    times: list[float] = []
    for source, index in spots:
        at, end = source.tokens[index].start, source.tokens[source.line_end(index) - 1].end
        characters += end - at
        literals = [t for t in source.tokens[index : source.line_end(index)] if t.type in ("@string", "@char")]
        timed: list[float] = []
        while at < end:
            in_literal = any(t.start < at < t.end for t in literals)
            answer = ask(completer, buffer_at(source, at, end, below), True, [] if in_literal else timed)
            offers = [first_suggestion(answer)]
            if answer["line"]:
                offers.append(answer["line"]["ghost"])
            at += max([1, *(len(o) for o in offers if source.text.startswith(o, at, end))])
            keys += 1
        times += timed[1:]
    return {"saved": 100 * (1 - keys / max(1, characters))} | percentiles("key", times)


def score_project(project: Path, options: argparse.Namespace) -> dict:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / project.resolve().name
        sources = cases.split(project, copy)
        started = time.perf_counter()
        completer = start_peer(copy, options)
        try:
            row = {"ready_s": time.perf_counter() - started}
            row |= score_tokens(completer, cases.sample_tokens(sources, options.tokens, options.seed), options.below)
            row |= score_typing(completer, cases.sample_lines(sources, options.lines, options.seed), options.below)
            return row | {"peak_mib": completer.peak_mib() or 0}
        finally:
            completer.close()


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--tokens", type=int, default=1000, help="token positions per project")
    parser.add_argument("--lines", type=int, default=60, help="lines typed per project")
    parser.add_argument("--below", action="store_true", help="send the lines below the cursor as the suffix")
    parser.add_argument("--seed", type=int, default=0)
    print_scores(score_project, parser.parse_args())


if __name__ == "__main__":
    main()
