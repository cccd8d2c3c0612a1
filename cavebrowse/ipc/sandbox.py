"""Codex runs commands in a sandbox, where a socket cannot be reached or made."""

import errno
from collections.abc import Mapping

# Not all of cavebrowse, since `shrink` and `wrap` run any command that they are given.
# Nor what makes or erases a login or a secret, which is for a person to run.
_COMMANDS = (
    *("snapshot", "act", "rows", "eval", "recover", "close", "screenshot", "inspect", "console"),
    *("network", "tabs", "state", "policy", "status", "flow", "watch"),
)
_LISTED = ", ".join(f'"{command}"' for command in _COMMANDS)
RULE = "; ".join(
    f'prefix_rule(pattern=["cavebrowse", {words}], decision="allow")'
    for words in (f"[{_LISTED}]", '"secret", "list"')
)
ADVICE = f"add this line to ~/.codex/rules/default.rules: {RULE}"
_SIGNS = ("CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_THREAD_ID")


def explanation(error: OSError, env: Mapping[str, str]) -> str:
    """Empty unless the sandbox is the cause."""
    if error.errno not in (errno.EPERM, errno.EROFS) or not any(map(env.get, _SIGNS)):
        return ""
    return (
        "Codex's sandbox blocks it; run this command with escalated permissions, "
        f"or ask the user to {ADVICE} (it applies only if each word with ~, *, ? or $ is in single "
        "quotes, and nothing is redirected)"
    )
