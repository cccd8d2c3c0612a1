"""Folds lines that only say that one more check went well, whatever its name."""

import re
from collections import defaultdict
from itertools import groupby

from cavebrowse.engine.folding import roles
from cavebrowse.engine.folding.alarms import is_alarm
from cavebrowse.engine.folding.unusual import outliers
from cavebrowse.engine.lines.context import parents
from cavebrowse.engine.lines.diagnostics import indent_of
from cavebrowse.engine.lines.sheet import Sheet
from cavebrowse.engine.lines.templates import Table
from cavebrowse.engine.output import counted, marker

_MARK = re.compile(
    r"^[-\s\[]*+([✓✔√]|ok\b(?![:=])|OK\b|PASS(?:ED)?\b)"
    r"|(?:\.\.\. ?|: | \[ *)(ok|OK)[ \]]*$| (PASSED)\b"
)
_NOT_PLAINLY = re.compile(r"# *(?i:skip|todo)|\b(?:FAIL|ERROR|WARN)|\d (?:failed|errors?|warning)")
_DURATION = re.compile(r"(?<![\d.])(\d++(?:\.\d++)?) ?(ms|s)\b")
_HINTS = ("ok", "OK", "PASS", *"✓✔√")  # much quicker to rule out
_HINT = re.compile("|".join(_HINTS))
_AROUND_NAME = re.compile(r"^\W*+(?:\d++ (?:- )?)?|(?:\s++\([^()]{0,20}\))?\s*+$")
_LABELLED = re.compile(r"\s*+([^\w\s]*+ *+[^\W\d]++[^\w\s]*+(?: *+\])?) ++(\S.*)")
_FEWEST = 8
_SHORTEST_RUN = 3
_MOST_DETAILS = 8
_SLOW_MS = 100


def fold_passes(sheet: Sheet) -> None:
    text = "\n".join(sheet.texts)
    if not any(hint in text for hint in _HINTS):
        return
    by_mark = defaultdict(list)
    for at in sheet.open_lines():
        if mark := _mark(sheet.texts[at]):
            by_mark[mark].append(at)
    for mark, lines in by_mark.items():
        if len(lines) < _FEWEST or _have_states(sheet, lines):
            continue
        # The last may be the verdict on the whole run.
        kept = {lines[-1], *_slow(sheet, lines)}
        sheet.spared.update(kept)
        passes = set(lines) - kept
        around = {*_announcements(sheet, passes, mark), *_headings(sheet, passes)}
        _fold_runs(sheet, passes, around | _details(sheet, passes), mark)


def _have_states(sheet: Sheet, lines: list[int]) -> bool:
    """Rows such as "✔ web Started" and "✔ db Removed" say more than that they went well."""
    if len({len(sheet.shapes[at]) for at in lines}) > 1:
        return False
    columns = Table.of([sheet.texts[at] for at in lines]).columns
    return any(each[0].isalpha() and roles.may_be_state(each) for each in columns[-2:])


def _fold_runs(sheet: Sheet, passes: set[int], around: set[int], mark: str) -> None:
    """Each run is counted where it stood, so that no heading gets another's passes."""
    folding = passes | around
    folding -= parents(sheet, folding)
    stretch_at = sheet.stretches(folding.union(at for at, t in enumerate(sheet.texts) if not t))
    for _, each in groupby(sorted(folding), stretch_at.__getitem__):
        run = list(each)
        count = len(passes.intersection(run))
        if len(run) < _SHORTEST_RUN or not count:
            sheet.spared.update(passes.intersection(run))
            continue
        also = f", with {len(run) - count} around" if len(run) > count else ""
        sheet.hide(run, [marker(f"{counted(count, 'line')} marked {mark}{also}")])


def _details(sheet: Sheet, passes: set[int]) -> set[int]:
    """What is indented under most passes alike, such as a duration."""
    by_shape = defaultdict(list)
    for first in passes:
        indent = indent_of(sheet.lines[first])
        for at in range(first + 1, min(first + _MOST_DETAILS, len(sheet.lines))):
            if at in passes or indent_of(sheet.lines[at]) <= indent or not sheet.is_open(at):
                break
            by_shape[sheet.shapes[at]].append(at)
    usual = (lines for lines in by_shape.values() if len(lines) * 10 >= len(passes) * 9)
    return {at for lines in usual for at in lines if not is_alarm(sheet.texts[at])}


def _mark(text: str) -> str:
    found = _HINT.search(text) and _MARK.search(text)
    return found[found.lastindex or 0] if found and not _NOT_PLAINLY.search(text) else ""


def _slow(sheet: Sheet, lines: list[int]) -> list[int]:
    times = [_milliseconds(sheet.texts[at]) for at in lines]
    return [lines[row] for row in outliers(times) if times[row] >= _SLOW_MS]


def _milliseconds(text: str) -> float:
    found = _DURATION.findall(text)
    return float(found[-1][0]) * (1000 if found[-1][1] == "s" else 1) if found else 0


def _announcements(sheet: Sheet, passes: set[int], mark: str) -> list[int]:
    """Lines of one label, such as RUN, that name most of the checks before their verdicts."""
    names = {_AROUND_NAME.sub("", sheet.texts[at].partition(mark)[2][:500]) for at in passes}
    by_label = defaultdict(list)
    for at in sheet.open_lines():
        found = _LABELLED.match(sheet.texts[at])
        if found and found[2] in names and mark not in found[1] and not is_alarm(found[1]):
            by_label[found[1]].append(at)
    lines = max(by_label.values(), key=len, default=[])
    return lines if len(lines) * 2 > len(passes) else []


def _headings(sheet: Sheet, passes: set[int]) -> list[int]:
    """Lines with nothing but passes indented under them."""
    headings = []
    for first in passes:
        heading, end = first - 1, first
        if heading < 0 or heading in passes or not sheet.is_open(heading):
            continue
        indent = indent_of(sheet.lines[heading])
        while end in passes and indent_of(sheet.lines[end]) > indent:
            end += 1
        is_closed = end == len(sheet.lines) or indent_of(sheet.lines[end]) <= indent
        if end > first and is_closed and not is_alarm(sheet.texts[heading]):
            headings.append(heading)
    return headings
