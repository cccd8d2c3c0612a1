"""Says what a shortened document has lost or made up, section by section."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from markdown_it.token import Token

from cavebrowse.agents import front_matter
from cavebrowse.agents.memory_files.markdown import PARSER, opens_section

Fact = tuple[str, str]  # its kind and its text

_URL = re.compile(r"(?:[a-z][a-z0-9+.-]*://|www\.|mailto:).+", re.IGNORECASE)
_PATH = re.compile(r".*[/\\].*|[\w@*-]*\.[A-Za-z_][\w.*-]*|(?:Make|Docker|Just|Gem)file")
_IDENTIFIER = re.compile(r"--?[A-Za-z][\w=-]*|[$@]\w+|(?=.*_)\w+|[a-z]+[A-Z]\w*")
_ABBREVIATIONS = ("e.g", "i.e", "and/or")
_NUMBER = re.compile(
    r"(?:[<>≤≥]=? ?)?(?:(?<!\w)[-+−$€£])?\d+(?:[.,:]\d+)*"
    r"(?: ?%| ?(?:[kmgt]i?b|ms)\b|[a-z]+)?"
    r"|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|twice|hundred|thousand)\b"
)
# Chinese and Japanese have no spaces, so there each character is a word.
_WORD = re.compile(r"ない|ません|[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:'\w+)*|[.!?;](?!\S)")
_NEGATIONS = frozenset(
    """not no never none nor neither nothing nobody nowhere cannot without avoid
    nicht kein keine keinen nie niemals ohne pas jamais aucun sans nunca sin ningún não sem non mai
    niet geen nooit не нет нельзя никогда без
    不 没 沒 無 无 勿 别 別 禁 非 未 ない ません""".split()
)
_LIMITS = frozenset("only unless except".split())
_EMPTY_WORDS = frozenset("a an the to be ever any do 要".split())
_STEM = 4


class Fault(NamedTuple):
    section: int | None  # None if it is about the whole document
    text: str


def faults(original: str, shortened: str) -> list[Fault]:
    """Empty if `shortened` may replace `original`."""
    (head, body), (new_head, new_body) = map(front_matter.split, (original, shortened))
    found = [Fault(None, "changed the front matter")] if head != new_head else []
    (outline, sections), (new_outline, new_sections) = _read(body), _read(new_body)
    found += [Fault(None, text) for text in _differences(outline, new_outline)]
    if found:
        return found
    for at, (old, new) in enumerate(zip(sections, new_sections, strict=True)):
        found += [Fault(at, text) for text in _differences(old, new)]
    return found


def same_facts(paragraph: str, shortened: str) -> bool:
    old, new = (list(_facts(PARSER.parseInline(text)[0])) for text in (paragraph, shortened))
    return old == new


def _read(body: str) -> tuple[list[Fact], list[list[Fact]]]:
    """The headings and link definitions, and the facts under each heading."""
    env: dict[str, Any] = {}
    tokens = PARSER.parse(body, env)
    outline: list[Fact] = []
    sections: list[list[Fact]] = [[]]
    with_prose: set[int] = set()
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            marks = "> " * token.level + "#" * int(token.tag[1])
            outline.append(("heading", f"{marks} {tokens[at + 1].content}"))
        elif token.type == "paragraph_open":
            with_prose.add(len(sections) - 1)
        if opens_section(token):
            sections.append([])
        sections[-1] += _facts(token)
    for at in with_prose:
        sections[at].append(("a section's prose", ""))
    links = env.get("references", {})
    outline += [("link", f"[{name}]: {links[name]['href']}") for name in sorted(links)]
    return outline, sections


def _facts(token: Token) -> Iterator[Fact]:
    if token.type in ("fence", "code_block"):
        yield "code block", f"{token.info}\n{token.content}"
    elif token.type == "html_block":
        yield "HTML", token.content.strip()
    elif token.type == "list_item_open":
        yield "list item", token.info
    elif token.type == "tr_open":
        yield "table row", ""
    elif token.type == "inline":
        yield from _inline_facts(token.children or [])


def _inline_facts(children: list[Token]) -> Iterator[Fact]:
    prose = []
    for child in children:
        if child.type == "code_inline":
            yield "inline code", child.content
            prose.append(" code ")
        elif child.type == "html_inline":
            yield "HTML", child.content
        elif child.type in ("link_open", "image"):
            yield "URL", str(child.attrs.get("href") or child.attrs.get("src"))
        else:
            prose.append(" " if child.type.endswith("break") else child.content)
    text = "".join(prose).replace("’", "'")
    yield from _names(text)
    yield from (("number", number.replace(" ", "")) for number in _NUMBER.findall(text.lower()))
    yield from _negations(_WORD.findall(text.lower()))


def _names(text: str) -> Iterator[Fact]:
    for word in re.split(r"[\s\u3000-\u9fff\uff01-\uff1f]+", text):
        word = word.lstrip("([\"'“").rstrip(".,;:!?)]\"'”")
        for kind, pattern in (("URL", _URL), ("path", _PATH), ("identifier", _IDENTIFIER)):
            if pattern.fullmatch(word) and word.lower() not in _ABBREVIATIONS:
                yield kind, word
                break


def _negations(words: list[str]) -> Iterator[Fact]:
    """Each with the start of the word that it negates, so that it cannot move to another rule."""
    words = [word for word in words if word not in _EMPTY_WORDS]
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in _LIMITS:
            yield "limit", word
        elif word in _NEGATIONS or word.endswith("n't"):
            yield "negation before", following[:_STEM] if following[:1].isalnum() else "the end"


def _differences(old: list[Fact], new: list[Fact]) -> list[str]:
    before, after = Counter(old), Counter(new)
    found = [*_listed("lost", before - after), *_listed("added", after - before)]
    if not found and _ordered(old) != _ordered(new):
        return ["changed the order of headings, code or numbers"]
    return found


def _ordered(facts: list[Fact]) -> list[Fact]:
    """A rule to use `a` and not `b` has the same parts as its opposite."""
    return [fact for fact in facts if fact[0] in ("heading", "code block", "inline code", "number")]


def _listed(verb: str, facts: Iterable[Fact]) -> list[str]:
    return [f"{verb} {kind}" + (f" {text[:120]!r}" if text else "") for kind, text in facts]
