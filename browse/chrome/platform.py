"""All that differs between operating systems: finding, starting, ending and installing Chrome."""

import fcntl
import glob
import os
import shutil
import signal
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress

from browse.errors import Unavailable
from cavebase.advice import Way

SETTING = "CAVEMAN_BROWSE_CHROME"
IS_MAC = sys.platform == "darwin"
SHORTCUT_KEY = "Meta" if IS_MAC else "Control"

_ON_PATH = (
    *("google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "chrome"),
    *("microsoft-edge-stable", "microsoft-edge"),
)
_MAC_APPLICATIONS = ("Google Chrome", "Chromium", "Microsoft Edge")
_LINUX_PLACES = (
    *("/opt/google/chrome/chrome", "/usr/bin/chromium", "/usr/lib/chromium/chromium"),
    *("/snap/bin/chromium", "/opt/microsoft/msedge/msedge"),
)
_MAC_DATA = (
    *(f"Google/Chrome{channel}" for channel in ("", " Beta", " Dev", " Canary")),
    *("Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser"),
)
_LINUX_DATA = (
    *(f"google-chrome{channel}" for channel in ("", "-beta", "-unstable", "-canary")),
    *("chromium", "microsoft-edge", "BraveSoftware/Brave-Browser"),
)
_PACKAGED_DATA = (
    "snap/chromium/common/chromium",
    ".var/app/com.google.Chrome/config/google-chrome",
    ".var/app/org.chromium.Chromium/config/chromium",
)
_SOCKET_BUFFER = 4 * 2**20


def find_browser(env: Mapping[str, str]) -> str:
    path = env.get("PATH", os.defpath)
    if named := env.get(SETTING):
        if found := shutil.which(named, path=path):
            return found
        raise Unavailable(f"{SETTING} names {named}, which is not a program", "correct or unset it")
    for candidate in (*_ON_PATH, *_usual_places(env)):
        if found := shutil.which(candidate, path=path):
            return found
    raise Unavailable(
        "no Chrome, Chromium or Edge was found", Way("command", "install"), f" or set {SETTING}"
    )


def _usual_places(env: Mapping[str, str]) -> list[str]:
    home = env.get("HOME", "")
    if IS_MAC:
        folders = ("/Applications", f"{home}/Applications")
        places = [
            f"{f}/{app}.app/Contents/MacOS/{app}" for app in _MAC_APPLICATIONS for f in folders
        ]
        cache, program = f"{home}/Library/Caches", "*.app/Contents/MacOS/*"
    else:
        places = list(_LINUX_PLACES)
        cache, program = env.get("XDG_CACHE_HOME", f"{home}/.cache"), "chrome"
    downloads = glob.escape(env.get("PLAYWRIGHT_BROWSERS_PATH") or f"{cache}/ms-playwright")
    return places + sorted(glob.glob(f"{downloads}/chromium-*/chrome-*/{program}"), reverse=True)


def data_folders(env: Mapping[str, str]) -> list[str]:
    """Where the browsers of the Chrome family keep a user's everyday profiles."""
    home = env.get("HOME", "")
    if IS_MAC:
        return [f"{home}/Library/Application Support/{name}" for name in _MAC_DATA]
    settings = env.get("CHROME_CONFIG_HOME") or env.get("XDG_CONFIG_HOME") or f"{home}/.config"
    return [f"{settings}/{name}" for name in _LINUX_DATA] + [f"{home}/{p}" for p in _PACKAGED_DATA]


def has_display(env: Mapping[str, str]) -> bool:
    return IS_MAC or bool(env.get("DISPLAY") or env.get("WAYLAND_DISPLAY"))


def sandbox_flags() -> list[str]:
    """Chrome's sandbox does not start as root."""
    return ["--no-sandbox"] if os.geteuid() == 0 else []


def spawn(command: list[str], env: Mapping[str, str], log: str) -> tuple[int, socket.socket]:
    """Start Chrome in a process group of its own. It reads descriptor 3 and writes 4."""
    ours, theirs = socket.socketpair()
    with theirs:
        theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SOCKET_BUFFER)
        spare = fcntl.fcntl(theirs, fcntl.F_DUPFD_CLOEXEC, 5)
    actions: list[tuple[object, ...]] = [
        (os.POSIX_SPAWN_DUP2, spare, 3),
        (os.POSIX_SPAWN_DUP2, spare, 4),
        (os.POSIX_SPAWN_OPEN, 2, log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600),
        (os.POSIX_SPAWN_DUP2, 2, 1),
    ]
    try:
        return os.posix_spawn(command[0], command, env, file_actions=actions, setpgroup=0), ours
    except OSError as error:
        ours.close()
        raise Unavailable(
            f"cannot run {command[0]} ({error.strerror})", f"check {SETTING}"
        ) from None
    finally:
        os.close(spare)


def kill_and_reap(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    with suppress(ChildProcessError):
        os.waitpid(pid, 0)


def is_running(pid: int) -> bool:
    import psutil  # it would add 10 ms to every cold start

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)


def profile_holder(profile: str) -> int | None:
    """The process of this machine that has locked a profile."""
    try:
        host, _, pid = os.readlink(os.path.join(profile, "SingletonLock")).rpartition("-")
    except OSError:
        return None
    held = host == socket.gethostname() and pid.isdecimal() and is_running(int(pid))
    return int(pid) if held else None


def system_install_commands() -> list[list[str]]:
    """Empty where there is no package to use: Ubuntu's `chromium` is only a stub for a snap."""
    import platform

    try:
        system = platform.freedesktop_os_release().get("ID")
    except OSError:
        return []
    elevate = [] if os.geteuid() == 0 else ["sudo"]
    if system not in ("debian", "raspbian") or (elevate and not shutil.which("sudo")):
        return []
    apt = [*elevate, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    return [[*apt, "update"], [*apt, "install", "-y", "chromium"]]
