"""Pipes a noisy command through `shrink`, without hiding it from the host's permission rules.

Claude Code checks the rewritten line. As an argument of `shrink --`, the command would escape a
rule that denies it, and gain any rule that allows cavebrowse. As a stage of a pipeline it is still
checked by itself.
"""

import os
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping

from cavebrowse import paths
from cavebrowse.agents.hooks.noisy import program_of
from cavebrowse.agents.hooks.reading import settings_in, upwards

KEEP_STATUS = "set -o pipefail"
_MANAGED = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
if sys.platform == "win32":
    _MANAGED = (r"C:\Program Files\ClaudeCode", r"C:\ProgramData\ClaudeCode")


def rewritten(command: str, directory: str, env: Mapping[str, str]) -> str | None:
    program = program_of(command)
    if program is None or _is_restricted(command, program, directory, env):
        return None
    return f"{KEEP_STATUS}; {command.strip()} 2>&1 | {last_stage(env)}"


def last_stage(env: Mapping[str, str]) -> str:
    on_path = shutil.which("cavebrowse", path=env.get("PATH"))
    launcher = ["cavebrowse"] if on_path else [sys.executable, "-P", "-m", "cavebrowse"]
    return shlex.join([*launcher, "shrink", "--stdin"])


def is_allowed(env: Mapping[str, str]) -> bool:
    """Whether the user's own settings allow both our parts. A project's may not be trusted."""
    try:
        allowed = settings_in(_user_settings(env)).get("permissions", {}).get("allow", [])
        return all(f"Bash({part})" in allowed for part in (KEEP_STATUS, last_stage(env)))
    except (ValueError, TypeError, AttributeError):
        return False


def _user_settings(env: Mapping[str, str]) -> str:
    folder = paths.absolute(env.get("CLAUDE_CONFIG_DIR") or "~/.claude", env)
    return os.path.join(folder, "settings.json")


def _is_restricted(command: str, program: str, directory: str, env: Mapping[str, str]) -> bool:
    """A rule that so much as mentions the program gets the line exactly as it was written."""
    names = {program, command.split()[0], "cavebrowse"}
    try:
        for path in _settings_files(directory, env):
            permissions = settings_in(path).get("permissions", {})
            for rule in [*permissions.get("deny", []), *permissions.get("ask", [])]:
                if rule.startswith("Bash") and _may_match(rule, names):
                    return True
    except (ValueError, TypeError, AttributeError):  # rules that we cannot read may say anything
        return True
    return False


def _may_match(rule: str, names: set[str]) -> bool:
    pattern = rule.removeprefix("Bash").strip("()")
    return pattern[:1] in ("", "*") or any(name in pattern for name in names)


def _settings_files(directory: str, env: Mapping[str, str]) -> Iterator[str]:
    yield from (os.path.join(each, "managed-settings.json") for each in _MANAGED)
    yield _user_settings(env)
    for project in [env.get("CLAUDE_PROJECT_DIR") or directory, *upwards(directory)]:
        yield os.path.join(project, ".claude", "settings.json")
        yield os.path.join(project, ".claude", "settings.local.json")
