"""The completers that the benchmarks can drive. Each answers in the shape of POST /complete."""

import http.client
import json
import re
import shlex
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from ctokens import lex

LIMIT = 30  # enough that five of them are names
_TYPED_WORD = re.compile(r"\w*\Z")


class Buffer(NamedTuple):
    path: Path
    prefix: str
    suffix: str
    original: str | None = None  # The buffer before the edits that led here. With it, the ghost is asked for.


def _typed_word(prefix: str, partial: bool) -> str:
    return _TYPED_WORD.findall(prefix[-200:])[0] if partial else ""


def _answer(texts: list[str], typed: str) -> dict:
    return {"types": [], "suggestions": [{"text": t, "typed": typed} for t in texts[:LIMIT]], "line": None}


class Completer:
    process: subprocess.Popen | None = None
    has_ghost = False

    def prepare(self, buffer: Buffer) -> None:
        """Work that the completer is not timed for."""

    def complete(self, buffer: Buffer, partial: bool) -> dict:
        raise NotImplementedError

    def peak_mib(self) -> float | None:
        if self.process is None:
            return None
        return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1024

    def close(self) -> None:
        if self.process is not None:
            self.process.terminate()
            self.process.wait()


class Foresee(Completer):
    has_ghost = True

    def __init__(self, project: Path, command: str) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        argv = [*shlex.split(command), "--project", str(project), "--port", str(self.port)]
        self.log = tempfile.TemporaryFile()
        self.process = subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=self.log)
        self.http = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        deadline = time.monotonic() + 120
        while not self._is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self._give_up(f"never became ready: {shlex.join(argv)}")
            time.sleep(0.02)

    def _give_up(self, cause: str) -> NoReturn:
        self.close()
        self.log.seek(0)
        raise SystemExit(f"{cause}\n{self.log.read()[-1000:].decode(errors='replace')}")

    def _is_ready(self) -> bool:
        try:
            self.http.request("GET", "/health")
            health = json.load(self.http.getresponse())
            return health.get("status") == "ok" and not health["indexing"]
        except OSError:
            self.http.close()
            return False

    def complete(self, buffer: Buffer, partial: bool) -> dict:
        request = buffer._asdict() | {"path": str(buffer.path), "partial": partial, "line": True, "limit": LIMIT}
        body = json.dumps(request | {"ghost": buffer.original is not None}).encode()
        for _ in range(2):  # A server may drop a kept connection without notice.
            try:
                self.http.request("POST", "/complete", body, {"Content-Type": "application/json"})
                reply = self.http.getresponse()
                break
            except ConnectionError:
                self.http.close()
        else:
            self._give_up(f"stopped answering at character {len(buffer.prefix)} of {buffer.path.name}")
        if reply.status != 200:
            raise SystemExit(f"/complete answered {reply.status}: {reply.read()[:300]!r}")
        return json.load(reply)


class RecentWords(Completer):
    """An editor's plain word completion: the names above the cursor, nearest first."""

    def __init__(self, project: Path, command: str) -> None:
        pass

    def complete(self, buffer: Buffer, partial: bool) -> dict:
        typed = _typed_word(buffer.prefix, partial)
        above = lex(buffer.prefix[-8000 : len(buffer.prefix) - len(typed)])
        names = (t.text for t in reversed(above) if t.type == "@ident" and t.text.startswith(typed))
        return _answer(list(dict.fromkeys(names)), typed)


class LanguageServer(Completer):
    def __init__(self, command: str) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(shlex.split(command), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        assert self.process.stdin is not None and self.process.stdout is not None
        self.input, self.output = self.process.stdin, self.process.stdout
        self.serial, self.indexed = 0, False

    def tell(self, method: str | None, params: dict | None, **rest: Any) -> None:
        message = {"jsonrpc": "2.0", **({"method": method, "params": params} if method else {}), **rest}
        body = json.dumps(message).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def _read(self) -> dict:
        length = 0
        while header := self.output.readline().strip():
            length = int(header.split(b":")[1]) if header.startswith(b"Content-Length") else length
        if not length:
            raise SystemExit("the language server stopped answering")
        message = json.loads(self.output.read(length))
        if "method" in message and "id" in message:
            self.tell(None, None, id=message["id"], result=None)
        if message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end":
            self.indexed = True
        return message

    def ask(self, method: str, params: dict) -> Any:
        self.serial += 1
        wanted = self.serial
        self.tell(method, params, id=wanted)
        while "method" in (message := self._read()) or message.get("id") != wanted:
            pass
        return message.get("result")


class Clangd(LanguageServer):
    """clangd with guessed include flags, the project indexed, and a buffer's headers parsed before it is asked."""

    def __init__(self, project: Path, command: str) -> None:
        flags = ["cc", "-D_GNU_SOURCE", *sorted({f"-idirafter{h.parent}" for h in project.rglob("*.h")})]
        units = [
            {"directory": str(project), "file": str(c), "arguments": [*flags, str(c)]} for c in project.rglob("*.c")
        ]
        (project / "compile_commands.json").write_text(json.dumps(units))
        super().__init__(command)
        self.open_uri: str | None = None
        self.parsed_head: tuple[Path, int] | None = None
        abilities = {"window": {"workDoneProgress": True}, "offsetEncoding": ["utf-8"]}
        self.abilities = self.ask("initialize", {"rootUri": project.as_uri(), "capabilities": abilities})[
            "capabilities"
        ]
        self.tell("initialized", {})
        self.prepare(Buffer(Path(str(units[0]["file"])), "", ""))
        while not self.indexed:
            self._read()

    def _change(self, text: str, diagnose: bool) -> None:
        self.serial += 1
        document = {"uri": self.open_uri, "version": self.serial}
        change = {"textDocument": document, "contentChanges": [{"text": text}], "wantDiagnostics": diagnose}
        self.tell("textDocument/didChange", change)

    def prepare(self, buffer: Buffer) -> None:
        """Lets clangd finish parsing the buffer's headers."""
        path, prefix, suffix, _ = buffer
        head = (path, prefix.count("#include"))
        if head == self.parsed_head:
            return
        self.parsed_head = head
        if path.as_uri() != self.open_uri:
            if self.open_uri:
                self.tell("textDocument/didClose", {"textDocument": {"uri": self.open_uri}})
            self.open_uri = path.as_uri()
            self.serial += 1
            document = {"uri": self.open_uri, "languageId": "c", "version": self.serial, "text": prefix + suffix}
            self.tell("textDocument/didOpen", {"textDocument": document})
        else:
            self._change(prefix + suffix, diagnose=True)
        version = self.serial
        while True:
            message = self._read()
            if (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"].get("version") == version
            ):
                return

    def complete(self, buffer: Buffer, partial: bool) -> dict:
        _, prefix, suffix, _ = buffer
        typed = _typed_word(prefix, partial)
        if not partial and _typed_word(prefix, True):
            prefix += " "
        self._change(prefix + suffix, diagnose=False)
        cursor = {"line": prefix.count("\n"), "character": len(prefix.rpartition("\n")[2].encode())}
        result = self.ask("textDocument/completion", {"textDocument": {"uri": self.open_uri}, "position": cursor})
        items = sorted((result or {}).get("items", []), key=lambda item: item["sortText"])
        return _answer(list(dict.fromkeys(item["filterText"] for item in items)), typed)
