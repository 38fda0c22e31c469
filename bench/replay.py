#!/usr/bin/env python3
"""Replays the latest ordinary commits of git repositories through a completer, key by key, from outside.

The project stands at each commit's parent, so nothing from the future is indexed. docs/training.md defines the figures,
which `foresee eval` gives too. Besides those, key is the round trip for one keystroke outside comments and strings.
"""

import argparse
import itertools
import random
import re
import statistics
import tempfile
from collections import Counter
from pathlib import Path

import completers
import history
from completers import Buffer
from ctokens import Token, lex
from history import Change
from measuring import ask, command_line, first_suggestion, percentiles, print_scores, start_peer

KINDS = ("code", "comment", "string", "new_name")
IDLE_PLACES = 10  # In each file.
BINS = 10
_WORD = re.compile(r"\w+")
_LINE_BREAK = re.compile(r"\n[ \t]*")
_FIRST_LINE = re.compile(r"\n*[^\n]*")
_BEFORE_TEXT = re.compile(r"(?=[ \t]*\S)")


def kinds_of(prefix: str, text: str, known: set[str]) -> list[str]:
    """What each character of `text` belongs to. A name is new at its first use only."""
    prefix = prefix[prefix.rfind("\n}\n") + 1 :]
    whole = prefix + text
    kinds = ["code"] * len(whole)
    end, met = 0, set()
    for token in [*lex(whole), Token("end", "", len(whole), len(whole))]:
        gap = whole[end : token.start]
        comment = gap.strip(" \t\r\n\\")
        start, end = end + gap.find(comment), token.end
        kinds[start : start + len(comment)] = ["comment"] * len(comment)
        if token.type in ("@string", "@char"):
            kinds[token.start : end] = ["string"] * (end - token.start)
        elif token.type == "@ident" and end > len(prefix) and token.text not in known and token.text not in met:
            kinds[token.start : end] = ["new_name"] * (end - token.start)
            met.add(token.text)
    return kinds[len(prefix) :]


def ghost_of(answer: dict) -> str:
    """Version 0.1.0 has only the line's."""
    return answer["ghost"]["text"] if "ghost" in answer else (answer["line"] or {}).get("ghost", "")


class Typist:
    def __init__(self) -> None:
        self.count: Counter[str] = Counter()
        self.keys = dict.fromkeys(KINDS, 0.0)
        self.bins: list[list[tuple[float, bool]]] = [[] for _ in range(BINS)]
        self.times: list[float] = []

    def look_through(self, completer: completers.Completer, path: Path, text: str) -> None:
        places = [match.start() for match in _BEFORE_TEXT.finditer(text)]
        for at in random.Random(len(text)).sample(places, min(IDLE_PLACES, len(places))):
            answer = completer.complete(Buffer(path, text[:at], text[at:], text), True)
            self.count.update(places=1, idle=bool(ghost_of(answer)))

    def make(self, completer: completers.Completer, change: Change, path: Path, known: set[str]) -> None:
        for number, edit in enumerate(change.edits):
            text = change.after(number)
            shift = len(text) - len(change.before)
            gap = Buffer(path, text[: edit.start + shift], text[edit.end + shift :], change.before)
            self.type_in(completer, gap, edit.text, kinds_of(gap.prefix, edit.text, known))
            known.update(_WORD.findall(edit.text))

    def type_in(self, completer: completers.Completer, gap: Buffer, text: str, kinds: list[str]) -> None:
        indentation = {at for match in _LINE_BREAK.finditer(text) for at in range(match.start() + 1, match.end())}
        at, standing = 0, ""
        while at < len(text):
            buffer = gap._replace(prefix=gap.prefix + text[:at])
            answer = ask(completer, buffer, True, self.times if kinds[at] in ("code", "new_name") else [])
            ghost = ghost_of(answer)
            if text.startswith(ghost, at) or not (standing and ghost.startswith(standing)):
                self.judge(answer, text[at:])
            offers = [first_suggestion(answer), ghost, _FIRST_LINE.findall(ghost)[0]]
            end = at + max([1, *(len(offer) for offer in offers if text.startswith(offer, at))])
            typed = [kinds[i] for i in range(at, end) if i not in indentation]
            for kind in typed:
                self.count[kind] += 1
                self.keys[kind] += 1 / len(typed)
            while end in indentation:
                end += 1
            standing = ghost[end - at :] if ghost.startswith(text[at:end]) else ""
            at = end
        if completer.has_ghost and not standing:
            self.judge(completer.complete(gap._replace(prefix=gap.prefix + text), True), "")

    def judge(self, answer: dict, wanted: str) -> None:
        if not (ghost := ghost_of(answer)):
            return
        right = wanted.startswith(ghost)
        self.count.update(shown=1, right=right, taken=right * len(ghost))
        if "ghost" in answer:
            probability = answer["ghost"]["probability"]
            self.bins[min(int(probability * BINS), BINS - 1)].append((probability, right))

    def calibration(self) -> list[dict]:
        rows = []
        for ghosts in filter(None, self.bins):
            given, right = (round(100 * statistics.fmean(column), 2) for column in zip(*ghosts, strict=True))
            rows.append({"given": given, "right": right, "count": len(ghosts)})
        return rows

    def figures(self) -> dict:
        count = self.count

        def saved(*kinds: str) -> float:
            return 100 - 100 * sum(self.keys[k] for k in kinds) / sum(count[k] for k in kinds)

        row = {"saved": saved(*KINDS)} | {kind: saved(kind) for kind in KINDS if count[kind]}
        row |= {
            "right": 100 * count["right"] / max(1, count["shown"]),
            "taken": count["taken"] / max(1, count["right"]),
        }
        row["idle"] = 100 * count["idle"] / max(1, count["places"])
        row |= percentiles("key", self.times) | {f"{k}_characters": count[k] for k in KINDS}
        return row | {"calibration": self.calibration()}


def score_project(repository: Path, options: argparse.Namespace) -> dict:
    typist = Typist()
    for commit in itertools.islice(history.commits(repository, options.skip), options.commits):
        with tempfile.TemporaryDirectory() as scratch:
            project = Path(scratch)
            history.check_out_parent(repository, commit, project)
            texts = (file.read_text(errors="replace") for file in project.rglob("*.[ch]") if file.is_file())
            known = set(_WORD.findall(" ".join(texts)))
            for change in commit.changes:
                path, after = project / change.path, change.after(len(change.edits))
                completer = start_peer(project, options)  # Anew, so it has read the last save.
                try:
                    if completer.has_ghost:
                        typist.look_through(completer, path, change.before)
                    typist.make(completer, change, path, known)
                finally:
                    completer.close()
                path.write_text(after, newline="")
    if not any(typist.keys.values()):
        raise SystemExit(f"{repository} has no commit that is small enough to replay")
    return typist.figures()


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--commits", type=int, default=40, help="commits per project")
    parser.add_argument("--skip", type=int, default=0, help="start this many commits back")
    print_scores(score_project, parser.parse_args())


if __name__ == "__main__":
    main()
