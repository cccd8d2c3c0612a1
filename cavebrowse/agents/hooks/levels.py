"""How terse a session is: its default, and the state file that holds a change."""

from __future__ import annotations

import os
import re
import time

from cavebrowse import paths
from cavebrowse.agents.hooks.reading import settings_in, small_file, upwards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

OFF = "off"
USUAL = "full"
LEVELS = ("lite", USUAL, "ultra", "wenyan", OFF)
_VARIABLE = "CAVEMAN_DEFAULT_MODE"
_STATE_BYTES = 32
_KEPT_SECONDS = 30 * 86400


def named(word: object) -> str | None:
    name = word.strip().lower() if isinstance(word, str) else None
    return name if name in LEVELS else None


def default(directory: str, env: Mapping[str, str]) -> str:
    """A source that is missing or names no level yields to the next."""
    return next((level for _, level in _choices(directory, env) if level), USUAL)


def ignored_source(directory: str, env: Mapping[str, str]) -> str | None:
    """The source that would have given the default, had it named a level."""
    source, level = next(_choices(directory, env), (None, None))
    return None if level else source


def _choices(directory: str, env: Mapping[str, str]) -> Iterator[tuple[str, str | None]]:
    """Each source that tries to set the default, strongest first, with its level."""
    if env.get(_VARIABLE):
        yield _VARIABLE, named(env[_VARIABLE])
    config = paths.absolute(env.get("XDG_CONFIG_HOME") or "~/.config", env)
    projects = [os.path.join(each, ".caveman.json") for each in upwards(directory)]
    for path in (*projects, os.path.join(config, "caveman", "config.json")):
        try:
            given = settings_in(path).get("defaultMode")
        except ValueError:
            given = ""
        if given is not None:
            yield path, named(given)


class State:
    """One file a session, so that two windows can have two levels."""

    def __init__(self, session: object, env: Mapping[str, str]) -> None:
        name = re.sub(r"[^A-Za-z0-9-]", "_", str(session or "default"))[:100]
        self._directory = os.path.join(paths.home(env), "levels")
        self._path = os.path.join(self._directory, f"{name}.level")

    def read(self) -> str | None:
        if os.path.islink(self._directory):
            return None
        data = small_file(self._path, _STATE_BYTES, follow_links=False)
        return named((data or b"").decode(errors="replace"))

    def write(self, level: str) -> None:
        from cavebase.files import write_atomically  # most runs of a hook write nothing

        if os.path.islink(self._directory):
            raise OSError(f"{self._directory} is a link, and must be a directory")
        paths.private_directory(self._directory)
        write_atomically(self._path, level.encode())

    def forget_old_sessions(self) -> None:
        cutoff = time.time() - _KEPT_SECONDS
        for entry in list(os.scandir(self._directory)):
            if entry.name.endswith(".level") and os.lstat(entry).st_mtime < cutoff:
                os.unlink(entry)
