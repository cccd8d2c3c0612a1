"""Settles the diffs and diffstats within other output: none of their lines is routine."""

import re

from cavebrowse.engine.lines.diagnostics import Settled

# Unified and combined, plain, and context diffs.
HUNK_START = re.compile(r"@@+ -\d|\d+(?:,\d+)?[acd]\d+(?:,\d+)?$|\*{15}")
_IN_HUNK = re.compile(r"[-+ <>!\\]|\*\*\* |$")
_STAT = re.compile(r" \S.*? \| +(?:\d+(?: [-+]+)?|Bin\b.*)$|(?:\d+|-)\t(?:\d+|-)\t\D")
_HINT = re.compile(r"\n(?:@@|\*{15}|[<>] |[-\d]++\t)| \| ")  # much quicker to rule out


def settle_hunks(lines: list[str]) -> list[str]:
    if not _HINT.search("\n" + "\n".join(lines)):
        return lines
    result: list[str] = []
    in_hunk = False
    for line in lines:
        in_hunk = bool(HUNK_START.match(line) or (in_hunk and _IN_HUNK.match(line)))
        is_settled = type(line) is str and line and (in_hunk or _STAT.match(line[:500]))
        result.append(Settled(line) if is_settled else line)
    return result
