"""A flow as a Playwright test in Python. Every text goes in as a literal."""

import os
import re
from importlib import resources

from browse.actions.keys import read_chord
from browse.actions.pointer import read_options, read_point
from browse.actions.scrolling import read_scroll
from cavebase.steps import Locator, read_target
from cavebrowse.flows.format import in_a_landmark
from cavebrowse.flows.placeholders import names_in, pieces
from cavebrowse.flows.recorded import Flow, FlowStep
from policies.urls import permitted_url

_ON_THE_PAGE = {"back": "go_back()", "forward": "go_forward()", "reload": "reload()"}
_EMULATED = {
    **{word: f"emulate_media(color_scheme={word!r})" for word in ("dark", "light")},
    **{word: f"emulate_media(media={word!r})" for word in ("print", "screen")},
    "reduced-motion": "emulate_media(reduced_motion='reduce')",
    "offline": "context.set_offline(True)",
    "online": "context.set_offline(False)",
}
_WHEEL = {"up": (0, -1), "top": (0, -100), "bottom": (0, 100), "left": (-1, 0), "right": (1, 0)}
_WHEEL_PIXELS = 600


def script(flow: Flow, path: str) -> str:
    """Files to upload are found from the folder of `path`, as it is given."""
    stem = re.sub(r"\W", "_", os.path.splitext(os.path.basename(path))[0], flags=re.ASCII)
    params = [
        f"    {name!r}: os.environ[{'FLOW_' + name.upper()!r}],"
        if name not in flow.params
        else f"    {name!r}: os.environ.get({'FLOW_' + name.upper()!r}, {flow.params[name]!r}),"
        for name in flow.names()
    ]
    body = [f"page.goto({_url(flow.url)})"]
    last = 1
    for at, step in enumerate(flow.steps):
        last = last if step.do in ("accept", "dismiss", "wait") else len(body)
        for answer in (s for s in flow.steps[at + 1 : at + 2] if s.do in ("accept", "dismiss")):
            reply = " + ' ' + ".join(map(_text, answer.values))
            body.append(f"page.once('dialog', lambda dialog: dialog.{answer.do}({reply}))")
        lines = _action(step, os.path.dirname(path))
        if step.downloads:
            lines = ["with page.expect_download():", *(f"    {line}" for line in lines or ["pass"])]
        body += [*lines, *_expectations(step)]
    # Only what the last step sets off is waited for.
    body[last:last] = ["pending = requests_under_way(page)"]
    body.append("settle(page, pending)")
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


def _url(template: str) -> str:
    """Playwright needs the scheme that we would supply."""
    if "://" not in template and (host := re.match(r"[\w.:-]+(?=/|$)", template)):
        scheme, slashes, _ = permitted_url(host[0]).partition("://")
        template = f"{scheme}://{template}" if slashes else template
    return _text(template, is_a_url=True)


def _found(template: str, beside: list[str]) -> str:
    locator = read_target(template.replace("\xa0", " "))
    assert isinstance(locator, Locator)
    words = [repr(locator.role), "None" if locator.name is None else _text(locator.name)]
    if locator.within and in_a_landmark(template):
        words.append(f"landmark={locator.within!r}")
    elif locator.within:
        words += map(_text, (locator.within, *beside))
    return f"find(page, {', '.join(words)})"


def _action(step: FlowStep, folder: str) -> list[str]:
    action, values = step.do, list(map(_text, step.values))
    target = _found(step.on, step.beside) if step.on and action != "rows" else ""
    text = " + ' ' + ".join(values)
    if action in _ON_THE_PAGE:
        return [f"page.{_ON_THE_PAGE[action]}"]
    match action:
        case "click" | "dblclick" | "rightclick" | "hover" if lines := _pointing(step, target):
            return lines
        case "accept" | "dismiss":
            return []
        case "open":
            return [f"page.goto({_url(step.values[0])})"]
        case "resize" if len(sides := re.findall(r"\d+", " ".join(step.values))) == 2:
            width, height = map(int, sides)
            return [f"page.set_viewport_size({{'width': {width}, 'height': {height}}})"]
        case "emulate" if all(word in _EMULATED for word in step.values):
            return [f"page.{_EMULATED[word]}" for word in step.values]
        case "fill-secret":
            variable = "CAVEMAN_SECRET_" + step.values[0].upper().replace("-", "_")
            return [f"fill_secret({target}, {variable!r})"]
        case "ask":
            return ["page.pause()"]
        case "focus":
            return [f"{target}.focus()"]
        case "fill":
            return [f"fill(page, {target}, {text})"]
        case "check" | "uncheck":
            return [f"turn(page, {target}, on={action == 'check'})"]
        case "type":
            return [f"{target}.focus()"] * bool(target) + [f"page.keyboard.type({text})"]
        case "press":
            return [f"{target or 'page.keyboard'}.press({_key(key)})" for key in step.values]
        case "select":
            return [f"select(page, {target}, {', '.join(values)})"]
        case "upload":
            paths = (
                _text(each) if names_in(each) else f"os.path.join({folder!r}, {_text(each)})"
                for each in step.values
            )
            return [f"upload(page, {target}, {', '.join(paths)})"]
        case "drag" if offset := read_point(step.values[0]):
            return [f"drag_by(page, {target}, {offset.x:g}, {offset.y:g})"]
        case "drag" if isinstance(read_target(step.values[0]), Locator):
            return [f"{target}.drag_to({_found(step.values[0], [])})"]
        case "scroll" if target and not values:
            return [f"{target}.scroll_into_view_if_needed()"]
        case "scroll":
            way, pixels = read_scroll(step.values)
            x, y = (sign * (pixels or _WHEEL_PIXELS) for sign in _WHEEL.get(way or "", (0, 1)))
            return [f"{target}.hover()"] * bool(target) + [f"page.mouse.wheel({x}, {y})"]
        case "wait" if len(values) > 1 and step.values[0] == "gone":
            return [f"sees(page, {_text(' '.join(step.values[1:]))}, gone=True)"]
        case "wait":
            return [f"sees(page, {text})" if values else "page.wait_for_load_state()"]
        case "tab" if step.values[0] == "open":
            return ["page = page.context.new_page()"]
        case "tab" if step.values[0] == "switch":
            return [f"page = tab(page, {values[1]})"]
        case "tab":
            return [f"tab(page, {values[1]}).close()", "page = page.context.pages[-1]"]
    return [f"raise NotImplementedError({f'write this step by hand: {step.on} {action}'!r})"]


def _pointing(step: FlowStep, target: str) -> list[str]:
    keys, point = read_options(step.values)
    method = "click" if step.do == "rightclick" else step.do
    options = ["button='right'"] * (step.do == "rightclick")
    if target:
        options += [f"modifiers={[*keys]!r}"] * bool(keys)
        options += [f"position={point._asdict()!r}"] if point else []
        return [f"{target}.{method}({', '.join(options)})"]
    if point is None:
        return []
    words = ", ".join([f"{point.x:g}", f"{point.y:g}", *options])
    return [
        *(f"page.keyboard.down({key!r})" for key in keys),
        f"page.mouse.{'move' if method == 'hover' else method}({words})",
        *(f"page.keyboard.up({key!r})" for key in keys),
    ]


def _key(template: str) -> str:
    """Playwright knows none of our other spellings, such as `ctrl+a` and `esc`."""
    if "{" in template or "}" in template or template.startswith("ControlOrMeta+"):
        return _text(template)
    held, key = read_chord(template)
    return repr("+".join([*held, key.key]))


def _expectations(step: FlowStep) -> list[str]:
    lines = []
    if step.leads_to:
        lines.append(f"page = arrived(page, {_text(step.leads_to)})")
    if step.shows:
        lines.append(f"sees(page, {_text(step.shows)})")
    return lines
