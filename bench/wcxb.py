"""Reads WCXB, the Web Content eXtraction Benchmark by Murrough Foley (CC BY 4.0).

It is at github.com/Murrough-Foley/web-content-extraction-benchmark. A split is a folder with
ground-truth/ID.json and html/ID.html.gz.
"""

import gzip
import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from zlib import crc32

_HELD_OUT_ONE_IN = 5


@dataclass(frozen=True)
class Page:
    path: Path
    site: str
    kind: str
    truth: str

    @property
    def is_held_out(self) -> bool:
        """Pages of one site share their markup, so a site is wholly in training or out of it."""
        return crc32(self.site.encode()) % _HELD_OUT_ONE_IN == 0

    def html(self) -> bytes:
        return gzip.decompress(self.path.read_bytes())


def pages_in(split: Path) -> list[Page]:
    pages = []
    for path in sorted((split / "ground-truth").glob("*.json")):
        labels = json.loads(path.read_bytes())
        truth = labels["ground_truth"].get("main_content") or ""
        packed = split / "html" / f"{path.stem}.html.gz"
        if packed.exists() and words_of(truth):
            kind = labels["_internal"]["page_type"]["primary"]
            pages.append(Page(packed, _site(labels.get("url") or ""), kind, truth))
    if not pages:
        raise SystemExit(f"{split} has no pages. Name WCXB's folder that holds ground-truth/.")
    return pages


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def overlap(output: str, truth: str) -> tuple[float, float]:
    """The benchmark's F1 and recall, over lower-case words."""
    got, wanted = Counter(words_of(output)), Counter(words_of(truth))
    both = (got & wanted).total()
    return 2 * both / (got.total() + wanted.total()), both / wanted.total()


def _site(url: str) -> str:
    """The name that subdomains and country editions share: "shop" for uk.shop.co.uk."""
    labels = (urlsplit(url).hostname or "").split(".")[:-1]
    if len(labels) > 1 and labels[-1] in ("co", "com", "org", "net", "ac", "gov", "edu"):
        labels.pop()
    return labels[-1] if labels else ""
