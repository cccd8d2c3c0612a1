"""The files that a host loads into every session, which most transcripts do not record."""

import os
from collections.abc import Iterator
from contextlib import suppress

from cavebase.errors import CaveError
from cavebrowse.agents.hooks.reading import upwards
from cavebrowse.agents.hosts.places import own_directory
from cavebrowse.agents.learn.events import Memory
from cavebrowse.agents.memory_files import document
from cavebrowse.operations.model import Call

_NAMES = {
    "claude-code": ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"),
    "codex": ("AGENTS.md",),
    "gemini": ("GEMINI.md",),
    "opencode": ("AGENTS.md",),
}


def loaded_by(host: str, directory: str, call: Call) -> list[Memory]:
    """As they are today."""
    found = {}
    for path in filter(os.path.isfile, _candidates(host, directory, call)):
        with suppress(CaveError):  # what compress-file would not open is not opened here either
            file = document.read(path)
            found[file.path] = Memory(file.path, file.text)
    return list(found.values())


def _candidates(host: str, directory: str, call: Call) -> Iterator[str]:
    own = own_directory(host, call)
    if host == "opencode":
        own = os.path.join(call.path(call.env.get("XDG_CONFIG_HOME") or "~/.config"), host)
    yield os.path.join(own, _NAMES[host][0])
    for each in upwards(directory) if os.path.isabs(directory) and os.path.isdir(directory) else []:
        yield from (os.path.join(each, name) for name in _NAMES[host])
        if host != "claude-code" and os.path.exists(os.path.join(each, ".git")):
            return
