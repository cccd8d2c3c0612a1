"""The system's keyring.

It is asked in a process of its own, which gets the caller's environment and can be given up on
when nobody answers the keyring's prompt.
"""

import json
import os
import subprocess
import sys
from collections.abc import Mapping

from cavebase.errors import CaveError

_SERVICE = "cavebrowse"
_PROMPT_SECONDS = 60


def ask(env: Mapping[str, str], verb: str, entry: str, value: str = "") -> str | None:
    """What the entry holds after `get`, `set` or `delete`. None too if there is no keyring."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=json.dumps([verb, entry, value]).encode(),
            env={**os.environ, **env},
            capture_output=True,
            timeout=_PROMPT_SECONDS,
            check=False,
        )
        held, problem = json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        held, problem = None, f"no answer in {_PROMPT_SECONDS} s"
    except ValueError:
        held, problem = None, "its library did not start"
    if problem:
        cause = f"the system's keyring failed ({problem})"
        raise CaveError("cave_secret_unavailable", cause, "unlock it and try again")
    return None if held is None else str(held)


def _serve() -> None:
    import keyring
    from keyring.errors import NoKeyringError, PasswordDeleteError

    verb, entry, value = json.load(sys.stdin)
    try:
        if verb == "set":
            keyring.set_password(_SERVICE, entry, value)
        elif verb == "delete":
            keyring.delete_password(_SERVICE, entry)
        answer = keyring.get_password(_SERVICE, entry), ""
    except (NoKeyringError, PasswordDeleteError):
        answer = None, ""
    except Exception as error:  # noqa: BLE001 - each backend has failures of its own
        answer = None, type(error).__name__
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    _serve()
