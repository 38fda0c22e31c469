#!/usr/bin/env python3
"""Follows the daemon through a large project: starting, indexing, idling, and files that change under it.

It works in a copy of the project.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from daemon import Daemon, seconds_of, spread, typical_file, wait_until


def time_changes(daemon: Daemon, buffer: Path) -> None:
    def shown_after(change: str, name: str, wanted: bool) -> None:
        seconds = seconds_of(wait_until, lambda: (name in daemon.suggests("int x = zq_", buffer)) == wanted)
        print(f"a {change} file shows after {seconds:.2f} s")

    added = buffer.with_name("zq_added.c")
    added.write_text("int zq_new;\n")
    shown_after("new", "zq_new", True)
    added.write_text("int zq_saved;\n")
    shown_after("saved", "zq_saved", True)
    added.rename(added.with_suffix(".txt"))
    shown_after("renamed", "zq_saved", False)
    added.with_suffix(".txt").rename(added)
    shown_after("restored", "zq_saved", True)
    added.unlink()
    shown_after("deleted", "zq_saved", False)


def measure(project: Path, buffer: Path) -> None:
    text = buffer.read_text(errors="replace")
    start, keys = len(text) // 2, 1500
    with Daemon(project) as daemon:
        daemon.suggests(text[:start], buffer)
        print(f"first answer {daemon.age_s():.2f} s after starting")
        while_indexing: list[float] = []
        while daemon.indexing():
            while_indexing += daemon.time_keys(buffer, text, start + len(while_indexing) % keys, 20, 0.01)
        print(f"indexed {daemon.ask('/health')['files_indexed']} files in {daemon.age_s():.1f} s")
        if while_indexing:
            print("key while indexing:", spread(while_indexing))
        print("key afterwards:", spread(daemon.time_keys(buffer, text, start, keys, 0.01)))
        ticks = daemon.cpu_ticks()
        time.sleep(5)
        print(f"idle for 5 s: {daemon.cpu_ticks() - ticks} ticks of CPU")
        time_changes(daemon, buffer)

        sources = sorted(project.rglob("*.c"))
        switched = sources[:: len(sources) // 4000 + 1]
        for file in switched:
            file.write_bytes(file.read_bytes() + b"\n")
        print(f"key after {len(switched)} files changed:", spread(daemon.time_keys(buffer, text, start, keys, 0.01)))
        wait_until(lambda: not daemon.indexing())
        print(f"peak {daemon.memory_mib('VmHWM')} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    project = parser.parse_args().project
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(project, Path(scratch).resolve() / "project", symlinks=True))
        measure(copy, typical_file(copy))


if __name__ == "__main__":
    main()
