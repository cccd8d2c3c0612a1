"""`resize`, `emulate` and `grant`: the conditions that the page is shown under."""

from browse.actions.actionability import Stage
from browse.errors import ActionFailed, ProtocolError
from browse.page.conditions import Conditions, read_changes, read_size
from cavebase.advice import Way
from cavebase.errors import UsageError
from cavebase.text import quote
from policies.urls import origin_of

_PERMISSIONS = {
    "clipboard": ("clipboard-read", "clipboard-write"),
    "location": ("geolocation",),
    "notifications": ("notifications",),
}
_OTHER_NAMES = {name: ours for ours, names in _PERMISSIONS.items() for name in names}
_GREENWICH = (51.4779, -0.0015)
_READ_AT_START = ("device", "pointer", "locale", "zone")


async def resize(stage: Stage, _: None, values: list[str]) -> None:
    await _change(stage, stage.browser.emulator.conditions._replace(size=read_size(values)))


async def emulate(stage: Stage, _: None, values: list[str]) -> None:
    browser, changes = stage.browser, read_changes(values)
    is_our_own = not browser.options.cdp
    if is_our_own and changes.keys() == set(Conditions._fields):
        await browser.root.call("Browser.resetPermissions")
    await _change(stage, browser.emulator.conditions._replace(**changes))
    if is_our_own and changes.get("place"):  # a made-up position is no secret from any site
        await _allow(stage, "location")


def read_permissions(values: list[str]) -> list[str]:
    words = " ".join(values).lower().replace(",", " ").split() or [""]
    names = [_OTHER_NAMES.get(word, word) for word in words]
    if unknown := [name for name in names if name not in _PERMISSIONS]:
        raise UsageError(f"cannot grant {quote(unknown[0][:40])}; use {', '.join(_PERMISSIONS)}")
    return [*dict.fromkeys(names)]


async def grant(stage: Stage, _: None, values: list[str]) -> None:
    browser, names = stage.browser, read_permissions(values)
    if browser.options.cdp:
        cause = "a permission would reach other tabs of an attached browser, so none was granted"
        raise ActionFailed(cause, "ask its user to answer the browser's prompt")
    if not (origin := origin_of((await stage.tab()).url)):
        raise ActionFailed("a permission is for a site, and none is open", "open the page first")
    if "clipboard" in names:
        await _take_the_clipboard(stage)
    if "location" in names and not browser.emulator.conditions.place:  # never the true one
        await _change(stage, browser.emulator.conditions._replace(place=_GREENWICH))
    stage.watch.arm()
    stage.input_sent = True
    for name in names:
        await _allow(stage, name, origin=origin)
    stage.note(f"granted {', '.join(names)} to {origin}; repeat what asked for it")
    await stage.settle()


async def _take_the_clipboard(stage: Stage) -> None:
    """Chrome has one for all its sessions, and a page with this permission reads it at will."""
    browser = stage.browser
    if browser.has_company():
        raise ActionFailed(
            "other sessions share this Chrome and its clipboard, so nothing was granted",
            *("paste with ControlOrMeta+v, or ", Way("option", "unshared")),
        )
    browser.keep_to_itself()
    await browser.clipboard.take_over(await stage.tab())


async def _allow(stage: Stage, name: str, **where: str) -> None:
    for each in _PERMISSIONS[name]:
        await stage.browser.root.call(
            "Browser.setPermission", permission={"name": each}, setting="granted", **where
        )


async def _change(stage: Stage, new: Conditions) -> None:
    tab, emulator = await stage.tab(), stage.browser.emulator
    old, main = emulator.conditions, tab.frames.main
    tabs = dict.fromkeys([tab, *(each for each in stage.browser.tabs.values() if each.is_used)])
    sessions = [(one, one is each.session) for each in tabs for one in each.sessions()]
    if new.zone and not await main.run("knowsZone", new.zone):
        raise ActionFailed(f"there is no time zone {quote(new.zone)}", "name one as in Asia/Tokyo")
    before = await main.run("appearance")
    stage.watch.arm()
    try:
        await emulator.change(new, sessions)
    except ProtocolError as error:
        await emulator.change(old, sessions)
        cause = f"the browser cannot emulate that ({error.reason}), so nothing was changed"
        raise ActionFailed(cause, "check its spelling") from None
    stage.input_sent = True
    for each in tabs:
        each.frames.main.is_on_a_phone = bool(new.device)
    await main.run("paint")  # resize and media events come with the next frame
    await stage.settle()
    said = [f"emulating {new}" if new != Conditions() else "emulating nothing"]
    if origin_of(tab.url):
        said += _effects(old, new, before, await main.run("appearance"))
    stage.note("; ".join(said))


def _effects(
    old: Conditions, new: Conditions, before: dict[str, str], after: dict[str, str]
) -> list[str]:
    """What no view of the page's text would show."""
    said = [
        f"the {part} went from {before[part]} to {after[part]}"
        for part in ("background", "text")
        if before[part] != after[part]
    ]
    if not said and new.scheme and new.scheme != (old.scheme or "light"):
        said.append("the page's own colours did not change")
    if after["sideways"]:
        said.append(f"the page scrolls sideways by {after['sideways']} px")
    if any(getattr(old, name) != getattr(new, name) for name in _READ_AT_START):
        said.append("reload if the page reads this only as it starts")
    return said
