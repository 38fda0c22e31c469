#!/usr/bin/python3
"""Stands in for `foresee serve` and `foresee lsp`, so that a test decides what the ghost is.

The ghost is the untyped rest of the text in ~/script, once TYPED, its start, stands before the cursor.
Each request over HTTP is added to ~/requests.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from sample import TYPED


def ghost_after(prefix):
    script = (Path.home() / "script").read_text()
    if "\r\n" in prefix:
        script = script.replace("\n", "\r\n")
    return next((script[end:] for end in range(len(script), len(TYPED) - 1, -1) if prefix.endswith(script[:end])), "")


class Daemon(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with (Path.home() / "requests").open("a") as log:
            print(json.dumps(request), file=log)
        answer = {"types": [], "suggestions": [], "line": None}
        if request.get("ghost"):
            answer["ghost"] = {"text": ghost_after(request["prefix"]), "probability": 1}
        body = json.dumps(answer).encode()
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))


def serve():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Daemon)
    print(f"listening on http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


def text_before(position, text):
    *above, line = [*text.splitlines(keepends=True), ""][: position["line"] + 1]
    return "".join(above) + line.encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le")


def run_language_server():
    text = ""
    while header := sys.stdin.buffer.readline():
        sys.stdin.buffer.readline()
        message = json.loads(sys.stdin.buffer.read(int(header.split(b":")[1])))
        params, result = message.get("params"), None
        match message["method"]:
            case "initialize":
                result = {"capabilities": {"textDocumentSync": 2, "inlineCompletionProvider": True}}
            case "textDocument/didOpen":
                text = params["textDocument"]["text"]
            case "textDocument/didChange":
                for change in params["contentChanges"]:
                    start, end = (len(text_before(change["range"][edge], text)) for edge in ("start", "end"))
                    text = text[:start] + change["text"] + text[end:]
            case "textDocument/inlineCompletion":
                cursor = params["position"]
                ghost = ghost_after(text_before(cursor, text))
                result = {"items": [{"insertText": ghost, "range": {"start": cursor, "end": cursor}}]}
        if "id" in message:
            body = json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result})
            print(f"Content-Length: {len(body)}\r\n\r\n{body}", end="", flush=True)


if __name__ == "__main__":
    {"serve": serve, "lsp": run_language_server}[sys.argv[1]]()
