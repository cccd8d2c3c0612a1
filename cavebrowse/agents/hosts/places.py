"""Where each host keeps its MCP servers, skills and other files."""

import os
import sys
from collections.abc import Mapping
from typing import NamedTuple

from cavebase.errors import UsageError
from cavebrowse.operations.model import Call

_STDIO = {"type": "stdio"}


class Host(NamedTuple):
    title: str
    user_file: str
    project_file: str | None
    key: str = "mcpServers"
    defaults: Mapping[str, object] = {}  # the further fields of a new entry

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
        return under("XDG_CONFIG_HOME", "~/.config", file)

    return {
        "claude-code": Host(
            "Claude Code",
            under("CLAUDE_CONFIG_DIR", "~", ".claude.json"),
            ".mcp.json",
            defaults=_STDIO,
        ),
        "claude-desktop": Host("Claude Desktop", of_app("Claude/claude_desktop_config.json"), None),
        "codex": Host(
            "Codex",
            under("CODEX_HOME", "~/.codex", "config.toml"),
            ".codex/config.toml",
            "mcp_servers",
            {"startup_timeout_sec": 30},  # its own 10 are tight for a first start on a busy machine
        ),
        "cursor": Host("Cursor", "~/.cursor/mcp.json", ".cursor/mcp.json", defaults=_STDIO),
        "vscode": Host(
            "VS Code", of_app("Code/User/mcp.json"), ".vscode/mcp.json", "servers", defaults=_STDIO
        ),
        "gemini": Host(
            "Gemini CLI",
            under("GEMINI_CLI_HOME", "~", ".gemini/settings.json"),
            ".gemini/settings.json",
        ),
    }[name]


def own_directory(name: str, call: Call) -> str:
    """Where a command-line agent keeps the user's settings or transcripts."""
    variable, default, below = {
        "claude-code": ("CLAUDE_CONFIG_DIR", "~/.claude", ""),
        "codex": ("CODEX_HOME", "~/.codex", ""),
        "cursor": ("HOME", "~", ".cursor"),
        "gemini": ("GEMINI_CLI_HOME", "~", ".gemini"),
        "opencode": ("XDG_DATA_HOME", "~/.local/share", "opencode"),
    }[name]
    return call.path(os.path.join(call.env.get(variable) or default, below))


def skills_directory(name: str, call: Call, *, project: bool) -> str:
    folder = {"claude-code": ".claude", "codex": ".agents"}.get(name, f".{name}")
    if project:
        return call.path(f"{folder}/skills")
    if name == "codex":
        return call.path(f"~/{folder}/skills")
    return os.path.join(own_directory(name, call), "skills")
