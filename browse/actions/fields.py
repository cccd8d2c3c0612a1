"""Reading a field back, and judging what it holds."""

from contextlib import suppress
from typing import Any

from browse.actions import sameness
from browse.actions.actionability import Aimed, Stage
from browse.errors import ProtocolError
from cavebase.text import quote, shorten

Field = dict[str, Any]  # see cave.field in js/fields.js

LINES_IN_VIEW = 10  # a code editor draws only the lines near its viewport


async def read_back(stage: Stage, aimed: Aimed) -> tuple[Aimed, Field] | None:
    with suppress(ProtocolError):
        field: Field = await aimed.element.run("field")
        if field["connected"]:
            return aimed, field
        if now := await stage.follow(aimed):
            return now, await now.element.run("field")
    stage.note("the page replaced the field, so its text was not read back")
    return None


def holds(field: Field, wanted: str) -> bool:
    got = field["text"]
    if field["kind"] not in ("rich", "code"):
        return bool(got == wanted)
    shown, meant = squeezed(got), squeezed(wanted)
    in_part = field["kind"] == "code" and got.count("\n") >= LINES_IN_VIEW and shown in meant
    return shown == meant or in_part


def means(field: Field, wanted: str, *, left: bool = False) -> bool:
    """Whether it holds the text in another form. A field that was `left` may have tidied it."""
    if field["type"] == "password":
        return False
    judge = sameness.is_tidied if left else sameness.is_reformatted
    return judge(wanted, field["text"], field["point"], numeric=field["numeric"])


def squeezed(text: str) -> str:
    return "".join(text.replace("\u200b", "").split())


def shown(stage: Stage, field: Field) -> str:
    if field["type"] == "password" or field["text"] in stage.secrets:
        return "another password" if field["text"] else '""'
    return quote(shorten(field["text"], 120))
