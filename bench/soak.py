#!/usr/bin/env python3
"""Has many clients type while files change, and checks each answer against the one given before the load began."""

import argparse
import itertools
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from daemon import Client, Daemon, Json, spread, wait_until

KEYS = 120


def answer_to(client: Client, file: Path, prefix: str) -> tuple[float, str]:
    reply: Json = client.ask("/complete", {"prefix": prefix, "path": str(file), "line": True})
    return (reply["suggestions"] or [{"probability": 0}])[0]["probability"], (reply["line"] or {"text": ""})["text"]


def type_until(deadline: float, port: int, file: Path, wanted: dict[str, tuple[float, str]]) -> tuple[list[float], int]:
    client, times, wrong = Client(port), [], 0
    for prefix, (probability, line) in itertools.cycle(wanted.items()):
        if (started := time.monotonic()) > deadline:
            break
        got = answer_to(client, file, prefix)
        times.append(1000 * (time.monotonic() - started))
        wrong += abs(got[0] - probability) > 1e-3 or got[1] != line
        time.sleep(0.15)
    return times, wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--minutes", type=float, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(shutil.copytree(options.project, Path(scratch).resolve() / "project"))
        files = [file for file in sorted(project.rglob("*.c")) if file.stat().st_size > 4000][: options.clients]
        with Daemon(project) as daemon, ThreadPoolExecutor(len(files)) as pool:
            wait_until(lambda: not daemon.indexing())
            wanted = []
            for file in files:
                text = file.read_text(errors="replace")
                prefixes = [text[: len(text) // 2 + key] for key in range(KEYS)]
                wanted.append({prefix: answer_to(daemon, file, prefix) for prefix in prefixes})
            deadline = time.monotonic() + 60 * options.minutes
            typists = [pool.submit(type_until, deadline, daemon.port, *job) for job in zip(files, wanted, strict=True)]
            memory = []
            # A comment at the end makes the index rebuild, and leaves every right answer as it was.
            for file in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.cycle(files)):
                file.with_suffix(".new").write_bytes(file.read_bytes() + b"/* saved */\n")
                file.with_suffix(".new").replace(file)
                time.sleep(3)
                memory.append(daemon.memory_mib("VmRSS"))
            results = [typist.result() for typist in typists]
    times, wrong = [each for result in results for each in result[0]], sum(result[1] for result in results)
    print(f"{len(files)} clients, {len(times)} answers, {wrong} wrong; {spread(times)}")
    fifth = max(1, len(memory) // 5)
    print("most MiB in each fifth of the run:", *(max(memory[at : at + fifth]) for at in range(0, fifth * 5, fifth)))
    return 1 if wrong else 0


if __name__ == "__main__":
    raise SystemExit(main())
