"""A saved accessibility tree. The service renders it, since only it may import the renderer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from cavebase.errors import CaveError
from cavebrowse.engine.formats import json
from cavebrowse.engine.output import Draft
from cavebrowse.engine.source import Source

_START = re.compile(r'\s*\{\s*"nodes"\s*:\s*\[\s*\{\s*"nodeId"')


@dataclass
class Tree:
    source: Source

    def shorten(self, query: str) -> Draft | None:
        """Nothing here: `view` shortens it once it is stored."""
        return None

    def records(self) -> list[str]:
        frames = [json.parse(self.source.text)]
        frames = frames if frames[0] else list(map(json.parse, self.source.lines))
        return [record for frame in frames if frame for record in frame.records()]


def read(source: Source) -> Tree | None:
    return Tree(source) if _START.match(source.text) else None


def view(handle: str, query: str, budget: int | None, env: Mapping[str, str]) -> bytes | None:
    """The view of a stored tree, which ends with its handle. None if the service has none."""
    from cavebrowse.ipc.client import Client
    from cavebrowse.operations.browser import Recover

    request = Recover(handle, query=query or None, budget=budget, full=not (budget or query))
    try:
        output = Client("python", {}, env, name="default").call(request).data
    except (CaveError, OSError):
        return None
    return output if handle.encode() in output else None
