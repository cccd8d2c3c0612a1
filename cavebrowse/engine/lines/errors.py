"""Settles every distinct error, with the lines that belong to it, and counts its repeats."""

import re
from collections import defaultdict
from functools import cache
from itertools import chain, pairwise

from cavebrowse.engine.folding import roles
from cavebrowse.engine.folding.alarms import LOCATION, is_alarm, mentions_trouble
from cavebrowse.engine.folding.forms import form_of
from cavebrowse.engine.lines.diagnostics import indent_of
from cavebrowse.engine.lines.groups import Kind
from cavebrowse.engine.lines.layout import Layout
from cavebrowse.engine.lines.shapes import Shape, cells_of
from cavebrowse.engine.lines.sheet import Sheet
from cavebrowse.engine.lines.templates import Table, summary
from cavebrowse.engine.output import Marker, marker

_LONGEST_BODY = 60
_MOST_COPIES = 3
# Events in a log recur with new numbers. Elsewhere a new number is often a new failing case.
_MOST_EVENTS = 10
_MOST_CASES = 60
_FLOOD = 20
_MOST_NAMED = 2000
_MOST_KEYS = 100
_ENDINGS = ("Error", "Exception", "Warning", "BackOff")
_QUALIFIED = re.compile(rf"(?:{'|'.join(_ENDINGS)})\b")
_PROGRESS = re.compile(r"\s*[A-Z][a-z]+ing \S+(?: v?\d\S*)?(?: \(\S*\))?$")

Block = list[int]


def settle_errors(sheet: Sheet) -> list[Block]:
    blocks = _blocks(sheet)
    sheet.settled.update(chain.from_iterable(blocks))
    return blocks


def fold_errors(sheet: Sheet, layout: Layout, blocks: list[Block]) -> None:
    """A repeat folds only within its section: under another heading it is another failure."""
    if len(blocks) < 2:
        return
    blanks = (at for at, line in enumerate(sheet.lines) if not line)
    stretch_at = sheet.stretches(sheet.settled.union(blanks))
    by_section: dict[tuple[bool, int], list[Block]] = defaultdict(list)
    for block in blocks:
        is_event = layout.is_event(block[0])
        section_at = layout.sections(Kind.EVENTS) if is_event else stretch_at
        by_section[is_event, section_at[block[0]]].append(block)
    for (is_event, _), own in by_section.items():
        by_form: dict[tuple[str, ...], list[Block]] = defaultdict(list)
        for block in _without_floods(sheet, own) if is_event else own:
            by_form[tuple(_form(sheet.texts[at]) for at in block)].append(block)
        for alike in by_form.values():
            _fold_group(sheet, alike, is_event)


def _without_floods(sheet: Sheet, blocks: list[Block]) -> list[Block]:
    """Folds events that recur with many names, such as a login that fails for user after user."""
    events = (at for at, *body in blocks if not body and not LOCATION.search(sheet.texts[at]))
    flooding: set[int] = set()
    for lines in sheet.alike(events):
        if len(lines) < _FLOOD:
            continue
        table = Table.of([sheet.texts[at] for at in lines])
        names = list(filter(roles.has_names, table.columns))
        if len(names) == 1 and _FLOOD <= len(set(names[0])) <= _MOST_NAMED:
            _fold_variants(sheet, [[at] for at in lines], _MOST_NAMED)
            flooding.update(lines)
    return [block for block in blocks if block[0] not in flooding]


def _form(text: str) -> str:
    return " ".join([*cells_of(form_of(text)), *LOCATION.findall(text)])


def _blocks(sheet: Sheet) -> list[Block]:
    @cache
    def is_suspect(shape: Shape) -> bool:
        return mentions_trouble(" ".join(shape))

    everything = "\n".join(sheet.texts)
    may_qualify = any(ending in everything for ending in _ENDINGS)
    blocks = []
    end = 0
    for at in sheet.open_lines():
        text = sheet.texts[at]
        if (
            at >= end
            and (is_suspect(sheet.shapes[at]) or (may_qualify and _QUALIFIED.search(text)))
            and is_alarm(text)
        ):
            end = _block_end(sheet, at)
            blocks.append([line for line in range(at, end) if line not in sheet.hidden])
    return blocks


def _block_end(sheet: Sheet, head: int) -> int:
    indent = indent_of(sheet.texts[head])
    at = head + 1
    while at < min(len(sheet.lines), head + _LONGEST_BODY) and _continues(sheet, head, indent, at):
        at += 1
    # Python names the exception below its frames.
    names_it = sheet.texts[head].lstrip().startswith("Traceback") and at < len(sheet.lines)
    return at + 1 if names_it and sheet.is_open(at) else at


def _continues(sheet: Sheet, head: int, indent: int, at: int) -> bool:
    text = sheet.texts[at]
    if isinstance(sheet.lines[at], Marker) or not text:
        return True
    if sheet.stamps[at] or at in sheet.settled or _PROGRESS.match(text):
        return False
    if sheet.shapes[at] in sheet.usual_shapes and not LOCATION.search(text):
        return False
    return bool(sheet.stamps[head]) or indent_of(text) > indent


def _fold_group(sheet: Sheet, blocks: list[Block], is_event: bool) -> None:
    variants: dict[tuple[str, ...], list[Block]] = defaultdict(list)
    for block in blocks:
        variants[tuple(sheet.texts[at] for at in block)].append(block)
    if is_event and len(variants) > _MOST_EVENTS:
        _fold_variants(sheet, blocks, _MOST_KEYS)
    elif len(variants) > _MOST_CASES and len(blocks[0]) == 1:
        _fold_variants(sheet, blocks, _MOST_NAMED)
    else:
        for copies in variants.values():
            _fold_copies(sheet, copies)
        _fold_bodies(sheet, [copies[0] for copies in variants.values()])


def _fold_bodies(sheet: Sheet, blocks: list[Block]) -> None:
    for above, block in pairwise(blocks):
        body = [sheet.texts[at] for at in block[1:]]
        if len(body) > _MOST_COPIES and body == [sheet.texts[at] for at in above[1:]]:
            sheet.hide(block[1:], [marker(f"{len(body)} lines as under the same error above")])


def _fold_copies(sheet: Sheet, copies: list[Block]) -> None:
    if len(copies) == 1 or len(copies) * len(copies[0]) <= _MOST_COPIES * 2:
        return
    first, *rest = copies
    last = sheet.stamps[rest[-1][0]]
    note = marker(f"{len(rest)} more of the same" + (f", the last at {last}" if last else ""))
    sheet.hide(chain.from_iterable(rest), [note], after=first[-1])


def _fold_variants(sheet: Sheet, blocks: list[Block], most_listed: int) -> None:
    """The first, the last and the unusual stay. The others are given by state, with their keys."""
    table = Table.of([sheet.texts[block[0]] for block in blocks])
    key = roles.key_of(table.columns)
    kept = {0, len(blocks) - 1, *table.unusual_rows()}
    rest = [row for row in range(len(blocks)) if row not in kept]
    for part in table.only(rest).by_state(has_key=key is not None, are_events=True) if rest else ():
        own = table.only([rest[at] for at in part])
        gone = [blocks[rest[at]] for at in part]
        listed = [] if key is None or roles.is_opaque(own.columns[key]) else own.with_key(key)
        if key is not None and len(set(own.columns[key])) > most_listed:
            listed = []
        if len(gone) > _MOST_COPIES and own.can_list(listed):
            stamps = [sheet.stamps[block[0]] for block in gone]
            note = summary(len(gone), own.template(listed), stamps, "more time")
            sheet.hide(chain.from_iterable(gone), [note], after=blocks[0][-1])
