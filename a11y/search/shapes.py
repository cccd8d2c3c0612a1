"""Matches that share no word with the query: values known by their form, and roles."""

import re
from collections.abc import Callable

from a11y.lines.line import words_of
from a11y.render.priority import is_notice
from a11y.search.index import Index
from a11y.search.matching import Match, Matches, merged
from a11y.search.passages import Passage
from a11y.tree import roles
from a11y.tree.node import Node

_MONTHS = """
    jan(uary?|vier|eiro|uari)? feb(ruary?|rero|braio|ruari)? fev(rier|ereiro)? enero gennaio
    mar(ch|z|s|zo|co|et)? maart apr(ile?)? avr(il)? abr(il)? ma[iy]o? mei maggio jun(e|i|h?io|ho)?
    juin giugno jul(y|i|io|ho)? juil(let)? luglio aug(ust(us)?)? aout agosto agustus sept?
    sep?t[ti]?emb(er|re|ro) o[ck]t(ob(er|re)|ubre)? ottobre outubro nov(i?emb(er|re|ro))?
    de[czs](emb(er|re|ro))? dici?embre
    (янв|фев|мар|апр|мая|июн|июл|авг|сен|окт|ноя|дек)[а-я]{0,5}"""
_MONTH = f"({'|'.join(_MONTHS.split())})"
_UNIT_OF_TIME = (
    r"(?:(?:sec|second|min|minute|minuten|minuto|minuti|h|hr|hour|day|night|week|month|year|yr"
    r"|stunden?|tagen?|werktagen?|wochen?|monaten?|jahren?|heure|jour|semaine|mois|an|hora|dia"
    r"|semana|mese?|ano|ore|giorni|anni|uur|dagen|минут\w*|час\w*|дн\w+|лет)s?\b"
    r"|分钟|分間|小时|時間|天|日間|週間|个月|[かヶカ]月|年間|시간)"
)
_CURRENCY = r"usd|eur|gbp|chf|cad|aud|jpy|cny|inr|brl|sek|nok|dkk|pln|rp|rs"
_STREET = (
    r"street|st|avenue|ave|road|rd|boulevard|blvd|drive|dr|lane|ln|way|place|plaza|square|court"
    r"|parkway|pkwy|highway|hwy|suite"
)
_WEEKDAY = r"mon|tue|wed|thu|fri|sat|sun|mo|di|lun|mar|seg|sam|sab|dom"

# Keyed by the first word of a group of synonyms. They are matched against folded text.
_VALUES = {
    "price": rf"[$€£¥₹₽₩₺]\s?\d[\d.,]*|\b(?:{_CURRENCY})\.? ?\d[\d.,]*"
    rf"|\d[\d.,]{{0,12}}[\s-]?(?:[$€£¥₹₽₩₺円元원]|万[円元]"
    rf"|(?:{_CURRENCY}|euros?|dollars?|kr|zl|kc|руб)\b)",
    "date": rf"\b\d{{1,2}}(?:st|nd|rd|th|er|\.)? (?:de |of )?{_MONTH}\b(?:\.?,? (?:de )?\d{{4}})?"
    rf"|\b{_MONTH}\.? \d{{1,2}}(?:st|nd|rd|th)?\b(?:,? \d{{4}})?"
    r"|(?<!\d)(?:\d{4}[-/.] ?\d\d?[-/.] ?\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)?\d\d)(?!\d)"
    r"|(?:\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일]|\d\d?/\d\d? ?\(\w\)",
    "rough date": rf"\b\d+ {_UNIT_OF_TIME} ago\b|\b(?:vor|il y a|hace) \d+ {_UNIT_OF_TIME}"
    rf"|\b(?:in|since|of|by|until|next|last|early|late|im|seit|en|depuis|em|nel) "
    rf"(?:{_MONTH}|1[5-9]\d\d|20\d\d)\b|\d{{4}} ?[年년]"
    r"|\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|yester|to)day|tomorrow)\b",
    "year": r"(?<![\d.,])(?:1\d|20)\d\d(?![.,]?\d)",
    "time": r"(?<![\d:])\d\d?(?:[:h]\d\d(?: ?[ap]\.?m\b)?| ?[ap]\.?m\b| uhr|[時时点]\d*)",
    "opening hours": rf"\b(?:{_WEEKDAY})[a-z]*\b[^\d]{{0,25}}\d\d?(?:[:.h]\d\d| ?[ap]\.?m|h\b)"
    r"|\d\d?(?:[:.h]\d\d| ?[ap]\.?m\.?|h){1,2} ?(?:[-/~〜a]|to|bis)"
    r" ?\d\d?(?:[:.h]\d\d| ?[ap]\.?m|h)",
    "duration": rf"(?:\d{{1,4}}|\b(?:an?|one|two|three|four|five|six))[ -]?(?:business |working )?"
    rf"{_UNIT_OF_TIME}|\b(?:hourly|daily|weekly|monthly|yearly|overnight|same.day)\b",
    "phone": r"(?<![\d.,/-])(?:\+\d[\d ().-]{7,16}\d|(?:1[ .-])?\(?\d{3}\)?[ .-] ?\d{3}[ .-]\d{4}"
    r"|\(?0\d{1,4}\)?(?:[ ./-]{1,3}\d{2,8}){2,4}(?<=\d{3})|0\d(?:[ .]\d\d){4}"
    r"|0\d{2,4}[ /-]+\d{5,8})(?!\d)",
    "email": r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.]+",
    "address": rf"\b\d{{1,6}},? (?:[a-z0-9.']+ ){{1,4}}(?:{_STREET})\b|, [a-z]{{2}},? \d{{5}}\b"
    r"|\b\d{1,4},? (?:rue|avenue|boulevard|place|chemin)\b|\bp\.? ?o\.? box \d+|〒 ?\d{3}"
    r"|(?:strasse|str\.|weg|platz|allee|gasse|straat|laan|gatan) \d+"
    r"|\b(?:calle|avenida|rua|via|piazza|ul\.|ул\.) [\w .]{3,30},? \d+"
    r"|\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}\b|[市区區].{1,12}(?:\d+号|丁目)",
    "rating": r"\b\d(?:[.,]\d+)? ?(?:/ ?(?:5|10)\b|(?:out of|von|sur|de|su) (?:5|10)\b|stars?\b)"
    r"|★+",
    "author": r"^(?:(?:written|posted|published|story)\b.{0,40}?\s)?"
    r"(?:by|von|par|por|di|door|oleh):?\s\w+(?: \w+)?",
    "percent": r"\d[\d.,]{0,8} ?(?:%|percent|per cent)",
    "size": r"\d[\d.,]{0,8} ?(?:(?:[mck]?m|inch|inches|ft|feet|sq|[kmgt]b)2?\b|[x×] ?\d)",
    "weight": r"\d[\d.,]{0,8} ?(?:[mk]?g|grams?|lbs?|pounds?|oz|ounces?|tons?|tonnes?)\b",
    "age": r"\b\d{1,3}[ -](?:(?:years?|months?)[ -]old|jahre alt|jahrig|ans\b|anos\b|anni\b)"
    r"|\baged? \d{1,3}\b|\d ?[岁歲歳세]",
    "speed": r"\d ?(?:mph|kph|km/h|m/s|knots|rpm|[kmg]hz|[kmg]bps|[kmg](?:b|bit)/s)\b",
    "distance": r"\d[ -]?(?:km|kilomet(?:er|re)s?|mi|miles?|met(?:er|re)s?)\b(?!/)|\d ?公里",
    "temperature": r"\d ?(?:°|degrees|grad\b|度)",
    "version": r"\bv?\d+\.\d+\.\d+\b|\bv\d+(?:\.\d+)*",
    "how many": r"\b\d[\d.,]*|\b(?:two|three|four|five|six|seven|eight|nine|ten|dozen|hundred"
    r"|thousand|million|billion)s?\b",
}
_PATTERNS = {name: re.compile(pattern, re.MULTILINE) for name, pattern in _VALUES.items()}
# Where a meaning is not just the pattern of its name: its patterns, and how surely each answers.
_FORMS: dict[str, dict[str, float]] = {
    "contact": {"phone": 1, "email": 1},
    "date": {"date": 1, "rough date": 0.6, "year": 0.6},
    "discount": {"percent": 1},
    "time": {"time": 1, "duration": 1},
}

_ROLES = {
    "text field": roles.FIELDS,
    "button": {"button"},
    "link": {"link"},
    "checkbox": {"checkbox", "switch", "menuitemcheckbox"},
    "radio button": {"radio", "radiogroup"},
    "dropdown": {"combobox", "listbox"},
    "slider": {"slider"},
    "tab": {"tab"},
    "image": {"img"},
    "video": {"video"},
    "table": roles.TABLES,
    "dialog": roles.DIALOGS,
    "form": roles.INPUTS | {"form"},
    "menu": {"navigation", "menu", "menubar"},
    "footer": {"contentinfo"},
    "sidebar": {"complementary"},
    "search": {"searchbox", "search"},
}
_PERSON = re.compile(r"(?:[Bb]y ?)?([^\W\d]+(?:[ '-][^\W\d]+\.?){1,3})")
_BYLINE_REACH = range(-3, 8)
_FIELD_REACH = 3  # passages from a form's last field to its button


def shaped(index: Index, meaning: str) -> Matches:
    """The passages that are, or hold, the kind of thing that a group of synonyms names."""
    if meaning in _ROLES:
        return _where(index, lambda p: any(node.role in _ROLES[meaning] for node in p.nodes))
    if meaning in _TESTS:
        return _where(index, lambda passage: _TESTS[meaning](index, passage))
    if not is_value(meaning):
        return {}
    forms = _FORMS.get(meaning, {meaning: 1})
    found = merged(*((strength, values(index, name)) for name, strength in forms.items()))
    return _where(index, lambda p: is_byline(index, p)) | found if meaning == "author" else found


def is_value(meaning: str) -> bool:
    return meaning in _PATTERNS or meaning in _FORMS


def is_role(meaning: str) -> bool:
    """Whether it says what an element is, and not what it is for."""
    return meaning in _ROLES and meaning != "search"


def values(index: Index, name: str) -> Matches:
    search = _PATTERNS[name].search
    found = ((passage.at, search(passage.text)) for passage in index.passages)
    return {at: Match(1, match[0], len(match[0])) for at, match in found if match}


def is_byline(index: Index, passage: Passage) -> bool:
    """A person's name next to the headline is the author's, whether or not it says so."""
    if passage.at - index.headline not in _BYLINE_REACH or passage.line.kind == "heading":
        return False
    names = [_PERSON.fullmatch(words_of(part)) for part in passage.parts]
    return any(name and (name[1].istitle() or name[1].isupper()) for name in names)


def submits(index: Index, passage: Passage) -> bool:
    """A form's button follows its fields, whatever it is called."""
    if not any(control.role == "button" for control in passage.controls):
        return False
    before = index.passages[max(0, passage.at - _FIELD_REACH) : passage.at + 1]
    return any(_is_filled_in(control) for each in before for control in each.controls)


def reports_error(index: Index, passage: Passage) -> bool:
    if is_notice(passage.line):
        return True
    return any(n.error or "invalid" in n.states or n.role == "alert" for n in passage.nodes)


def is_heading(index: Index, passage: Passage) -> bool:
    return passage.line.kind == "heading"


def is_headline(index: Index, passage: Passage) -> bool:
    return passage.at == index.headline and is_heading(index, passage)


def opens_the_text(index: Index, passage: Passage) -> bool:
    return passage.line is index.opening


def is_code(index: Index, passage: Passage) -> bool:
    return passage.line.kind == "code"


_TESTS = {
    "submit": submits,
    "error": reports_error,
    "heading": is_heading,
    "title": is_headline,
    "summary": opens_the_text,
    "example": is_code,
}


def _is_filled_in(control: Node) -> bool:
    return control.role in roles.INPUTS and control.role != "searchbox"


def _where(index: Index, test: Callable[[Passage], bool]) -> Matches:
    return {passage.at: Match(1, "", 0) for passage in index.passages if test(passage)}
