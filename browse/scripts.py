"""The JavaScript that runs in pages."""

import os
from functools import cache

WORLD = "cavebrowse"
_FOLDER = os.path.join(os.path.dirname(__file__), "js")
# These share one scope in our isolated world, beyond the page's patched globals.
_ISOLATED = (
    *("dom", "census", "watch", "aim", "reveals", "fields", "scroll", "marks"),
    *("entry", "options", "slider", "permissions", "secrets", "clipboard"),
    *("colours", "clips", "inspect", "faults"),
    *("restyling", "components", "touches", "skeleton"),
)


@cache
def source(name: str) -> str:
    with open(os.path.join(_FOLDER, name + ".js"), encoding="utf-8") as file:
        return file.read()


@cache
def isolated_world() -> str:
    parts = "\n".join(map(source, _ISOLATED))
    return f"if (!Object.hasOwn(globalThis, 'cave')) {{\n{parts}\n}}"
