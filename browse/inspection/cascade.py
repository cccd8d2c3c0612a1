"""Which of the declarations that match an element win. It reads CSS.getMatchedStylesForNode."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from browse.cdp.connection import Json

INHERITED = re.compile(
    r"--|color$|color-scheme|font|line-height|letter-spacing|visibility|pointer-events|cursor"
    r"|white-space|text-(align|wrap|transform|indent|shadow)|word-|overflow-wrap|direction"
)
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)")
_MOST_VARIABLES = 4
_PARTS = {  # of shorthands whose longhands do not begin with their name
    "inset": "top|right|bottom|left",
    "gap": "(row|column)-gap",
    "white-space": "white-space.*|text-wrap-mode",
    "border-radius": "border-.*-radius",
    **{f"border-{part}": f"border-.*-{part}" for part in ("color", "width", "style")},
    "color": "color",
}


class Rule(NamedTuple):
    selector: str  # with the conditions around it, and "" for a style attribute
    sheet: str  # "" for the browser's own, or a style attribute
    start: tuple[int, int]  # in that sheet, which tells it from its twins
    is_inherited: bool
    is_the_browsers: bool = False


class Declaration(NamedTuple):
    rule: Rule
    name: str
    value: str
    longhands: frozenset[str]
    is_important: bool
    start: tuple[int, int]  # its line and column, from 0


class Cascade:
    def __init__(self, matched: Json) -> None:
        levels = [matched, *matched.get("inherited", ())]
        self.declarations = [  # the strongest first
            each
            for depth, level in enumerate(levels)
            for each in sorted(_declared(level, depth > 0), key=_importance)[::-1]
        ]

    def winners(self, is_wanted: Callable[[str], object]) -> list[Declaration]:
        """Each sets a wanted property that no stronger one does. The variables in them follow."""
        taken: set[str] = set()
        found = []
        for each in self.declarations:
            if any(is_wanted(name) for name in each.longhands - taken):
                found.append(each)
            taken |= each.longhands
        return self._with_variables(found)

    def losers(self, is_wanted: Callable[[str], object]) -> list[Declaration]:
        winners = self.winners(is_wanted)
        own = (d for d in self.declarations if not (d.rule.is_inherited or d.rule.is_the_browsers))
        return [d for d in own if d not in winners and any(map(is_wanted, d.longhands))]

    def _with_variables(self, found: list[Declaration]) -> list[Declaration]:
        most = len(found) + _MOST_VARIABLES
        for each in found:  # which grows, as one variable may name another
            for name in _VARIABLE.findall(each.value):
                setter = next((d for d in self.declarations if d.name == name), None)
                if setter and setter not in found and len(found) < most:
                    found.append(setter)
        return found


def parts_of(name: str) -> str:
    """A pattern for a property and its longhands."""
    return _PARTS.get(name, re.escape(name) + "(-.*)?" * (not name.startswith("--")))


def _importance(declaration: Declaration) -> int:
    """Chrome has sorted the rules by all but importance."""
    return declaration.is_important * (1 + declaration.rule.is_the_browsers)


def _declared(level: Json, is_inherited: bool) -> Iterator[Declaration]:
    """The weakest first."""
    styles = [(level.get("attributesStyle", {}), "", False)]
    for match in level.get("matchedCSSRules", ()):
        styles.append(
            (match["rule"]["style"], _selector(match), match["rule"]["origin"] != "regular")
        )
    styles.append((level.get("inlineStyle", {}), "", False))
    for style, selector, is_the_browsers in styles:
        properties = style.get("cssProperties", ())
        # Chrome lists a rule's declarations as written, and then once more as it understood them.
        written = [each for each in properties if "range" in each] or properties
        for each in written:
            if each.get("disabled") or each.get("parsedOk") is False:
                continue
            name = each["name"] if each["name"].startswith("--") else each["name"].lower()
            longhands = _longhands(name, each, properties)
            if is_inherited and not (longhands := {*filter(INHERITED.match, longhands)}):
                continue
            rule = Rule(
                selector,
                style.get("styleSheetId", "") if selector else "",
                _start(style),
                is_inherited,
                is_the_browsers,
            )
            important = each.get("important", False)
            yield Declaration(
                rule, name, each["value"], frozenset(longhands), important, _start(each)
            )


def _longhands(name: str, declared: Json, beside: list[Json]) -> set[str]:
    """Chrome does not take apart a shorthand with a variable, but lists its parts with no value."""
    parts = {part["name"] for part in declared.get("longhandProperties", ())}
    pending = (each["name"] for each in beside if not each["value"])
    return parts or {each for each in pending if re.fullmatch(parts_of(name), each)} or {name}


def _start(part: Json) -> tuple[int, int]:
    place = part.get("range", {})
    return place.get("startLine", 0), place.get("startColumn", 0)


def _selector(match: Json) -> str:
    rule = match["rule"]
    selectors = rule["selectorList"]["selectors"]
    own = [selectors[at]["text"] for at in match["matchingSelectors"] if at < len(selectors)]
    conditions = [
        f"@{kind} {each['text']}"
        for kind, key in (("media", "media"), ("container", "containerQueries"))
        for each in rule.get(key, ())
    ]
    return " ".join([*conditions, *rule.get("nestingSelectors", ())[::-1], *(own[-1:] or ["&"])])
