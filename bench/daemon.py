"""A daemon under measurement, and the small helpers that the benchmarks share."""

import http.client
import json
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

PROGRAM = os.environ.get("FORESEE", str(Path(__file__).parent.parent / "build/foresee"))
Json = dict[str, Any]


class Client:
    def __init__(self, port: int) -> None:
        self.link = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def ask(self, route: str, body: Json | str | None = None) -> Json:
        text = json.dumps(body) if isinstance(body, dict) else body
        self.link.request("GET" if text is None else "POST", route, text and text.encode())
        reply = self.link.getresponse()
        answer: Json = json.load(reply)
        if reply.status != 200:
            raise RuntimeError(f"{route} answered {reply.status}: {answer}")
        return answer

    def suggests(self, prefix: str, path: Path) -> list[str]:
        return [each["text"] for each in self.ask("/complete", {"prefix": prefix, "path": str(path)})["suggestions"]]

    def time_keys(self, path: Path, text: str, start: int, count: int, pause_s: float = 0) -> list[float]:
        """Types `count` characters of a text from `start`, and gives each key's milliseconds."""
        times = []
        for cursor in range(start, min(start + count, len(text))):
            request = {"prefix": text[:cursor], "path": str(path), "line": True}
            times.append(1000 * seconds_of(self.ask, "/complete", request))
            time.sleep(pause_s)
        return times


class Daemon(Client):
    def __init__(self, project: Path) -> None:
        self.started = time.perf_counter()
        argv = [PROGRAM, "serve", "--port", "0", "--project", str(project)]
        self.process = subprocess.Popen(argv, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout is not None
        self.port = int(self.process.stdout.readline().rpartition(":")[2])
        super().__init__(self.port)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        print(f"ended {seconds_of(self.process.wait):.2f} s after SIGTERM")

    def age_s(self) -> float:
        return time.perf_counter() - self.started

    def indexing(self) -> bool:
        return bool(self.ask("/health")["indexing"])

    def memory_mib(self, field: str) -> int:
        found = re.search(field + r":\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())
        return int(found[1]) // 1024 if found else 0

    def cpu_ticks(self) -> int:
        return sum(map(int, Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]))


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def wait_until(holds: Callable[[], bool], limit_s: float = 300) -> None:
    deadline = time.monotonic() + limit_s
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {limit_s} s")
        time.sleep(0.02)


def spread(times_ms: list[float]) -> str:
    cuts = statistics.quantiles(times_ms, n=100, method="inclusive")
    return f"p50 {cuts[49]:.2f} ms, p99 {cuts[98]:.2f} ms"


def typical_file(project: Path) -> Path:
    """The .c file whose size is nearest to 40 kB."""
    return min(sorted(project.rglob("*.c")), key=lambda file: abs(file.stat().st_size - 40_000))
