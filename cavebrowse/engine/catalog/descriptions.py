"""What may go of a description or a title.

No wording tells a side effect or a unit from a boast, so every sentence stays.
"""

import re

_EXAMPLE = re.compile(r"(?<!\s)\s*+<example>(?:(?!<example>).)*?</example>", re.DOTALL)
_LINE_END = re.compile(r"(?<![ \t])[ \t]*+\r?\n(?:[ \t]*+\r?\n)*+")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+|[^\w\s.,:-]")


def adds_words(title: str, known: str) -> bool:
    """A title "User Id" adds none to userId, and "Amount in cents" adds two to amount."""
    return not _words(title) <= _words(known)


def _words(text: str) -> set[str]:
    return set(map(str.lower, _WORD.findall(text)))


def shorten(description: str) -> str:
    first = _EXAMPLE.search(description) if "<example>" in description else None
    if first:
        description = description[: first.end()] + _EXAMPLE.sub("", description[first.end() :])
    return description if "```" in description else _LINE_END.sub("\n", description).strip()
