"""The answers of `close` and `status` that need no service."""

import glob
import os
from contextlib import suppress

from cavebrowse.ipc.address import run_directory
from cavebrowse.operations.model import Call, Reply


def close(call: Call) -> Reply:
    """A service that was killed leaves its profiles and its count of uids behind."""
    from browse.chrome.process import remove_abandoned_profiles

    name = "*" if call.args["all"] else glob.escape(call.args["session"] or "default")
    for counter in glob.glob("uids-" + name.replace("/", ""), root_dir=run_directory(call.home)):
        with suppress(OSError):
            os.unlink(os.path.join(run_directory(call.home), counter))
    remove_abandoned_profiles()
    return closed(call, 0)


def closed(call: Call, sessions: int) -> Reply:
    if call.args["json"]:
        return Reply(f'{{"closed":{sessions}}}')
    return Reply({0: "nothing was open", 1: "closed"}.get(sessions, f"closed {sessions} sessions"))


def status(call: Call) -> Reply:
    return Reply(
        '{"running":false,"sessions":[]}' if call.args["json"] else "no service is running"
    )
