"""Runs the installed command as a user would."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from cavebrowse import paths
from cavebrowse.ipc.address import socket_path

PROGRAM = str(Path(sys.executable).with_name("cavebrowse" + ".exe" * (os.name == "nt")))
REAL_HOME = Path.home()


class Result(NamedTuple):
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()


class Cli:
    def __init__(self, home):
        self.home = Path(home)
        self.cwd = self.home / "work"
        self.cwd.mkdir(exist_ok=True)
        self.env = {
            "PLAYWRIGHT_BROWSERS_PATH": str(_playwright_cache()),
            **os.environ,
            "HOME": str(home),
            paths.HOME: str(home),
            "CAVEMAN_HOME": str(self.home / ".caveman"),
        }

    def run(self, *args, stdin=b"", env=None, timeout=90):
        done = subprocess.run(
            [PROGRAM, *map(str, args)],
            input=stdin,
            capture_output=True,
            cwd=self.cwd,
            env={**self.env, **(env or {})},
            timeout=timeout,
        )
        return Result(done.returncode, done.stdout, done.stderr.decode())

    def __call__(self, *args, **options):
        """The output of a command that must succeed."""
        result = self.run(*args, **options)
        assert result.status == 0, result
        return result.out

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options))

    def fails(self, code, *args, status=1, **options):
        """The error line of a command that must fail with `code`."""
        result = self.run(*args, **options)
        assert result.status == status, result
        assert result.err.startswith(code + ": ") and result.err.count("\n") == 1, result
        return result.err

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if os.path.exists(socket_path(self.env["CAVEMAN_HOME"])):
            self.run("close", "--all")


def uid(view, description, after=""):
    """The uid in front of `description`, such as 'button "Save"'."""
    match = re.search(r"\[(\d+)\] " + re.escape(description), view[view.index(after) :])
    assert match, f"no {description} in:\n{view}"
    return match[1]


def handle(view):
    return re.findall(r"ccr_[0-9a-f]+", view)[-1]


def _playwright_cache():
    """Where `make setup` may have put a browser, which the temporary HOME would hide."""
    return (
        REAL_HOME / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "ms-playwright"
    )
