"""`inspect page`: what a person would call broken at this size, each with its cause."""

import re
from contextlib import suppress
from itertools import pairwise

from a11y.tree import roles
from a11y.tree.node import Node
from browse.capture.camera import Look
from browse.cdp.connection import Json
from browse.errors import ProtocolError
from browse.inspection import report
from browse.inspection.report import Inspection, Reporter
from browse.page.element import Element
from browse.page.frames import Frame
from browse.page.tab import Tab
from cavebase.text import counted

_ORDER = ("blank", "viewport", "sideways", "covered", "clipped", "cut", "contrast", "image")
_NEEDS_A_NAME = frozenset(("button", "link", "tab", "menuitem"))
_MAKES_THE_PAGE = ("Document", "Script", "Stylesheet")
_MOST_EXPLAINED = 10
_MOST_NAMED = 100
_MOST_IMAGES = 3
_MOST_NAMELESS = 200


async def inspect_page(reporter: Reporter, look: Look) -> Inspection:
    tab, page = reporter.tab, look.page
    has_dialog = any(node.covers for node in page.elements.values())
    found: list[tuple[Frame, Json]] = []
    is_whole = not look.unread_frames
    for frame in filter(None, map(tab.frames.holding, page.documents)):
        if frame.is_pdf:
            is_whole = False
            continue
        result = await frame.run("faults", has_dialog, frame.parent is None)
        found += [(frame, fault) for fault in result["faults"]]
        is_whole &= result["whole"]
    found.sort(key=lambda pair: _ORDER.index(pair[1]["kind"]))
    total, images = len(found), sum(fault["kind"] == "image" for _, fault in found)
    unlisted = images - _MOST_IMAGES if images > _MOST_IMAGES + 1 else 0
    found = found[: total - unlisted]  # they come last
    told = [
        (fault["kind"], await _lines(reporter, frame, fault, explains=nth < _MOST_EXPLAINED))
        for nth, (frame, fault) in enumerate(found[:_MOST_NAMED])
    ]
    if nameless := await _nameless(reporter, look):
        told.append(("nameless", [nameless]))
    count = total + bool(nameless)
    conditions = tab.emulator.conditions
    size = conditions.size or await tab.frames.main.run("viewport")
    at = str(conditions._replace(size=(size[0], size[1])))
    verdict = counted(count, "fault") if count else "nothing looks broken"
    last = [f"{verdict} at {at}", *["a part of the page was not checked"] * (not is_whole)]
    last += [f"{unlisted} more broken images are in `network`"] * bool(unlisted)
    last += [f"the first {len(told)} are listed"] * (len(found) > _MOST_NAMED)
    last += _beneath(tab)
    faults = [
        {"kind": kind, "uid": _uid_in(first), "text": first, "rules": [r.strip() for r in rules]}
        for kind, (first, *rules) in told
    ]
    lines = [*(line for _, each in told for line in each), f"({'; '.join(last)})"]
    fields = {"faults": faults, "total": count, "complete": is_whole, "conditions": at}
    return Inspection(lines, fields, count)


def _beneath(tab: Tab) -> list[str]:
    """A page can look sound and not be."""
    errors = sum(each.level == "error" for each in tab.console.of_this_page)
    failures = sum(
        each.failed and (each.is_a_call or each.type in _MAKES_THE_PAGE)
        for each in tab.network.requests.values()
        if not tab.network.is_earlier(each)
    )
    said = {"console has": counted(errors, "error"), "network has": counted(failures, "failure")}
    return [f"{where} {what}" for where, what in said.items() if not what.startswith("0")]


def _uid_in(line: str) -> int | None:
    found = re.search(r"\[(\d+)\]", line)
    return int(found[1]) if found else None


async def _lines(reporter: Reporter, frame: Frame, fault: Json, *, explains: bool) -> list[str]:
    element = await reporter.noted(frame, fault["of"])
    by = await reporter.noted(frame, fault["by"]) if fault.get("by") is not None else None
    kind, others = fault["kind"], fault.get("count", 1) - 1
    name = await reporter.name(element, with_text=kind != "viewport")
    for at in fault.get("others", ()) if kind in ("covered", "clipped", "contrast") else ():
        name += f", {await reporter.name(await reporter.noted(frame, at))}"
        others -= 1
    name += f" and {others} more" * bool(others)
    culprit = by and await reporter.name(by, with_text=kind == "covered")
    causes: list[tuple[Element | None, re.Pattern[str]]] = []
    match kind:
        case "blank":
            line = f"blank: {name} shows no text, picture or control"
        case "viewport":
            line = (
                f"shrunk to fit: {name} has no viewport <meta>, so it is {fault['width']} px wide"
            )
        case "sideways":
            line = f"sideways scroll of {fault['pixels']} px: {name} is {fault['width']} px wide"
            line += f" and sticks out of {culprit}" if by else ""
            causes = [(element, report.WIDENING), (by, report.WIDENING)]
        case "covered":
            line = f"covered: {name} by {culprit}" + " {invisible}" * fault["invisible"]
            causes = [(by, report.COVERING)]
        case "clipped":
            line = f"cut off: {name} by {culprit} {{{fault['share']:.0%} shows}}"
            causes = [(by, report.CLIPPING)]
        case "cut":
            is_itself = by and await by.dom_id() == await element.dom_id()
            line = f"text cut off: {name} by {'its own box' if is_itself else culprit}"
            causes = [(by, report.CLIPPING)]
        case "contrast":
            line = f"low contrast: {name} {{{report.contrast_words(fault)}}}"
            causes = [(element, report.INK), (by, report.GROUND)]
        case _:
            line = f"broken image: {name} url {reporter.picture(fault['url'])}"
    rules = [await reporter.rules(each, wanted) for each, wanted in causes if each and explains]
    return [line, *dict.fromkeys(rule for each in rules for rule in each)]


async def _nameless(reporter: Reporter, look: Look) -> str:
    """The view makes names up for these, so Chrome's own tree is asked."""
    shown = []
    for node in _unnamed(look)[:_MOST_NAMELESS]:
        with suppress(ProtocolError):
            if frame := reporter.tab.frames.holding(node.key[0]):
                element = await Element.resolve(frame, node.key[1])
                shown += [element] * await element.run("showsNameless")
    if not shown:
        return ""
    names = [await reporter.name(each, tagged=True) for each in shown[:3]]
    more = f" and {len(shown) - len(names)} more" * (len(shown) > len(names))
    return f"no name: {', '.join(names)}{more} {{no text, label or aria-label}}"


def _unnamed(look: Look) -> list[Node]:
    """To the eye, a field is also named by words beside it, or by a dropdown just before it."""
    pairs = pairwise(look.page.controls.values())
    found, explained = [], {field.key for before, field in pairs if before.role == "combobox"}
    for reading in look.readings:
        tree = reading.tree
        for raw in tree.nodes.values():
            node = look.page.controls.get((tree.document, raw.dom_id))
            if node is None or raw.ignored or raw.name.value.strip() or node.has_text:
                continue
            is_guessed = node.name in ("", tree.layout.hints.get(raw.dom_id))
            is_bare_field = node.role in roles.INPUTS and is_guessed and not node.value
            if raw.role.value in _NEEDS_A_NAME or (is_bare_field and node.key not in explained):
                found.append(node)
    return found
