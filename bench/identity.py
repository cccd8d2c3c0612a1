"""Whether a uid hits the record that was shown, in generated applications that change unseen.

Each application sorts, recycles, rebuilds, replaces or updates its records between the look and
the clicks, and reports which record each click reached.
"""

import argparse
import os
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from driving import serving

from cavebrowse import Browser, NotFoundError

APPLICATION = Path(__file__).with_name("generated")
CLICKS_AN_APPLICATION = 6


class Outcome(NamedTuple):
    verdict: str  # hit, wrong, refused, or rightly refused
    about: str


def trial(browser: Browser, url: str, seed: int) -> Iterator[Outcome]:
    browser.snapshot(f"{url}?{seed}")
    before = browser.eval(f"start({seed})")
    view = browser.snapshot(full=True)
    uids = [control.uid for control in view.controls if control.name == before["button"]]
    shown = list(zip(uids, (record["id"] for record in before["records"]), strict=True))
    after = browser.eval(f"change({seed + 1})")
    remaining = {record["id"] for record in after["records"]}
    about = f"seed {seed} ({after['kind']}; {', '.join(after['changes'])})"
    clicked = []
    for uid, record in random.Random(seed).sample(shown, min(len(shown), CLICKS_AN_APPLICATION)):
        try:
            browser.act(uid, "click")
            clicked.append(record)
        except NotFoundError as error:
            verdict = "refused" if record in remaining else "rightly refused"
            yield Outcome(verdict, f"{about}: {error.message}")
    for meant, hit in zip(clicked, browser.eval("hits"), strict=True):
        yield Outcome("hit" if meant == hit else "wrong", f"{about}: meant {meant}, hit {hit}")


def run(browser: Browser, url: str, actions: int, seed: int) -> list[Outcome]:
    outcomes: list[Outcome] = []
    seeds = random.Random(seed)
    while len(outcomes) < actions:
        outcomes += trial(browser, url, seeds.randrange(2**30))
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each needless refusal")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, serving(APPLICATION) as origin:
        os.environ["CAVEMAN_HOME"] = home
        with Browser() as browser:
            outcomes = run(browser, f"{origin}/index.html", args.actions, args.seed)
    for verdict, about in outcomes:
        if verdict == "wrong" or (args.show and verdict == "refused"):
            print(verdict, about)
    counts = Counter(outcome.verdict for outcome in outcomes)
    share = counts["refused"] / (counts["hit"] + counts["refused"])
    print(f"{len(outcomes)} actions: {dict(counts)}; {share:.2%} of those still there refused")
    return int(counts["wrong"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
