"""The answers of `close` and `status` that need no service."""

import glob
import os
from contextlib import suppress

from cavebrowse.ipc.address import run_directory
from cavebrowse.operations.browser import Close
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Closed, Listing


def close(call: Call[Close]) -> Closed:
    """A service that was killed leaves its profiles and its count of uids behind."""
    from browse.chrome.process import remove_abandoned_profiles

    name = "*" if call.args.all else glob.escape(call.args.session or "default")
    for counter in glob.glob("uids-" + name.replace("/", ""), root_dir=run_directory(call.home)):
        with suppress(OSError):
            os.unlink(os.path.join(run_directory(call.home), counter))
    remove_abandoned_profiles()
    return closed(0)


def closed(sessions: int) -> Closed:
    text = {0: "nothing was open", 1: "closed"}.get(sessions, f"closed {sessions} sessions")
    return Closed(text, sessions)


def status(call: Call) -> Listing:
    return Listing("no service is running", {"running": False, "sessions": []})
