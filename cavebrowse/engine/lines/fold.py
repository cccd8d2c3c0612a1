"""The steps of folding, in their order."""

import re

from cavebrowse.engine import ranking
from cavebrowse.engine.folding.alarms import mentions_trouble
from cavebrowse.engine.lines.diagnostics import Settled, gather
from cavebrowse.engine.lines.errors import fold_errors, settle_errors
from cavebrowse.engine.lines.frames import fold_frames, fold_notes
from cavebrowse.engine.lines.hunks import settle_hunks
from cavebrowse.engine.lines.layout import Layout
from cavebrowse.engine.lines.passes import fold_passes
from cavebrowse.engine.lines.paths import fold_paths
from cavebrowse.engine.lines.repeats import fold_repeats
from cavebrowse.engine.lines.routine import fold_routine
from cavebrowse.engine.lines.sheet import Sheet
from cavebrowse.engine.output import Marker, marker

_MARKED_SOURCE = re.compile(r" *+> +\d+ ?\|")
_SOURCE = re.compile(r" *+\d+ ?\|")
_LONGEST_LINE = 4000
_PIECE = 500


def fold_lines(lines: list[str], query: str = "", *, are_events: bool = False) -> list[str]:
    """`are_events` says that no line depends on those around it, as with messages of records."""
    is_wide = max(map(len, lines), default=0) > _LONGEST_LINE
    lines = [piece for line in lines for piece in _clipped(line)] if is_wide else list(lines)
    for at in ranking.matches(query, lines):
        lines[at] = lines[at] if isinstance(lines[at], Marker) else Settled(lines[at])
    sheet = Sheet(fold_frames(gather(fold_notes(settle_hunks(lines)))), are_events=are_events)
    sheet.hide(_around_marked_source(sheet))
    fold_passes(sheet)
    errors = settle_errors(sheet)
    fold_paths(sheet)
    layout = Layout(sheet)
    fold_errors(sheet, layout, errors)
    fold_routine(sheet, layout)
    return fold_repeats(sheet.shown())


def _around_marked_source(sheet: Sheet) -> list[int]:
    """In a numbered excerpt that points at one line with >, the lines that it does not."""
    marked = [at for at, line in enumerate(sheet.lines) if _MARKED_SOURCE.match(line)]
    near = {at + step for at in marked for step in range(-4, 5)}
    shown = (at for at in near if 0 <= at < len(sheet.lines) and sheet.is_open(at))
    return [at for at in shown if _SOURCE.match(sheet.lines[at])]


def _clipped(line: str) -> list[str]:
    """Of a very long line: its ends, and the pieces that mention trouble."""
    if len(line) <= _LONGEST_LINE:
        return [line]
    result: list[str] = []
    done = 0
    for start in range(0, len(line), _PIECE):
        is_end = start < 2 * _PIECE or start + 2 * _PIECE >= len(line)
        if is_end or mentions_trouble(line[start - 20 : start + _PIECE + 20]):
            if start > done or not result:
                result += [marker(f"{start - done} characters of this line")] if result else []
                result.append("")
            done = start + _PIECE
            result[-1] += line[start:done]
    return [piece if isinstance(piece, Marker) else Settled(piece) for piece in result]
