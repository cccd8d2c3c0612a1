"""Where each host keeps its MCP servers, skills and other files."""

import os
import re
import sys
from collections.abc import Mapping
from typing import Literal, NamedTuple

from cavebase.errors import UsageError
from cavebrowse.operations.model import Call

_STDIO = {"type": "stdio"}
_ALL_BUT_THE_BASICS = "^(?!(?:HOME|LOGNAME|PATH|SHELL|TERM|USER|LANG|LC_ALL|TMPDIR|TZ)$)"
_LIKE_A_SECRET = "TOKEN|SECRET|PASSW|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT"


class Host(NamedTuple):
    title: str
    user_file: str
    project_file: str | None
    key: str = "mcpServers"  # dotted
    defaults: Mapping[str, object] = {}  # the further fields of a new entry
    env_key: str = "env"
    joins: bool = False  # its `command` is a list of the program and its arguments
    withheld: str = ""  # a pattern for the variables that it keeps from its servers
    # How an entry asks for one of those by name. A placeholder is a reference with no default.
    passing: Literal["", "list", "reference", "placeholder"] = ""
    approval: str = ""  # how to allow our tools once and for all
    syntax: Literal["", "yaml", "json5"] = ""
    advice: str = ""  # on a setting outside our entry, which is the user's to change

    def withholds(self, variable: str) -> bool:
        return bool(self.withheld and re.search(self.withheld, variable))

    def file(self, call: Call, *, project: bool) -> str:
        if not project:
            return call.path(self.user_file)
        if self.project_file is None:
            raise UsageError(f"{self.title} has no settings for a project; leave out --project")
        return call.path(self.project_file)


def host_named(name: str, call: Call) -> Host:
    def under(variable: str, default: str, file: str) -> str:
        return os.path.join(call.env.get(variable) or default, file)

    def of_app(file: str) -> str:
        if sys.platform == "darwin":
            return f"~/Library/Application Support/{file}"
        if sys.platform == "win32":
            return under("APPDATA", "~/AppData/Roaming", file)
        return under("XDG_CONFIG_HOME", "~/.config", file)

    def like_opencode(title: str) -> Host:
        """It reads both spellings of its file, and we write to the one that is there."""
        folder = under("XDG_CONFIG_HOME", "~/.config", name)
        user, project = (
            file + "c" * os.path.exists(call.path(file + "c"))
            for file in (f"{folder}/{name}.json", f"{name}.json")
        )
        defaults = {"type": "local", "timeout": 300_000}
        return Host(title, user, project, "mcp", defaults, "environment", joins=True)

    if name in ("opencode", "kilo"):
        return like_opencode({"opencode": "OpenCode", "kilo": "Kilo"}[name])
    return {
        "claude-code": Host(
            "Claude Code",
            under("CLAUDE_CONFIG_DIR", "~", ".claude.json"),
            ".mcp.json",
            defaults=_STDIO,
            approval="allow mcp__cavebrowse in /permissions",
        ),
        "claude-desktop": Host(
            "Claude Desktop",
            of_app("Claude/claude_desktop_config.json"),
            None,
            withheld=_ALL_BUT_THE_BASICS,
        ),
        "codex": Host(
            "Codex",
            under("CODEX_HOME", "~/.codex", "config.toml"),
            ".codex/config.toml",
            "mcp_servers",
            # It starts without a server that is not required, and its own 10 s are tight.
            {"startup_timeout_sec": 120, "required": True},
            withheld=_ALL_BUT_THE_BASICS,
            passing="list",
            approval='add default_tools_approval_mode = "approve" to the entry',
        ),
        "cursor": Host("Cursor", "~/.cursor/mcp.json", ".cursor/mcp.json", defaults=_STDIO),
        "vscode": Host(
            "VS Code", of_app("Code/User/mcp.json"), ".vscode/mcp.json", "servers", defaults=_STDIO
        ),
        "gemini": Host(
            "Gemini CLI",
            under("GEMINI_CLI_HOME", "~", ".gemini/settings.json"),
            ".gemini/settings.json",
            withheld=_LIKE_A_SECRET,
            passing="reference",
            approval='add "trust": true to the entry',
        ),
        "qwen": Host(
            "Qwen Code",
            under("QWEN_HOME", "~/.qwen", "settings.json"),
            ".qwen/settings.json",
            approval='add "trust": true to the entry',
        ),
        "pi": Host(
            "Pi",
            under("PI_CODING_AGENT_DIR", "~/.pi/agent", "mcp.json"),
            ".pi/mcp.json",
            defaults={"exposure": "direct"},  # or the model would reach them only from a script
        ),
        "hermes": Host(
            "Hermes",
            os.path.join(own_directory("hermes", call), "config.yaml"),
            None,
            "mcp_servers",
            withheld="^(?!XDG_)" + _ALL_BUT_THE_BASICS,
            passing="placeholder",
            syntax="yaml",
            advice="it waits only 1.5 s for its servers; so that a first turn has our tools, "
            "add `mcp_discovery_timeout: 60` to that file",
        ),
        "openclaw": Host(
            "OpenClaw",
            call.env.get("OPENCLAW_CONFIG_PATH")
            or os.path.join(own_directory("openclaw", call), "openclaw.json"),
            None,
            "mcp.servers",
            {"requestTimeoutMs": 300_000},
            withheld=_ALL_BUT_THE_BASICS,
            passing="placeholder",
            syntax="json5",
        ),
    }[name]


def own_directory(name: str, call: Call) -> str:
    """Where a command-line agent keeps the user's settings or transcripts."""
    hermes = "~/.hermes"
    if sys.platform == "win32":
        hermes = os.path.join(call.env.get("LOCALAPPDATA") or "~/AppData/Local", "hermes")
    variable, default, below = {
        "claude-code": ("CLAUDE_CONFIG_DIR", "~/.claude", ""),
        "codex": ("CODEX_HOME", "~/.codex", ""),
        "cursor": ("", "~", ".cursor"),
        "gemini": ("GEMINI_CLI_HOME", "~", ".gemini"),
        "opencode": ("XDG_DATA_HOME", "~/.local/share", "opencode"),
        "kilo": ("XDG_DATA_HOME", "~/.local/share", "kilo"),
        "qwen": ("QWEN_HOME", "~/.qwen", ""),
        "pi": ("PI_CODING_AGENT_DIR", "~/.pi/agent", ""),
        "hermes": ("HERMES_HOME", hermes, ""),
        "openclaw": ("OPENCLAW_STATE_DIR", f"{call.env.get('OPENCLAW_HOME') or '~'}/.openclaw", ""),
    }[name]
    return call.path(os.path.join(call.env.get(variable) or default, below))


def skills_directory(name: str, call: Call, *, project: bool) -> str:
    folder = {"claude-code": ".claude", "codex": ".agents"}.get(name, f".{name}")
    if project:
        return call.path(f"{folder}/skills")
    if name in ("opencode", "kilo"):
        return os.path.join(
            os.path.dirname(host_named(name, call).file(call, project=False)), "skills"
        )
    if name == "codex":
        return call.path(f"~/{folder}/skills")
    return os.path.join(own_directory(name, call), "skills")
