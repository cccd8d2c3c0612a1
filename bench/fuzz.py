"""Feeds our parsers and compressors damaged input for a bounded time.

    python bench/fuzz.py [--seconds 60] [--seed 1] [FILE...]

Each target must return, or raise one of our own errors. FILEs are further input to start from.
"""

import argparse
import json
import random
import re
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

import cavebrowse
from a11y.changes.diff import changes
from a11y.changes.report import report
from a11y.identity import locator
from a11y.identity.uids import Mode, Uids
from a11y.page import Page
from a11y.render import view
from a11y.render.budget import Canvas
from a11y.search import answer
from a11y.tree.payload import PayloadError, decode_stored
from browse.page.storage_state import read_state
from cavebase.errors import CaveError, DeniedError
from cavebase.steps import Locator, read_steps
from cavebrowse import tokens
from cavebrowse.operations.argv import parse
from cavebrowse.store import Store
from policies.urls import looks_like_url, permitted_url

ROOT = Path(__file__).parent.parent
TREE = (ROOT / "fixtures/recorded/tour.tree").read_bytes()
LAYOUT = (ROOT / "fixtures/recorded/tour.layout").read_bytes()
REFUSALS = (cavebrowse.CaveError, CaveError, DeniedError, PayloadError)
ROLES = sorted(set(re.findall(rb'"(?:role|internalRole)","value":"(\w+)"', TREE)))
MORE_ROLES = b"dialog alert listbox option treeitem gridcell list listitem LayoutTableRow".split()
SCRAPS = [
    *rb'" \ [ ] { } : , - -- 0 -1 1e999 null \ud800 % @ < > ../'.split(),
    b"\0",
    b"\xff",
    b"\n",
]
MODES: tuple[Mode, ...] = ("all", "interactive", "text")
STORE = Store(":memory:", 2**40)


def damaged(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 6)):
        at = chance.randrange(len(data) + 1)
        end = at + chance.choice((0, 1, 3, 40))
        source = chance.randrange(len(data) + 1)
        piece = chance.choice((chance.choice(SCRAPS), data[source : source + 60], b""))
        data = data[:at] + piece * chance.choice((1, 1, 1, 50)) + data[end:]
    return data


def rewired(chance: random.Random) -> bytes:
    """Still a valid payload, with roles, names and children where they do not belong."""
    frames = [json.loads(line) for line in TREE.splitlines()]
    for _ in range(chance.randint(1, 25)):
        nodes = frames[0]["nodes"]
        node, other = chance.choice(nodes), chance.choice(nodes)
        role = {"value": chance.choice(ROLES + MORE_ROLES).decode()}
        name = {"value": chance.choice(("", " ", "\n", "•", "1.", "a\nb", "word " * 300))}
        key = chance.choice(("childIds", "properties"))
        node |= chance.choice(({"role": role}, {"name": name}, {key: other.get(key, [])}))
    return b"\n".join(json.dumps(frame, separators=(",", ":")).encode() for frame in frames)


def page_target(chance: random.Random, _: list[bytes]) -> None:
    data = rewired(chance) if chance.random() < 0.8 else damaged(TREE, chance)
    page, uids, mode = Page(decode_stored(data, LAYOUT)), Uids(), chance.choice(MODES)
    canvas = Canvas(page, uids, tokens.count, chance.randint(50, 600), "ccr_0123456789ab")
    query = damaged(b"mail price north", chance).decode(errors="replace")
    found = changes(Page(decode_stored(TREE, LAYOUT)), page, uids)
    for text in (view.whole(canvas, mode), answer(canvas, query, mode), report(canvas, found)):
        assert canvas.within(text), "over budget"
    locator.matches(page, Locator("button", "trash", "Order"))


def words_target(chance: random.Random, _: list[bytes]) -> None:
    def text(start: bytes) -> str:
        return damaged(start, chance).decode(errors="surrogateescape")

    line = b'act 7 click Shift+Alt 3,4 --then "Save" press Control+a --then page scroll down 90'
    state = b'{"cookies":[{"name":"a","value":"b","domain":"c"}],"origins":[{"origin":"http://c"}]}'
    chance.choice(
        (
            lambda: parse(text(line).split(" ")),
            lambda: read_steps([step.split() for step in text(line[4:]).split("--then")]),
            lambda: looks_like_url(url := text(b"user@[::1]:80/a?b#c")) and permitted_url(url),
            lambda: permitted_url(text(b"https://b\xc3\xbccher.example:443/")),
            lambda: read_state(damaged(state, chance).decode(errors="replace")),
        )
    )()


def engine_target(chance: random.Random, corpus: list[bytes]) -> None:
    data = damaged(chance.choice(corpus)[: chance.choice((300, 3000, 30_000))], chance)
    result = cavebrowse.compress(data, budget=chance.choice((None, 100)), store=STORE)
    if result.recovery_handle:
        assert cavebrowse.retrieve(result.recovery_handle, store=STORE) == data, "lost bytes"


TARGETS: list[Callable[[random.Random, list[bytes]], None]] = [
    *(page_target, engine_target),
    *[words_target] * 6,
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    own = [*ROOT.glob("fixtures/html/*.html"), *ROOT.glob("docs/*/*.md"), *ROOT.glob("a11y/*/*.py")]
    corpus = [path.read_bytes() for path in (*sorted(own), *args.files * 3)]
    places: set[tuple[str, int | None]] = set()
    deadline, seed = time.monotonic() + args.seconds, args.seed
    while time.monotonic() < deadline:
        chance = random.Random(seed := seed + 1)
        try:
            chance.choice(TARGETS)(chance, corpus)
        except REFUSALS:
            pass
        except Exception as error:  # noqa: BLE001 - these are what is being looked for
            last = traceback.extract_tb(error.__traceback__)[-1]
            if (last.filename, last.lineno) not in places:
                places.add((last.filename, last.lineno))
                print(f"--seed {seed - 1}: {last.filename}:{last.lineno}: {ascii(error)[:160]}")
    print(f"{seed - args.seed} inputs, {len(places)} faults")
    return 1 if places else 0


if __name__ == "__main__":
    sys.exit(main())
