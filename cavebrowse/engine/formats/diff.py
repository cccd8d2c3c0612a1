"""A diff: every edit, with little context and without the churn of generated files.

Only unified hunks are cut. Those of combined, context, plain and word diffs stay as they are.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from cavebrowse.engine import ranking
from cavebrowse.engine.lines.hunks import HUNK_START
from cavebrowse.engine.lines.screen import without_escapes
from cavebrowse.engine.output import Draft, counted, marker
from cavebrowse.engine.source import Source

_START = re.compile(r"^(?:\+\+\+ .*\n@@+ -\d|--- .*\n\*{15}|[\d,]+[acd][\d,]+\n[<>])", re.MULTILINE)
_OPENING = re.compile(r"diff |--- |\*\*\* |commit |From |Index: |Only in |[\d,]+[acd]\d")
_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_GENERATED = re.compile(
    r"(?:[.-]lock(?:\.json|\.ya?ml|b)?|shrinkwrap\.json|go\.sum|\.min\.(?:js|css)|\.(?:js|css)\.map)"
    r"\"?(?:\t|$)"
)
_NAMES_PACKAGE = re.compile(r"\s*(?:name = \"(.+)\"|\"?(?:node_modules/)?([^\s\"]+)\"?:(?: \{)?$)")
_GIVES_VERSION = re.compile(r"\s*\"?version\"?(?: =|:)? \"?([^\s\",]+)")
_DEFINITION = re.compile(r"-(?:export |pub |public |async )*(?:def|class|fn|func|function) (\w+)")
_SHORT_FILE = 12
_MOST_LISTED = 60


@dataclass
class _File:
    head: list[str] = field(default_factory=list)  # with whatever came before, such as a message
    hunks: list[list[str]] = field(default_factory=list)

    @property
    def edits(self) -> list[str]:
        return [line for hunk in self.hunks for line in hunk[1:] if line.startswith(("+", "-"))]


@dataclass
class Diff:
    files: list[_File]

    def shorten(self, query: str) -> Draft | None:
        hunks = [hunk for file in self.files for hunk in file.hunks]
        wanted = {id(hunks[at]) for at in ranking.matches(query, list(map("\n".join, hunks)))}
        seen: dict[tuple[str, ...], str] = {}
        lines: list[str] = []
        echoes: dict[str, list[str]] = defaultdict(list)
        for file in self.files:
            if not wanted.intersection(map(id, file.hunks)) and (source := _echoed(file, seen)):
                echoes[source].append(_place(file.hunks[0], _path(file)))
                continue
            lines += _echo_markers(echoes)
            echoes.clear()
            summary = _summary(file)
            lines += [*_head(file.head), *summary]
            for hunk in file.hunks:
                if id(hunk) in wanted:
                    lines += hunk
                elif not summary:
                    lines += _hunk(hunk, _path(file), seen)
        return Draft([*lines, *_echo_markers(echoes)], "hunks")

    def records(self) -> list[str]:
        return [
            "\n".join(part)
            for file in self.files
            for part in ([[*_head(file.head), *hunk] for hunk in file.hunks] or [file.head])
        ]


def read(source: Source) -> Diff | None:
    text = without_escapes(source.text)
    if not _START.search(text):
        return None
    files = list(_files(text.removesuffix("\n").split("\n")))
    in_hunks = sum(len(hunk) for file in files for hunk in file.hunks)
    # A test's output may quote a diff, and is still a log.
    is_diff = _OPENING.match(text)
    return Diff(files) if is_diff or source.forced or in_hunks * 2 > len(source.lines) else None


def _files(lines: list[str]) -> Iterator[_File]:
    file, at = _File(), 0
    while at < len(lines):
        if end := _hunk_end(lines, at):
            file.hunks.append(lines[at:end])
            at = end
            continue
        if file.hunks or (file.head and lines[at].startswith("diff ")):
            yield file
            file = _File()
        file.head.append(lines[at])
        at += 1
    yield file


def _hunk_end(lines: list[str], start: int) -> int:
    """By the header's counts, since a removed line may itself look like a header. Else 0."""
    if not (header := _HUNK.match(lines[start])):
        return 0
    old, new, at = int(header[2] or 1), int(header[4] or 1), start + 1
    while at < len(lines) and (sign := lines[at][:1] or " ") in " +-\\":
        if sign != "\\" and old <= 0 and new <= 0:
            break
        old, new, at = old - (sign in " -"), new - (sign in " +"), at + 1
    has_edits = any(line.startswith(("+", "-")) for line in lines[start + 1 : at])
    return at if has_edits and old == new == 0 else 0


def _head(lines: list[str]) -> list[str]:
    """Git's line names both files, so the three that repeat it go."""
    if not lines[:1] or not lines[0].startswith("diff --git ") or any(map(HUNK_START.match, lines)):
        return lines
    return [line for line in lines if not line.startswith(("index ", "--- ", "+++ "))]


def _path(file: _File) -> str:
    named = (line[4:] for line in reversed(file.head) if line.startswith(("+++ ", "--- ")))
    return next((path for path in named if not path.startswith("/dev/null")), "")


def _summary(file: _File) -> list[str]:
    """What stands for all the hunks of a deleted or generated file."""
    edits = file.edits
    if sum(map(len, edits)) <= 80 * _SHORT_FILE and len(edits) <= _SHORT_FILE:
        return []
    if _GENERATED.search(_path(file)):
        added = sum(line.startswith("+") for line in edits)
        what = f"{added} added and {len(edits) - added} removed lines of a generated file"
        return [marker(what + _listed("; versions: ", _versions(file), 10 * _MOST_LISTED))]
    if any(line.startswith("+++ /dev/null") for line in file.head):
        names = [found[1] for line in edits if (found := _DEFINITION.match(line))]
        what = f"{counted(len(edits), 'removed line')}, the whole file"
        return [marker(what + _listed(", which defined ", names, _MOST_LISTED))]
    return []


def _listed(label: str, names: list[str], most: int) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return label + ", ".join(names[:most]) + more if names else ""


def _versions(file: _File) -> list[str]:
    changes: dict[str, list[str]] = {}
    for hunk in file.hunks:
        package = "?"
        for line in hunk[1:]:
            if named := _NAMES_PACKAGE.match(line[1:200]):
                package = named[1] or named[2]
            elif line[:1] in "+-" and (version := _GIVES_VERSION.match(line[1:200])):
                changes.setdefault(package, []).append(line[0] + version[1])
    return [" ".join([package, *versions]) for package, versions in changes.items()]


def _echoed(file: _File, seen: dict[tuple[str, ...], str]) -> str:
    """The place of the edit that this file repeats, if that is all there is to it."""
    head = _head(file.head)
    is_plain = len(file.hunks) == len(head) == 1 and head[0].startswith("diff --git ")
    return seen.get(tuple(file.edits), "") if is_plain else ""


def _place(hunk: list[str], path: str) -> str:
    """Of the first edit, in the new file."""
    start = int(hunk[0].split()[2].partition(",")[0])
    before = next(at for at, line in enumerate(hunk[1:]) if line.startswith(("+", "-")))
    return f"{path}:{start + before}"


def _echo_markers(echoes: dict[str, list[str]]) -> list[str]:
    return [
        marker(f"the same edit as at {source}, also at {' '.join(places)}")
        for source, places in echoes.items()
    ]


def _hunk(hunk: list[str], path: str, seen: dict[tuple[str, ...], str]) -> list[str]:
    """Context stays only beside an edit, and between two that are close."""
    edited = [at for at, line in enumerate(hunk) if at and line.startswith(("+", "-", "\\"))]
    edits = tuple(hunk[at] for at in edited)
    if edits in seen and sum(map(len, edits)) > 80:
        return [
            hunk[0],
            marker(f"the same {counted(len(edits), 'edited line')} as at {seen[edits]}"),
        ]
    seen.setdefault(edits, _place(hunk, path))
    near = {at + step for at in edited for step in (-1, 0, 1)} - {0, len(hunk)}
    lines, previous = [_narrowed(hunk[0], min(near) - 1, len(hunk) - 1 - max(near))], 0
    for at in sorted(near):
        if previous and at - previous > 1:
            gap = hunk[previous + 1 : at]
            lines += gap if len(gap) == 1 else [marker(f"{len(gap)} unchanged")]
        lines.append(hunk[at])
        previous = at
    return lines


def _narrowed(header: str, before: int, after: int) -> str:
    """The header of a hunk that has lost so many lines of context, so that its numbers hold."""

    def ranges(found: re.Match[str]) -> str:
        sides = ((found[1], found[2]), (found[3], found[4]))
        old, new = (f"{int(start) + before},{int(size) - before - after}" for start, size in sides)
        return f"@@ -{old} +{new} @@"

    return _HUNK.sub(ranges, header, count=1) if before or after else header
