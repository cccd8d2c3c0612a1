"""For benchmarks that drive the command on pages served from a folder."""

import json
import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

STRING = r'"(?:\\.|[^"\\\n])*"'
# The first branch steps over quoted page text, so only real controls are captured.
_CONTROL = re.compile(
    rf"{STRING}|\[(\d+)\] ([\w-]+) ({STRING})(?: = ({STRING}))?(?: \{{([a-z,]+)\}})?"
)
_CALL_SECONDS = 660  # the service ends every call sooner


class Lost(Exception):
    """A trial cannot go on; the message says why."""


class Control(NamedTuple):
    uid: str
    role: str
    name: str
    value: str
    states: str


def controls(view: str, role: str = ".*", name: str | None = None) -> list[Control]:
    found = (
        Control(m[1], m[2], json.loads(m[3]), json.loads(m[4] or '""'), m[5] or "")
        for m in _CONTROL.finditer(view)
        if m[1]
    )
    return [each for each in found if re.fullmatch(role, each.role) and name in (None, each.name)]


class Command:
    def __init__(self, home: str, site: str) -> None:
        self._env = {**os.environ, "CAVEMAN_HOME": home}
        self.site = site

    def __call__(self, *words: str) -> str:
        done = subprocess.run(
            ["cavebrowse", *words],
            env=self._env,
            capture_output=True,
            encoding="utf-8",
            timeout=_CALL_SECONDS,
            check=False,
        )
        if done.returncode:
            raise Lost(done.stderr.strip())
        return done.stdout

    def evaluate(self, expression: str) -> Any:
        return json.loads(self("eval", expression, "--json"))["result"]


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """The origin at which the folder is served, on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def driving(folder: Path) -> Iterator[Command]:
    """A browser of its own, and the folder served."""
    with serving(folder) as site, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        command = Command(home, site)
        try:
            yield command
        finally:
            command("close", "--all")
