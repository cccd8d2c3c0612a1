"""Shortens English by rule: a few wordy phrases, and what is only layout.

A rule must hold in every sentence. So articles, adverbs and "in order to" within a sentence stay:
"column a", "respond kindly" and "keep them in order to match" need theirs.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from cavebrowse.agents import front_matter
from cavebrowse.agents.memory_files.markdown import PARSER, lines_of
from cavebrowse.agents.memory_files.validator import same_facts

_SHORTER = {
    "due to the fact that": "because",
    "in spite of the fact that": "although",
    "despite the fact that": "although",
    "at this point in time": "now",
    "on a regular basis": "regularly",
    "is able to": "can",
    "are able to": "can",
    "each and every": "every",
}
_SHORTER_OPENINGS = {"In order to": "To", "Prior to": "Before", "With regard to": "About"}
_VERBS = (
    "add|always|ask|avoid|check|commit|create|do not|don't|follow|include|keep|never|read|remove"
    "|run|see|update|use|write"
)
# These go only at the start of a sentence, where what is left says the same.
_OPENERS = (
    r"It (?:should be noted|is worth noting) that|(?:Keep|Bear) in mind that",
    r"(?:Basically|Of course|As you know|Needless to say),",
    rf"(?:Please|(?:Please make|Make|Be) sure to|Remember to)(?= (?:{_VERBS}) )",
    r"You must(?= always | never )",
)

# Code, links, HTML, quotations and formulas are matched first, and put back as they were.
_VERBATIM = (
    r"(?<!`)(?P<ticks>`++)(?s:.*?)(?<!`)(?P=ticks)(?!`)|\[[^\[\]]*\](?:\([^()]*\))?|<[^<>]*>"
    r"""|"[^"]*"|“[^“”]*”|(?<!\w)'[^']*'(?!\w)|\$[^$\n]*\$"""
)
_WORD_START = r"(?<![^\s(])"
_MARKERS = r"^[ \t>]*+(?:(?:[-*+]|\d+[.)]) ++)?"
_LINE_START = rf"(?P<lead>{_MARKERS})"
_SENTENCE_START = rf"(?P<lead>{_MARKERS}|(?<=[.!?]) )"
_WARNING = r"[^*]{0,40}?\b(?i:important|critical|warning|caution|never|always|must|not?|don't)\b"
_THEN_A_WORD = r" (?=[^\W\d_]|`(?!``)|\*\*\w)"
_SMALL_WORD = re.compile(
    r"(?<= )(?:the|an?|and|or|but|so|that|which|when|if|of|to|in|on|by|for|with|as|is|are|be|it)\s"
)


def _rule(pattern: str, replace: Callable[[re.Match[str]], str]) -> Callable[[str], str]:
    compiled = re.compile(f"(?P<verbatim>{_VERBATIM})|{pattern}")
    return lambda text: compiled.sub(lambda found: found["verbatim"] or replace(found), text)


def _shorter_phrase(found: re.Match[str]) -> str:
    if any(word.isupper() for word in found[0].split()):  # the writer's emphasis
        return found[0]
    shorter = _SHORTER[found[0].lower()]
    return shorter.capitalize() if found[0][0].isupper() else shorter


def _lead(found: re.Match[str]) -> str:
    """The next word keeps its case, since it may be the name of a program."""
    return found["lead"]


def _space_in_prose(found: re.Match[str]) -> str:
    """A long line that breaks in mid-sentence was wrapped, unless it is a command or a path."""
    return " " if len(_SMALL_WORD.findall(found["line"])) > 1 else found[0]


_drop_openers = _rule(rf"{_SENTENCE_START}(?:{'|'.join(_OPENERS)}){_THEN_A_WORD}", _lead)
_shorten_openings = _rule(
    rf"{_SENTENCE_START}(?P<opening>{'|'.join(_SHORTER_OPENINGS)})(?= \S)",
    lambda found: found["lead"] + _SHORTER_OPENINGS[found["opening"]],
)
_shorten_phrases = _rule(rf"{_WORD_START}(?ai:{'|'.join(_SHORTER)})(?=\s+\S|[,.])", _shorter_phrase)
_unwrap = _rule(
    r"(?<=(?P<line>[^\r\n]{50})[\w,;`)])(?:\r\n?|\n)[ \t>]*+(?=[a-z(]|`(?!``))(?![a-z][.)] )",
    _space_in_prose,
)
_unbold_label = _rule(
    rf"{_LINE_START}\*\*(?!{_WARNING})(?P<label>[^\W_][\w /&()-]{{0,40}}?)(?::\*\*|\*\*:)(?=\s)",
    lambda found: f"{found['lead']}{found['label']}:",
)
_unpad_cells = _rule(r"(?<=\S) {2,}+(?=\|)|(?<=\|) {2,}", lambda _: " ")


def shorten(text: str) -> str:
    """Only paragraphs and tables change, and the lines that are left keep their ends."""
    head, body = front_matter.split(text)
    lines = lines_of(body)
    # From the end, as a paragraph may lose lines.
    for token, following in reversed(list(pairwise(PARSER.parse(body)))):
        start, end = token.map or (0, 0)
        if token.type == "paragraph_open" and _is_safe(following.content):
            lines[start:end] = [_paragraph("".join(lines[start:end]))]
        elif token.type == "table_open":
            lines[start + 1] = re.sub(r"-{4,}", "---", lines[start + 1])
            lines[start:end] = map(_unpad_cells, lines[start:end])
    return head + "".join(lines)


def _is_safe(paragraph: str) -> bool:
    shorter = _paragraph(paragraph)
    return shorter != paragraph and same_facts(paragraph, shorter)


def _paragraph(text: str) -> str:
    return _shorten_phrases(_shorten_openings(_drop_openers(_unbold_label(_unwrap(text)))))
