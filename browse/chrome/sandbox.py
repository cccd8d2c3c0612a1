"""Why Chrome's sandbox did not start. It is never switched off unasked, except for root."""

import os
from collections.abc import Mapping
from contextlib import suppress

from browse.errors import Unavailable
from cavebase.advice import Way
from cavebase.system import processes

SETTING = "CAVEMAN_BROWSE_NO_SANDBOX"
APPARMOR_SWITCH = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"
CONTAINER_MARKS = ("/.dockerenv", "/run/.containerenv")
_COMPLAINTS = (
    "No usable sandbox",
    "Failed to move to new namespace",
    "SUID sandbox helper binary",
    "setuid sandbox is not running as root",
)
_GO_WITHOUT = (", or for pages that you trust, ", Way("option", "no-sandbox"))


def is_switched_off(env: Mapping[str, str]) -> bool:
    return env.get(SETTING, "").lower() in ("1", "true", "yes", "on")


def is_for_packages_only() -> bool:
    """As on Ubuntu from 23.10, which has AppArmor profiles for Google Chrome and the snap."""
    with suppress(OSError), open(APPARMOR_SWITCH, "rb") as switch:
        return switch.read(1) == b"1" and not (processes.is_root() or _is_in_a_container())
    return False


def failure(log: str) -> Unavailable | None:
    if not any(complaint in log for complaint in _COMPLAINTS):
        return None
    if is_for_packages_only():
        cause = "AppArmor allows a sandbox only to a packaged browser, and this one is not"
        return Unavailable(cause, Way("command", "install"), *_GO_WITHOUT)
    place = "container" if _is_in_a_container() else "system"
    cause = f"this {place} forbids the user namespaces that the browser's sandbox needs"
    how = " in its seccomp profile" if _is_in_a_container() else ""
    return Unavailable(cause, f"allow them{how}", *_GO_WITHOUT)


def _is_in_a_container() -> bool:
    return any(map(os.path.exists, CONTAINER_MARKS))
