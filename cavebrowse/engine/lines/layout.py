"""An output's groups of like lines, and the sections within which they may fold."""

import re
from functools import cached_property

from cavebrowse.engine.folding.times import CLOCK
from cavebrowse.engine.lines.diagnostics import indent_of
from cavebrowse.engine.lines.groups import Group, Kind, groups_of
from cavebrowse.engine.lines.shapes import Shape, are_akin
from cavebrowse.engine.lines.sheet import Sheet, numbered

_TITLE = re.compile(r"[-=*#>]{3}|==>|##\[")
_TITLE_ENDS = (":", "===", "---", "***", "###", "<==", "<<<")
_STANZA_SHARE = 8  # at least one line in so many opens a stanza
_FEWEST_MEMBERS = 3
_FEW_MARKERS = 30


class Layout:
    """Made once errors are settled. Sections are given as a number for each line."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        groups = groups_of(sheet)
        self.group_at = {at: group for group in groups for at in group.lines}
        self.has_stanzas = not sheet.are_events and any(map(self._opens_stanzas, groups))
        if self.has_stanzas:
            for group in groups:
                group.kind = Kind.PROGRESS if group.kind is Kind.EVENTS else group.kind
        self._doubt_endings(groups)
        headings = [] if sheet.are_events else list(filter(self._are_headings, groups))
        self._headings = {at for group in headings for at in group.lines}
        self.groups = [group for group in groups if group not in headings]

    def is_event(self, at: int) -> bool:
        """Whether a line stands for itself, wherever it is."""
        sheet = self._sheet
        is_timed = sheet.stamps[at] or CLOCK.search(sheet.texts[at])
        return sheet.are_events or (bool(is_timed) and not self.has_stanzas)

    def sections(self, kind: Kind) -> list[int]:
        if kind is Kind.EVENTS:
            return self._chapters
        return self._stretches if kind is Kind.PROGRESS else self._tables

    @cached_property
    def _chapters(self) -> list[int]:
        """A heading ends one, and so does any line with no time that is no error."""
        sheet = self._sheet
        if sheet.are_events:
            return [0] * len(sheet.lines)
        ends = set(self._headings)
        outlines = {_outline(sheet.shapes[group.lines[0]]) for group in self.groups}
        strays = []
        for at in sheet.open_lines():
            text = sheet.texts[at]
            if not (sheet.stamps[at] or CLOCK.search(text)):
                ends.update([at] if text[:1].strip() else ())
            elif not text or text.endswith(_TITLE_ENDS) or _TITLE.match(text):
                ends.add(at)
            elif at not in self.group_at and _outline(sheet.shapes[at]) not in outlines:
                strays.append(at)
        # A heading right below an error was taken for a part of it.
        titles = {_outline(sheet.shapes[at]) for at in ends if not sheet.stamps[at]}
        unstamped = (at for at in sheet.settled if not sheet.stamps[at]) if titles else ()
        ends.update(at for at in unstamped if _outline(sheet.shapes[at]) in titles)
        # Any line with none like it may be a heading. Of many, only those above names count as one.
        are_few = len(strays) * len(self.groups) <= _FEW_MARKERS
        lists = ((at, self._list_below(at)) for at in strays)
        ends.update(strays if are_few else (at for at, below in lists if below and below.is_named))
        return numbered(map(ends.__contains__, range(len(sheet.lines))))

    @cached_property
    def _stretches(self) -> list[int]:
        """Any other line ends a stretch of work, except a diagnostic, which has its own place."""
        working = (group for group in self.groups if group.kind in (Kind.PROGRESS, Kind.EVENTS))
        return self._sheet.stretches(self._sheet.placed.union(*(g.lines for g in working)))

    @cached_property
    def _tables(self) -> list[int]:
        """Adjacent lines at one depth, which differ at most in their states."""
        lines, shapes = self._sheet.lines, self._sheet.shapes

        def starts_table(at: int) -> bool:
            # Numbers that are set flush right have no depth.
            is_flush = lines[at].lstrip()[:1].isdigit()
            if indent_of(lines[at - 1]) != indent_of(lines[at]) and not is_flush:
                return True
            is_same_group = self.group_at.get(at - 1, at) is self.group_at.get(at)
            return not (is_same_group or are_akin(shapes[at - 1], shapes[at]))

        return numbered(map(starts_table, range(len(lines))))

    def _opens_stanzas(self, group: Group) -> bool:
        """Events that name something, each followed by one that does not, such as its result."""
        is_large = len(group.lines) * _STANZA_SHARE >= len(self._sheet.lines)
        if group.kind is not Kind.EVENTS or group.key is None or not is_large:
            return False
        below = [self.group_at.get(at + 1) for at in group.lines]
        nameless = sum(other is not None and other.key is None for other in below)
        return nameless * 2 > len(below) and (nameless + below.count(None)) * 10 >= len(below) * 9

    def _doubt_endings(self, groups: list[Group]) -> None:
        """A step that names nothing tells how the one before it ended. One way is routine."""
        steps = [group for group in groups if group.kind is Kind.PROGRESS]
        if self.has_stanzas or any(group.is_named or not group.has_level for group in steps):
            endings = [group for group in steps if group.key is None]
            for group in sorted(endings, key=lambda group: len(group.lines))[:-1]:
                group.kind = Kind.SERIES

    def _are_headings(self, group: Group) -> bool:
        """Most of its lines stand alone, and above a list."""
        if group.kind not in (Kind.EVENTS, Kind.PROGRESS):
            return False
        if self._sheet.texts[group.lines[0]].endswith(":"):
            return True
        probed = group.lines[:100]
        lists = [below for below in map(self._list_below, probed) if below not in (None, group)]
        if group.kind is Kind.PROGRESS:
            return len(lists) * 3 > len(probed)
        return sum(below.is_named for below in lists if below) * 10 >= len(probed) * 8

    def _list_below(self, at: int) -> Group | None:
        """The group of several like lines that follow a line which is unlike its neighbours."""
        shapes = self._sheet.shapes
        below = shapes[at + 1 : at + 1 + _FEWEST_MEMBERS]
        if len(below) < _FEWEST_MEMBERS or len(set(map(_outline, below))) > 1:
            return None
        is_alone = not (are_akin(shapes[at], below[0]) or (at and shapes[at] == shapes[at - 1]))
        return self.group_at.get(at + 1) if is_alone else None


def _outline(shape: Shape) -> tuple[int, Shape]:
    """What the rows of a list share, whatever their names and states."""
    return len(shape), shape[:1]
