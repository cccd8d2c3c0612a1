"""What `console` and `network` share: entries within a budget, and a handle for all of them."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from a11y.render import view
from cavebase.text import counted, quote, shorten
from cavebrowse import tokens
from cavebrowse.operations.browser import Console, Network
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Listing
from cavebrowse.service import keeping
from cavebrowse.service.handlers import showing
from cavebrowse.service.session import Session

EARLIER = "earlier page"
LONGEST_LINE = 300
_LAST_LINE_TOKENS = 30


class Entry(NamedTuple):
    lines: list[str]  # each has at most one quoted text
    fields: dict[str, Any]


async def listing(
    session: Session,
    call: Call[Console | Network],
    entries: list[Entry],
    noun: str,
    *,
    routine: int = 0,
    remarks: Sequence[str] = (),
    dropped: int = 0,
) -> Listing:
    """The last `routine` entries are printed only when there is no budget."""
    budget = showing.budget_of(call.args, view.ANSWER_BUDGET)
    whole = shown = ["\n".join(entry.lines) for entry in entries]
    if budget is not None:
        room = budget - _LAST_LINE_TOKENS - tokens.count("; ".join(remarks))
        shown = _fitting(entries[: len(entries) - routine], room)
    kept = None
    if shown != whole:
        kept = await keeping.keep(call, session.secrets, "\n".join(whole) + "\n", "log")
    last = [f"{len(shown)} of " * (len(shown) < len(whole)) + counted(len(whole), noun), *remarks]
    last += [f"{dropped} older ones dropped"] * bool(dropped) + ([kept.trailer] if kept else [])
    fields = {noun + "s": [entry.fields for entry in entries[: len(shown)]]}
    about = {"total": len(entries), "dropped": dropped, "recovery_handle": kept and kept.handle}
    return Listing("\n".join([*shown, f"({'; '.join(last)})"]), fields | about)


def _fitting(entries: list[Entry], budget: int) -> list[str]:
    kept = []
    for entry in entries:
        lines = list(map(_shortened, entry.lines))
        forms = ("\n".join(lines[:count]) for count in range(len(lines), 0, -1))
        if (text := next((each for each in forms if tokens.count(each) < budget), None)) is None:
            break
        budget -= tokens.count(text) + 1
        kept.append(text)
    return kept


def _shortened(line: str) -> str:
    """Cut inside the quotes, and never in the middle of an escape."""
    if len(line) <= LONGEST_LINE or '"' not in line:
        return line
    start, end = line.index('"'), line.rindex('"') + 1
    return line[:start] + quote(shorten(json.loads(line[start:end]), LONGEST_LINE)) + line[end:]


def details(*said: str) -> str:
    text = ",".join(filter(None, said))
    return f" {{{text}}}" if text else ""


def times(count: int) -> str:
    return f"{count} times" if count > 1 else ""
