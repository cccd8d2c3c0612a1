"""Gives a wheel the `cavebrowse` command that suits the system which builds it.

On POSIX that is bin/cavebrowse, which starts faster than an entry point. Windows cannot run it.
"""

import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

_MAIN = "cavebrowse.cli:main"
_IS_WINDOWS = sys.platform == "win32"


class EntryPoints(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        # bin/cavebrowse falls back on cavebrowse-py.
        metadata["scripts"] = dict.fromkeys(["cavebrowse-py", *["cavebrowse"] * _IS_WINDOWS], _MAIN)


class Launcher(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not _IS_WINDOWS:
            build_data["shared_scripts"]["bin/cavebrowse"] = "cavebrowse"
