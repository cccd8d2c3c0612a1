"""Trains the model that tells a page's content from its surroundings.

    uv pip install --group train
    python bench/train_html.py WCXB/dev

It learns from four in five of the split's sites, and leaves the others to bench/pagetypes.py.
Each step learns from what the step before said of sites that it had not seen, as it will in use.
"""

import argparse
import json
import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any
from zlib import crc32

import lightgbm
import numpy
from alignment import shares_in
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from wcxb import Page, pages_in, words_of

from cavebrowse.engine.html import decode_html
from cavebrowse.engine.html.blocks import Block
from cavebrowse.engine.html.content import features, model
from cavebrowse.engine.html.content.outline import Outline
from cavebrowse.engine.html.content.terms import SOURCES, terms_of
from cavebrowse.engine.html.metadata import Metadata
from cavebrowse.engine.html.parsing import parse

FOLDS = 4
LEAST_SITES = 12  # that use a term, so that no site's own names are learnt
LEAST_FOUND = 0.7  # of a page's truth, or its labels are not to be trusted
SAMPLED_WEIGHT = 0.008  # lighter blocks are sampled, which makes training several times quicker
FOREIGN_ONE_IN = 6  # pages shown with no known words, as a page in another language would be
SHORTENED = 0.6  # of articles
TREES = 140
BOOSTING = {
    "objective": "cross_entropy",
    "learning_rate": 0.08,
    "num_leaves": 31,
    "min_data_in_leaf": 80,
    "lambda_l2": 20,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


@dataclass
class Table:
    """A page's features, a row for each block."""

    names: list[str]
    rows: Any

    def extended(self, columns: features.Columns) -> "Table":
        added = numpy.array(list(columns.values()), dtype="float32").T
        return Table([*self.names, *columns], numpy.hstack([self.rows, added]))


class Example:
    def __init__(
        self, page: Page, metadata: Metadata, blocks: list[Block], labels: list[float]
    ) -> None:
        self.site, self.labels = page.site, labels
        self.fold = crc32(page.site[::-1].encode()) % FOLDS
        self.is_foreign = crc32(page.path.name.encode()) % FOREIGN_ONE_IN == 0
        self.outline = Outline(blocks)
        self.terms = terms_of(self.outline)
        empty = Table([], numpy.empty((len(blocks), 0), dtype="float32"))
        self.table = empty.extended(features.layout(self.outline, metadata))
        # A block weighs what it can do to its page's score.
        counts = [len(words_of(block.text)) for block in blocks]
        wanted = sum(count * label for count, label in zip(counts, labels, strict=True))
        weights = [min((count + 1) / (wanted + 200), 0.1) for count in counts]
        draw = random.Random(page.path.name).random
        self.sample = {
            at: max(weight / SAMPLED_WEIGHT, 1)
            for at, weight in enumerate(weights)
            if draw() * SAMPLED_WEIGHT < weight
        }

    def add_hints(self, weights: model.TermWeights) -> None:
        if self.is_foreign:
            weights = {**weights, "text": {}, "heading": {}}
        scores = model.term_scores(weights, self.terms)
        self.table = self.table.extended(features.hints(self.outline, scores))

    def add_context(self, booster: Any) -> None:
        chances = booster.predict(self.table.rows, num_threads=1).tolist()
        self.table = self.table.extended(features.context(self.outline, chances))


def examples_from(
    page: Page, metadata: Metadata, blocks: list[Block], labels: list[float]
) -> Iterator[Example]:
    """The page, and for some articles a copy cut short: the data has few as short as the news."""
    found = list(
        accumulate(len(words_of(b.text)) * share for b, share in zip(blocks, labels, strict=True))
    )
    if found[-1] < LEAST_FOUND * len(words_of(page.truth)):
        return
    yield Example(page, metadata, blocks, labels)
    chance = random.Random(page.truth)
    length = chance.randint(60, 450)
    if page.kind == "article" and found[-1] > 2 * length and chance.random() < SHORTENED:
        start, stop = bisect_left(found, length) + 1, bisect_left(found, found[-1] - 20)
        if start < stop:
            yield Example(
                page, metadata, blocks[:start] + blocks[stop:], labels[:start] + labels[stop:]
            )


def train(examples: list[Example]) -> model.Model:
    for seen, unseen in folds(examples):
        weights = fit_terms(seen)
        for example in unseen:
            example.add_hints(weights)
    first = as_forest(fit_trees(examples), examples[0].table.names)
    for booster, unseen in [(fit_trees(seen), unseen) for seen, unseen in folds(examples)]:
        for example in unseen:
            example.add_context(booster)
    second = as_forest(fit_trees(examples), examples[0].table.names)
    return model.Model(fit_terms(examples), first, second)


def folds(examples: list[Example]) -> Iterator[tuple[list[Example], list[Example]]]:
    for fold in range(FOLDS):
        yield [e for e in examples if e.fold != fold], [e for e in examples if e.fold == fold]


def fit_terms(examples: list[Example]) -> model.TermWeights:
    sites = defaultdict(set)
    rows = []
    for example in examples:
        for at in example.sample:
            pairs = zip(SOURCES, example.terms[at], strict=True)
            rows.append([f"{source} {term}" for source, terms in pairs for term in terms])
        for key in set().union(*rows[len(rows) - len(example.sample) :]):
            sites[key].add(example.site)
    common = {key for key, users in sites.items() if len(users) >= LEAST_SITES}
    encoder = DictVectorizer()
    matrix = encoder.fit_transform(dict.fromkeys(common.intersection(row), 1) for row in rows)
    labels, weights = _targets(examples)
    fit = LogisticRegression(C=0.008, max_iter=200).fit(matrix, labels > 0.5, weights)
    learnt: model.TermWeights = {source: {} for source in SOURCES}
    for key, weight in zip(encoder.feature_names_, fit.coef_[0].tolist(), strict=True):
        source, term = key.split(" ")
        if abs(weight) >= 0.02:
            learnt[source][term] = round(weight, 2)
    return learnt


def fit_trees(examples: list[Example]) -> Any:
    rows = numpy.vstack([example.table.rows[list(example.sample)] for example in examples])
    labels, weights = _targets(examples)
    return lightgbm.train(BOOSTING, lightgbm.Dataset(rows, labels, weight=weights), TREES)


def as_forest(booster: Any, names: Sequence[str]) -> model.Forest:
    def tree(node: Any) -> Any:
        if "leaf_value" in node:
            return round(float(node["leaf_value"]), 3)
        limit = float(f"{node['threshold']:.4g}") if abs(node["threshold"]) > 1e-9 else 0.0
        return [node["split_feature"], limit, tree(node["left_child"]), tree(node["right_child"])]

    trees = [tree(each["tree_structure"]) for each in booster.dump_model()["tree_info"]]
    return model.Forest(list(names), trees)


def save(trained: model.Model) -> None:
    credit = "Trained on WCXB by Murrough Foley, CC BY 4.0. Written by bench/train_html.py."
    stored = {"version": model.VERSION, "credit": credit, **asdict(trained)}
    text = json.dumps(stored, separators=(",", ":"), ensure_ascii=False)
    Path(model.__file__).with_suffix(".json").write_text(text + "\n", encoding="utf-8")


def _targets(examples: list[Example]) -> tuple[Any, Any]:
    labels = [example.labels[at] for example in examples for at in example.sample]
    weights = [weight for example in examples for weight in example.sample.values()]
    return numpy.array(labels), numpy.array(weights)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the model of a page's content.")
    parser.add_argument("split", type=Path, help="WCXB's dev folder")
    examples: list[Example] = []
    for page in pages_in(parser.parse_args().split):
        if not page.is_held_out and (parsed := parse(decode_html(page.html()))):
            metadata, blocks = parsed
            labels = shares_in(page.truth, [block.text for block in blocks])
            examples += examples_from(page, metadata, blocks, labels)
    save(train(examples))


if __name__ == "__main__":
    main()
