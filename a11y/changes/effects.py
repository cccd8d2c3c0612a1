"""What a step led to, as far as a replay can expect it again."""

from typing import NamedTuple

from a11y.changes.diff import changes
from a11y.identity.uids import Uids
from a11y.lines.line import Line
from a11y.page import Page
from a11y.render.priority import is_notice

_LARGEST_MESSAGE = 5  # lines


class Effects(NamedTuple):
    has_changed: bool
    messages: list[str]
    complaints: list[str]  # alerts, and fields that are marked as wrong


def effects(before: Page | None, after: Page) -> Effects:
    is_new = before is None or before.documents[0] != after.documents[0]
    found = [] if before is None or is_new else changes(before, after, Uids())
    lines = [*after.lines.walk()] if is_new else [line for sign, line in found if sign != "-"]
    is_a_new_view = is_new or any(sign == "+" and line.kind == "heading" for sign, line in found)
    messages, complaints = [], []
    for line in lines:
        complaints += [
            f"{c.name}: {c.error or 'invalid'}"
            for c in line.controls()
            if c.error or "invalid" in c.states
        ]
        words = " ".join(part for part in line.parts if isinstance(part, str))
        holders = [each for each in (line, *line.ancestors()) if _is_a_message(each)]
        is_a_badge = is_a_new_view and _may_be_a_badge(line, holders, words)
        if words and holders and line.kind != "row" and not is_a_badge:
            messages.append(words)
            complaints += [words] * any(each.node.role == "alert" for each in holders)
    has_moved = before is not None and (before.url, before.title) != (after.url, after.title)
    return Effects(is_new or has_moved or bool(found), messages, complaints)


def _may_be_a_badge(line: Line, holders: list[Line], words: str) -> bool:
    """A record's "Active" or "In progress" has a message's class too. A toast is outside `main`."""
    if any(each.node.role in ("alert", "status") for each in holders):
        return False
    return len(words.split()) <= 1 + any(each.role == "main" for each in line.node.ancestors())


def _is_a_message(line: Line) -> bool:
    is_an_alert = line.kind == "container" and line.node.role == "alert"
    return line.size <= _LARGEST_MESSAGE and (is_an_alert or is_notice(line))
