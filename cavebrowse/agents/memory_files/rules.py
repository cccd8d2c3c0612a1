"""Shortens English by rule: wordy phrases, filler, articles, and what is only layout."""

import re
from collections.abc import Callable
from itertools import pairwise

from cavebrowse.agents import front_matter
from cavebrowse.agents.memory_files.markdown import PARSER, lines_of
from cavebrowse.agents.memory_files.validator import same_facts

_SHORTER = {
    "in order to": "to",
    "so as to": "to",
    "due to the fact that": "because",
    "for the reason that": "because",
    "in spite of the fact that": "although",
    "despite the fact that": "although",
    "in the event that": "if",
    "in cases where": "when",
    "at this point in time": "now",
    "at all times": "always",
    "on a regular basis": "regularly",
    "for the purpose of": "for",
    "with regard to": "about",
    "prior to": "before",
    "subsequent to": "after",
    "is able to": "can",
    "are able to": "can",
    "has the ability to": "can",
    "have the ability to": "can",
    "make use of": "use",
    "makes use of": "uses",
    "take a look at": "see",
    "a large number of": "many",
    "each and every": "every",
    "all of the": "all",
    "make sure that": "ensure",
    "ensure that": "ensure",
    "do not": "don't",
    "does not": "doesn't",
    "will not": "won't",
}
# These go only at the start of a sentence, where the imperative that is left says the same.
_OPENERS = (
    r"(?:it is|it's) (?:very |really )?important (?:to note that|to remember that|that you|to)",
    r"(?:it should be noted|it is worth noting|keep in mind|bear in mind|be aware|note) that",
    r"(?:make sure|be sure|remember) to",
    r"(?:make sure|ensure)(?: that)? you(?= always| never| run| use)",
    r"you (?:should|must|need to)(?= always| never)",
    r"(?:basically|essentially|of course|as you know|needless to say),",
)
_FILLER = "please|kindly|basically|actually|simply"
_NEEDS_ITS_ARTICLE = (
    "few|little|lot|number|couple|bit|while|most|least|more|less|only|other|rest|same|following"
    "|day|week|month|year|hour|minute|second|time|and|or|is|to|in|of|if|then|vs|with|as|for"
)

# Code, links, HTML, quotations and formulas are matched first, and put back as they were.
_VERBATIM = (
    r"(?<!`)(?P<ticks>`++)(?s:.*?)(?<!`)(?P=ticks)(?!`)|\[[^\[\]]*\](?:\([^()]*\))?|<[^<>]*>"
    r"""|"[^"]*"|“[^“”]*”|(?<!\w)'[^']*'(?!\w)|\$[^$\n]*\$"""
)
_WORD_START = r"(?<![^\s(])"
_MARKERS = r"^[ \t>]*+(?:(?:[-*+]|\d+[.)]) ++)?"
_LINE_START = rf"(?P<lead>{_MARKERS})"
_SENTENCE_START = rf"(?P<lead>{_MARKERS}|(?<=[.!?:]) )"
_WARNING = r"[^*]{0,40}?\b(?i:important|critical|warning|caution|never|always|must|not?|don't)\b"
_THEN_A_WORD = r" (?=[^\W\d_]|`(?!``)|\*\*\w)"
_NO_IDIOM = rf"{_THEN_A_WORD}(?!(?:{_NEEDS_ITS_ARTICLE})\b)"
_ENGLISH = re.compile(r"\b(?:the|and|with|that|this|should|must|when|before|you|from)\b", re.I)
_SMALL_WORD = re.compile(
    r"(?<= )(?:the|an?|and|or|but|so|that|which|when|if|of|to|in|on|by|for|with|as|is|are|be|it)\s"
)


def _rule(pattern: str, replace: Callable[[re.Match[str]], str]) -> Callable[[str], str]:
    compiled = re.compile(f"(?P<verbatim>{_VERBATIM})|{pattern}")
    return lambda text: compiled.sub(lambda found: found["verbatim"] or replace(found), text)


def _shorter_phrase(found: re.Match[str]) -> str:
    if any(word.isupper() for word in found[0].split()):  # as in "do NOT"
        return found[0]
    shorter = _SHORTER[found[0].lower()]
    return shorter.capitalize() if found[0][0].isupper() else shorter


def _lead(found: re.Match[str]) -> str:
    """The next word keeps its case, since it may be the name of a program."""
    return found["lead"]


def _space_in_prose(found: re.Match[str]) -> str:
    """A long line that breaks in mid-sentence was wrapped, unless it is a command or a path."""
    return " " if len(_SMALL_WORD.findall(found["line"])) > 1 else found[0]


_drop_openers = _rule(
    rf"{_SENTENCE_START}(?:(?i:{'|'.join((*_OPENERS, _FILLER))}){_THEN_A_WORD})+", _lead
)
_drop_filler = _rule(rf"{_WORD_START}(?:{_FILLER}){_THEN_A_WORD}", lambda _: "")
_shorten_phrases = _rule(rf"{_WORD_START}(?ai:{'|'.join(_SHORTER)})(?=\s+\S|[,.])", _shorter_phrase)
_drop_first_article = _rule(rf"{_SENTENCE_START}(?:The|An?){_NO_IDIOM}(?![A-Z])", _lead)
_drop_articles = _rule(rf"{_WORD_START}(?:the|an?){_NO_IDIOM}", lambda _: "")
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
    is_english = _ENGLISH.search(text)  # "a" and "an" are other words in other languages
    text = _shorten_phrases(_drop_filler(_drop_openers(_unbold_label(_unwrap(text)))))
    return _drop_articles(_drop_first_article(text)) if is_english else text
