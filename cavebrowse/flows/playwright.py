"""A flow as a Playwright test in Python. Every text goes in as a literal."""

import os
import re
from importlib import resources

from cavebase.steps import Locator, read_target
from cavebrowse.flows.placeholders import pieces
from cavebrowse.flows.recorded import Flow, FlowStep

_CALLS = {"dblclick": "dblclick()", "rightclick": 'click(button="right")'}
_CALLS |= {action: f"{action}()" for action in ("click", "hover", "focus")}
_ON_THE_PAGE = {"back": "go_back()", "forward": "go_forward()", "reload": "reload()"}
_EMULATED = {
    **{word: f"emulate_media(color_scheme={word!r})" for word in ("dark", "light")},
    **{word: f"emulate_media(media={word!r})" for word in ("print", "screen")},
    "reduced-motion": "emulate_media(reduced_motion='reduce')",
    "offline": "context.set_offline(True)",
    "online": "context.set_offline(False)",
}
_LANDMARKS = ("dialog", "navigation", "main", "banner", "complementary", "contentinfo", "form")
_WHEEL = {"up": (0, -1), "top": (0, -100), "bottom": (0, 100), "left": (-1, 0), "right": (1, 0)}


def script(flow: Flow, path: str) -> str:
    stem = re.sub(r"\W", "_", os.path.splitext(os.path.basename(path))[0], flags=re.ASCII)
    params = [
        f"    {name!r}: os.environ[{'FLOW_' + name.upper()!r}],"
        if name not in flow.params
        else f"    {name!r}: os.environ.get({'FLOW_' + name.upper()!r}, {flow.params[name]!r}),"
        for name in flow.names()
    ]
    body = [f"page.goto({_text(flow.url, is_a_url=True)})"]
    for at, step in enumerate(flow.steps):
        answer = next(
            (each for each in flow.steps[at + 1 : at + 2] if each.do in ("accept", "dismiss")), None
        )
        if answer:
            reply = " + ' ' + ".join(map(_text, answer.values))
            body.append(f"page.once('dialog', lambda dialog: dialog.{answer.do}({reply}))")
        lines = _action(step, os.path.dirname(path))
        if step.downloads:
            lines = ["with page.expect_download():", *(f"    {line}" for line in lines)]
        body += [*lines, *_expectations(step)]
    helpers = resources.files(__package__).joinpath("playwright_helpers.txt").read_text("utf-8")
    test = [f"def test_{stem}(page: Page):", *(f"    {line}" for line in body)]
    return "\n".join([helpers, "", "PARAMS = {", *params, "}", "", "", *test, ""])


def _text(template: str, *, is_a_url: bool = False) -> str:
    parts = [
        repr(text)
        if not is_a_name
        else f"quote(PARAMS[{text!r}], safe='')"
        if is_a_url and at
        else f"PARAMS[{text!r}]"
        for at, (text, is_a_name) in enumerate(pieces(template))
    ]
    return " + ".join(parts) or "''"


def _found(template: str, beside: list[str]) -> str:
    locator = read_target(template)
    assert isinstance(locator, Locator)
    words = [repr(locator.role), "None" if locator.name is None else _text(locator.name)]
    if locator.within in _LANDMARKS:
        words.append(f"landmark={locator.within!r}")
    elif locator.within:
        words += map(_text, (locator.within, *beside))
    return f"find(page, {', '.join(words)})"


def _action(step: FlowStep, folder: str) -> list[str]:
    action, values = step.do.lower(), list(map(_text, step.values))
    target = _found(step.on, step.beside) if step.on and action != "rows" else ""
    text = " + ' ' + ".join(values)
    if action in _CALLS and target and not values:
        return [f"{target}.{_CALLS[action]}"]
    if action in _ON_THE_PAGE:
        return [f"page.{_ON_THE_PAGE[action]}"]
    match action, bool(target):
        case "accept" | "dismiss", _:
            return []
        case "open", _:
            return [f"page.goto({_text(step.values[0], is_a_url=True)})"]
        case "resize", _ if len(sides := re.findall(r"\d+", " ".join(step.values))) == 2:
            width, height = map(int, sides)
            return [f"page.set_viewport_size({{'width': {width}, 'height': {height}}})"]
        case "emulate", _ if all(word in _EMULATED for word in step.values):
            return [f"page.{_EMULATED[word]}" for word in step.values]
        case "fill", _:
            return [f"{target}.fill({text})"]
        case "fill-secret", _:
            variable = "CAVEMAN_SECRET_" + step.values[0].upper().replace("-", "_")
            return [f"fill_secret({target}, {variable!r})"]
        case "ask", _:
            return ["page.pause()"]
        case "check" | "uncheck", _:
            return [f"{target}.set_checked({action == 'check'})"]
        case "type", _:
            return [f"{target}.focus()"] * bool(target) + [f"page.keyboard.type({text})"]
        case "press", _:
            return [f"{target or 'page.keyboard'}.press({key})" for key in values]
        case "select", _:
            return [f"select(page, {target}, {', '.join(values)})"]
        case "upload", _:
            paths = ", ".join(f"os.path.join({folder!r}, {value})" for value in values)
            return [f"upload(page, {target}, {paths})"]
        case "drag", _ if not re.fullmatch(r"[-\d., ]+", step.values[0]):
            return [f"{target}.drag_to({_found(step.values[0], [])})"]
        case "scroll", True if not values:
            return [f"{target}.scroll_into_view_if_needed()"]
        case "scroll", _:
            x, y = _WHEEL.get("".join(step.values[:1]), (0, 1))
            pixels = next((int(word) for word in step.values if word.isdecimal()), 600)
            return [f"{target}.hover()"] * bool(target) + [
                f"page.mouse.wheel({x * pixels}, {y * pixels})"
            ]
        case "wait", _ if len(values) > 1 and step.values[0] == "gone":
            return [f"expect(page.get_by_text({values[1]}).first).to_be_hidden()"]
        case "wait", _:
            return [
                f"expect(page.get_by_text({text}).first).to_be_visible()"
                if values
                else "page.wait_for_load_state()"
            ]
        case "tab", _ if step.values[0] == "open":
            return ["page = page.context.new_page()"]
        case "tab", _ if step.values[0] == "switch":
            return [f"page = tab(page, {values[1]})"]
        case "tab", _:
            return [f"tab(page, {values[1]}).close()", "page = page.context.pages[-1]"]
    return [f"raise NotImplementedError({f'write this step by hand: {step.on} {action}'!r})"]


def _expectations(step: FlowStep) -> list[str]:
    lines = []
    if step.leads_to:
        lines.append(f"page = arrived(page, {_text(step.leads_to)})")
    if step.shows:
        lines.append(f"expect(page.get_by_text({_text(step.shows)}).first).to_be_visible()")
    return lines
