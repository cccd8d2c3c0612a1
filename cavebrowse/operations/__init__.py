"""The table of operations, in the order that help and the reference show them."""

from cavebase.errors import UsageError
from cavebrowse.operations import (
    access,
    agents,
    browser,
    engine,
    flows,
    proxy,
    servers,
    setup,
    tools,
)
from cavebrowse.operations.model import Operation, declared_in

OPERATIONS: dict[str, Operation] = {
    operation.name: operation
    for operation in declared_in(
        browser, flows, access, servers, engine, tools, proxy, agents, setup
    )
}


def named(name: str) -> Operation:
    if name not in OPERATIONS:
        raise UsageError(f"there is no operation {name!r}; see `cavebrowse --help`")
    return OPERATIONS[name]
