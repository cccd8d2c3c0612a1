"""Compares what is offered today with what the release offered."""

import json
import os
from pathlib import Path

RECORDED = Path(__file__).with_name("recorded")
RECORDING = os.environ.get("RECORD_RELEASE") == "1"
_UNSEEN = "(null)"  # the type of a field that was null, of which only the name is pinned


def recorded(name):
    return json.loads((RECORDED / f"{name}.json").read_text())


def assert_kept(name, today):
    today = json.loads(json.dumps(today))
    if RECORDING:
        (RECORDED / f"{name}.json").write_text(_written(today) + "\n")
    broken = list(breaks(recorded(name), today))
    assert not broken, "\n".join(broken)


def breaks(old, new, where=""):
    """A mapping may gain keys and a list may grow at its end. All else must be equal."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            if key in new:
                yield from breaks(old[key], new[key], f"{where}/{key}")
            else:
                yield f"{where}/{key} is gone"
    elif isinstance(old, list) and isinstance(new, list) and len(new) >= len(old):
        for at, item in enumerate(old):
            yield from breaks(item, new[at], f"{where}/{at}")
    elif where.endswith("/(required)"):  # an argument may become optional
        yield from (f"{where} has gained {name}" for name in {*new.split()} - {*old.split()})
    elif old != _UNSEEN and (old != new or type(old) is not type(new)):
        yield f"{where} was {old!r} and is {new!r}"


def members(names):
    """A set that may grow, in a form that `breaks` reads as one."""
    return dict.fromkeys(sorted(map(str, names)), True)


def shape(value):
    """The names and types of a result's fields. A list has the fields of any of its items."""
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items()}
    if isinstance(value, list):
        items = list(map(shape, value))
        if all(isinstance(item, dict) for item in items):
            fields = [field for item in items for field in item.items()]
            return {"[]": dict(fields) | {key: kind for key, kind in fields if kind != _UNSEEN}}
        return {"[]": members(items)}
    if value is None:
        return _UNSEEN
    return "number" if type(value) in (int, float) else type(value).__name__


def _written(value, indent=""):
    """JSON with each small value on one line."""
    line = json.dumps(value, ensure_ascii=False)
    if len(line) <= 140 or not isinstance(value, dict):
        return line
    inner = indent + " "
    rows = (f"{inner}{json.dumps(key)}: {_written(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
