"""The five `cavemem_*` tools, which are `mem`'s operations under Caveman's names."""

import asyncio
from typing import Any

from cavebrowse import operations
from cavebrowse.frontends.mcp.tool import Caller, Content, Effect, Tool
from cavebrowse.ipc.client import run_locally
from cavebrowse.operations.results import dumps
from cavebrowse.operations.validate import request_of

_CAVEMANS_NAMES = {"budget": "token_budget"}


def _tool(verb: str, description: str, effect: Effect) -> Tool:
    operation = operations.named(f"mem {verb}")
    params = {_CAVEMANS_NAMES.get(p.name, p.name): p for p in operation.params if p.name != "json"}

    async def run(caller: Caller, given: dict[str, Any]) -> Content:
        args = {params[name].name: value for name, value in given.items()}
        reply = await asyncio.to_thread(run_locally, request_of(operation, args), "mcp", caller.env)
        return [dumps(reply.fields)]

    renamed = tuple(param._replace(name=name) for name, param in params.items())
    return Tool(f"cavemem_{verb}", description, renamed, run, effect)


TOOLS = (
    _tool("remember", "Keep a fact for later sessions.", "adds"),
    _tool(
        "recall",
        "Find the kept facts that bear on query. token_budget 0 shortens none.",
        "reads",
    ),
    _tool("supersede", "Replace fact id with text; the old one stays in its history.", "adds"),
    _tool("history", "List every version of a fact, oldest first.", "reads"),
    _tool("forget", "Erase one version of a fact for good.", "destroys"),
)
