"""The operations that serve agents over MCP and HTTP."""

from functools import partial
from typing import Annotated

from cavebrowse.operations.model import DryRun, R, Request, arg, operation, own_params, word
from cavebrowse.operations.options import OPTIONS, Launching
from cavebrowse.operations.results import Reply

HOSTS = (
    *("claude-code", "claude-desktop", "codex", "cursor", "vscode", "gemini"),
    *("opencode", "kilo", "qwen", "pi", "hermes", "openclaw"),
)

_Host = Annotated[str, word(", ".join(HOSTS), "HOST", choices=HOSTS)]
_Project = Annotated[bool, arg("edit this directory's settings, not the user's")]
_serve = partial(operation, group="Serve agents", runs="terminal")


class Serving(Launching[R], kw_only=True):
    tools: Annotated[
        list[str],
        arg("browser (the default), engine, memory or all, with commas between", metavar="SETS"),
    ] = []
    json: Annotated[bool, arg("answer the browser's MCP tools with Caveman's JSON objects")] = False


SERVER = (*own_params(Serving), *OPTIONS)  # what `mcp install` writes into a host's settings


@_serve("mcp", "frontends.mcp.stdio:serve")
class Mcp(Serving[Reply]):
    """serve the tools to an agent host over stdio

    A host runs this command; `cavebrowse mcp install HOST` tells it to. The browser
    is this connection's own, and closes when the host goes.
    """


@_serve("mcp install", "agents.hosts.mcp_entry:install")
class McpInstall(Serving[Reply]):
    """add the MCP server, with these flags, to a host's settings

    Other entries and comments are kept, and the old file is saved beside the new.
    """

    host: _Host
    project: _Project = False
    dry_run: DryRun = False


@_serve("mcp uninstall", "agents.hosts.mcp_entry:uninstall")
class McpUninstall(Request[Reply]):
    """remove the MCP server from a host's settings"""

    host: _Host
    project: _Project = False
    dry_run: DryRun = False


@_serve("serve", "frontends.http.server:serve")
class Serve(Serving[Reply]):
    """serve MCP and a JSON route for each operation over HTTP

    Requests need `Authorization: Bearer TOKEN`. The token is CAVEMAN_SERVE_TOKEN,
    or else a random one that is kept in the file `serve-token` under CAVEMAN_HOME.
    """

    host: Annotated[str, arg("the address to listen on (default 127.0.0.1)", metavar="ADDRESS")] = (
        "127.0.0.1"
    )
    port: Annotated[
        int, arg("the port (default 8790; 0 takes a free one)", maximum=65535, metavar="N")
    ] = 8790
    allow_host: Annotated[list[str], arg("a further name of this server", metavar="NAME")] = []
    max_sessions: Annotated[
        int, arg("the most browsers at once (default 8)", minimum=1, maximum=32, metavar="N")
    ] = 8
