"""What a page says about itself."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from cavebrowse.engine.html.blocks import clean

# The types of schema.org, and in lower case those of Open Graph.
CLAIMS = {
    "article": re.compile(r"\w*Article|\w*BlogPosting|Recipe"),
    "shared article": re.compile(r"article"),  # site builders say this of every page
    "discussion": re.compile(r"QAPage|DiscussionForumPosting"),
    "product": re.compile(r"[Pp]roduct(?:Group|\.item)?"),
    "offer": re.compile(r"(?:Aggregate)?Offer|JobPosting"),
    "list": re.compile(r"ItemList|CollectionPage|product\.group"),
}
_TYPE = re.compile(r'"@type"\s*+:\s*+\[?\s*+"(\w+)"')
_TYPED = '[itemtype], meta[property="og:type"], meta[name="og:type"]'
_SUMMARY = 'meta[name="description"], meta[property="og:description"]'


@dataclass(frozen=True, slots=True)
class Metadata:
    title: str
    summary: str
    claims: frozenset[str]

    @property
    def is_article(self) -> bool:
        return "article" in self.claims and "discussion" not in self.claims


def metadata_of(document: LexborHTMLParser) -> Metadata:
    types = set()
    for script in document.css('script[type="application/ld+json"]'):
        types.update(_TYPE.findall(script.text()))
    for node in document.css(_TYPED):
        value = node.attributes.get("itemtype") or node.attributes.get("content") or ""
        types.add(value.strip().rpartition("/")[2])
    title, summary = document.css_first("head > title"), document.css_first(_SUMMARY)
    return Metadata(
        clean(title.text()) if title else "",
        (summary.attributes.get("content") or "") if summary else "",
        frozenset(name for name, its in CLAIMS.items() if any(map(its.fullmatch, types))),
    )
