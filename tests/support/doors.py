"""The official MCP client and `cavebrowse serve`, for tests that are not themselves async."""

import json
import os
import re
import subprocess
from contextlib import asynccontextmanager, contextmanager
from functools import partial

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.cli import PROGRAM, handle, uid


class Host:
    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def result(self, tool, arguments, **options):
        return self.portal.call(partial(self.client.call_tool, tool, arguments, **options))

    def __call__(self, tool, **arguments):
        """The text of a call that must succeed."""
        result = self.result(tool, arguments)
        assert not result.is_error, result
        return "\n".join(block.text for block in result.content)

    def json(self, tool, **arguments):
        return json.loads(self(tool, **arguments))

    def fails(self, code, tool, **arguments):
        result = self.result(tool, arguments)
        assert result.is_error and result.content[0].text.startswith(code + ": "), result
        return "\n".join(block.text for block in result.content)


@contextmanager
def connected(opening):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(opening) as client:
        yield Host(portal, client)


def stdio_host(cli, *flags, env=None):
    server = StdioServerParameters(
        command=PROGRAM, args=["mcp", *flags], env=cli.env | (env or {}), cwd=cli.cwd
    )
    return connected(Client(server))


def http_host(server, path="/mcp"):
    @asynccontextmanager
    async def opening():
        async with httpx2.AsyncClient(headers=server.headers, timeout=60, trust_env=False) as http:
            transport = streamable_http_client(str(server.base_url.join(path)), http_client=http)
            async with Client(transport) as client:
                yield client

    return connected(opening())


@contextmanager
def serving(cli, *flags):
    """An HTTP client that has the server's address and token."""
    command = [PROGRAM, "serve", "--port", "0", *flags]
    with subprocess.Popen(command, env=cli.env, cwd=cli.cwd, stdout=subprocess.PIPE) as process:
        try:
            url, file = re.search(
                r"(http\S+) .* in (.+)", process.stdout.readline().decode()
            ).groups()
            with open(file) as token:
                headers = {"Authorization": f"Bearer {token.read().strip()}"}
            with httpx2.Client(
                base_url=url, headers=headers, timeout=60, trust_env=False
            ) as client:
                yield client
        finally:
            process.terminate()


def review_an_order(host, site):
    """A whole loop of snapshot, act and recover. Returns the page's handle."""
    view = host("browser_snapshot", url=site.url("orders.html"), query="ORD-0173")
    assert "Customer 173" in view and "Customer 12 " not in view
    changes = host("browser_act", action="click", uid=uid(view, 'button "Review ORD-0173"'))
    assert "ORD-0173 is reviewed" in changes and "settled: true" in changes
    assert "Customer 12 " in host("browser_recover", recovery_handle=handle(view), query="ORD-0012")
    return handle(view)


def open_sessions(cli):
    return {each["name"] for each in cli.json("status")["sessions"]}


def browser_pids(cli):
    return {each["browser_pid"] for each in cli.json("status")["sessions"]}


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True
