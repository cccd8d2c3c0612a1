"""`convert`."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cavebase.errors import CaveError, UsageError
from cavebrowse import tokens
from cavebrowse.agents import front_matter
from cavebrowse.agents.convert.pricing import PROVIDERS
from cavebrowse.agents.hooks.reading import small_file
from cavebrowse.agents.hosts import files
from cavebrowse.agents.hosts.places import skills_directory
from cavebrowse.operations.agents import SKILL_HOSTS, Convert
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply

if TYPE_CHECKING:
    from cavebrowse.agents.convert.pages import Layout

_ORIGINAL = "SKILL.orig.md"
_LARGEST_BYTES = 500_000
_TOKENS_TO_OPEN_A_PAGE = 80  # an allowance for the agent's tool call and its result
_PROVIDER_OF = {".codex": "openai", ".agents": "openai", ".gemini": "gemini"}
_MARK_NAMES = {"\n": "line break", "\t": "tab"}
_STUB = (
    "\nThis skill's instructions are images, beside this file. View each in order, then follow "
    "them: {pages}\n{marks} If anything is unclear, read " + _ORIGINAL + " instead.\n"
)
_ANY_STUB = re.compile(
    re.escape(_STUB)
    .replace(r"\{pages\}", r"(?:SKILL\.page-\d+\.png ?)+")
    .replace(r"\{marks\}", ".*")
)
# A host fills these in as it loads the text, and cannot in a picture.
_SUBSTITUTION = re.compile(r"\$ARGUMENTS|\$\{CLAUDE_\w+\}|(?<!\S)!`|^```!", re.MULTILINE)


def convert(call: Call[Convert]) -> Reply:
    found = _find(call)
    skill = Path(os.path.realpath(found))
    with files.explained(str(skill)):
        return _revert(call, skill) if call.args.revert else _convert(call, skill, found)


def _find(call: Call[Convert]) -> Path:
    """By its path, or by its name where hosts keep skills."""
    given = call.args.skill
    path = Path(call.path(given))
    places = [path if path.name == "SKILL.md" else path / "SKILL.md"]
    if not os.path.isfile(places[0]) and os.sep not in given:
        places = [
            Path(skills_directory(host, call, project=project), given, "SKILL.md")
            for host in SKILL_HOSTS
            for project in (True, False)
        ]
    found = {os.path.realpath(place): place for place in places if os.path.isfile(place)}
    if not found:
        raise CaveError("cave_unknown_skill", f"{given} is no skill; give a folder with a SKILL.md")
    if len(found) > 1:
        raise UsageError(f"there are several skills named {given}; give one of {', '.join(found)}")
    return found.popitem()[1]


def _convert(call: Call[Convert], skill: Path, as_found: Path) -> Reply:
    if os.path.lexists(skill.with_name(_ORIGINAL)):
        raise _refused(skill, f"already has a {_ORIGINAL}; use --revert first")
    data = _read(skill)
    head, body = _parts(skill, data)
    by_place = (_PROVIDER_OF[part] for part in as_found.parts if part in _PROVIDER_OF)
    name = call.args.provider or next(by_place, "anthropic")
    layout = _laid_out(call, body, name)
    pages = [_page(skill, number) for number in range(len(layout.pages))]
    marks = " ".join(f"A red {mark} is a {_MARK_NAMES[of]}." for of, mark in layout.marks.items())
    stub = _STUB.format(pages=" ".join(page.name for page in pages), marks=marks)
    as_text, as_pages = tokens.count_each([body, stub])
    for page in layout.pages:
        as_pages += PROVIDERS[name].tokens(page.width, page.height) + _TOKENS_TO_OPEN_A_PAGE
    costs = f"{as_text} tokens as text (inferred) and {as_pages} as pages, by {name}'s formula"
    if as_pages >= as_text:
        return Reply(f"{skill} stays text: its body takes {costs}")
    if taken := [page for page in pages if os.path.lexists(page)]:
        raise _refused(taken[0], "is in the way; move it")
    if call.args.dry_run:
        return Reply(f"would convert {skill}: its body takes {costs}")
    beside = dict(zip(pages, map(layout.png, layout.pages), strict=True))
    _write(skill, data, (head + stub).encode(), {skill.with_name(_ORIGINAL): data, **beside})
    warning = "a model may misread the pages; --revert puts the text back"
    return Reply(f"converted {skill}: its body takes {costs}\n{warning}")


def _read(path: Path) -> bytes:
    data = small_file(str(path), _LARGEST_BYTES)
    if data is None:
        raise _refused(
            path, f"is not a readable file of at most {_LARGEST_BYTES:,} bytes; check it"
        )
    return data


def _parts(skill: Path, data: bytes) -> tuple[str, str]:
    try:
        head, body = front_matter.split(data.decode())
    except UnicodeError:
        raise _refused(skill, "is not UTF-8; save it as that") from None
    if not head:
        raise _refused(skill, "has no front matter; give it a name and a description")
    if found := _SUBSTITUTION.search(body):
        raise _refused(skill, f"has {found[0]}, which its host fills in; leave it as text")
    return head, body


def _laid_out(call: Call[Convert], body: str, provider: str) -> "Layout":
    try:
        from cavebrowse.agents.convert.fonts import Fonts
        from cavebrowse.agents.convert.pages import Layout
    except ModuleNotFoundError as error:
        raise CaveError(
            "cave_extra_missing", f"convert needs {error.name}; install 'cavebrowse[images]'"
        ) from None
    return Layout(body, Fonts([call.path(font) for font in call.args.font]), PROVIDERS[provider])


def _write(skill: Path, original: bytes, stub: bytes, beside: dict[Path, bytes]) -> None:
    """The skill changes last, once everything that it points to is there."""
    try:
        for path, data in beside.items():
            files.replace(str(path), None, data)
            path.chmod(skill.stat().st_mode & 0o666)
        files.replace(str(skill), original, stub)
    except OSError:
        for path in beside:
            with suppress(OSError):
                path.unlink()
        raise


def _revert(call: Call[Convert], skill: Path) -> Reply:
    saved = skill.with_name(_ORIGINAL)
    if not saved.exists():
        raise CaveError("cave_no_backup", f"{skill} has no {_ORIGINAL}; it is not converted")
    if call.args.dry_run:
        return Reply(f"would restore {skill} from {saved}")
    original, current = _read(saved), _read(skill)
    head, stub = front_matter.split(current.decode(errors="replace"))
    is_ours = _ANY_STUB.fullmatch(stub) and original.startswith(head.encode())
    kept = files.replace(str(skill), current, original, backup=not is_ours and current != original)
    for page in skill.parent.glob("SKILL.page-*.png"):
        if page.name in stub.split():
            page.unlink()
    saved.unlink()
    return Reply(f"restored {skill}" + (f"; your later edits are in {kept}" if kept else ""))


def _page(skill: Path, index: int) -> Path:
    return skill.with_name(f"SKILL.page-{index + 1}.png")


def _refused(path: Path, why: str) -> CaveError:
    return CaveError("cave_file_refused", f"{path} {why}")
