"""Describes each block in numbers: the block itself, what surrounds it, and the whole page."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate

from cavebrowse.engine.html.content.outline import Group, Outline, Running, totals
from cavebrowse.engine.html.metadata import CLAIMS, Metadata

Columns = dict[str, Sequence[float]]  # for each feature, its value at each block

_ZONES = ("nav", "edge", "aside", "main", "comments", "caption")
_WORD = re.compile(r"\w+")
_DIGITS = re.compile(r"\d+")
_STOPS = re.compile(r"[.,!?;](?:\s|$)|[。，、！？،।]")
_ENDINGS = {".": 1, "。": 1, "!": 2, "?": 3, ":": 4, "…": 5}


def layout(outline: Outline, metadata: Metadata) -> Columns:
    return {
        **_of_block(outline, metadata),
        **_of_place(outline),
        **_of_groups(outline),
        **_of_page(outline, metadata),
    }


def hints(outline: Outline, scores: Columns) -> Columns:
    """The scores of a block's terms, by source, and how they compare with those around it."""
    count = len(outline.blocks)
    markup = list(
        map(sum, zip(scores["element"], scores["parent"], scores["ancestors"], strict=True))
    )
    amounts = [score * size for score, size in zip(markup, outline.sizes, strict=True)]
    usual = sum(amounts) / sum(outline.sizes)
    parents, text = outline.above(outline.own), scores["text"]
    return {
        **{f"{source} terms": column for source, column in scores.items()},
        "markup terms": markup,
        "markup terms over page's": [score - usual for score in markup],
        "all terms": list(map(sum, zip(*scores.values(), strict=True))),
        "parent text terms": _ratios(Running(text).each(parents), [len(g) for g in parents]),
        "section text terms": _ratios(
            totals(outline.headings, text), totals(outline.headings, [1] * count)
        ),
    }


def context(outline: Outline, chances: Sequence[float]) -> Columns:
    """What a first opinion of every block says about each block's company."""
    sizes, count = outline.sizes, len(chances)
    amounts = [size * chance for size, chance in zip(sizes, chances, strict=True)]
    likely, size = Running(amounts), Running(sizes)
    whole = likely.over(outline.page) + 1
    columns: Columns = {"chance": chances, "likely size": [whole] * count}
    columns["likely before"] = [amount / whole for amount in likely.before[:-1]]
    columns["likely after"] = [1 - amount / whole for amount in likely.before[1:]]
    for step in (-2, -1, 1, 2):
        columns[f"chance {step:+}"] = _shifted(chances, step)
    runs = {
        **_enclosing(outline),
        "5 before": [Group(max(at - 5, 0), at) for at in range(count)],
        "5 after": [Group(at + 1, min(at + 6, count)) for at in range(count)],
    }
    for name, groups in runs.items():
        columns[f"{name} chance"] = _ratios(likely.each(groups), size.each(groups))
        columns[f"{name} likely share"] = [amount / whole for amount in likely.each(groups)]
    for name, keys in _likenesses(outline).items():
        columns[f"{name} chance"] = _ratios(totals(keys, amounts), totals(keys, sizes))
        columns[f"{name} likely share"] = [amount / whole for amount in totals(keys, amounts)]
    for share in (0.5, 0.85):
        groups = outline.around(amounts, share)
        deepest = max(group.depth for group in groups)
        columns[f"outside core {share}"] = [deepest - group.depth for group in groups]
        columns[f"core {share} chance"] = _ratios(likely.each(groups), size.each(groups))
    sure = [chance > 0.7 for chance in chances]
    columns["since sure"], columns["until sure"] = _since(sure), _since(sure[::-1])[::-1]
    return columns


def _of_block(outline: Outline, metadata: Metadata) -> Columns:
    blocks = outline.blocks
    texts = [block.text for block in blocks]
    words = [set(_WORD.findall(text[:300].lower())) for text in texts]
    title, summary = (set(_WORD.findall(t.lower())) for t in (metadata.title, metadata.summary))
    return {
        "size": outline.sizes,
        "link share": [block.link_share for block in blocks],
        "links": [block.links for block in blocks],
        "bold share": [block.bold_share for block in blocks],
        "fields": [block.fields for block in blocks],
        "heading level": [block.level * (block.kind == "heading") for block in blocks],
        "row": [block.kind == "row" for block in blocks],
        "code": [block.kind == "code" for block in blocks],
        "paragraph": [block.holder.tag == "p" for block in blocks],
        "list depth": [block.depth for block in blocks],
        "quoted": [block.quoted for block in blocks],
        "price": [block.has_price for block in blocks],
        "stops": [len(_STOPS.findall(text)) for text in texts],
        "ending": [5 if text.endswith("...") else _ENDINGS.get(text[-1], 0) for text in texts],
        "digit share": [1 - len(_DIGITS.sub("", text)) / len(text) for text in texts],
        "capital share": [sum(map(str.isupper, text[:80])) / len(text[:80]) for text in texts],
        "in title": [len(each & title) / (len(each) + 1) for each in words],
        "of title": [len(each & title) / (len(title) + 1) for each in words],
        "of summary": [len(each & summary) / (len(summary) + 1) for each in words],
        "copies": totals(texts, [1] * len(texts)),
        "earlier copies": _earlier(texts),
        "near copies": totals([_DIGITS.sub("0", text[:40]) for text in texts], [1] * len(texts)),
        **{f"in {zone}": [zone in block.zones for block in blocks] for zone in _ZONES},
    }


def _of_place(outline: Outline) -> Columns:
    blocks = outline.blocks
    prose = [block.weight * block.is_prose for block in blocks]
    running = Running(prose)
    whole = running.over(outline.page) + 1
    title = next((at for at, block in enumerate(blocks) if block.is_title), 0)
    is_prose = [block.is_prose for block in blocks]
    columns: Columns = {
        "position": [at / len(blocks) for at in range(len(blocks))],
        "after title": [at - title for at in range(len(blocks))],
        "prose before": [amount / whole for amount in running.before[:-1]],
        "prose since title": [amount - running.before[title] for amount in running.before[:-1]],
        "since prose": _since(is_prose),
        "until prose": _since(is_prose[::-1])[::-1],
        "since heading": [at - heading for at, heading in enumerate(outline.headings)],
        "section level": [blocks[heading].level for heading in outline.headings],
        "section linked": [blocks[heading].link_share for heading in outline.headings],
        "depth": [group.depth for group in outline.own],
        "twins": [group.twins for group in outline.own],
        "pictures": [group.pictures for group in outline.own],
    }
    for step in (-1, 1):
        columns[f"size {step:+}"] = _shifted(outline.sizes, step)
        columns[f"link share {step:+}"] = _shifted([block.link_share for block in blocks], step)
    for name, amounts in (("prose", prose), ("title", [at == title for at in range(len(blocks))])):
        groups = outline.around(amounts, 0.6)
        deepest = max(group.depth for group in groups)
        columns[f"outside {name}"] = [deepest - group.depth for group in groups]
        columns[f"inside {name}"] = [
            own.depth - group.depth for own, group in zip(outline.own, groups, strict=True)
        ]
        columns[f"prose with {name}"] = [amount / whole for amount in running.each(groups)]
    return columns


def _of_groups(outline: Outline) -> Columns:
    blocks, sizes = outline.blocks, outline.sizes
    weights = [block.weight for block in blocks]
    size, weight = Running(sizes), Running(weights)
    prices = Running(block.has_price for block in blocks)
    fields = Running(block.fields for block in blocks)
    headings = Running(block.kind == "heading" for block in blocks)
    whole = weight.over(outline.page) + 1
    columns: Columns = {}
    for name, groups in _enclosing(outline).items():
        counts = [len(group) for group in groups]
        columns[f"{name} blocks"] = counts
        columns[f"{name} share"] = [amount / whole for amount in weight.each(groups)]
        columns[f"{name} unlinked"] = _ratios(weight.each(groups), size.each(groups))
        columns[f"{name} block size"] = _ratios(size.each(groups), counts)
        columns[f"{name} prices"] = _ratios(prices.each(groups), counts)
        columns[f"{name} headings"] = _ratios(headings.each(groups), counts)
        columns[f"{name} pictures"] = _ratios([group.pictures for group in groups], counts)
        columns[f"{name} fields"] = fields.each(groups)
        columns[f"{name} twins"] = [group.twins for group in groups]
        columns[f"{name} position"] = [(at - g.start) / len(g) for at, g in enumerate(groups)]
    for name, keys in _likenesses(outline).items():
        counted = totals(keys, [1] * len(keys))
        columns[f"{name} blocks"] = counted
        columns[f"{name} share"] = [amount / whole for amount in totals(keys, weights)]
        columns[f"{name} unlinked"] = _ratios(totals(keys, weights), totals(keys, sizes))
        columns[f"{name} block size"] = _ratios(totals(keys, sizes), counted)
    return columns


def _of_page(outline: Outline, metadata: Metadata) -> Columns:
    blocks = outline.blocks
    weight = sum(block.weight for block in blocks) + 1
    values = {
        "page prose": sum(block.weight for block in blocks if block.is_prose),
        "page prices": sum(block.has_price for block in blocks) / len(blocks),
        "page in main": sum(block.weight for block in blocks if "main" in block.zones) / weight,
        "page in one shape": max(totals(_likenesses(outline)["shape"], outline.sizes)) / weight,
        **{f"claims {claim}": claim in metadata.claims for claim in CLAIMS},
    }
    return {name: [value] * len(blocks) for name, value in values.items()}


def _enclosing(outline: Outline) -> dict[str, list[Group]]:
    parents = outline.above(outline.own)
    grandparents = outline.above(parents)
    return {
        "parent": parents,
        "grandparent": grandparents,
        "great-grandparent": outline.above(grandparents),
        "region": outline.around(outline.sizes, 0.15),
    }


def _likenesses(outline: Outline) -> dict[str, Sequence[Hashable]]:
    return {
        "shape": [group.shape for group in outline.own],
        "parent shape": [group.shape for group in outline.above(outline.own)],
        "section": outline.headings,
    }


def _ratios(parts: Sequence[float], wholes: Sequence[float]) -> list[float]:
    return [part / whole if whole else 0.0 for part, whole in zip(parts, wholes, strict=True)]


def _shifted(values: Sequence[float], step: int) -> list[float]:
    return [values[at + step] if 0 <= at + step < len(values) else -1 for at in range(len(values))]


def _since(flags: list[bool]) -> list[int]:
    """How many blocks back the last flagged one is."""
    far = 1000
    return list(accumulate(flags[:-1], lambda gap, flag: 1 if flag else gap + 1, initial=far))


def _earlier(texts: list[str]) -> list[int]:
    seen: Counter[str] = Counter()
    counts = []
    for text in texts:
        counts.append(seen[text])
        seen[text] += 1
    return counts
