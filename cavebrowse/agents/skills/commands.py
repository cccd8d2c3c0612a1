"""`skill install`, `skill uninstall` and `skill list`."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from cavebase.errors import CaveError, UsageError
from cavebrowse import tokens
from cavebrowse.agents.hosts import files
from cavebrowse.agents.hosts.ledger import Ledger
from cavebrowse.agents.hosts.mcp_entry import launcher
from cavebrowse.agents.hosts.places import skills_directory
from cavebrowse.agents.skills import parts_of, text_of
from cavebrowse.ipc import sandbox
from cavebrowse.operations.agents import SKILL_HOSTS, SKILLS, SkillList, Skills
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply, dumps


def install(call: Call[Skills[Reply]]) -> Reply:
    def step(name: str, ledger: Ledger, dry_run: bool) -> files.Edit:
        return ledger.install(partial(_replaced, name, ledger, text_of(name)), dry_run=dry_run)

    edits = _all_or_none(call, _names(call), step)
    verb = "would write" if call.args.dry_run else "wrote"
    lines = [f"{verb} {e.path}" if e.changed else f"{e.path} is up to date" for e in edits]
    if call.args.host == "codex" and "cavebrowse" in _names(call):
        lines.append(f"Codex's sandbox blocks the browser; to be asked no more, {sandbox.ADVICE}")
    return Reply("\n".join(lines), _path_warning(call))


def uninstall(call: Call[Skills[Reply]]) -> Reply:
    def step(name: str, ledger: Ledger, dry_run: bool) -> files.Edit:
        return ledger.uninstall(partial(_replaced, name, ledger, ""), dry_run=dry_run)

    edits = _all_or_none(call, _names(call), step)
    verb = "would remove" if call.args.dry_run else "removed"
    lines = [f"{verb} {edit.path}" for edit in edits if edit.changed]
    return Reply("\n".join(lines) or "none of these skills is installed there; nothing changed")


def listing(call: Call[SkillList]) -> Reply:
    rows = [_described(call, name) for name in SKILLS]
    if call.args.json:
        return Reply(dumps({"skills": rows, "basis": tokens.BASIS}))
    lines = [f"{'skill':16}idle  in use  installed for"]
    for row in rows:
        places = ", ".join(map(_label, row["installed"])) or "-"
        lines.append(f"{row['name']:16}{row['tokens_idle']:4}{row['tokens']:8}  {places}")
    return Reply("\n".join([*lines, "Tokens are o200k_base (inferred)."]))


def _names(call: Call[Skills[Reply]]) -> list[str]:
    return [name for name in SKILLS if name in (call.args.skills or SKILLS)]


def _ledger(call: Call, host: str, name: str, project: bool) -> Ledger:
    directory = skills_directory(host, call, project=project)
    return Ledger(call.home, os.path.join(directory, name, "SKILL.md"))


def _all_or_none(
    call: Call[Skills[Reply]], names: list[str], step: Callable[[str, Ledger, bool], files.Edit]
) -> list[files.Edit]:
    if call.args.project and call.args.host in ("hermes", "openclaw"):
        raise UsageError(f"{call.args.host} has no skills for a project; leave out --project")
    ledgers = {name: _ledger(call, call.args.host, name, call.args.project) for name in names}
    planned = [step(name, ledger, True) for name, ledger in ledgers.items()]
    if call.args.dry_run:
        return planned
    return [step(name, ledger, False) for name, ledger in ledgers.items()]


def _replaced(name: str, ledger: Ledger, new: str, old: str) -> str:
    if old and old != text_of(name) and not ledger.wrote(old):
        raise CaveError(
            "cave_skill_edited",
            f"{ledger.path} is edited, converted or someone else's, so nothing changed; "
            "move it away, or name only the other skills",
        )
    return new


def _path_warning(call: Call[Skills[Reply]]) -> str:
    if "cavebrowse" not in _names(call) or shutil.which("cavebrowse", path=call.env.get("PATH")):
        return ""
    directory = os.path.dirname(launcher(shared=False)[0])
    return f"the browsing skill runs `cavebrowse`, which is not on PATH; add {directory}"


def _described(call: Call, name: str) -> dict[str, Any]:
    found: dict[str, dict[str, str]] = {}
    for host in SKILL_HOSTS:
        for scope in ("user", "project"):
            ledger = _ledger(call, host, name, scope == "project")
            if os.path.isfile(ledger.path) and ledger.path not in found:
                place = {"host": host, "scope": scope, "path": ledger.path}
                found[ledger.path] = place | {"state": _state(name, ledger)}
    return {
        "name": name,
        "tokens_idle": tokens.count(parts_of(name)[0]),
        "tokens": tokens.count(text_of(name)),
        "installed": list(found.values()),
    }


def _state(name: str, ledger: Ledger) -> str:
    with files.explained(ledger.path):
        text = Path(ledger.path).read_text("utf-8-sig", "replace")
    return "current" if text == text_of(name) else "outdated" if ledger.wrote(text) else "edited"


def _label(place: dict[str, str]) -> str:
    notes = [note for note in (place["scope"], place["state"]) if note not in ("user", "current")]
    return place["host"] + (f" ({', '.join(notes)})" if notes else "")
