"""A parser for the view, written from docs/reference/view.md and sharing no code with the printer."""

import json
import re
from typing import NamedTuple

STRING = r'"(?:\\.|[^"\\\x00-\x1f])*"'
CONTAINERS = """dialog alertdialog alert status table grid treegrid banner navigation complementary
contentinfo main search iframe log tooltip tablist menu menubar tree blockquote form region group
radiogroup toolbar tabpanel list feed application""".split()
TOKEN = re.compile(
    rf"""\ ?(?:
      (?P<fold>\[\d+\]\ [a-z]+(?:\ {STRING})?\ \{{\d+\ [a-z]+\}})
    | (?P<control>\[(?P<uid>\d+)\]\ (?P<role>[\w-]+)\ (?P<name>{STRING})(?:\ =\ (?P<value>{STRING}))?
        (?:\ \{{(?P<states>[a-z,]+)\}})?(?:\ error\ {STRING})?(?:\ options\ \[(?:{STRING},?)+\])?
        (?:\ url\ {STRING})?)
    | (?P<options>options\ \[(?:{STRING},?)+\])
    | (?P<picture>(?:img|canvas|video|audio|math|iframe|progressbar|meter)\ {STRING}(?:\ =\ {STRING})?)
    | (?P<bar>\|)
    | (?P<quoted>{STRING})
    | (?P<bare>(?:(?!\ ?\[\d+\]\ |\ ?\||\ ?[a-z]+\ ")[^"\x00-\x1f\x7f-\x9f])+)
    )""",
    re.VERBOSE,
)


class Parsed(NamedTuple):
    depth: int
    kind: str  # page, last, container, code, heading or text
    tokens: list  # (kind, text), or ("control", uid, role, name, value, states)


def parse(view):
    first, *lines, last = view.removesuffix("\n").split("\n")
    assert re.fullmatch(rf"page {STRING}( \S+)?( \{{HTTP \d+\}})?", first), first
    assert re.fullmatch(r"\(.*\)", last), last
    return [parse_line(line) for line in lines]


def parse_line(line):
    text = line.lstrip(" ")
    depth = len(line) - len(text)
    assert not text.startswith(("(", "+ ", "- ", "~ ")), line
    if re.fullmatch(rf"({'|'.join(CONTAINERS)})( {STRING})?", text):
        return Parsed(depth, "container", [("role", text.split()[0])])
    if text.startswith("`"):
        return Parsed(
            depth, "code", [("text", json.loads(text[1:]) if text[1:2] == '"' else text[2:])]
        )
    heading = re.match(r"#{1,6} ", text)
    at, tokens = heading.end() if heading else 0, []
    while at < len(text):
        match = TOKEN.match(text, at)
        assert match, f"cannot parse {text[at:]!r} in {line!r}"
        tokens.append(_token(match))
        at = match.end()
    return Parsed(depth, "heading" if heading else "text", tokens)


def _token(match):
    if match["control"]:
        name, value = (json.loads(match[part] or '""') for part in ("name", "value"))
        return "control", int(match["uid"]), match["role"], name, value, match["states"] or ""
    if match["quoted"] or match["bare"]:
        return "text", json.loads(match["quoted"]) if match["quoted"] else match["bare"]
    return match.lastgroup, match[match.lastgroup]


def shape(view):
    """The structure alone, without any of the page's words."""
    return [
        (line.depth, line.kind, [t[:3] + t[5:] if t[0] == "control" else t[0] for t in line.tokens])
        for line in parse(view)
    ]


def folds(view):
    return [
        int(token[1][1:].partition("]")[0])
        for line in parse(view)
        for token in line.tokens
        if token[0] == "fold"
    ]
