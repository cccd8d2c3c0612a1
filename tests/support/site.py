"""A loopback web server for one test."""

import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

FIXTURES = Path(__file__).parents[2] / "fixtures" / "html"


class Site(ThreadingHTTPServer):
    """Serves fixtures/html and added routes. Pages call report(text), which lands in `reports`."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=str(FIXTURES)))
        self.routes = {}
        self.reports = []
        self.requests = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def url(self, path="/", host="127.0.0.1"):
        return f"http://{host}:{self.server_port}/{path.lstrip('/')}"

    def route(self, path, body, status=200, **headers):
        """`body` is text, bytes, or a function that answers the request itself."""
        self.routes[path] = (body, status, headers)
        return self.url(path)

    def page(self, html, path=None, host="127.0.0.1"):
        path = path or f"/page{len(self.routes)}"
        script = "const report = t => fetch('/report?' + encodeURIComponent(t), {keepalive: true})"
        self.route(path, f"<!doctype html><title>Test</title><script>{script}</script>{html}")
        return self.url(path, host)

    def reported(self, count):
        eventually(lambda: len(self.reports) >= count)
        return self.reports

    def handle_error(self, *_):
        """Browsers drop connections when they leave a page."""

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        self.server.requests.append((self.path, self.headers))
        if path in self.server.routes:
            body, status, headers = self.server.routes[path]
            return body(self) if callable(body) else self.reply(body, status, **headers)
        if path == "/report":
            self.server.reports.append(unquote(query))
        elif path == "/slow":
            self.server.closing.wait(int(query) / 1000)
        elif path != "/favicon.ico":
            return super().do_GET()
        return self.reply("")

    do_POST = do_DELETE = do_GET

    def reply(self, body, status=200, **headers):
        data = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        defaults = {"Content_Type": "text/html; charset=utf-8", "Content_Length": len(data)}
        for name, value in (defaults | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def eventually(holds, seconds=15):
    deadline = time.monotonic() + seconds
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.02)
    return holds()
