"""The `in "TEXT"` of a locator: which elements stand in the row, card or section that says it."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice

from a11y.identity.facts import pieces
from a11y.identity.identity import identities
from a11y.identity.names import bare, has_words, plain
from a11y.identity.naming import names_a_block, names_a_record
from a11y.identity.records import Record
from a11y.lines.line import Line, words_of
from a11y.page import Page
from a11y.tree import roles
from a11y.tree.node import Key, Node

Says = Callable[[list[str]], bool]

_MOST_LINES = 40
_DIGITS = re.compile(r"\d+")
_OTHER_WORDS = {"nav": "navigation", "header": "banner", "footer": "contentinfo", "modal": "dialog"}
_OTHER_WORDS |= {"sidebar": "complementary", "alertdialog": "dialog", "grid": "table"}


def within(page: Page, nodes: list[Node], text: str) -> list[Node]:
    """A text that is exactly this counts first, and then one that has it among other words."""
    wanted = {plain(text), bare(text)}

    def is_exactly(texts: list[str]) -> bool:
        return any(bare(each) in wanted for whole in texts for each in (whole, *pieces(whole)))

    def has_it(texts: list[str]) -> bool:
        return has_words(text, " ".join(texts))

    return (
        _nearest(page, nodes, is_exactly)
        or in_landmark(nodes, text)
        or _nearest(page, nodes, has_it)
    )


def within_exactly(page: Page, nodes: list[Node], text: str) -> list[Node]:
    return _nearest(page, nodes, partial(names_a_block, text), partial(names_a_record, text))


def in_landmark(nodes: list[Node], word: str) -> list[Node]:
    role = _OTHER_WORDS.get(word, word)
    return [
        n for n in nodes if any(_OTHER_WORDS.get(a.role, a.role) == role for a in n.ancestors())
    ]


def _nearest(
    page: Page, nodes: list[Node], says: Says, is_named: Callable[[Record], bool] | None = None
) -> list[Node]:
    """With `is_named`, a row answers only for itself, unless a title stands over it."""

    def has_the_text(record: Record) -> bool:
        return says([*record.facts.texts, *record.facts.values, *record.facts.buttons])

    known = identities(page)
    records = {node.key: known.record_around(node) for node in nodes}
    groups = [{key} for key, each in records.items() if each and (is_named or has_the_text)(each)]
    below: dict[Line, set[Key]] = {}
    for node in nodes:
        line = page.line_of.get(node.key) or _line_around(page, node)
        for each in (line, *line.ancestors()) if line else ():
            below.setdefault(each, set()).add(node.key)
    in_records = {key for group in groups for key in group}
    for line in page.lines.walk():
        if line.parts and says([*map(words_of, line.parts)]):
            group = _under_title(line, below)
            is_a_title = line.kind in ("heading", "container")
            if not is_a_title and (line in below or is_named):
                group = {key for key in group if not records[key] or key in in_records}
            groups.append(group)
    # A section that holds a row which says it too is further away than that row.
    groups = sorted(filter(None, groups), key=len)
    found: set[Key] = set()
    for group in groups:
        if found.isdisjoint(group):
            found |= group
    return [node for node in nodes if node.key in found]


def _line_around(page: Page, node: Node) -> Line | None:
    if "line of block" not in page.derived:
        page.derived["line of block"] = {line.node.key: line for line in page.lines.walk()}
    lines: dict[Key, Line] = page.derived["line of block"]
    return next((lines[a.key] for a in (node, *node.ancestors()) if a.key in lines), None)


def _under_title(line: Line, below: dict[Line, set[Key]]) -> set[Key]:
    """The elements of the nearest block around a line, unless they belong to a neighbour."""
    branch = line
    for block in (line, *line.ancestors()):
        if block in below:
            if block is line:
                return below[block]
            is_whole_page = block.parent is None or block.node.role == "main"
            others = [child for child in block.children if child in below]
            if is_whole_page or any(_are_neighbours(branch, other) for other in others):
                return set()
            return below[block]
        branch = block
    return set()


def _are_neighbours(one: Line, other: Line) -> bool:
    """Whether two blocks are records of one list, and not the title and body of one card."""
    if one.item or one.kind == "row" or one.node.role in roles.SURROUNDINGS | roles.DIALOGS:
        return True
    mine, theirs = ([e for e in islice(top.walk(), _MOST_LINES) if e.parts] for top in (one, other))
    if mine[0].level and mine[0].level == theirs[0].level:
        return True
    names = [{c.name for line in lines for c in line.controls()} for lines in (mine, theirs)]
    texts = [
        [p for line in lines for p in line.parts if isinstance(p, str)] for lines in (mine, theirs)
    ]
    if names[0] & names[1] or not (texts[0] and texts[1]):
        return bool(names[0] & names[1])
    is_a_series = _DIGITS.sub("#", texts[0][0]) == _DIGITS.sub("#", texts[1][0])
    return is_a_series or (
        len(mine) == len(theirs) and not mine[0].level and len(texts[0]) >= len(texts[1])
    )
