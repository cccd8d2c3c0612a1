"""A flow's TOML file. All of it is checked before any step runs."""

import re
import tomllib
from collections.abc import Mapping

import msgspec
import tomlkit

from cavebase.errors import CaveError, UsageError
from cavebase.steps import Locator, Step, read_step, read_target
from cavebase.text import quote
from cavebrowse.flows.placeholders import NAME, filled, filled_url, names_in
from cavebrowse.flows.recorded import MOST_STEPS, VERSION, Flow, FlowStep

MOST_BYTES = 2**20
TAB_VERBS = {"open": 1, "switch": 2, "close": 2}  # with the number of words that each takes


def locator_of(template: str, beside: list[str], values: Mapping[str, str]) -> Locator:
    """Values go in after the locator is read, so their quotes are only text."""
    read = read_target(template.replace("\xa0", " "))
    if isinstance(read, int) or read.uid:
        raise UsageError("a uid means nothing in a flow; give a description")
    texts = [filled(text, values) for text in (read.name or "", read.within, *beside)]
    if any(
        was and not now.strip()
        for was, now in zip((read.name, read.within, *beside), texts, strict=True)
    ):
        raise UsageError(f"{template} has an empty value, which names nothing; give one")
    name = None if read.name is None else texts[0]
    exact = "name" if names_in(read.name or "") else "place"
    is_a_role = bool(read.within) and in_a_landmark(template)
    return Locator(read.role, name, texts[1], 0, tuple(texts[2:]), exact, is_a_role)


def in_a_landmark(template: str) -> bool:
    """`in dialog` names a role, and `in "dialog"` a text."""
    return bool(re.search(r"\bin +[a-z]+\s*$", template))


def step_of(step: FlowStep, values: Mapping[str, str]) -> Step:
    """For one of `act`'s actions."""
    fill = filled_url if step.do == "open" else filled
    words = [fill(value, values) for value in step.values]
    if step.do == "drag" and words and not re.fullmatch(r"[-\d., ]+", step.values[0]):
        words[0] = str(locator_of(step.values[0], [], values))
    read = read_step(["0" if step.on else "page", step.do, *words])
    target = locator_of(step.on, step.beside, values) if step.on else None
    return Step(target, read.action, read.values)


def read(data: bytes, path: str) -> Flow:
    def malformed(line: int, problem: str, advice: str = "mend that line") -> CaveError:
        return CaveError("cave_flow_invalid", f"{path}, line {line}: {problem}", advice)

    text = data.decode("utf-8-sig", "replace")
    if "\ufffd" in text and b"\xef\xbf\xbd" not in data:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise malformed(line, "this is not UTF-8", "save the file as UTF-8")
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        said = re.search(r" \(at line (\d+)", str(error))
        line = int(said[1]) if said else text.count("\n") + 1
        raise malformed(line, str(error).partition(" (at ")[0]) from None
    if isinstance(version := table.get("version"), int) and version != VERSION:
        problem = f"version {version} is not known to this cavebrowse"
        raise malformed(_line_of(text, "version"), problem, "upgrade cavebrowse")
    for step in table["steps"] if isinstance(table.get("steps"), list) else ():
        if isinstance(step, dict) and isinstance(step.get("do"), str):
            step["do"] = step["do"].strip().lower()
        for key in ("with", "beside") if isinstance(step, dict) else ():
            step |= {key: [step[key]]} if isinstance(step.get(key), str) else {}
    try:
        flow = msgspec.convert(table, Flow)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        nth = re.match(r"\.steps\[(\d+)\]", place)
        keys = re.findall(r"unknown field `(\w+)`", problem) or re.findall(r"\.(\w+)", place)
        advice = "put the value in quotes" if "Expected `str`" in problem else "mend that line"
        line = _line_of(text, (keys or [""])[-1], int(nth[1]) if nth else None)
        raise malformed(line, problem.replace("`", ""), advice) from None
    if len(flow.steps) > MOST_STEPS:
        raise malformed(1, f"there are over {MOST_STEPS} steps", "split the flow")
    for name in (name for name in flow.params if not NAME.fullmatch(name)):
        raise malformed(_line_of(text, name), f"{quote(name)} cannot name a parameter")
    samples = dict.fromkeys(flow.names(), "x")
    for at, step in enumerate(flow.steps):
        try:
            _check(step, samples)
        except CaveError as error:
            raise malformed(_line_of(text, "do", at), error.cause).advising(*error.advice) from None
    return flow


def _check(step: FlowStep, values: Mapping[str, str]) -> None:
    if step.beside and (" in " not in step.on or in_a_landmark(step.on)):
        raise UsageError('`beside` adds to the row of an `on`; give that as "NAME" in "ROW"')
    if step.do != "rows" and (step.all or step.urls or step.sql or step.columns):
        raise UsageError(f"all, urls, sql and columns do not apply to {step.do}; leave them out")
    if step.do == "tab":
        if len(step.values) != TAB_VERBS.get("".join(step.values[:1]), -1):
            raise UsageError('tab is unclear; give ["open"], or "switch" or "close" and a title')
    elif step.do != "rows":
        step_of(step, values)
    elif step.on:
        locator_of(step.on, step.beside, values)


def _line_of(text: str, key: str, step: int | None = None) -> int:
    starts = [found.start() for found in re.finditer(r"(?m)^[ \t]*\[\[\s*steps\s*\]\]", text)]
    start, end = (
        (0, len(text))
        if step is None or step >= len(starts)
        else [*starts, len(text)][step : step + 2]
    )
    found = re.compile(rf"(?m)^[ \t]*\"?{re.escape(key)}\"?\s*=").search(text, start, end)
    return text.count("\n", 0, found.start() if found else start) + 1


def written(flow: Flow) -> bytes:
    def readable(value: object) -> object:
        is_plain = isinstance(value, str) and value.isprintable() and "'" not in value
        return tomlkit.string(str(value), literal=True) if is_plain and '"' in str(value) else value

    table = msgspec.to_builtins(flow)
    for step in table.get("steps", ()):
        step |= {"with": step["with"][0]} if len(step.get("with", ())) == 1 else {}
        step |= {key: readable(value) for key, value in step.items()}
    return tomlkit.dumps(table).encode(errors="replace")
