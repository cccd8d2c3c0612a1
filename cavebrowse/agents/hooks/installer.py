"""`hooks install` and `hooks uninstall`."""

import os
import shlex
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

from cavebrowse.agents.hooks.rewriting import KEEP_STATUS, last_stage
from cavebrowse.agents.hosts import files, jsonc
from cavebrowse.agents.hosts.ledger import Ledger
from cavebrowse.agents.hosts.places import own_directory, skills_directory
from cavebrowse.agents.hosts.settings import Settings
from cavebrowse.operations.agents import HOOK_SETS, Hooks
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply

_MODULE = "cavebrowse.kit.hooks"
_EVENTS = {
    "terse": {"SessionStart": "start", "UserPromptSubmit": "prompt"},
    "shrink": {"PreToolUse": "shrink"},
}
_STATUS_LINE = ("statusLine",)
_TIMEOUT_SECONDS = 10


def install(call: Call[Hooks[Reply]]) -> Reply:
    sets = call.args.sets or ["terse"]
    edit = add(call, sets, project=call.args.project, dry_run=call.args.dry_run)
    return _report(call, edit, "already has these hooks", _advice(call, sets, edit.after))


def uninstall(call: Call[Hooks[Reply]]) -> Reply:
    sets = call.args.sets or HOOK_SETS
    edit = remove(call, sets, project=call.args.project, dry_run=call.args.dry_run)
    return _report(call, edit, "has none of these hooks", [])


def add(call: Call, sets: Sequence[str], *, project: bool, dry_run: bool) -> files.Edit:
    return _ledger(call, project).install(partial(_with, sets), dry_run=dry_run)


def remove(call: Call, sets: Sequence[str], *, project: bool, dry_run: bool) -> files.Edit:
    return _ledger(call, project).uninstall(partial(_without, sets), _meaning, dry_run=dry_run)


def _ledger(call: Call, project: bool) -> Ledger:
    """A project's hooks go in the file that is not shared, as they name this machine's Python."""
    user = os.path.join(own_directory("claude-code", call), "settings.json")
    return Ledger(call.home, call.path(".claude/settings.local.json") if project else user)


def _command(handler: str) -> str:
    return shlex.join([sys.executable, "-P", "-m", _MODULE, handler])


def _is_ours(entry: Any, handler: str) -> bool:
    """Under any Python. A line into which the user has built our command is the user's."""
    try:
        return shlex.split(entry["command"])[1:] == ["-P", "-m", _MODULE, handler]
    except (ValueError, LookupError, TypeError, AttributeError):
        return False


def _groups(settings: Settings, event: str) -> list[dict[str, Any]]:
    groups = settings.get(("hooks", event)) or []
    if not isinstance(groups, list) or not all(
        isinstance(group, dict) and isinstance(group.get("hooks", []), list) for group in groups
    ):
        raise ValueError(f"hooks.{event} is not a list of hooks")
    return groups


def _others(groups: list[dict[str, Any]], handler: str) -> list[dict[str, Any]]:
    kept = []
    for group in groups:
        hooks = [hook for hook in group.get("hooks", []) if not _is_ours(hook, handler)]
        if hooks == group.get("hooks", []):
            kept.append(group)
        elif hooks:
            kept.append({**group, "hooks": hooks})
    return kept


def _events(sets: Sequence[str]) -> list[tuple[str, str]]:
    return [pair for name in sets for pair in _EVENTS[name].items()]


def _with(sets: Sequence[str], text: str) -> str:
    settings = Settings(text, "settings.json")
    for event, handler in _events(sets):
        groups, command = _groups(settings, event), _command(handler)
        present = [h for group in groups for h in group.get("hooks", []) if _is_ours(h, handler)]
        if [hook["command"] for hook in present] != [command]:
            hook = {"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}
            matcher = {"matcher": "Bash"} if handler == "shrink" else {}
            settings.put(("hooks", event), [*_others(groups, handler), matcher | {"hooks": [hook]}])
    if "terse" in sets:
        status_line = settings.get(_STATUS_LINE)
        if status_line is None:
            settings.put(_STATUS_LINE, {"type": "command", "command": _command("badge")})
        elif _is_ours(status_line, "badge"):
            settings.put((*_STATUS_LINE, "command"), _command("badge"))
    return settings.text


def _without(sets: Sequence[str], text: str) -> str:
    settings = Settings(text, "settings.json")
    for event, handler in _events(sets):
        groups = _groups(settings, event)
        if others := _others(groups, handler):
            settings.put(("hooks", event), others)
        elif groups:
            settings.remove(("hooks", event))
    if settings.text != text and settings.get(("hooks",)) == {}:
        settings.remove(("hooks",))
    if "terse" in sets and _is_ours(settings.get(_STATUS_LINE), "badge"):
        settings.remove(_STATUS_LINE)
    return settings.text


def _meaning(text: str) -> object:
    """The settings, in which an empty list of hooks is as good as none."""
    data = {key: value for key, value in jsonc.parse(text).items() if value is not None}
    return data | {"hooks": {key: value for key, value in data.get("hooks", {}).items() if value}}


def allow_rules(call: Call) -> str:
    return (
        "to be asked no more often than before, and to shorten in unattended runs, "
        f"allow Bash({KEEP_STATUS}) and "
        f"Bash({last_stage(call.env)}) in /permissions; neither can run another command"
    )


def _advice(call: Call, sets: Sequence[str], text: str) -> list[str]:
    advice = [allow_rules(call)] if "shrink" in sets else []
    if "terse" not in sets:
        return advice
    if not _is_ours(jsonc.parse(text).get("statusLine"), "badge"):
        advice.append(
            f"your status line stays; for the badge, pipe its input to {_command('badge')}"
        )
    places = [skills_directory("claude-code", call, project=each) for each in (False, True)]
    if not any(os.path.isdir(os.path.join(place, "caveman")) for place in places):
        advice.append("for the /caveman command, run: cavebrowse skill install claude-code caveman")
    return advice


def _report(call: Call[Hooks[Reply]], edit: files.Edit, unchanged: str, advice: list[str]) -> Reply:
    if not edit.changed:
        return Reply(f"{edit.path} {unchanged}; nothing changed")
    if call.args.dry_run:
        return Reply(f"{edit.path} would change:\n{edit.diff()}")
    return Reply("\n".join([f"changed {edit.path}; restart Claude Code", *advice]))
