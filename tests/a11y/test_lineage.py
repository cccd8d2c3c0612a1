"""A page that takes blocks over from an earlier one reads as one that is built whole."""

import itertools
import random
from collections import Counter
from contextlib import suppress

import pytest
from msgspec import structs

from a11y.changes.diff import changes
from a11y.identity.uids import Uids
from a11y.page import Page
from a11y.render import view
from a11y.search import answer
from a11y.tree import build
from a11y.tree.blocks import Entangled
from a11y.tree.overlay import Overlay
from a11y.tree.payload import RawNode, decode_frame
from tests.support.trees import canvas, control, el, payload, row

HOLDERS = ("generic", "main", "list", "listitem", "table", "navigation", "article")


class Document:
    def __init__(self, seed):
        self.chance, self.numbers = random.Random(seed), itertools.count(2)
        self.root = el("generic", *(self.block(3) for _ in range(4)))
        self.number(self.root)

    def word(self):
        return f"{self.chance.choice(['alder', 'birch', 'cedar'])} {self.chance.randrange(40)}"

    def leaf(self):
        address = f"http://site.test/{self.chance.randrange(3)}"
        label = next(self.numbers)
        return self.chance.choice(
            [
                el("paragraph", self.word()),
                el("heading", self.word(), level=self.chance.randint(1, 3)),
                control("button", self.chance.choice(["Delete", self.word()])),
                control("link", self.word(), url=address),
                el("link", el("image", name="Picture"), name="Picture", url=address),
                el("textbox"),
                el("checkbox"),
                el("table", row("Name", "State", header=True)),
                el("LabelText", self.word(), id=label),
                el("textbox", name=self.word(), invalid="true", related=label - 9),
                el(
                    "combobox",
                    el("MenuListPopup", *(el("option", name=n) for n in "abcdefghijklm")),
                ),
            ]
        )

    def block(self, depth):
        role, count = self.chance.choice(HOLDERS), self.chance.randint(1, 6)
        if not depth or self.chance.random() < 0.2:
            return self.leaf()
        if role == "table":
            return el(
                role, *(row(self.word(), control("button", "Open")) for _ in range(count * 2))
            )
        return el(role, *(self.block(depth - 1) for _ in range(count)))

    def number(self, spec):
        spec = el("StaticText", name=spec) if isinstance(spec, str) else spec
        spec["id"] = spec["id"] or next(self.numbers)
        spec["children"] = [self.number(child) for child in spec["children"]]
        return spec

    def walk(self, spec):
        return [spec, *(each for child in spec["children"] for each in self.walk(child))]

    def change(self):
        specs = self.walk(self.root)
        holder = self.chance.choice([each for each in specs if each["role"] in HOLDERS])
        children, what = holder["children"], self.chance.randrange(6)
        if what == 0:
            self.chance.choice([s for s in specs if s["role"] == "StaticText"])["name"] = (
                self.word()
            )
        elif what == 1 and children:
            children.pop(self.chance.randrange(len(children)))
        elif what == 3:
            self.chance.shuffle(children)
        elif what == 2 and holder is not self.root:
            holder["role"] = self.chance.choice([*HOLDERS, "button"])
        else:
            children.insert(self.chance.randint(0, len(children)), self.number(self.block(1)))

    def frame(self):
        return decode_frame(payload(self.root))


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(build, "LARGE", 12)


def shown(page, uids=None):
    return view.whole(canvas(page, uids=uids, urls=True))


def later(last, was, now):
    touched = {n.dom_id for n in now.nodes.values() if was.nodes.get(n.id) != n}
    last.lineage.withdraw(now, touched)
    with suppress(Entangled):
        return Page([now], after=last.lineage)
    return Page([now], lends=True)


@pytest.mark.parametrize("seed", range(8))
def test_random_changes(seed):
    document, ways = Document(seed), Counter()
    was = document.frame()
    pages = [(last := Page([was], lends=True), shown(last))]
    for _ in range(15):
        document.change()
        page, whole = later(last, was, now := document.frame()), Page([now])
        ways[bool(page.line_loan.tops)] += 1
        assert shown(page) == shown(whole)
        assert [*page.controls] == [*whole.controls]
        assert all(page.line_of[key].text() == each.text() for key, each in whole.line_of.items())
        assert answer(canvas(page, 200), "birch 7") == answer(canvas(whole, 200), "birch 7")
        assert bool(changes(last, page, Uids())) == bool(changes(Page([was]), Page([now]), Uids()))
        pages.append((page, shown(page)))
        last, was = page, now
    assert ways[True] >= 4
    for page, text in pages:  # no later look has changed an earlier one
        with page.owning_its_blocks():
            assert shown(page) == text
            for root in (page.root, page.lines):
                assert all(c.parent is top for top in root.walk() for c in top.children)


def orders(title, subject):
    rows = [row(f"ORD-{n}", control("button", "Open"), id=100 + n) for n in range(20)]
    filler = [el("paragraph", f"Note {n}") for n in range(8)]
    lone = el("generic", control("button", "Delete", id=50))
    return decode_frame(
        payload(
            el("main", el("heading", title, level=1), el("table", *rows)),
            el("navigation", *filler),
            el("generic", el("paragraph", subject), lone, el("list", *filler)),
        )
    )


@pytest.mark.parametrize(
    ("now", "lost"),
    [
        (("Orders of Ada", "Invoice INV-8"), {"Delete": 1}),
        (("Orders of Grace", "Invoice INV-7"), {"Open": 20}),
    ],
    ids=["the text beside it", "the heading above it"],
)
def test_an_untouched_control_loses_its_uid_with_its_meaning(now, lost):
    was, uids = orders("Orders of Ada", "Invoice INV-7"), Uids()
    shown(first := Page([was], lends=True), uids)
    page = later(first, was, orders(*now))
    retired = [each for each in page.controls.values() if not uids.current(page, each)]
    assert Counter(each.name for each in retired) == lost
    assert all(map(page.is_firsts, retired))
    told = {control for _, line in changes(first, page, uids) for control in line.controls()}
    assert told == set(retired)


def test_a_row_that_only_moves_is_reported():
    rows = [row(f"ORD-{n}", "ready", id=100 + n) for n in range(20)]
    was = decode_frame(payload(el("table", *rows, id=2)))
    now = structs.replace(was, nodes=dict(was.nodes))
    order = list(was.nodes["2"].children)
    order.insert(14, order.pop(5))
    now.nodes["2"] = structs.replace(was.nodes["2"], children=tuple(order))
    page = later(first := Page([was], lends=True), was, now)
    assert len(page.line_loan.tops) == 20
    assert [(sign, line.text()) for sign, line in changes(first, page, Uids())] == [
        ("~", "ORD-5 ready")
    ]


def test_an_overlay_is_as_a_copy():
    chance = random.Random(1)
    first = {name: RawNode(name) for name in "abcdef"}
    nodes, copy, earlier = Overlay(first), dict(first), []
    for _ in range(200):
        name = chance.choice("abcdefgh")
        if chance.random() < 0.5:
            assert nodes.pop(name, None) == copy.pop(name, None)
        else:
            nodes[name] = copy[name] = structs.replace(RawNode(name), dom_id=chance.randrange(9))
        earlier.append((nodes, dict(copy)))
        nodes = Overlay(nodes)
    for nodes, copy in earlier:
        assert (dict(nodes), len(nodes), Overlay.flattened(nodes)) == (copy, len(copy), copy)
    assert first == {name: RawNode(name) for name in "abcdef"}
