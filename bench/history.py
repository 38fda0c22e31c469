"""A repository's ordinary commits, as the small edits that a programmer would make to get from each parent."""

import difflib
import itertools
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

MOST_FILES, MOST_LINES = 6, 80  # Larger commits are mostly imported, generated or reformatted.
ALIKE = 0.6
_PIECE = re.compile(r"\w+|\s+|.")


@dataclass
class Edit:
    start: int  # In the file's text before the commit.
    end: int
    text: str


@dataclass
class Change:
    path: Path
    before: str
    edits: list[Edit]  # In order, and apart.

    def after(self, edit_count: int) -> str:
        text = self.before
        for edit in reversed(self.edits[:edit_count]):
            text = text[: edit.start] + edit.text + text[edit.end :]
        return text


@dataclass
class Commit:
    name: str
    changes: list[Change]  # Headers first.


def git(repository: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=True).stdout


def _shared(first: list[str], second: list[str]) -> int:
    return next(
        (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )


def _trimmed(start: int, old: str, new: str) -> Edit:
    """Less the whole words that both texts start and end with."""
    olds, news = _PIECE.findall(old), _PIECE.findall(new)
    head = _shared(olds, news)
    tail = _shared(olds[head:][::-1], news[head:][::-1])
    kept = "".join(olds[:head])
    return Edit(
        start + len(kept), start + len("".join(olds[: len(olds) - tail])), "".join(news[head : len(news) - tail])
    )


def _rewritten(removed: list[str], added: list[str]) -> list[tuple[int, int]]:
    """Which removed line became which added one, in order. The other lines are deleted or typed whole."""

    def likeness(pair: tuple[int, int]) -> float:
        return difflib.SequenceMatcher(None, removed[pair[0]].strip(), added[pair[1]].strip()).ratio()

    pairs = itertools.product(range(len(removed)), range(len(added)))
    best = max(pairs, key=likeness, default=None)
    if best is None or likeness(best) < ALIKE:
        return []
    i, k = best
    later = [(i + 1 + a, k + 1 + b) for a, b in _rewritten(removed[i + 1 :], added[k + 1 :])]
    return [*_rewritten(removed[:i], added[:k]), best, *later]


def _edits(before: str, after: str) -> Iterator[Edit]:
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    starts = [0, *itertools.accumulate(map(len, old))]
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    matcher = difflib.SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], len(old) > 1000)
    for kind, *bounds in matcher.get_opcodes():
        i, j, k, m = (head + bound for bound in bounds)
        if kind == "equal" or (j - i) + (m - k) > MOST_LINES:
            continue
        for a, b in [*((i + a, k + b) for a, b in _rewritten(old[i:j], new[k:m])), (j, m)]:
            lines = "".join(new[k:b])
            if i and (i < a or lines):  # Whole lines are opened from the end of the line above.
                yield Edit(starts[i] - 1, starts[a] - 1, ("\n" + lines)[:-1])
            elif i < a or lines:
                yield Edit(0, starts[a], lines)
            if a < j:
                yield _trimmed(starts[a], old[a], new[b])
            i, k = a + 1, b + 1


def _only_moves_text(changes: list[Change]) -> bool:
    """Whether half of what it adds is lines that it also removes, which nobody types."""
    removed = {line.strip() for c in changes for e in c.edits for line in c.before[e.start : e.end].split("\n")}
    added = [line.strip() for c in changes for e in c.edits for line in e.text.split("\n")]
    return 2 * sum(len(line) for line in added if len(line) > 12 and line in removed) >= sum(map(len, added))


def commits(repository: Path, skip: int = 0) -> Iterator[Commit]:
    """The newest first."""
    names = git(repository, "rev-list", "--no-merges", "--min-parents=1", f"--skip={skip}", "HEAD")
    for name in names.decode().split():
        listing = git(repository, "diff-tree", "-r", "--numstat", "--diff-filter=M", f"{name}^", name, "--", "*.[ch]")
        rows = [row.split("\t") for row in listing.decode().splitlines() if not row.startswith("-")]
        if not 0 < len(rows) <= MOST_FILES or sum(int(r[0]) + int(r[1]) for r in rows) > MOST_LINES:
            continue
        changes = []
        for path in sorted((Path(r[2]) for r in rows), key=lambda p: (p.suffix != ".h", p)):
            before, after = (
                git(repository, "show", f"{n}:{path}").decode(errors="replace") for n in (f"{name}^", name)
            )
            edits = [e for e in _edits(before, after) if before[e.start : e.end].split() != e.text.split()]
            if edits:
                changes.append(Change(path, before, edits))
        if changes and not _only_moves_text(changes):
            yield Commit(name, changes)


def check_out_parent(repository: Path, commit: Commit, folder: Path) -> None:
    archive = git(repository, "archive", f"{commit.name}^")
    subprocess.run(["tar", "-x", "-C", folder, "--wildcards", "*.[ch]"], input=archive, check=True)
