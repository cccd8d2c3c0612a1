"""What the component benchmark asks of each library, and what its application should receive."""

from typing import NamedTuple

REFUSAL = object()  # the widget cannot take it, so the chain must stop before Save
LONG = ("Pack my box with five dozen jugs. " * 45)[:1499] + "!"
FIELD = '"Field"'

Steps = tuple[tuple[str, ...], ...]


class Trial(NamedTuple):
    widget: str
    steps: Steps
    wanted: object

    def __str__(self) -> str:
        asked = ", ".join(" ".join(step[1:])[:30] for step in self.steps)
        return f"{self.widget}: {asked}"


def one(widget: str, target: str, action: str, *values: str, wanted: object) -> Trial:
    return Trial(widget, ((target, action, *values),), wanted)


def choice(widget: str, *values: str, wanted: object = None) -> Trial:
    return one(widget, "combobox", "select", *values, wanted=wanted or values[0])


def slide(widget: str, to: int = 55) -> Trial:
    return one(widget, "slider", "fill", str(to), wanted=to)


def edit(cell: str, text: str, wanted: object) -> Trial:
    steps = ((f'"{cell}"', "dblclick"), ('"Input Editor"', "fill", text))
    return Trial("cell", (*steps, ("page", "press", "Enter")), wanted)


def date_in_parts(names: str, first: Steps = (), last: Steps = ()) -> list[Trial]:
    """For a date whose month, day and year are fields of their own, with these names."""
    trials = []
    for day, wanted in (("3 9 2031", "2031-03-09"), ("2 30 2031", REFUSAL)):
        parts = zip(names.split("|"), day.split(), strict=True)
        fills = ((f'"{name}"', "fill", text) for name, text in parts)
        trials.append(Trial("date", (*first, *fills, *last), wanted))
    return trials


COMMON = [
    one("checkbox", "checkbox", "check", wanted=True),
    one("switch", FIELD, "check", wanted=True),
    slide("slider"),
    one("slider", "slider", "fill", "150", wanted=REFUSAL),
    choice("select", "City 3"),
    choice("select", "City 250"),
    choice("select", "City 999", wanted=REFUSAL),
]
TEXT = [
    one("text", "textbox", "fill", "Zoë 山田", wanted="Zoë 山田"),
    one("text", "textbox", "type", "a-1", wanted="a-1"),
    one("long", "textbox", "type", LONG, wanted=LONG),
    choice("multiple", "City 2", "City 11", wanted=["City 2", "City 11"]),
]
LIMITED = [one("limited", "textbox", way, "SPRING25", wanted=REFUSAL) for way in ("fill", "type")]
NUMBER = [
    one("number", "spinbutton", "fill", "7", wanted=7),
    one("number", "spinbutton", "fill", "50", wanted=REFUSAL),
    one("number", "spinbutton", "type", "0", wanted=REFUSAL),
    Trial("number", (("spinbutton", "fill", "50"), ("page", "press", "Enter")), REFUSAL),
]
DATE = [
    one("date", FIELD, "fill", "2031-03-09", wanted="2031-03-09"),
    one("date", FIELD, "fill", "2031-02-30", wanted=REFUSAL),
    Trial("date", ((FIELD, "fill", "2031-03-09"), ("page", "press", "Enter")), "2031-03-09"),
]
GROUPS = [
    choice("groups", "Sandby", wanted="South Sandby"),
    choice("groups", "Newport", wanted=REFUSAL),
    choice("groups", "South > Newport", wanted="South Newport"),
]
TRIALS = {
    "mui": [
        *(*COMMON, *TEXT, *LIMITED),
        *date_in_parts("Month|Day|Year", first=(('group "Field"', "click"),)),
        choice("search", "City 250"),
        one("search", "combobox", "fill", "Nowhere", wanted=REFUSAL),
        Trial("search", (("combobox", "fill", "City 25"), ('"City 250"', "click")), "City 250"),
        slide("committed"),
        one("rating", 'radio "4 Stars"', "check", wanted=4),
    ],
    "antd": [
        *(*COMMON, *TEXT, *NUMBER, *DATE, *GROUPS),
        one("whole", "spinbutton", "fill", "2.5", wanted=REFUSAL),
        one("money", "spinbutton", "fill", "1234.5", wanted=1234.5),
        choice("search", "City 250"),
        one("suggest", "combobox", "fill", "Elsewhere", wanted="Elsewhere"),
        choice("cascader", "South", "Sandby", wanted=["South", "South Sandby"]),
        slide("reversed"),
        slide("committed"),
    ],
    "radix": [
        *(*COMMON, *GROUPS),
        one("menu", FIELD, "select", "City 3", wanted="City 3"),
        *map(slide, ("reversed", "vertical", "committed")),
        slide("wide", 777),
        one("coarse", "slider", "fill", "55", wanted=REFUSAL),
    ],
    "element-plus": [
        *(*COMMON, *TEXT, *NUMBER, *DATE),
        choice("search", "City 250"),
        choice("virtual", "City 250"),
    ],
    "ag-grid": [
        edit("Note 2", "Windy", ["City 2", "Windy"]),
        edit("102", "250", ["City 2", 250]),
        edit("102", "900", REFUSAL),
        one("row", 'checkbox in "Note 3"', "check", wanted=["City 3"]),
        one("filter", '"City Filter Input"', "fill", "City 25", wanted=11),
        Trial(
            "cell",
            (('"To City 1 from 102"', "dblclick"), ("combobox", "select", "City 3")),
            ["City 2", "City 3"],
        ),
    ],
    "streamlit": [
        *(*COMMON, *TEXT, *LIMITED, *NUMBER),
        *date_in_parts("month, Field|day, Field|year, Field", last=(("page", "press", "Escape"),)),
        one("radio", 'radio "City 2"', "check", wanted="City 2"),
    ],
    "redrawing": [
        one("250", f'button "Stop" in "City {row}"', "click", wanted=[f"City {row}"])
        for row in (*range(1, 11), *range(1, 11))
    ],
}
