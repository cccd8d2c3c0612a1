"""JSON objects one after another, perhaps with some other lines among them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from cavebrowse.engine import exact_json
from cavebrowse.engine.output import Draft, Marker, Quoted
from cavebrowse.engine.records.fold import fold_records
from cavebrowse.engine.records.trees import Bare, Pruner, write
from cavebrowse.engine.source import Source

_BATCH = 100


@dataclass
class Ndjson:
    texts: list[str]
    values: dict[int, Any]  # by position, for the texts that are JSON

    def shorten(self, query: str) -> Draft | None:
        pruner = Pruner(query)
        lines: list[str] = []
        is_folded = False
        for start, end in pairwise([*self._headings(), len(self.texts)]):
            positions = [at for at in range(start, end) if at in self.values]
            rows = [self.values[at] for at in positions]
            folded = fold_records(rows, "record", pruner.pinned(rows))
            hidden = set(positions) - {positions[row] for row in folded.kept} if folded else set()
            lines += [self._line(at, pruner) for at in range(start, end) if at not in hidden]
            lines += folded.markers if folded else ()
            is_folded = is_folded or bool(folded)
        is_exact = not (is_folded or pruner.elided)
        return Draft(lines, "minified" if is_exact else "records", is_exact, comment=_as_record)

    def _headings(self) -> list[int]:
        """Where sections start, as when `tail` prints several files: at lines like the first."""
        words = 0 if 0 in self.values else len(self.texts[0].split())
        others = (at for at in range(1, len(self.texts)) if at not in self.values) if words else ()
        return [0, *(at for at in others if len(self.texts[at].split()) == words)]

    def _line(self, at: int, pruner: Pruner) -> str:
        return Quoted(write(pruner.prune(self.values[at]))) if at in self.values else self.texts[at]

    def records(self) -> list[str]:
        return self.texts


def read(source: Source) -> Ndjson | None:
    if source.text.startswith("{\n") and "\n}\n{" in source.text:
        texts = [text + "\n}" for text in source.text.strip().removesuffix("\n}").split("\n}\n")]
    elif sum(map(_opens_object, source.sample)) * 5 >= len(source.sample) * 3 > 3:
        texts = [line for line in source.lines if line.strip()]
    else:
        return None
    values = _objects(texts)
    if len(values) * 2 <= len(texts):
        return None
    lines = (at in values or "\n" not in text for at, text in enumerate(texts))
    return Ndjson(texts, values) if all(lines) else None


def _opens_object(line: str) -> bool:
    return line.startswith(('{"', '{ "'))


def _objects(texts: list[str]) -> dict[int, Any]:
    """Parsed many at a time, and one by one only where that fails."""
    positions = [at for at, text in enumerate(texts) if text.startswith("{")]
    values: dict[int, Any] = {}
    for start in range(0, len(positions), _BATCH):
        batch = positions[start : start + _BATCH]
        if parsed := _parse([texts[at] for at in batch]):
            values.update(zip(batch, parsed, strict=True))
        else:
            values.update((at, one[0]) for at in batch if (one := _parse([texts[at]])))
    return values


def _parse(texts: list[str]) -> list[Any]:
    try:
        values: list[Any] = exact_json.parse("[" + ",\n".join(texts) + "]", Bare, finite=False)
    except ValueError:
        return []
    return values if len(values) == len(texts) else []


def _as_record(line: str) -> str:
    return write(Marker(line))
