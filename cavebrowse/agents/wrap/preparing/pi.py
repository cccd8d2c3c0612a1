"""Pi gets an extension, which points its providers at the proxy."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cavebrowse.agents.wrap.launch import Launch
from cavebrowse.operations.proxy import AgentCall

# Pi knows these only as its first argument, and none of them asks a model.
_COMMANDS = ("install", "remove", "uninstall", "update", "list", "config", "auth", "mcp")


@contextmanager
def prepared(launch: Launch, call: AgentCall, folder: Path) -> Iterator[Launch]:
    program, *words = launch.command
    if not (words and words[0] in _COMMANDS):
        words = ["--extension", str(Path(__file__).with_suffix(".js")), *words]
    variables = {"CAVEBROWSE_PI_ADDRESSES": json.dumps(launch.settings)}
    yield launch._replace(command=[program, *words], env=launch.env | variables)
