"""Finds the routine lines that stay because they say what a shown line is about."""

from heapq import nlargest
from operator import methodcaller, sub

from cavebrowse.engine.folding.times import clock_seconds, moments
from cavebrowse.engine.lines.diagnostics import indent_of
from cavebrowse.engine.lines.layout import Layout
from cavebrowse.engine.lines.shapes import are_akin
from cavebrowse.engine.lines.sheet import Sheet

_LONGEST_STANZA = 6
_FEWEST_STAMPED = 40
_PAUSE_SECONDS = 30


def parents(sheet: Sheet, folding: set[int]) -> set[int]:
    """The lines that a shown line is indented under."""
    if not (folding and any(map(methodcaller("startswith", (" ", "\t")), sheet.lines))):
        return set()
    found: set[int] = set()
    above: list[tuple[int, int]] = []
    for at, line in enumerate(sheet.lines):
        if at in sheet.hidden or not line or line.lstrip()[:1].isdigit():
            above = [] if line and not line[0].isspace() else above
            continue
        indent = indent_of(line)
        while above and above[-1][0] >= indent:
            above.pop()
        if at not in folding:
            found.update(parent for _, parent in above)
            above.clear()
        above.append((indent, at))
    return found


def stanzas(sheet: Sheet, folding: set[int], layout: Layout) -> set[int]:
    """The steps that a shown line may be the outcome of, or else the outcome of a shown step."""
    found: set[int] = set()
    for shown in set(range(len(sheet.lines))).difference(folding, sheet.hidden, sheet.placed):
        group = layout.group_at.get(shown)
        is_keyed = group is not None and group.key is not None
        step = 1 if is_keyed else -1
        if shown + step not in folding or not sheet.lines[shown] or layout.is_event(shown):
            continue
        seen = {group}
        for at in range(shown + step, shown + step * _LONGEST_STANZA, step):
            if at not in folding or (other := layout.group_at[at]) in seen:
                break
            if are_akin(sheet.shapes[at], sheet.shapes[shown]) or (
                is_keyed and other.key is not None
            ):
                break
            seen.add(other)
            found.add(at)
    return found


def around_pause(sheet: Sheet) -> set[int]:
    """The lines on each side of the longest silence in a log, if it is far beyond the rest."""
    stamped = [at for at, stamp in enumerate(sheet.stamps) if ":" in stamp]
    stamps = [sheet.stamps[at] for at in stamped]
    seconds = moments(stamps) or clock_seconds(stamps)
    pauses = list(map(sub, seconds[1:], seconds))
    if len(pauses) < _FEWEST_STAMPED:
        return set()
    longest, _, third = nlargest(3, pauses)
    start = pauses.index(longest)
    return set(stamped[start : start + 2]) if longest >= max(_PAUSE_SECONDS, 10 * third) else set()
