"""Our own Chrome: isolated, quiet, on a pipe, and gone when we are."""

import glob
import os
import shutil
import socket
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from urllib.parse import urlsplit

from browse.chrome import confinement, platform, sandbox
from browse.errors import Unavailable
from browse.options import DEFAULT_VIEWPORT, Options
from cavebase.system import files, processes

_PREFIX = "cavebrowse-chrome-"
_DISABLED_FEATURES = (
    "BackForwardCache",  # a restored page fires no load event and brings back old node ids
    "AutofillServerCommunication",
    "HttpsUpgrades",
    "MediaRouter",
    "OptimizationHints",
    "PaintHolding",  # it drops input for a while after a navigation
    "Prerender2",
    "RenderDocument",  # a new renderer frame for each page makes navigation half as slow again
    "Translate",
    # The browser's own interface starts renderers that nobody will look at.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
)
_FLAGS = (
    "--remote-debugging-pipe",
    "--allow-pre-commit-input",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-dev-shm-usage",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-hang-monitor",
    "--disable-popup-blocking",
    "--disable-renderer-backgrounding",
    "--disable-search-engine-choice-screen",
    "--disable-smooth-scrolling",
    "--disable-sync",
    "--disable-features=" + ",".join(_DISABLED_FEATURES),
    "--metrics-recording-only",
    "--no-default-browser-check",
    "--no-first-run",
    "--no-pings",
    "--password-store=basic",
    "--use-mock-keychain",
)
_HEADLESS_FLAGS = (
    "--headless",
    "--mute-audio",
    # Without a mouse, pages serve their touch layout and hover menus never open.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2"
    ",primaryPointerType=4,availablePointerTypes=4",
)
# UDP does not go through a proxy. Chrome and its headless shell spell the first differently.
_PROXIED_ONLY_FLAGS = (
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)


class Chrome:
    def __init__(self, options: Options, env: Mapping[str, str]) -> None:
        self.recipe = program, _, *flags = _recipe(options, env)
        confined = confinement.of(program, env)
        _check(options, env, confined)
        self._scratch = _scratch(confined)
        # A snap or a flatpak cannot see our other folders, so files go to and from it through this.
        self.hatch = self._scratch if confined else ""
        self._log = os.path.join(self._scratch, "log")
        self._profile = options.profile or os.path.join(self._scratch, "profile")
        command = [program, *flags, f"--user-data-dir={self._profile}", "about:blank"]
        try:
            with open(self._log, "wb") as log:
                self._process = processes.PipedChrome(command, {**os.environ, **env}, log.fileno())
        except OSError as error:
            _remove(self._scratch)
            cause = f"cannot run {program} ({error.strerror})"
            raise Unavailable(cause, f"check {platform.SETTING}") from None
        self.pid, self.pipe = self._process.pid, socket.socket(fileno=self._process.pipe)

    def last_words(self) -> str:
        lines = [line.strip() for line in self._said().splitlines() if line.strip()]
        fatal = [line for line in lines if "FATAL" in line or "sandbox" in line]
        return (fatal or lines or [""])[-1].rpartition("] ")[2][:300]

    def sandbox_failure(self) -> Unavailable | None:
        """For one that did not start."""
        return None if "--no-sandbox" in self.recipe else sandbox.failure(self._said())

    def _said(self) -> str:
        with suppress(OSError), open(self._log, encoding="utf-8", errors="replace") as log:
            return log.read(2**16)
        return ""

    def end(self, grace: float = 0) -> None:
        """Blocks. With `grace`, Chrome was asked to leave and may first write out its profile."""
        deadline = time.monotonic() + grace
        # Its lock on the profile goes before its cookies are written, so wait for its exit.
        while time.monotonic() < deadline and not self._process.has_exited():
            time.sleep(0.02)
        self._process.kill()
        _remove(self._scratch)


class HeadStart:
    """A Chrome with the default options, started while the service is still importing its code."""

    _waiting: Chrome | None = None

    @classmethod
    def begin(cls, env: Mapping[str, str]) -> None:
        with suppress(Unavailable, OSError):  # the call that needs it will say why
            cls._waiting = Chrome(Options(no_sandbox=sandbox.is_switched_off(env)), env)

    @classmethod
    def is_waiting(cls) -> bool:
        return cls._waiting is not None

    @classmethod
    def claim(cls, options: Options, env: Mapping[str, str]) -> Chrome | None:
        chrome = cls._waiting
        if chrome is None or chrome.recipe != _recipe(options, env):
            cls.discard()
            return None
        cls._waiting = None
        return chrome

    @classmethod
    def discard(cls) -> None:
        chrome, cls._waiting = cls._waiting, None
        if chrome:
            chrome.pipe.close()
            chrome.end()


def _recipe(options: Options, env: Mapping[str, str]) -> tuple[str, ...]:
    return platform.find_browser(env), options.profile, *_flags(options)


def remove_abandoned_profiles() -> None:
    """Those of a service that was killed. Its Chrome has left with the pipe."""
    folders = (tempfile.gettempdir(), *confinement.folders(os.environ))
    patterns = (os.path.join(glob.escape(folder), _PREFIX + "*-*") for folder in folders)
    for scratch in chain.from_iterable(map(glob.glob, patterns)):
        pid = os.path.basename(scratch).removeprefix(_PREFIX).partition("-")[0]
        with suppress(OSError, ValueError):
            if int(pid) != os.getpid() and files.is_ours(scratch):
                if not platform.is_running(int(pid)):
                    _remove(scratch)


def _scratch(confined: confinement.Confined | None) -> str:
    try:
        if confined:
            os.makedirs(confined.folder, mode=0o700, exist_ok=True)
        folder = confined.folder if confined else None
        return tempfile.mkdtemp(prefix=f"{_PREFIX}{os.getpid()}-", dir=folder)
    except OSError as error:
        raise Unavailable(f"cannot make a profile ({error})", "make room there") from None


def _check(options: Options, env: Mapping[str, str], confined: confinement.Confined | None) -> None:
    if options.headed and not platform.has_display(env):
        raise Unavailable("there is no display for --headed", "set DISPLAY or leave the flag out")
    if not options.profile:
        return
    if confined and not confined.reaches(options.profile):
        raise Unavailable(
            f"the browser is a {confined.kind}, which may not see the profile {options.profile}",
            f"name one under {confined.folder}",
        )
    if holder := platform.profile_holder(options.profile):
        raise Unavailable(
            f"the profile {options.profile} is in use by {holder}",
            "close that browser or name another profile",
        )
    from browse.chrome.profiles import check_openable  # its imports would slow every cold start

    check_openable(options.profile)
    try:
        os.makedirs(options.profile, mode=0o700, exist_ok=True)
    except OSError as error:
        raise Unavailable(f"cannot make the profile ({error})", "name another directory") from None


def _flags(options: Options) -> list[str]:
    width, height = options.viewport or DEFAULT_VIEWPORT
    unboxed = ["--no-sandbox"] if options.no_sandbox else platform.sandbox_flags()
    flags = [*_FLAGS, *unboxed, f"--window-size={width},{height}"]
    if not options.headed:
        flags += _HEADLESS_FLAGS
    if options.proxy:
        proxy = urlsplit(options.proxy)
        address = f"{proxy.scheme}://{proxy.netloc.rpartition('@')[2]}"
        flags += [f"--proxy-server={address}", "--proxy-bypass-list=<-loopback>"]
    if options.domains.has_rules:
        flags += _PROXIED_ONLY_FLAGS
    return flags


def _remove(scratch: str) -> None:
    # A killed Chrome also leaves the directory of its singleton socket behind.
    with suppress(OSError):
        link = os.readlink(os.path.join(scratch, "profile", "SingletonSocket"))
        for name in ("SingletonSocket", "SingletonCookie"):
            with suppress(FileNotFoundError):
                os.unlink(os.path.join(os.path.dirname(link), name))
        os.rmdir(os.path.dirname(link))
    for _ in range(3):  # its helpers may still be writing as they die
        shutil.rmtree(scratch, ignore_errors=True)
        if not os.path.exists(scratch):
            break
        time.sleep(0.05)
