"""Prints known records in many layouts, and reads the short form back as its manual says."""

import json
import random
import re
from collections import Counter
from typing import NamedTuple

import pytest

import cavebrowse
from cavebrowse.store import Store
from tests.support.payloads import WORDS, stamp

NAMES = {
    "word": lambda n: f"{WORDS[n % 48]}-{WORDS[n // 48]}",
    "file": lambda n: f"src/{WORDS[n % 48]}/{WORDS[n // 48]}.py",
    "indexed": lambda n: f"node[{n}]",
    "padded": lambda n: f"web{n:03}",
    "number": lambda n: str(5000 + n),
    "version": lambda n: f"v{n % 7}.{n // 7}.{n % 3}",
}
STATES = [("kept", "moved", "purged"), ("0", "3", "17"), ("up", "failed", "idle")]
HEADINGS = ["zone {}:", "== zone {} ==", "Entering zone {}"]
LINES = {
    "plain": ["step {name} finished with state {state}"],
    "state-first": ["state={state} for the unit {name} of the fleet"],
    "sized": ["-rw-r--r-- 1 deploy deploy {size} {name} {state}"],
    "duration": ["Checking {name} gave {state} in {size}ms"],
    "event": ["{time} INFO unit {name} is now {state} after {size}ms"],
    "stanza": ["unit {name}", "  state: {state}", "  size: {size}", ""],
    "steps": ["Checking {name} over the network", "outcome {state} in {size}ms"],
    "event-steps": ["{time} INFO probing {name}", "{time} INFO outcome is {state}"],
}
BRACES = re.compile(r"\{([^{}]*)\}")


class Record(NamedTuple):
    zone: str
    name: str
    state: str
    size: int


def records(chance):
    """The first state is the commonest in every zone, and no name stands twice."""
    name, states = chance.choice(list(NAMES.values())), chance.choice(STATES)
    sizes = [chance.choice((7, 20, 45, 120)) for _ in range(chance.randint(1, 4))]
    numbers = iter(chance.sample(range(900), 480) if chance.random() < 0.5 else range(480))
    result = []
    for zone, size in zip(("north", "south", "east", "west"), sizes, strict=False):
        others = chance.choices(states[1:], k=int(size * chance.choice((0.03, 0.2, 0.42))))
        for state in chance.sample(others + [states[0]] * (size - len(others)), size):
            result.append(Record(zone, name(next(numbers)), state, chance.randrange(100, 400)))
    return result, states[0]


def printed(known, heading, write):
    lines = []
    for at, record in enumerate(known):
        if not at or record.zone != known[at - 1].zone:
            lines.append(heading.format(record.zone, time=stamp(at)))
        lines += write(record, at)
    return "\n".join(lines) + "\n"


def expanded(text):
    """Each text that a marker's lists and ranges stand for. Bounds and times name no member."""
    text = re.sub(r"\{min [^{}]*\}|\S*\{[^{}]* to [^{}]*\}", "*", text)
    if not (braces := BRACES.search(text)):
        return [text]
    values = []
    for member in braces[1].split("|"):
        low, is_range, high = member.partition("×")[0].partition("..")
        values += (
            [f"{n:0{len(low)}}" for n in range(int(low), int(high) + 1)] if is_range else [low]
        )
    rests = expanded(text[braces.end() :])
    return [text[: braces.start()] + value + rest for value in values for rest in rests]


def pattern_of(layout):
    literal = re.escape(layout.replace("{time} ", "").strip()).replace(r"\{size\}", r"\S+")
    return re.compile(rf"(?:\S+ )?{literal}".replace(r"\{", "(?P<").replace(r"\}", r">\S+)"))


def read_lines(output, layouts):
    """Every (zone, name, state) that a reader would take away, and how many lines each zone had."""
    patterns = [pattern_of(layout) for layout in layouts if layout]
    claims, counts, zone, pending = set(), Counter(), None, []
    for line in output.splitlines():
        if heading := re.search(r"zone (\w+)", line):
            zone = heading[1]
            continue
        folded = re.match(r"… (\d+) (?:lines|more times?): (.*)", line)
        again = re.match(r"… (\d+) more of the same", line)
        counts[zone] += (
            int((folded or again)[1]) if folded or again else bool(line and line[0] != "…")
        )
        texts = expanded(re.sub(r"(?<= )\{[\d.|×]+\}(?=ms)", "*", folded[2])) if folded else [line]
        matches = [m.groupdict() for t in texts for p in patterns if (m := p.fullmatch(t.strip()))]
        if matches and "name" in matches[0] and "state" not in matches[0]:
            pending = [*pending, *(each["name"] for each in matches)]
        for each in (each for each in matches if "state" in each):
            # Steps are answered in their order: one line of outcomes is for as many names.
            names = [each["name"]] if "name" in each else pending if folded else pending[-1:]
            claims.update((zone, name, each["state"]) for name in names)
        if matches and "name" not in matches[0] and "state" in matches[0]:
            pending = [] if folded else pending[:-1]
    return {claim for claim in claims if "*" not in claim[1]}, counts


def check(known, majority, claims, output):
    truth = {record[:3] for record in known}
    named = {claim for claim in claims if "min " not in claim[1]}
    assert named - truth == set(), output
    assert {fact for fact in truth if fact[2] != majority} - named == set(), output


def shown(text):
    return cavebrowse.compress(text, store=Store(":memory:")).compressed


@pytest.mark.parametrize("layout", LINES)
def test_lines_say_nothing_false_and_lose_no_minority(layout):
    layouts, folded = LINES[layout], 0
    for seed in range(40):
        chance = random.Random(f"{layout}{seed}")
        known, majority = records(chance)
        heading = "{time} " * ("event" in layout and seed % 2) + chance.choice(HEADINGS)

        def write(record, at):
            return [each.format(time=stamp(at), **record._asdict()) for each in layouts]

        output = shown(printed(known, heading, write))
        claims, counts = read_lines(output, layouts)
        check(known, majority, claims, output)
        lines_each = sum(map(bool, layouts))
        assert counts == Counter(record.zone for record in known * lines_each), output
        folded += "…" in output
    assert folded > 10 or layout == "stanza"


def read_records(output, keys):
    claims, zone, count, facts = set(), None, 0, {}
    for line in output.splitlines():
        line = json.loads(line) if line.startswith('"…') else line
        if heading := re.match(r"zone (\w+)", line):
            zone = heading[1]
        elif more := re.match(r"… (\d+) more \w+: (.*)", line):
            count += int(more[1])
            facts = dict(fact.split("=", 1) for fact in more[2].split("; "))
            if "name" in facts and "{" not in facts["state"]:
                claims.update((zone, name, facts["state"]) for name in expanded(facts["name"]))
        elif their := re.match(r"… their name(?: where state=(\S+))?: (.*)", line):
            names = (name for each in their[2].split("; ") for name in expanded(each))
            claims.update((zone, name, their[1] or facts["state"]) for name in names)
        elif zone and not line.startswith(("…", "name,")):
            row = (
                json.loads(line)
                if line[0] == "{"
                else dict(zip(keys, line.split(","), strict=True))
            )
            claims.add((zone, row["name"], row["state"]))
            count += 1
    return {claim for claim in claims if "*" not in claim[1]}, count


@pytest.mark.parametrize("syntax", ["csv", "ndjson"])
def test_records_say_nothing_false_and_lose_no_minority(syntax):
    keys, folded = ("name", "state", "size", "owner"), 0

    def write(record, _):
        row = dict(zip(keys, (*record[1:], "platform-team"), strict=True))
        return [json.dumps(row) if syntax == "ndjson" else ",".join(map(str, row.values()))]

    for seed in range(60):
        known, majority = records(random.Random(f"{syntax}{seed}"))
        text = printed(known, "zone {}" + ",,," * (syntax == "csv"), write)
        output = shown((",".join(keys) + "\n") * (syntax == "csv") + text)
        claims, count = read_records(output, keys)
        check(known, majority, claims, output)
        assert count == len(known), output
        folded += "more r" in output
    assert folded > 20
