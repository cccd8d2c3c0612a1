"""Snaps and flatpaks. Each has a /tmp of its own, and sees only a part of the user's home."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

_SNAP = "/snap/bin/chromium"
_FLATPAKS = ("com.google.Chrome", "org.chromium.Chromium", "com.microsoft.Edge")
_EXPORTS = "flatpak/exports/bin"
_STUB_BYTES = 2**13


class Confined(NamedTuple):
    kind: str
    folder: str  # its own, which it and we see under the same path
    home: str = ""  # where it also sees what is not hidden

    def reaches(self, path: str) -> bool:
        path, own = os.path.realpath(path) + "/", os.path.realpath(self.folder) + "/"
        if path.startswith(own):
            return True
        home = os.path.realpath(self.home) + "/"
        is_at_home = bool(self.home) and path.startswith(home)
        return is_at_home and not path.removeprefix(home).startswith((".", "snap/"))


def of(program: str, env: Mapping[str, str]) -> Confined | None:
    if sys.platform != "linux":
        return None
    folder, name = os.path.split(program)
    if folder.endswith(_EXPORTS):
        return _flatpak(name, env)
    if folder.endswith("/snap/bin") or _is_stub_for_the_snap(program):
        return _snap(name if folder.endswith("/snap/bin") else "chromium", env)
    return None


def programs(env: Mapping[str, str]) -> list[str]:
    """Where they would be."""
    data = env.get("XDG_DATA_HOME") or f"{env.get('HOME', '')}/.local/share"
    flatpaks = [f"{root}/{_EXPORTS}/{app}" for app in _FLATPAKS for root in (data, "/var/lib")]
    return [_SNAP, f"/var/lib/snapd{_SNAP}", *flatpaks]


def folders(env: Mapping[str, str]) -> list[str]:
    return [_snap("chromium", env).folder, *(_flatpak(app, env).folder for app in _FLATPAKS)]


def _snap(name: str, env: Mapping[str, str]) -> Confined:
    home = env.get("HOME", "")
    return Confined("snap", f"{home}/snap/{name}/common", home)


def _flatpak(app: str, env: Mapping[str, str]) -> Confined:
    return Confined("flatpak", f"{env.get('HOME', '')}/.var/app/{app}/data")


def _is_stub_for_the_snap(program: str) -> bool:
    """Ubuntu's chromium-browser is a script that runs the snap, or says that it is missing."""
    with suppress(OSError), open(program, "rb") as file:
        start = file.read(_STUB_BYTES)
        return start.startswith(b"#!") and _SNAP.encode() in start
    return False
