"""A loopback stand-in for the providers. It replies from a script and refuses what they would."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import zstandard

from tests.support.llm.formats import Malformed, format_of

KEY = "made-up-key-4f9a"


class Seen(NamedTuple):
    path: str
    headers: dict
    raw: bytes

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def history(self):
        return self.body[format_of(self.path).history]


class Failure(NamedTuple):
    status: int
    body: bytes = b'{"error": {"type": "scripted", "message": "scripted failure"}}'


def retrieval(**arguments):
    """A part that asks for the last handle in the request."""
    return lambda raw: (
        "caveman_retrieve",
        {"handle": re.findall(r"ccr_[0-9a-f]{12}", raw.decode())[-1], **arguments},
    )


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = []  # replies, Failures, or functions that write to the handler
        self.seen = []
        self.refused = []
        self.kept = {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        assert not self.refused


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        provider = self.server
        raw = self.sent()
        provider.seen.append(Seen(self.path, {k.lower(): v for k, v in self.headers.items()}, raw))
        step = provider.script.pop(0) if provider.script else ["Done."]
        form = format_of(self.path)
        if callable(step):
            return step(self)
        if isinstance(step, Failure) or form is None:
            return self.whole(*(step if isinstance(step, Failure) else Failure(404)))
        try:
            is_packed = self.headers["content-encoding"] == "zstd"
            body = json.loads(zstandard.decompress(raw) if is_packed else raw)
            form.check(body, provider.kept)
            if KEY not in f"{self.headers}{self.path}":
                raise Malformed("no key")
        except (Malformed, LookupError, ValueError, TypeError) as error:
            provider.refused.append(repr(error))
            return self.whole(*Failure(400))
        reply = form.reply([p(raw) if callable(p) else p for p in step], len(raw) // 4, body)
        provider.kept[reply.get("id")] = reply
        return self.reply(reply, body)

    do_GET = do_POST

    def sent(self):
        if self.headers["transfer-encoding"] != "chunked":
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        body = b""
        while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            body += chunk
        return body

    def reply(self, reply, body):
        if not (body.get("stream") or "streamGenerate" in self.path):
            return self.whole(200, json.dumps(reply).encode())
        self.start_stream()
        for event in format_of(self.path).events(reply):
            self.event(event)
        return self.chunk(b"")

    def whole(self, status, body):
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.send_header("retry-after", "17")
        self.send_header("x-ratelimit-remaining-tokens", "99")
        self.end_headers()
        self.wfile.write(body)

    def start_stream(self):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()

    def event(self, event):
        name = f"event: {event['type']}\n" if "type" in event else ""
        self.chunk(f"{name}data: {event if event == '[DONE]' else json.dumps(event)}\n\n".encode())

    def chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *_):
        pass
