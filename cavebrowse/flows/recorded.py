"""Flows and their steps as data. Their texts are templates; see `placeholders`."""

from msgspec import Struct, field

from cavebase.steps import Locator
from cavebrowse.flows.placeholders import names_in

VERSION = 1
MOST_STEPS = 500


class FlowStep(Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    on: str = ""
    beside: list[str] = []  # further texts of the row that `on` names
    do: str
    values: list[str] = field(default_factory=list, name="with")
    # For `rows`:
    all: bool = False
    urls: bool = False
    sql: str = ""
    columns: list[str] = []
    # What must follow:
    shows: str = ""
    leads_to: str = ""
    asks: str = ""
    downloads: bool = False
    unchecked: bool = False  # a click that may change nothing, or be answered with an error

    def templates(self) -> list[str]:
        return [self.on, *self.beside, *self.values, self.shows, self.leads_to, self.asks]


class Flow(Struct, forbid_unknown_fields=True, omit_defaults=True):
    version: int
    url: str
    passwords: list[str] = []  # parameters that are never printed
    params: dict[str, str] = {}
    steps: list[FlowStep] = []

    def names(self) -> list[str]:
        templates = [self.url, *(text for step in self.steps for text in step.templates())]
        return [*dict.fromkeys(name for each in templates for name in sorted(names_in(each)))]


class Taken(Struct):
    """A step as it happened. `step` holds plain texts, and no locator yet."""

    step: FlowStep
    locators: list[Locator] | None = None  # the best first; None for a step on the page
    destinations: list[Locator] | None = None  # of a drag
    password: str = ""  # the name of its field
    data: list[str] = []  # the texts of the record that it acted on
