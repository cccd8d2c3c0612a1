"""`inspect TARGET`: an element's box and styles, and what hides, covers or clips it."""

import re

from browse.cdp.connection import Json
from browse.inspection import report
from browse.inspection.cascade import Declaration, parts_of
from browse.inspection.report import Inspection, Reporter
from browse.page.element import Element
from cavebase.errors import UsageError
from cavebase.text import quote

_MATTERS = re.compile(
    r"(display|position|top|left|right|bottom|z-index|(min-|max-)?(width|height)|overflow-[xy]"
    r"|color|background-(color|image)|font-size|opacity|visibility|pointer-events|transform"
    r"|(margin|padding)-.*|text-wrap-mode|text-overflow|flex-.*|grid-template-columns|animation-name)$"
)
_PROPERTY = re.compile(r"--[\w-]{1,100}|-?[A-Za-z][A-Za-z-]{0,60}")
_MOST_PROPERTIES = 30
_MOST_OVERRIDDEN = 4
_READABLE = 4.5
_LONGEST_VALUE = 200


def read_properties(values: list[str]) -> list[str]:
    words = " ".join(values).replace(",", " ").split()
    if len(words) > _MOST_PROPERTIES:
        raise UsageError(f"there are over {_MOST_PROPERTIES} properties; ask for fewer")
    if odd := [word for word in words if not _PROPERTY.fullmatch(word)]:
        raise UsageError(f"{quote(odd[0][:40])} is no CSS property; name one as in z-index")
    return [
        word if word.startswith("--") else re.sub("(?<=[a-z])(?=[A-Z])", "-", word).lower()
        for word in dict.fromkeys(words)
    ]


async def inspect_element(reporter: Reporter, element: Element, asked: list[str]) -> Inspection:
    seen: Json = await element.run("examine", asked)
    x, y, width, height = seen["box"]
    box = f"{width}x{height} at {x},{y}" + ",disabled" * seen["disabled"]
    heading = f"{await reporter.name(element, tagged=True)} {{{box}}}"
    findings = await _findings(reporter, element, seen)
    computed = {n: v for n, v in zip(asked, seen["computed"], strict=True) if v is not None}
    values = [f"{name}: {reporter.quoted(v, _LONGEST_VALUE)}" for name, v in computed.items()]
    unknown = [quote(name) for name in asked if name not in computed]
    rules = await _rules(reporter, element, [*computed])
    told = {line.strip() for line in findings}
    lines = [heading, *findings, *values, *(rule for rule in rules if rule not in told)]
    lines += [f"(no CSS property: {', '.join(unknown)})"] * bool(unknown)
    contrast = seen["contrast"] or {}
    fields = {
        "uid": int(heading[1 : heading.index("]")]),
        "element": await element.run("label"),
        "box": {"x": x, "y": y, "width": width, "height": height},
        "styles": computed,
        "rules": rules,
        "contrast": round(contrast["ratio"], 2) if contrast else None,
        "findings": [line.strip() for line in findings],
    }
    return Inspection(lines, fields)


async def _findings(reporter: Reporter, element: Element, seen: Json) -> list[str]:
    lines, own = [], await element.dom_id()

    async def blame(at: int, what: str, wanted: re.Pattern[str], details: str) -> None:
        by = await reporter.noted(element.frame, at)
        is_own = await by.dom_id() == own
        culprit = "its own style" if is_own else await reporter.name(by, with_text=False)
        lines.extend([f"{what} by {culprit} {{{details}}}", *await reporter.rules(by, wanted)])

    if hider := seen["hider"]:
        what = "closed to the pointer" if hider["property"] == "pointer-events" else "hidden"
        details = f"{hider['property']}: {hider['value']}"
        await blame(hider["by"], what, re.compile(hider["property"] + "$"), details)
    if cover := seen["cover"]:
        details = f"{cover['share']:.0%}" + ",invisible" * cover["invisible"]
        await blame(cover["by"], "covered", report.COVERING, details)
    if cut := seen["cut"]:
        await blame(cut["by"], "cut off", report.CLIPPING, f"by {cut['beyond']:.0f} px")
    if seen["broken"]:
        lines.append(f"broken image: url {reporter.picture(seen['broken'])}")
    if contrast := seen["contrast"]:
        is_low = contrast["ratio"] < _READABLE
        lines.append(f"contrast {report.contrast_words(contrast)}" + " {below 4.5}" * is_low)
        for at, wanted in ((seen["lettered"], report.INK), (contrast["ground_of"], report.GROUND)):
            if is_low and at is not None:
                lines += await reporter.rules(await reporter.noted(element.frame, at), wanted)
    elif contrast is not None:
        lines.append("contrast unknown {over a picture, a gradient or a filter}")
    return lines


async def _rules(reporter: Reporter, element: Element, asked: list[str]) -> list[str]:
    cascade, _ = await reporter.styles.of(element)
    if not asked:
        winners = cascade.winners(_MATTERS.match)
        return await reporter.rule_lines(each for each in winners if not _is_routine(each))
    is_wanted = re.compile("|".join(map(parts_of, asked))).fullmatch
    overridden = cascade.losers(is_wanted)[:_MOST_OVERRIDDEN]
    winning = await reporter.rule_lines(cascade.winners(is_wanted))
    return winning + await reporter.rule_lines(overridden, "overridden")


def _is_routine(declaration: Declaration) -> bool:
    return declaration.rule.is_the_browsers or declaration.rule.selector == "*"
