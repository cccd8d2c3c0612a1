"""The released version, taken from this repository's history, to measure against."""

import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

COMMIT = "714d212"
_PACKAGES = ("a11y", "browse", "cavebrowse", "policies")


def environment(folder: Path) -> dict[str, str]:
    """Unpack it. In the environment that is returned, Python imports it instead of today's."""
    archive = subprocess.run(
        ["git", "archive", COMMIT, *_PACKAGES],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        check=True,
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return {**os.environ, "PYTHONPATH": str(folder)}


class Version:
    """The command of one version, with a home of its own."""

    def __init__(self, env: dict[str, str], home: Path) -> None:
        self.home = home
        self.program = [sys.executable, "-Pm", "cavebrowse"]
        self.env = {**env, "CAVEMAN_HOME": str(home)}

    def __call__(self, *words: object) -> str:
        command = [*self.program, *map(str, words)]
        done = subprocess.run(
            command, env=self.env, stdout=subprocess.PIPE, text=True, timeout=660, check=True
        )
        return done.stdout


@contextmanager
def both() -> Iterator[tuple[Version, Version]]:
    """Today's and the release."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        today = Version(dict(os.environ), folder / "today")
        release = Version(environment(folder / "code"), folder / "release")
        try:
            yield today, release
        finally:
            for version in (today, release):
                version("close", "--all")
