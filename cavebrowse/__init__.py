"""A browser for AI agents. Only the names in `__all__` are public."""

from cavebrowse.version import __version__

__all__ = [
    "AsyncBrowser",
    "Browser",
    "CaveError",
    "Changes",
    "Compressed",
    "Control",
    "DeniedError",
    "Event",
    "InternalError",
    "Memory",
    "NotFoundError",
    "PageError",
    "Rows",
    "Snapshot",
    "UnavailableError",
    "UsageError",
    "__version__",
    "compress",
    "detect",
    "retrieve",
]

# Names load on first use, because every CLI call imports this package.
_HOMES = {
    **{name: "cavebase.errors" for name in __all__ if name.endswith("Error")},
    "AsyncBrowser": "cavebrowse.frontends.python.browser",
    "Browser": "cavebrowse.frontends.python.browser",
    "Changes": "cavebrowse.frontends.python.results",
    "Snapshot": "cavebrowse.frontends.python.results",
    "Control": "cavebrowse.operations.results",
    "Event": "cavebrowse.operations.results",
    "Rows": "cavebrowse.frontends.python.rows",
    "Compressed": "cavebrowse.engine.compression",
    "Memory": "cavebrowse.memory",
    "compress": "cavebrowse.engine.compression",
    "detect": "cavebrowse.engine.compression",
    "retrieve": "cavebrowse.engine.retrieval",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cavebase.errors import (
        CaveError,
        DeniedError,
        InternalError,
        NotFoundError,
        PageError,
        UnavailableError,
        UsageError,
    )
    from cavebrowse.engine.compression import Compressed, compress, detect
    from cavebrowse.engine.retrieval import retrieve
    from cavebrowse.frontends.python.browser import AsyncBrowser, Browser
    from cavebrowse.frontends.python.results import Changes, Snapshot
    from cavebrowse.frontends.python.rows import Rows
    from cavebrowse.memory import Memory
    from cavebrowse.operations.results import Control, Event
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'cavebrowse' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(_HOMES[name]), name)
