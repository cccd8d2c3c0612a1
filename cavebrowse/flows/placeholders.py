"""`{name}` stands for a parameter's value, and a doubled brace for a brace."""

import re
from collections.abc import Callable, Mapping
from urllib.parse import quote, quote_plus

from cavebase.errors import UsageError

NAME = re.compile(r"[^\W\d]\w{0,63}")
_PLACEHOLDER = re.compile(rf"\{{\{{|\}}\}}|\{{({NAME.pattern})\}}")
_SHORTEST_PART = 3  # a shorter value stands only for a whole text


def read_pairs(pairs: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, equals, value in (pair.partition("=") for pair in pairs):
        if not (equals and NAME.fullmatch(name)):
            raise UsageError("a param is not NAME=VALUE; name it with letters, digits and _")
        if values.setdefault(name, value) != value:
            raise UsageError(f"the param {name} is given twice; keep one")
    return values


def names_in(template: str) -> set[str]:
    return {name for name in _PLACEHOLDER.findall(template) if name}


def filled(template: str, values: Mapping[str, str]) -> str:
    """In one pass, so that a value is never read as a template."""
    return _PLACEHOLDER.sub(lambda m: values[m[1]] if m[1] else m[0][0], template)


def filled_url(template: str, values: Mapping[str, str]) -> str:
    """A value cannot add a folder or a parameter. One that starts the URL is taken as it is."""

    def part(found: re.Match[str]) -> str:
        value = values[found[1]] if found[1] else found[0][0]
        if found[1] and found.start() and not value.strip(".") and value:
            raise UsageError(f"{found[1]} is only dots, which a URL cannot hold; give another")
        return quote(value, safe="") if found[1] and found.start() else value

    return _PLACEHOLDER.sub(part, template)


def pieces(template: str) -> list[tuple[str, bool]]:
    """Each literal text or parameter's name, and whether it is a name."""
    found, at = [], 0
    for match in _PLACEHOLDER.finditer(template):
        found += [(template[at : match.start()], False), (match[1] or match[0][0], bool(match[1]))]
        at = match.end()
    return [piece for piece in (*found, (template[at:], False)) if piece[0]]


def template_of(text: str, values: Mapping[str, str], *, is_a_url: bool = False) -> str:
    """The text with a placeholder wherever a value stands in it as whole words."""
    spellings: list[Callable[[str], str]] = [str]
    spellings += [lambda value: quote(value, safe=""), quote_plus] * is_a_url
    names = {spell(v): name for name, v in values.items() for spell in spellings if v}
    if text in names:
        return f"{{{names[text]}}}"
    parts = [re.escape(v) for v in sorted(names, key=len)[::-1] if len(v) >= _SHORTEST_PART]
    parts += [rf"(?<=[/=]){re.escape(v)}(?=[/&?#]|$)" for v in names] * is_a_url
    pattern = r"[{}]" + "".join(rf"|(?<![\w-]){part}(?![\w-])" for part in parts)
    return re.sub(pattern, lambda m: f"{{{names[m[0]]}}}" if m[0] in names else m[0] * 2, text)
