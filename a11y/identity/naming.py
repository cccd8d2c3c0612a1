"""Whether a text names a record in full. A replay, which nobody watches, settles for no less."""

import re

from a11y.identity.facts import phrases, pieces
from a11y.identity.names import plain
from a11y.identity.records import SERIAL, Record

_DIGITS = re.compile(r"\d+")


def names_a_record(text: str, record: Record) -> bool:
    """ "Report" is not "Report (copy)", unless most rows have such an addition."""
    facts, wanted = record.facts, plain(text)
    if _is_a_mention(text, facts.texts):
        return False
    if any(wanted == plain(each) for each in (*facts.phrases, *facts.values, *facts.buttons)):
        return True
    others = [row.phrases for row in record.peers.rows if row is not facts]
    if not others:
        return names_a_block(text, list(facts.phrases))
    for at, phrase in enumerate(facts.phrases):
        if wanted in map(plain, pieces(phrase)):
            column = [row[at] for row in others if len(row) == len(facts.phrases)]
            if 2 * sum(len(pieces(each)) > 1 for each in column) > len(column):
                return True
    return False


def names_a_block(text: str, texts: list[str]) -> bool:
    """With no rows to compare, only a code is a name by itself, as in "TK-20 - Printer jams"."""
    wanted, said = plain(text), [phrase for each in texts for phrase in phrases(each)]
    if wanted in map(plain, (*texts, *said)):
        return not _is_a_mention(text, tuple(said))
    leads = [pieces(each)[:1] for each in said if "(" not in each]
    return bool(SERIAL.fullmatch(text)) and (text,) in leads


def _is_a_mention(text: str, texts: tuple[str, ...]) -> bool:
    """A row's own number is the first of its kind. A later one is a parent or a duplicate."""
    if not SERIAL.fullmatch(text.upper()):
        return False
    shape = _DIGITS.sub("0", plain(text))
    first = next((each for each in map(plain, texts) if _DIGITS.sub("0", each) == shape), None)
    return first not in (None, plain(text))
