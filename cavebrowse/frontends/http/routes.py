"""Which operations HTTP offers, under which paths and with which arguments."""

from typing import NamedTuple

from cavebrowse.operations import browser, engine, flows, tools
from cavebrowse.operations.argv import COMMAND
from cavebrowse.operations.model import Operation, Param, declared_in
from cavebrowse.operations.options import OPTIONS

INPUT = Param("input", "text", "the text to work on", required=True)
SESSION = Param("session", "text", "a name of your choice, for a browser of its own")
# Each is set by the server, spelled another way here, or reaches beyond the caller's session.
_WITHHELD = {
    "snapshot": ("words", "stray_flags"),
    "rows": ("words", "numbers"),
    "recover": ("words",),
    "retrieve": ("words",),
    "compress": ("toon",),
    "close": ("all",),
    "flow run": ("grid", "jobs"),
    "screenshot": ("inline",),
}


class Route(NamedTuple):
    path: str
    operation: Operation
    params: tuple[Param, ...]  # those that a caller may give


def _route(operation: Operation) -> Route:
    withheld = ("json", "session", *_WITHHELD.get(operation.name, ()))
    params = [p for p in operation.params if p not in OPTIONS and p.name not in withheld]
    if operation.runs == "service":
        params.append(SESSION)
    else:  # only the service keeps paths within the roots
        params = [INPUT if param.kind == "path" else param for param in params]
    # As positionals, so that a message names a missing one as the body spells it.
    spelled = tuple(param._replace(positional=True, metavar=param.name) for param in params)
    path = "/v1/" + operation.name.replace(" ", "/")
    return Route(path, operation, spelled)


def has_envelope(operation: Operation) -> bool:
    return any(param.name == "json" for param in operation.params)


# These tables are named so that nothing which runs a program or edits settings arrives unasked.
ROUTES = tuple(
    _route(operation)
    for operation in declared_in(browser, flows, engine, tools)
    if all(param.name != COMMAND for param in operation.params)
)
