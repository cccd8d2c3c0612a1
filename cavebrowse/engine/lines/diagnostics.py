"""Gathers what compilers and linters report: each message once, with all its locations."""

import re
from collections import Counter
from dataclasses import dataclass, field

from cavebrowse.engine.folding.alarms import LOCATION, is_alarm
from cavebrowse.engine.output import marker

_PATH = r"(?:[A-Za-z]:)?[^\s:()\[\]\"']{1,300}\.[A-Za-z]\w{0,9}"
_PLACE = rf"{_PATH}(?::\d+(?::\d+)?|\(\d+(?:, ?\d+)?\)|:\[\d+,\d+\])"
_LEADING = re.compile(rf"(\s*+(?:\[\w+\] |\w{{1,7}}: )?)({_PLACE}):? (?:- )?(\S+ +\S+ +\S.*)")
_POINTER = re.compile(rf"\s*+(?:-->|[┌╭]─+\[?) ?({_PLACE})\]?$")
_FILE = re.compile(rf"{_PATH}$")
_UNDER_FILE = re.compile(r"\s++(\d+:\d+)\s+(\S.*)")
_GUTTER = re.compile(r"\s*+>?\s*+\d*+ *+[|│]|\s*+\d+ +[-+~](?: |$)|\s++[-+] |\.\.\.$")
_SOURCE = re.compile(r"\s*+>?\s*+\d+ *+[|│]")
_UNDERLINE = re.compile(r"[\s|│]*+[-^~_+]*?[\^~][-^~_+|\s]*+$")
_DRAWING = re.compile(r"[-\s|│^~_+/\\]*+")
_ADVICE = re.compile(r"\s*+(?:= )?(?:help|note|hint|info)\b")
_FINDING = re.compile(r"\b(?:expected|found|required)\b")
_QUOTED = re.compile(r"`[^`]{0,80}`|‘[^’]{0,80}’|'[^']{0,80}'|\"[^\"]{0,80}\"")
_INCLUDED = re.compile(r"(?:In file included| +) from \S+:\d+[:,]$")
_MOST_MESSAGES = 12  # with more at one location, it is a logger's prefix
_LONGEST_BODY = 80


class Settled(str):
    """A line that stays as it is, whatever its shape."""

    __slots__ = ()


class Placed(Settled):
    """A line of a diagnostic, which says itself where it belongs."""

    __slots__ = ()


@dataclass
class _Report:
    start: int
    end: int
    place: str
    message: str
    head: list[str]  # empty for a report that stood under a file's name
    body: list[str]
    others: list[str] = field(default_factory=list)


class _Printer:
    """Remembers what has been said, so that each report adds only what is new."""

    def __init__(self) -> None:
        self._said: set[str] = set()
        self._paths: dict[str, str] = {}

    def lines(self, report: _Report) -> list[str]:
        head = report.head or [f"{self._short(report.place)}  {report.message}"]
        is_new = self._is_new(report.message)
        body = [line for at, line in enumerate(report.body) if self._adds(report, at, is_new)]
        return [*map(Placed, head + body), *self._also(report)]

    def _adds(self, report: _Report, at: int, is_new: bool) -> bool:
        remark = _remark(report.body, at)
        if isinstance(report.body[at], Settled):
            return True
        if _is_advice(remark):
            return self._is_new(remark)
        return bool(remark) or (is_new and _is_marked(report.body, at))

    def _is_new(self, text: str) -> bool:
        """Whether it differs from all before it in more than the names that it quotes."""
        form = _QUOTED.sub("", text)
        is_new = form not in self._said
        self._said.add(form)
        return is_new

    def _also(self, report: _Report) -> list[str]:
        if not report.others:
            return []
        places = [place for place in dict.fromkeys(report.others) if place != report.place]
        where = "at " + " ".join(places if report.head else map(self._short, places))
        return [marker(f"{len(report.others)} more {where if places else 'there'}")]

    def _short(self, place: str) -> str:
        """A file that was a heading keeps its folder only the first time, unless names clash."""
        path = place.rsplit(":", 2)[0]
        name = path.rpartition("/")[2]
        if name not in self._paths:
            self._paths[name] = path
            return place
        return name + place[len(path) :] if self._paths[name] == path else place


def gather(lines: list[str]) -> list[str]:
    reports = _reports(lines)
    first: dict[tuple[str | int, ...], _Report] = {}
    for report in reports:
        is_wanted = any(isinstance(line, Settled) for line in lines[report.start : report.end])
        key = (report.start,) if is_wanted else (report.message, *_remarks(report.body))
        if (earlier := first.setdefault(key, report)) is not report:
            earlier.others.append(report.place)
    shown = {report.start for report in first.values()}
    printer = _Printer()
    result: list[str] = []
    done = 0
    for report in reports:
        result += lines[done : report.start]
        if report.start in shown:
            result += printer.lines(report)
        done = report.end
    return result + lines[done:]


def _reports(lines: list[str]) -> list[_Report]:
    reports = []
    at, file, is_headed = 0, "", False
    while at < len(lines):
        line = lines[at]
        if report := _report_at(lines, at) or (file and _report_under(file, lines, at)):
            # One that is indented under some other heading, such as a test's name, belongs to it.
            if file or not (is_headed and line[0].isspace()):
                reports.append(report)
            at = report.end
            continue
        if not line.startswith((" ", "\t")):
            is_headed = bool(line)
            file = line if " " not in line and _FILE.match(line) else ""
        at += 1
    messages = Counter(place for place, _ in {(r.place, r.message) for r in reports})
    return [report for report in reports if messages[report.place] <= _MOST_MESSAGES]


def _report_at(lines: list[str], at: int) -> _Report | None:
    line = lines[at]
    following = lines[at + 1] if at + 1 < len(lines) else ""
    if "--" in following or "─" in following:
        pointer = _POINTER.match(following)
        if pointer and line[:1].strip():
            end = _body_end(lines, at + 2, 0)
            return _Report(at, end, pointer[1], line, [line, following], lines[at + 2 : end])
    if not (leading := "." in line and _LEADING.match(line)):
        return None
    end = _body_end(lines, at + 1, indent_of(line))
    start = at - 1 if at and _leads_into(lines[at - 1], leading[2]) else at
    while start and _INCLUDED.match(lines[start - 1]):
        start -= 1
    head, body = lines[start : at + 1], lines[at + 1 : end]
    return _Report(start, end, leading[2], leading[1] + leading[3], head, body)


def _leads_into(line: str, place: str) -> bool:
    """A line such as "a.c: In function f:", which says where in that file the report is."""
    path, _, where = line.partition(": ")
    return place.startswith(path + ":") and where.endswith(":") and not is_alarm(where)


def _report_under(file: str, lines: list[str], at: int) -> _Report | None:
    """Reports listed under a file's name. The first takes the place of that heading."""
    if not (entry := _UNDER_FILE.match(lines[at])):
        return None
    place, message = f"{file}:{entry[1]}", re.sub(r" {2,}", "  ", entry[2])
    start = at - 1 if lines[at - 1] == file else at
    return _Report(start, at + 1, place, message, [], [])


def _body_end(lines: list[str], start: int, indent: int) -> int:
    at = start
    while at < min(len(lines), start + _LONGEST_BODY) and not _LEADING.match(lines[at]):
        line, ahead = lines[at], lines[at + 1 : at + 3]
        if not line:
            belongs = len(ahead) == 2 and bool(ahead[0]) and _is_underline(ahead[1])
        else:
            belongs = (
                indent_of(line) > indent
                or bool(_GUTTER.match(line) or _ADVICE.match(line))
                or any(map(_is_underline, [line, *ahead[:1]]))
            )
        if not belongs:
            break
        at += 1
    return at


def _remarks(body: list[str]) -> list[str]:
    """What a body says beyond quoting the source and giving hints."""
    remarks = (_remark(body, at) for at in range(len(body)))
    return [remark for remark in remarks if remark and not _is_advice(remark)]


def _remark(body: list[str], at: int) -> str:
    line = body[at]
    if _is_marked(body, at) or (_GUTTER.match(line) and not line.lstrip().startswith(("|", "│"))):
        return ""
    drawing = _DRAWING.match(line)
    return line[drawing.end() if drawing else 0 :]


def _is_marked(body: list[str], at: int) -> bool:
    """A line of source that the next line points into."""
    below = body[at + 1] if at + 1 < len(body) else ""
    if _SOURCE.match(body[at]):
        return "^" in below and not _SOURCE.match(below)
    return _is_underline(below) and not _GUTTER.match(body[at])


def _is_underline(line: str) -> bool:
    return len(line) < 1000 and _UNDERLINE.match(line) is not None


def _is_advice(remark: str) -> bool:
    """A hint. One that says what was expected, or where, is a fact about this error."""
    return bool(_ADVICE.match(remark)) and not (LOCATION.search(remark) or _FINDING.search(remark))


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
