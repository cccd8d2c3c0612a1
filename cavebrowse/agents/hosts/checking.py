"""For `doctor`: starts our entry in a host's settings as that host would, and uses it."""

import asyncio
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import TextIO, cast

from cavebase.errors import CaveError
from cavebase.text import printable
from cavebrowse.agents.hosts import entries
from cavebrowse.agents.hosts.places import Host, host_named
from cavebrowse.operations.model import Call
from cavebrowse.operations.servers import HOSTS

_SECONDS = 60
_SNAPSHOT = "browser_snapshot"
_BY_A_POLICY = ("cave_policy_denied", "cave_browser_url_denied")
# With these a page would open in a browser that is not the check's own.
_SHARED_BROWSER = ("--cdp", "--profile", "--grid")
_SHARED_BY_VARIABLE = ("CAVEMAN_BROWSE_CDP", "CAVEMAN_BROWSE_USER_DATA_DIR")


def checks(call: Call) -> Iterator[tuple[str, Callable[[Call], str]]]:
    """Of the user's own files only: a project's file may hold any stranger's command."""
    for name in HOSTS:
        host = host_named(name, call)
        try:
            is_entered = entries.entry_in(host.file(call, project=False), host) is not None
        except (OSError, ValueError):
            is_entered = _mentions_us(host.file(call, project=False))
        if is_entered:
            yield name, partial(_check, name, host)


def _mentions_us(file: str) -> bool:
    try:
        with open(file, "rb") as opened:
            return entries.NAME.encode() in opened.read()
    except OSError:
        return False


def _check(name: str, host: Host, call: Call) -> str:
    file = host.file(call, project=False)
    again = f"run `cavebrowse mcp install {name}` again, with your flags"
    try:
        server = entries.server_of(entries.entry_in(file, host), host, call.env)
    except (OSError, ValueError) as error:
        raise _failed(f"the entry in {file} cannot be read ({error}); mend it") from None
    if not server.is_enabled:
        return f"its entry in {file} is turned off"
    if not shutil.which(server.command[0], path=server.env.get("PATH")):
        raise _failed(f"{file} names {server.command[0]}, which is not there; {again}")
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        try:
            outcome, is_ok = asyncio.run(
                asyncio.wait_for(_use(server, cast(TextIO, errors)), _SECONDS)
            )
        except Exception as error:  # noqa: BLE001 - the SDK reports a dead server in many ways
            errors.seek(0)
            silence = (
                f"no answer in {_SECONDS} s" if isinstance(error, TimeoutError) else "it ended"
            )
            said = [silence, *errors.read().strip().splitlines()][-1]
            raise _failed(f"its server does not start ({said[:300]}); {again}") from None
    if not is_ok:
        raise _failed(f"started as {host.title} would start it: {outcome[:300]}; or {again}")
    return outcome


async def _use(server: entries.Server, errors: TextIO) -> tuple[str, bool]:
    from mcp import ClientSession, StdioServerParameters, stdio_client, types

    program, *words = server.command
    parameters = StdioServerParameters(command=program, args=words, env=server.env)
    async with stdio_client(parameters, errors) as streams, ClientSession(*streams) as session:
        await session.initialize()
        tools = [tool.name for tool in (await session.list_tools()).tools]
        listed = f"its server started and listed {len(tools)} tools"
        is_shared = any(word.partition("=")[0] in _SHARED_BROWSER for word in words)
        if _SNAPSHOT not in tools or is_shared or any(map(server.env.get, _SHARED_BY_VARIABLE)):
            return listed, True
        result = await session.call_tool(_SNAPSHOT, {"url": "about:blank"})
    said = " ".join(each.text for each in result.content if isinstance(each, types.TextContent))
    if not result.is_error:
        return f"{listed}, and opened a page", True
    return (listed, True) if said.startswith(_BY_A_POLICY) else (said, False)


def _failed(problem: str) -> CaveError:
    return CaveError("cave_entry_failed", printable(problem))
