"""Carries the difference between two descriptions of an excerpt over to that of the whole."""

from collections.abc import Hashable, Set
from typing import Any

from msgspec import structs

from a11y.tree.payload import Layout
from browse.capture.skeleton import Unfit

_COUNTS = ("unseen_parts", "unspoken_regions", "nameless_icons", "pdfs")
_FLAGS = ("hover_rows", "context_menus")
_OF_PANES = ("scrollable", "hints")  # these need no more of an element than its children's boxes


def merged(whole: Layout, before: Layout, after: Layout, core: Set[int]) -> tuple[Layout, set[int]]:
    """With the ids whose facts have changed.

    In its core, the excerpt must have read as the whole did. Outside it, nothing may change: a
    difference there comes of what the excerpt lacks, or goes on beyond it.
    """
    facts: dict[str, Any] = {}
    changed: set[int] = set()
    keys = {*core, *(f"g{dom_id}" for dom_id in core)}
    for name in whole.__struct_fields__:
        first, was, now = (getattr(each, name) for each in (whole, before, after))
        if isinstance(first, set | dict):
            differing = _differing(was, now)
            allowed = keys | differing if name in _OF_PANES else keys
            if not differing <= allowed or _differing(was, _only(first, allowed)) & allowed:
                raise Unfit
            if differing:
                facts[name] = _without(first, differing) | _only(now, differing)
                changed.update(int(str(key).removeprefix("g")) for key in differing)
        elif was != now:
            facts[name] = _new_total(name, first, was, now)
    return structs.replace(whole, **{"frames": {}} | facts), changed


def _new_total(name: str, first: Any, was: Any, now: Any) -> Any:
    if name in _COUNTS:
        return first - was + now
    if (now if name in _FLAGS else first == was) is True:
        return now
    raise Unfit


def _differing(one: Any, other: Any) -> set[Hashable]:
    if isinstance(one, set):
        return set(one ^ other)
    return {key for key in one.keys() | other.keys() if one.get(key) != other.get(key)}


def _only(facts: Any, keys: Set[Hashable]) -> Any:
    if isinstance(facts, set):
        return facts & keys
    return {key: facts[key] for key in facts.keys() & keys}


def _without(facts: Any, keys: Set[Hashable]) -> Any:
    if isinstance(facts, set):
        return facts - keys
    kept = facts.copy()
    for key in keys:
        kept.pop(key, None)
    return kept
