"""Finds the user's own Chrome through the DevToolsActivePort file in its data folder."""

import os
import re
import socket
from collections.abc import Mapping
from contextlib import suppress

from browse.chrome import platform
from browse.errors import Unavailable

SWITCH_IT_ON = "open chrome://inspect/#remote-debugging in that browser and switch it on"
_CONTENT = re.compile(r"\s*(\d{1,5})\s+(/devtools/browser[\w/-]*)\s*", re.ASCII)


def own_chrome(env: Mapping[str, str], folder: str = "") -> str:
    """The WebSocket of the one that began to listen last. Blocks."""
    found = []
    for each in [folder] if folder else platform.data_folders(env):
        with (
            suppress(OSError),
            open(path := os.path.join(each, "DevToolsActivePort"), "rb") as file,
        ):
            if content := _CONTENT.fullmatch(file.read(512).decode("utf-8-sig", "replace")):
                found.append((os.path.getmtime(path), int(content[1]), content[2]))
    for _, port, path in sorted(found, reverse=True):
        # Chrome leaves the file behind. A bare connection makes it ask the person nothing.
        with suppress(OSError, OverflowError), socket.create_connection(("127.0.0.1", port), 2):
            return f"ws://127.0.0.1:{port}{path}"
    where = f"at {folder}" if folder else "of yours"
    raise Unavailable(
        f"no running Chrome {where} has remote debugging switched on",
        f"{SWITCH_IT_ON} (Chrome 144 or later)",
        "; give --profile DIR if its data is in an unusual folder" * (not folder),
    )
