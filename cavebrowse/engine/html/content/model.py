"""Gives each block its chance of being content, with the weights in model.json.

Terms are scored first. One set of decision trees then judges each block, and a second judges it
again, knowing what the first thought of its neighbours. bench/train_html.py writes the weights.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import exp, fsum
from typing import Any

from cavebrowse.engine.html.content import features
from cavebrowse.engine.html.content.features import Columns
from cavebrowse.engine.html.content.outline import Outline
from cavebrowse.engine.html.content.terms import SOURCES, Terms, terms_of
from cavebrowse.engine.html.metadata import Metadata

VERSION = 1
TermWeights = dict[str, dict[str, float]]  # by source


@dataclass(frozen=True, slots=True)
class Forest:
    features: list[str]
    trees: list[Any]  # a tree is a score, or [feature, limit, tree if at most, tree if above]

    def chances(self, columns: Columns) -> list[float]:
        chances = []
        for row in zip(*(map(float, columns[name]) for name in self.features), strict=True):
            score = 0.0
            for tree in self.trees:
                while type(tree) is list:
                    tree = tree[2] if row[tree[0]] <= tree[1] else tree[3]
                score += tree
            chances.append(1 / (1 + exp(-score)))
        return chances


@dataclass(frozen=True, slots=True)
class Model:
    terms: TermWeights
    first: Forest
    second: Forest

    def chances(self, outline: Outline, metadata: Metadata) -> list[float]:
        columns = features.layout(outline, metadata)
        columns |= features.hints(outline, term_scores(self.terms, terms_of(outline)))
        columns |= features.context(outline, self.first.chances(columns))
        return self.second.chances(columns)


@cache
def trained() -> Model:
    stored = json.loads((files(__package__) / "model.json").read_bytes())
    return Model(stored["terms"], Forest(**stored["first"]), Forest(**stored["second"]))


def term_scores(weights: TermWeights, terms: Sequence[Terms]) -> Columns:
    scores: Columns = {}
    for source, column in zip(SOURCES, zip(*terms, strict=True), strict=True):
        known = weights[source]
        # An exact sum does not depend on the order of a set, which differs from run to run.
        sums = {each: fsum(known.get(term, 0.0) for term in each) for each in set(column)}
        scores[source] = [sums[each] for each in column]
    return scores
