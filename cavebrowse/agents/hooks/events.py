"""The answer to each of Claude Code's events."""

from __future__ import annotations

import json
import os
import re

from cavebrowse.agents import skills
from cavebrowse.agents.hooks import levels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

# A whole first sentence, so that a question about Vim's normal mode changes nothing.
_STOP = (
    r"(?:please )?(?:(?:back to |switch to )?normal mode|stop caveman)(?:,? please)?(?:[.!\n]|$)"
)
_STOPPED = "Terse answers are off. Write normally."


def start(event: dict[str, Any], env: Mapping[str, str]) -> str:
    """Also after a resume or a compaction, which the session's level outlives."""
    state = levels.State(event.get("session_id"), env)
    level = state.read() or levels.default(_directory(event), env)
    try:
        state.write(level)
        state.forget_old_sessions()
    except OSError:
        pass  # the default needs no file; a change of level reports the fault
    output = {} if level == levels.OFF else _context("SessionStart", rules(level))
    if source := levels.ignored_source(_directory(event), env):
        usable = ", ".join(levels.LEVELS)
        output["systemMessage"] = f"{source!r} names no level, and is ignored; use {usable}"
    return json.dumps(output) if output else ""


def prompt(event: dict[str, Any], env: Mapping[str, str]) -> str:
    """Adds context only when the level changes, and never touches the prompt."""
    asked = _asked_for(event.get("prompt", ""))
    if asked is None:
        return ""
    if not asked:
        default = levels.default(_directory(event), env)
        asked = levels.USUAL if default == levels.OFF else default
    levels.State(event.get("session_id"), env).write(asked)
    text = _STOPPED if asked == levels.OFF else rules(asked)
    return json.dumps(_context("UserPromptSubmit", text))


def badge(event: dict[str, Any], env: Mapping[str, str]) -> str:
    level = levels.State(event.get("session_id"), env).read()
    level = level or levels.default(_directory(event), env)
    return "" if level == levels.OFF else f"[caveman:{level}]\n"


def shrink(event: dict[str, Any], env: Mapping[str, str]) -> str:
    """It gives no `permissionDecision`: whether the command may run stays the host's to say."""
    from cavebrowse.agents.hooks.rewriting import is_allowed, rewritten

    given = event.get("tool_input") or {}
    if event.get("tool_name") != "Bash" or given.get("run_in_background"):
        return ""
    # Where nobody can be asked about our parts of the line, they would make the command fail.
    mode = event.get("permission_mode")
    is_unattended = env.get("CLAUDE_CODE_ENTRYPOINT", "cli") != "cli"
    cannot_ask = mode == "dontAsk" or (is_unattended and mode != "bypassPermissions")
    if cannot_ask and not is_allowed(env):
        return ""
    command = rewritten(given.get("command", ""), _directory(event), env)
    output = _output("PreToolUse", updatedInput={**given, "command": command})
    return json.dumps(output) if command else ""


HANDLERS = {"start": start, "prompt": prompt, "badge": badge, "shrink": shrink}


def rules(level: str) -> str:
    """The skill's body, without the other levels."""
    others = tuple(f"- {other}:" for other in levels.LEVELS if other != level)
    lines = skills.parts_of("caveman")[1].replace("(default full)", f"({level})").split("\n")
    return "\n".join(line for line in lines if not line.startswith(others))


def _asked_for(text: str) -> str | None:
    """A level, "" for the default one, or None if the prompt is about something else."""
    text = text.strip()[:100].lower()
    words = text.split()
    if words[:1] != ["/caveman"]:
        return levels.OFF if re.match(_STOP, text) else None
    return levels.named(words[1].rstrip(".,:;!")) if words[1:] else ""


def _directory(event: dict[str, Any]) -> str:
    return os.path.abspath(event.get("cwd") or ".")


def _context(name: str, text: str) -> dict[str, Any]:
    return _output(name, additionalContext=text)


def _output(name: str, **fields: object) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": name, **fields}}
