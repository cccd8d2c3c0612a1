"""Where each system keeps its browsers and their data."""

import glob
import os
import shutil
import socket
import sys
from collections.abc import Iterator, Mapping

from browse.chrome import confinement, sandbox
from browse.errors import Unavailable
from cavebase.advice import Way
from cavebase.system import processes

SETTING = "CAVEMAN_BROWSE_CHROME"
IS_MAC = sys.platform == "darwin"
IS_WINDOWS = sys.platform == "win32"
SHORTCUT_KEY = "Meta" if IS_MAC else "Control"

_ON_PATH = (
    *("google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "chrome"),
    *("microsoft-edge-stable", "microsoft-edge"),
)
_MAC_APPLICATIONS = ("Google Chrome", "Chromium", "Microsoft Edge")
_LINUX_PLACES = (
    *("/opt/google/chrome/chrome", "/usr/bin/chromium", "/usr/lib/chromium/chromium"),
    "/opt/microsoft/msedge/msedge",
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
_WINDOWS_PROGRAMS = (
    ("Google/Chrome", "chrome.exe"),
    ("Chromium", "chrome.exe"),
    ("Microsoft/Edge", "msedge.exe"),
)
_WINDOWS_FOLDERS = ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")
_WINDOWS_DATA = (
    *(f"Google/Chrome{channel}" for channel in ("", " Beta", " Dev", " SxS")),
    *("Chromium", "Microsoft/Edge", "BraveSoftware/Brave-Browser"),
)


def find_browser(env: Mapping[str, str]) -> str:
    """A snap or a flatpak comes last, since it sees only some of the user's files."""
    path = env.get("PATH", os.defpath)
    if named := env.get(SETTING):
        if found := shutil.which(named, path=path):
            return found
        raise Unavailable(f"{SETTING} names {named}, which is not a program", "correct or unset it")
    for candidate in _candidates(env):
        if (found := shutil.which(candidate, path=path)) and not confinement.of(found, env):
            return found
    # A downloaded one cannot start where AppArmor lets only packaged ones have a sandbox.
    downloaded, confined = downloads(env), confinement.programs(env)
    rest = confined + downloaded if sandbox.is_for_packages_only() else downloaded + confined
    for candidate in rest:
        if found := shutil.which(candidate):
            return found
    raise Unavailable(
        "no Chrome, Chromium or Edge was found", Way("command", "install"), f" or set {SETTING}"
    )


def _candidates(env: Mapping[str, str]) -> Iterator[str]:
    if IS_WINDOWS:
        # An MCP host passes on only a few variables.
        usual = f"{env.get('SYSTEMDRIVE', 'C:')}/Program Files"
        folders = [*filter(None, map(env.get, _WINDOWS_FOLDERS)), usual, f"{usual} (x86)"]
        for name, program in _WINDOWS_PROGRAMS:
            for folder in folders:
                yield os.path.normpath(f"{folder}/{name}/Application/{program}")
        return
    yield from _ON_PATH
    if IS_MAC:
        for app in _MAC_APPLICATIONS:
            for folder in ("/Applications", f"{env.get('HOME', '')}/Applications"):
                yield f"{folder}/{app}.app/Contents/MacOS/{app}"
    else:
        yield from _LINUX_PLACES


def downloads(env: Mapping[str, str]) -> list[str]:
    """The browsers that Playwright has fetched, newest first."""
    home = env.get("HOME", "")
    if IS_WINDOWS:
        cache, program = env.get("LOCALAPPDATA", ""), "chrome.exe"
    elif IS_MAC:
        cache, program = f"{home}/Library/Caches", "*.app/Contents/MacOS/*"
    else:
        cache, program = env.get("XDG_CACHE_HOME", f"{home}/.cache"), "chrome"
    folder = glob.escape(env.get("PLAYWRIGHT_BROWSERS_PATH") or f"{cache}/ms-playwright")
    return sorted(glob.glob(f"{folder}/chromium-*/chrome-*/{program}"), reverse=True)


def data_folders(env: Mapping[str, str]) -> list[str]:
    """Where the browsers of the Chrome family keep a user's everyday profiles."""
    home = env.get("HOME", "")
    if IS_WINDOWS:
        return [f"{env.get('LOCALAPPDATA', '')}/{name}/User Data" for name in _WINDOWS_DATA]
    if IS_MAC:
        return [f"{home}/Library/Application Support/{name}" for name in _MAC_DATA]
    settings = env.get("CHROME_CONFIG_HOME") or env.get("XDG_CONFIG_HOME") or f"{home}/.config"
    return [f"{settings}/{name}" for name in _LINUX_DATA] + [f"{home}/{p}" for p in _PACKAGED_DATA]


def has_display(env: Mapping[str, str]) -> bool:
    return IS_MAC or IS_WINDOWS or bool(env.get("DISPLAY") or env.get("WAYLAND_DISPLAY"))


def sandbox_flags() -> list[str]:
    """Chrome's sandbox does not start as root."""
    return ["--no-sandbox"] if processes.is_root() else []


def is_running(pid: int) -> bool:
    import psutil  # it would add 10 ms to every cold start

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)


def profile_holder(profile: str) -> str:
    """Who on this machine has locked a profile, if anybody."""
    if IS_WINDOWS:  # the file goes with its process
        return "another browser" if os.path.exists(os.path.join(profile, "lockfile")) else ""
    try:
        host, _, pid = os.readlink(os.path.join(profile, "SingletonLock")).rpartition("-")
    except OSError:
        return ""
    held = host == socket.gethostname() and pid.isdecimal() and is_running(int(pid))
    return f"process {pid}" if held else ""
