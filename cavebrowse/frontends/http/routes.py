"""Which operations HTTP offers, under which paths and with which arguments."""

from typing import NamedTuple

from cavebrowse.ipc.session import OPTIONS
from cavebrowse.operations import browser, engine, tools
from cavebrowse.operations.argv import COMMAND
from cavebrowse.operations.model import JSON, Operation, Param

INPUT = Param("input", "text", "the text to work on", required=True)
SESSION = browser.SESSION._replace(help="a name of your choice, for a browser of its own")
# Each is set by the server, spelled another way here, or reaches beyond the caller's session.
_WITHHELD = {
    "snapshot": ("words", "stray_flags"),
    "recover": ("words",),
    "retrieve": ("words",),
    "compress": ("toon",),
    "close": ("all",),
    "screenshot": ("inline",),
}


class Route(NamedTuple):
    path: str
    operation: Operation  # as declared
    offered: Operation  # with the arguments that a caller may give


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
    return Route(path, operation, operation._replace(params=spelled))


def has_envelope(operation: Operation) -> bool:
    return JSON in operation.params


# These tables are named so that nothing which runs a program or edits settings arrives unasked.
ROUTES = tuple(
    _route(operation)
    for operation in (*browser.OPERATIONS, *engine.OPERATIONS, *tools.OPERATIONS)
    if all(param.name != COMMAND for param in operation.params)
)
