"""Scores a browser tool on saved real pages, in o200k_base tokens of what it prints.

    python bench/pages.py full|query SET [--tool cavebrowse] [--literal] [--budget N]

full:  size of each complete snapshot, and the share of expected strings in it.
query: share of queries whose answer holds every expected string, and its size.

SET holds pages/NAME.html.gz and queries.json, whose `queries` each have a `page`, a `kind`, the
`query`, the strings to `expect`, and `control` if those must stand on a line with a uid.
"""

import argparse
import gzip
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from cavebrowse import tokens

# Saved pages refer to outside hosts; this policy keeps the browser from loading them.
CSP = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
COMMANDS = {
    "cavebrowse": [str(Path(sys.executable).with_name("cavebrowse"))],
    "agent-browser": ["agent-browser", "--session", "pages"],
    "playwright-cli": ["playwright-cli", "-s=pages"],
}
UID = re.compile(r"\[[a-z0-9]+\]")
PEER_UID = re.compile(r"\bref=[a-z0-9]+")
ESCAPE = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')
# Left out of the peers' searches, as anyone typing a grep would.
STOPWORDS = frozenset(
    "a an and are at by can do does for how i in is it many much of on per she the this to "
    "up what when where which who de es est ich kann la le qué quel wie".split()
)


class Query(NamedTuple):
    page: str
    kind: str
    query: str
    expect: list[str]
    control: bool


def read_queries(folder: Path) -> dict[str, list[Query]]:
    pages: dict[str, list[Query]] = {}
    for entry in json.loads((folder / "queries.json").read_bytes())["queries"]:
        query = Query(*(entry[field] for field in Query._fields))
        pages.setdefault(query.page, []).append(query)
    return pages


@contextmanager
def serve(folder: Path) -> Iterator[str]:
    """Serve NAME.html.gz as /NAME on loopback and yield the base URL."""
    pages = {"/" + path.name.removesuffix(".html.gz"): path for path in folder.glob("*.html.gz")}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            page = pages.get(self.path)
            body = gzip.decompress(page.read_bytes()) if page else b""
            self.send_response(200 if page else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Content-Security-Policy", CSP)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Tool:
    """One command-line tool, run in a throwaway home."""

    def __init__(self, name: str, home: str, literal: bool, budget: int | None = None) -> None:
        self.name, self.home, self.literal = name, home, literal
        self.limit = ("--budget", str(budget)) if budget else ()
        self.failures = 0

    def run(self, *args: str) -> str:
        done = subprocess.run(
            [*COMMANDS[self.name], *args],
            cwd=self.home,
            env={**os.environ, "CAVEMAN_HOME": self.home, "CAVEMAN_CCR_DB": f"{self.home}/ccr.db"},
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        if done.returncode:
            self.failures += 1
            print(f"{args}: exit {done.returncode}: {done.stderr.strip()}", file=sys.stderr)
        return done.stdout

    def full(self, url: str) -> str:
        if self.name == "cavebrowse":
            return self.run("snapshot", url, "--full")
        self.run("open", url)
        return self.run("snapshot")

    def answers(self, url: str, queries: list[str]) -> list[str]:
        if self.name == "cavebrowse":
            first = self.run("snapshot", url, queries[0], *self.limit)
            rest = (self.run("snapshot", "--query", query, *self.limit) for query in queries[1:])
            return [first, *rest]
        patterns = [re.escape(query) if self.literal else any_term(query) for query in queries]
        if self.name == "agent-browser":
            snapshot = self.full(url)
            return [grep(pattern, snapshot) for pattern in patterns]
        self.run("open", url)
        return [self.run("find", "--regex", f"/{pattern}/i") for pattern in patterns]


def any_term(query: str) -> str:
    return "|".join(re.escape(term) for term in query.lower().split() if term not in STOPWORDS)


def grep(pattern: str, text: str) -> str:
    """Behave like grep -i -C2, without the group separators."""
    lines = text.split("\n")
    hits = [i for i, line in enumerate(lines) if re.search(pattern, line, re.IGNORECASE)]
    keep = {i + offset for i in hits for offset in range(-2, 3)}
    return "\n".join(line for i, line in enumerate(lines) if i in keep)


def found(output: str, query: Query, uid: re.Pattern[str] | None = None) -> list[bool]:
    """For each expected string: is it there, and on a line with a uid if one is asked for?"""
    text = ESCAPE.sub(lambda match: json.loads(f'"{match[0]}"'), output)
    parts = [line for line in text.split("\n") if uid.search(line)] if uid else [text]
    parts = [" ".join(part.split()) for part in parts]
    return [any(expected in part for part in parts) for expected in query.expect]


def share(results: list[bool]) -> str:
    return f"{sum(results)}/{len(results)} ({mean(results):.1%})"


def score_full(tool: Tool, base: str, pages: dict[str, list[Query]]) -> str:
    sizes: list[int] = []
    present: list[bool] = []
    for page, queries in pages.items():
        output = tool.full(f"{base}/{page}")
        here = [result for query in queries for result in found(output, query)]
        sizes.append(tokens.count(output))
        present += here
        print(f"{page:22}{sizes[-1]:8}  {share(here)}")
    return f"tokens total {sum(sizes)} median {median(sizes):.0f}, coverage {share(present)}"


def score_query(tool: Tool, base: str, pages: dict[str, list[Query]]) -> str:
    uid = UID if tool.name == "cavebrowse" else PEER_UID
    sizes: list[int] = []
    kinds: dict[str, list[bool]] = {}
    for page, queries in pages.items():
        outputs = tool.answers(f"{base}/{page}", [query.query for query in queries])
        for query, output in zip(queries, outputs, strict=True):
            hit = all(found(output, query, uid if query.control else None))
            sizes.append(tokens.count(output))
            kinds.setdefault(query.kind, []).append(hit)
            verdict = "hit" if hit else "MISS"
            print(f"{verdict:4}{sizes[-1]:7}  {page:22}{query.kind:10}{query.query}")
    for kind, results in sorted(kinds.items()):
        print(f"{kind:10}{share(results)}")
    hits = [hit for results in kinds.values() for hit in results]
    p95 = sorted(sizes)[math.ceil(0.95 * len(sizes)) - 1]
    return f"hits {share(hits)}, tokens median {median(sizes):.0f} p95 {p95}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Score a browser tool on saved real pages.")
    parser.add_argument("mode", choices=["full", "query"])
    parser.add_argument("set", type=Path, help="the folder with queries.json and pages/")
    parser.add_argument("--tool", choices=COMMANDS, default="cavebrowse")
    parser.add_argument("--literal", action="store_true", help="peers search the whole phrase")
    parser.add_argument("--budget", type=int, help="cavebrowse's budget for each query")
    args = parser.parse_args()

    if shutil.which(command := COMMANDS[args.tool][0]) is None:
        parser.error(f"{command} was not found; install it or put it on PATH")
    try:
        pages = read_queries(args.set)
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read {args.set / 'queries.json'} ({error!r}); give the set's folder")
    if not pages:
        parser.error(f"{args.set / 'queries.json'} has no queries")
    if missing := [page for page in pages if not (args.set / f"pages/{page}.html.gz").exists()]:
        parser.error(f"pages missing from {args.set}: {', '.join(missing)}")

    score = score_full if args.mode == "full" else score_query
    with tempfile.TemporaryDirectory() as home, serve(args.set / "pages") as base:
        tool = Tool(args.tool, home, args.literal, args.budget)
        try:
            summary = score(tool, base, pages)
        finally:
            tool.run("close")
    print(
        f"{args.tool} {args.mode}: {len(pages)} pages, {summary}, failed commands {tool.failures}"
    )
    sys.exit(1 if tool.failures else 0)


if __name__ == "__main__":
    main()
