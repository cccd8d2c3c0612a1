"""The operations that stand between an agent and its model."""

from cavebrowse.operations.model import JSON, Operation, Param

GROUP = "Between agent and model"

_UPSTREAM = Param(
    "upstream",
    "text",
    "send requests here, not to the provider; NAME=URL for one provider",
    many=True,
    metavar="URL",
)
_MODE = Param(
    "mode",
    "text",
    "compress (the default), or record, which only counts",
    choices=("compress", "record"),
    metavar="MODE",
)
_COMMAND = Param(
    "command",
    "text",
    "claude, codex, gemini, aider, opencode or any command, with its arguments",
    positional=True,
    many=True,
    required=True,
    metavar="COMMAND...",
)

OPERATIONS = (
    Operation(
        "proxy",
        "shorten tool results on their way to Anthropic, OpenAI or Gemini",
        (
            Param(
                "listen",
                "text",
                "a loopback address (default 127.0.0.1:8787; port 0 takes a free one)",
                metavar="HOST:PORT",
            ),
            _UPSTREAM,
            _MODE,
        ),
        "cavebrowse.proxy.server:proxy",
        GROUP,
        runs="terminal",
        details="Point the client's base URL at the proxy. Keys pass through and are never kept.\n"
        "`cavebrowse stats` says how many requests were left unchanged, and why.",
    ),
    Operation(
        "wrap",
        "run an agent behind a private proxy, with our MCP tools",
        (_COMMAND, _UPSTREAM, _MODE),
        "cavebrowse.agents.wrap.running:wrap",
        GROUP,
        runs="terminal",
        details="Our flags come before the agent's name. No settings file is changed, and the\n"
        "agent's exit status is ours.",
    ),
    Operation(
        "trial",
        "run an agent twice, without and with compression, and compare the usage",
        (
            _COMMAND._replace(metavar="-- COMMAND..."),
            _UPSTREAM,
            Param("trial_id", "text", "a name for the report", maximum=64, metavar="ID"),
        ),
        "cavebrowse.agents.wrap.trial:trial",
        GROUP,
        runs="terminal",
        details="Whatever the command does happens twice, and both runs are billed.",
    ),
    Operation(
        "trial report",
        "compare the two runs of a trial",
        (Param("trial_id", "text", "which trial (default: the last)", metavar="ID"), JSON),
        "cavebrowse.agents.wrap.report:report",
        GROUP,
        read_only=True,
        runs="terminal",
    ),
)
