"""OpenClaw gets a settings file that includes the user's own, and then overrides the addresses."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cavebrowse.agents.hosts.places import host_named, own_directory
from cavebrowse.agents.wrap.launch import Launch
from cavebrowse.operations.proxy import AgentCall


@contextmanager
def prepared(launch: Launch, call: AgentCall, folder: Path) -> Iterator[Launch]:
    if not launch.settings:
        yield launch
        return
    theirs = Path(host_named("openclaw", call).file(call, project=False))
    included = {"$include": str(theirs)} if theirs.is_file() else {}
    (file := folder / "openclaw.json").write_text(json.dumps(included | _with_api(launch.settings)))
    roots = [theirs.parent, theirs.resolve().parent, call.env.get("OPENCLAW_INCLUDE_ROOTS")]
    variables = {
        "OPENCLAW_CONFIG_PATH": str(file),
        "OPENCLAW_STATE_DIR": own_directory("openclaw", call),
        "OPENCLAW_INCLUDE_ROOTS": os.pathsep.join(map(str, filter(None, roots))),
        "OPENCLAW_CONFIG_READONLY": "1",  # a change to our file would be lost
    }
    yield launch._replace(env=launch.env | variables)


def _with_api(settings: dict[str, Any]) -> dict[str, Any]:
    """Given only an address, it speaks OpenAI's format. A user's own gateway keeps its format."""
    provider = settings["models"]["providers"]["anthropic"]
    if provider["baseUrl"].endswith("/anthropic"):
        provider = provider | {"api": "anthropic-messages"}
    return {"models": {"providers": {"anthropic": provider}}}
