"""Measures HTML to Markdown against trafilatura on WCXB's seven types of page.

    python bench/pagetypes.py WCXB/dev [--sites held-out|trained|all] [--every N]

The metric is the benchmark's: F1 and recall over lower-case words, averaged over pages.
"""

import argparse
import os
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

import trafilatura
from wcxb import overlap, pages_in

import cavebrowse


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure HTML to Markdown on WCXB.")
    parser.add_argument("split", type=Path, help="the folder of one of WCXB's splits")
    parser.add_argument("--sites", choices=["held-out", "trained", "all"], default="held-out")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="score every Nth page")
    args = parser.parse_args()
    pages = [
        page
        for page in pages_in(args.split)
        if args.sites in ("all", "held-out" if page.is_held_out else "trained")
    ]
    scores = defaultdict(list)
    with tempfile.TemporaryDirectory() as home:
        os.environ["CAVEMAN_CCR_DB"] = os.path.join(home, "ccr.db")
        for page in pages[:: args.every]:
            html = page.html()
            ours = cavebrowse.compress(html, content_type="html").compressed
            peer = trafilatura.extract(html) or ""
            scores[page.kind].append((*overlap(ours, page.truth), *overlap(peer, page.truth)))
    everything = [row for rows in scores.values() for row in rows]
    for kind, rows in [*sorted(scores.items()), ("all", everything)]:
        f1, recall, peer_f1, peer_recall = map(mean, zip(*rows, strict=True))
        print(
            f"{kind:14}{len(rows):5} pages  F1 {f1:.3f}, recall {recall:.3f}  "
            f"trafilatura F1 {peer_f1:.3f}, recall {peer_recall:.3f}"
        )


if __name__ == "__main__":
    main()
