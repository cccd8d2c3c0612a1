"""The tools behind the SDK's low-level server, for either transport."""

import asyncio
import base64
import json
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from itertools import count
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from cavebase.errors import CaveError, InternalError
from cavebrowse.frontends.mcp import paging
from cavebrowse.frontends.mcp.browser_tools import shown
from cavebrowse.frontends.mcp.tool import Caller, Content, Tool
from cavebrowse.operations.results import Result
from cavebrowse.version import __version__

Context = ServerRequestContext[Any, Any]
CallerOf = Callable[[Context], AbstractContextManager[Caller]]

_PROGRESS_SECONDS = 1


def build(
    tools: Mapping[str, Tool], forbidden: Collection[str], caller_of: CallerOf
) -> Server[Any]:
    """A `forbidden` tool is not listed. A call of it still gets the policy's own refusal."""
    offered = [name for name in tools if name not in forbidden]

    async def list_tools(*_: object) -> types.ListToolsResult:
        entries = [types.Tool.model_validate(tools[name].entry()) for name in offered]
        return types.ListToolsResult(tools=entries)

    async def run(context: Context, name: str, given: dict[str, Any]) -> Content:
        if name not in tools:
            raise CaveError(
                "cave_unknown_tool", f"there is no tool {name[:60]!r}; use {', '.join(offered)}"
            )
        if len(json.dumps(given, ensure_ascii=False).encode()) > paging.MAX_MESSAGE_BYTES:
            raise paging.too_large("the call")
        args = tools[name].arguments(given)
        with caller_of(context) as connection:
            caller = connection.within(args.pop("session", None))
            progress = asyncio.create_task(_report_progress(context, caller))
            try:
                return await tools[name].run(caller, args)
            except CaveError as error:
                if isinstance(error.result, Result):
                    error.output = "\n".join(map(str, await shown(caller, error.result)))
                raise
            finally:
                progress.cancel()

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            return _result(await run(context, params.name, params.arguments or {}))
        except Exception as cause:  # noqa: BLE001 - one call's failure must not end the server
            error = cause if isinstance(cause, CaveError) else InternalError(cause)
            return _result(
                [str(error.worded_for("mcp")), *filter(None, [error.output])], failed=True
            )

    return Server(
        "cavebrowse", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool
    )


async def _report_progress(context: Context, caller: Caller) -> None:
    """Seconds so far, if the host asked. Hosts put off their timeout for as long as these come."""
    for seconds in count(0, _PROGRESS_SECONDS):
        await context.session.report_progress(seconds, message=caller.browser.progress or None)
        await asyncio.sleep(_PROGRESS_SECONDS)


def _result(content: Content, *, failed: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=list(map(_block, content)), is_error=failed)


def _block(part: str | bytes) -> types.ContentBlock:
    if isinstance(part, bytes):
        data = base64.b64encode(part).decode()
        return types.ImageContent(type="image", data=data, mime_type="image/png")
    # The SDK cannot write a lone surrogate, and stops serving when it meets one.
    return types.TextContent(type="text", text=part.encode(errors="backslashreplace").decode())
