"""The operations that open another front door: MCP and HTTP."""

from cavebrowse.operations.browser import LAUNCH, POLICY
from cavebrowse.operations.model import JSON, Operation, Param

GROUP = "Serve agents"
HOSTS = ("claude-code", "claude-desktop", "codex", "cursor", "vscode", "gemini")

# What `mcp install` writes into a host's settings, and what `serve` shares with `mcp`.
SERVER = (
    Param(
        "tools",
        "text",
        "browser (the default), engine, memory or all, with commas between",
        many=True,
        metavar="SETS",
    ),
    JSON._replace(help="answer the browser's MCP tools with Caveman's JSON objects"),
    *LAUNCH,
    *POLICY,
)
_PLACE = (
    Param(
        "host",
        "text",
        ", ".join(HOSTS),
        positional=True,
        required=True,
        choices=HOSTS,
        metavar="HOST",
    ),
    Param("project", "flag", "edit this directory's settings, not the user's"),
    Param("dry_run", "flag", "print the change and make none"),
)

OPERATIONS = (
    Operation(
        "mcp",
        "serve the tools to an agent host over stdio",
        SERVER,
        "cavebrowse.frontends.mcp.stdio:serve",
        GROUP,
        runs="terminal",
        details="A host runs this command; `cavebrowse mcp install HOST` tells it to. The browser\n"
        "is this connection's own, and closes when the host goes.",
    ),
    Operation(
        "mcp install",
        "add the MCP server, with these flags, to a host's settings",
        (*_PLACE, *SERVER),
        "cavebrowse.agents.hosts.mcp_entry:install",
        GROUP,
        runs="terminal",
        details="Other entries and comments are kept, and the old file is saved beside the new.",
    ),
    Operation(
        "mcp uninstall",
        "remove the MCP server from a host's settings",
        _PLACE,
        "cavebrowse.agents.hosts.mcp_entry:uninstall",
        GROUP,
        runs="terminal",
    ),
    Operation(
        "serve",
        "serve MCP and a JSON route for each operation over HTTP",
        (
            Param(
                "host",
                "text",
                "the address to listen on (default 127.0.0.1)",
                default="127.0.0.1",
                metavar="ADDRESS",
            ),
            Param(
                "port",
                "int",
                "the port (default 8790; 0 takes a free one)",
                default=8790,
                maximum=65535,
                metavar="N",
            ),
            Param("allow_host", "text", "a further name of this server", many=True, metavar="NAME"),
            Param(
                "max_sessions",
                "int",
                "the most browsers at once (default 8)",
                default=8,
                minimum=1,
                maximum=32,
                metavar="N",
            ),
            *SERVER,
        ),
        "cavebrowse.frontends.http.server:serve",
        GROUP,
        runs="terminal",
        details="Requests need `Authorization: Bearer TOKEN`. The token is CAVEMAN_SERVE_TOKEN,\n"
        "or else a random one that is kept in the file `serve-token` under CAVEMAN_HOME.",
    ),
)
