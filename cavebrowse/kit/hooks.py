"""What Claude Code runs: an event's name as the argument, and its JSON on standard input."""

import json
import os
import sys

from cavebrowse.agents.hooks.events import HANDLERS


def main() -> int:
    """A failure is status 1, which the host reports. Status 2 would block the user's prompt."""
    try:
        event = json.loads(sys.stdin.buffer.read() or b"{}")
        output = HANDLERS[sys.argv[1]](event, os.environ)
        sys.stdout.buffer.write(output.encode())
    except Exception as error:  # noqa: BLE001 - no traceback reaches a user
        cause = f"{type(error).__name__}: {ascii(str(error))[1:-1][:200]}"
        print(f"cave_hook_failed: {cause}; the hook did nothing", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
