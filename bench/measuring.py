"""What the replay and the yardstick share: their command line, timed requests and output."""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import completers

PEERS: dict[str, Callable[[Path, str], completers.Completer]] = {
    "foresee": completers.Foresee,
    "clangd": completers.Clangd,
    "words": completers.RecentWords,
}


def command_line(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--peer", choices=PEERS, default="foresee")
    parser.add_argument("--command", help="what starts it (default: 'build/foresee serve', or 'clangd')")
    return parser


def start_peer(project: Path, options: argparse.Namespace) -> completers.Completer:
    command = options.command or {"foresee": "build/foresee serve"}.get(options.peer, options.peer)
    return PEERS[options.peer](project, command)


def ask(completer: completers.Completer, buffer: completers.Buffer, partial: bool, times: list[float]) -> dict:
    completer.prepare(buffer)
    started = time.perf_counter()
    answer = completer.complete(buffer, partial)
    times.append((time.perf_counter() - started) * 1000)
    return answer


def first_suggestion(answer: dict) -> str:
    """What it adds to the text, if it only adds."""
    return "".join(s["text"][len(s["typed"]) :] for s in answer["suggestions"][:1] if s["text"].startswith(s["typed"]))


def percentiles(name: str, times: list[float]) -> dict:
    if len(times) < 2:
        return {}
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    return {f"{name}_p50_ms": cuts[49], f"{name}_p99_ms": cuts[98]}


def print_scores(score_project: Callable[[Path, argparse.Namespace], dict], options: argparse.Namespace) -> None:
    """A line of JSON for each project, and one for the means of their numbers."""

    def show(name: str, row: dict) -> None:
        rounded = {k: v if isinstance(v, list) else round(v, 2) for k, v in row.items()}
        print(json.dumps({"project": name} | rounded), flush=True)

    rows = []
    for project in options.projects:
        rows.append(score_project(project, options))
        show(project.resolve().name, rows[-1])
    figures = [k for k in rows[0] if all(isinstance(row.get(k), int | float) for row in rows)]
    show("mean", {k: statistics.fmean(row[k] for row in rows) for k in figures})
