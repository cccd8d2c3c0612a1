"""Recorded steps become a flow: values become parameters, and only what lasts is expected."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from urllib.parse import unquote, urlsplit

from msgspec import structs

from cavebase.errors import CaveError, UsageError
from cavebase.steps import Locator, path_in
from cavebase.text import letters
from cavebrowse.flows.placeholders import names_in, pieces, template_of
from cavebrowse.flows.recorded import VERSION, Flow, FlowStep, Taken

_SHORTEST_DATUM = 4
_QUOTED = (
    r'[(（][^)）]*[)）]|"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|「[^」]*」|‘[^’]*’|(?<!\w)\'[^\']*\'(?!\w)'
)
_WITH_A_FIGURE = r"(?:(?<=\s)[A-Z]\w+\.?,? )?\S*[\d@]\S*(?: [A-Z]\w+\.?(?=,? \d))?"  # and its month


def flow_of(
    url: str,
    taken: list[Taken | FlowStep],
    values: Mapping[str, str],
    earlier: Flow | None,
    path_of: Callable[[str], str],
    folder: str,
) -> Flow:
    """Steps that a replay of `earlier` took stay as they were written."""
    if len(set(filled := [*filter(None, values.values())])) < len(filled):
        raise UsageError("two params have the same value; record them with different ones")
    passwords = [*earlier.passwords] if earlier else []
    data = [*filled, *(text for each in taken if isinstance(each, Taken) for text in each.data)]
    saver = _Saver(values, data, passwords, path_of, folder)
    steps = [
        saver.step(each, number) if isinstance(each, Taken) else each
        for number, each in enumerate(taken, 1)
    ]
    start = earlier.url if earlier else template_of(url, values, is_a_url=True)
    flow = Flow(VERSION, start, [], {}, steps)
    used = flow.names()
    flow.passwords = [name for name in passwords if name in used]
    defaults = {**values, **(earlier.params if earlier else {})}
    flow.params = {n: defaults[n] for n in used if n in defaults and n not in passwords}
    return flow


@dataclass
class _Saver:
    values: Mapping[str, str]
    data: list[str]
    passwords: list[str]
    path_of: Callable[[str], str]
    folder: str
    fields: dict[str, str] = field(default_factory=dict)

    def step(self, taken: Taken, number: int) -> FlowStep:
        step = taken.step
        saved = structs.replace(
            step,
            on=template_of(step.on, self.values),
            values=[self._value(step.do, value) for value in step.values],
            shows=template_of(self._lasting_words(step.shows), {}),
            asks=template_of(self._lasting_words(step.asks), {}),
            leads_to=self._lasting_path(step.leads_to),
        )
        if taken.password:
            saved.values = [f"{{{self._password_name(taken.password)}}}"]
        if taken.locators is not None:
            saved.on, saved.beside = self._locator(taken.locators, number)
        if taken.destinations is not None:
            saved.values = [self._locator(taken.destinations, number)[0]]
        return saved

    def _value(self, action: str, value: str) -> str:
        prefix, path = path_in(action, value)
        if path:
            names = (n for n, given in self.values.items() if self.path_of(given) == path)
            plain = template_of(os.path.relpath(path, self.folder), {})
            return prefix + next((f"{{{name}}}" for name in names), plain)
        is_text = action in ("fill", "type", "select", "open", "wait", "accept", "tab")
        return template_of(value, self.values if is_text else {}, is_a_url=action == "open")

    def _password_name(self, label: str) -> str:
        if label not in self.fields:
            names = (f"password_{n}" if n > 1 else "password" for n in range(1, 10**6))
            self.fields[label] = next(n for n in names if n not in (*self.passwords, *self.values))
            self.passwords.append(self.fields[label])
        return self.fields[label]

    def _locator(self, locators: list[Locator], number: int) -> tuple[str, list[str]]:
        """A parameter picks the record, so the record's other texts must not."""
        if not locators:
            raise CaveError(
                "cave_flow_invalid",
                f"nothing but its position tells the target of step {number} from its twins",
                "run `flow start`, and reach it by a search or a filter",
            )
        ranked = []
        for each in locators:
            name = each.name and template_of(each.name, self.values)
            values = {} if each.in_a_landmark else self.values
            places = [template_of(text, values) for text in (each.within, *each.also) if text]
            named = [*filter(names_in, places)]
            # "Results for {ticket}" is there whichever ticket the search has found.
            is_whole = any(len(pieces(text)) == 1 for text in named)
            is_enough = bool(names_in(name or "")) and (each.in_a_landmark or not places)
            first, *others = named or places or [""]
            saved = Locator(each.role, name, first, in_a_landmark=each.in_a_landmark)
            ranked.append(((is_whole or is_enough, bool(named)), (str(saved), others)))
        return max(ranked, key=itemgetter(0))[1]

    def _lasting_words(self, message: str) -> str:
        """The longest run of a message's words that holds no figure, quotation or record's text."""
        data = sorted((d for d in self.data if len(d) >= _SHORTEST_DATUM), key=len, reverse=True)
        cuts = [
            _QUOTED,
            *(rf"(?<!\w){re.escape(d)}(?!\w)" for d in data if d != message),
            _WITH_A_FIGURE,
        ]
        runs = (run.strip(" .,:;!?()-–—|") for run in re.split("|".join(cuts), message))
        return max((run for run in runs if letters(run)), key=len, default="")

    def _lasting_path(self, url: str) -> str:
        """With `*` for each part that names a record."""
        parts = urlsplit(url)
        path = parts.path + (f"#{parts.fragment.partition('?')[0]}" if parts.fragment else "")
        records = {letters(text) for text in self.data}

        def lasting(part: re.Match[str]) -> str:
            varies = any(map(str.isdigit, part[0])) or letters(unquote(part[0])) in records
            return "*" if varies else part[0]

        return template_of(re.sub(r"[^/#]+", lasting, path), {})
