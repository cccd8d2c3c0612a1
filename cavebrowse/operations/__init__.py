"""The table of operations, in the order that help and the reference show them."""

from cavebase.errors import UsageError
from cavebrowse.operations import agents, browser, engine, proxy, servers, setup, tools
from cavebrowse.operations.model import Operation

OPERATIONS: dict[str, Operation] = {
    operation.name: operation
    for table in (
        browser.OPERATIONS,
        servers.OPERATIONS,
        engine.OPERATIONS,
        tools.OPERATIONS,
        proxy.OPERATIONS,
        agents.OPERATIONS,
        setup.OPERATIONS,
    )
    for operation in table
}


def named(name: str) -> Operation:
    if name not in OPERATIONS:
        raise UsageError(f"there is no operation {name!r}; see `cavebrowse --help`")
    return OPERATIONS[name]
