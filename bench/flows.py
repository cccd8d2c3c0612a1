"""Whether a replay hits the record that was meant, in generated applications that change overnight.

A click on one record is saved as a flow, in half of the applications with the record as a
parameter. Before each replay the records are sorted, redrawn, removed, doubled or imitated. A
replay could succeed if exactly one record still has the code, or without codes the name.
"""

import argparse
import json
import os
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from driving import serving
from identity import APPLICATION, Outcome

from cavebrowse import Browser, CaveError

REPLAYS_AN_APPLICATION = 5
LEAST_SHARE = 0.95
_PATIENCE_MS = 100  # these pages are whole when they load


def trial(browser: Browser, url: str, seed: int, file: Path) -> Iterator[Outcome]:
    chance = random.Random(seed)
    browser.eval(f"keep({{seed: {seed}}})")
    browser.start_flow()
    view = browser.snapshot(url, full=True)
    before = browser.eval("shown")
    uids = [control.uid for control in view.controls if control.name == before["button"]]
    uid, meant = chance.choice(list(zip(uids, before["records"], strict=True)))
    browser.act(uid, "click")
    has_a_param = chance.random() < 0.5
    try:
        browser.save_flow(file, {"record": meant["name"]} if has_a_param else {})
    except CaveError as error:
        yield from [Outcome("refused", f"seed {seed}: {error.message}")] * REPLAYS_AN_APPLICATION
        return
    step = " ".join(file.read_text("utf-8").partition("[[steps]]")[2].split())
    for _ in range(REPLAYS_AN_APPLICATION):
        meant = chance.choice(before["records"]) if has_a_param else meant
        plan = {"seed": seed, "night": chance.randrange(2**30), "meant": meant["id"]}
        browser.eval(f"keep({json.dumps(plan)})")
        params, refusal = {"record": meant["name"]} if has_a_param else {}, ""
        try:
            browser.run_flow(file, params, timeout=_PATIENCE_MS)
        except CaveError as error:
            refusal = error.message
        after, hits = browser.eval("[shown, hits]")
        named = [record["id"] for record in after["records"] if record["name"] == meant["name"]]
        if hits or not refusal:
            verdict = (
                "wrong" if hits != named or len(named) != 1 else "refused" if refusal else "hit"
            )
        else:
            verdict = "refused" if len(named) == 1 else "rightly refused"
        changes = ", ".join(after["changes"])
        about = f"{plan} ({before['kind']}; then {after['kind']}; {changes}) {meant['name']}"
        yield Outcome(verdict, f"{about}: {step}: {refusal or hits}")


def run(browser: Browser, origin: str, replays: int, seed: int, folder: Path) -> list[Outcome]:
    outcomes: list[Outcome] = []
    seeds, url = random.Random(seed), f"{origin}/replays.html"
    browser.snapshot(url)
    while len(outcomes) < replays:
        outcomes += trial(browser, url, seeds.randrange(2**30), folder / "click.toml")
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replays", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each needless refusal")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, serving(APPLICATION) as origin:
        os.environ["CAVEMAN_HOME"] = home
        with Browser() as browser:
            outcomes = run(browser, origin, args.replays, args.seed, Path(home))
    for verdict, about in outcomes:
        if verdict == "wrong" or (args.show and verdict == "refused"):
            print(verdict, about)
    counts = Counter(outcome.verdict for outcome in outcomes)
    share = counts["hit"] / (counts["hit"] + counts["refused"])
    print(f"{len(outcomes)} replays: {dict(counts)}; {share:.1%} of those that could succeed did")
    return int(counts["wrong"] > 0 or share < LEAST_SHARE)


if __name__ == "__main__":
    raise SystemExit(main())
