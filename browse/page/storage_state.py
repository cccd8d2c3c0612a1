"""Cookies and localStorage, in Playwright's storage-state format."""

import base64
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import msgspec
from msgspec import Struct

from browse import scripts
from browse.cdp.connection import CdpSession, Json
from browse.errors import ProtocolError
from browse.page.browser import Browser
from browse.page.frames import value_of
from cavebase.errors import CaveError, UsageError
from policies.urls import origin_of


class Cookie(Struct, rename="camel", omit_defaults=False):
    name: str
    value: str
    domain: str
    path: str = "/"
    expires: float = -1
    http_only: bool = False
    secure: bool = False
    same_site: str = "Lax"

    def __post_init__(self) -> None:
        self.same_site = self.same_site.strip().capitalize()
        if self.same_site not in ("Strict", "Lax", "None"):
            raise ValueError("sameSite must be Strict, Lax or None")


class Item(Struct):
    name: str
    value: str


class Origin(Struct, rename="camel"):
    origin: str
    local_storage: list[Item] = []


class State(Struct):
    cookies: list[Cookie]
    origins: list[Origin] = []


def read_state(text: str) -> State:
    try:
        state = msgspec.json.decode(text, type=State)
    except msgspec.DecodeError as error:
        raise UsageError(
            f"this is no storage state ({error}); use a file from `state save`"
        ) from None
    for each in state.origins:
        if not origin_of(each.origin):
            raise UsageError(f"{each.origin[:60]!r} is not an http(s) origin; correct the file")
    return state


async def save(browser: Browser) -> State:
    cookies = (await browser.root.call("Storage.getCookies"))["cookies"]
    origins = []
    visited = {origin for tab in browser.tabs.values() for origin in tab.frames.origins}
    async with _blank_visitor(browser) as visitor:
        for origin in sorted(visited | browser.past_origins):
            if items := await _local_storage(visitor, origin, []):
                origins.append(Origin(origin, [Item(*item) for item in items]))
    return State(msgspec.convert(cookies, list[Cookie]), origins)


async def glimpse(browser: Browser) -> State:
    """As `save`, but only of the origins that are open, so that no spare tab shows up."""
    origins = {}
    for frame in (tab.frames.main for tab in list(browser.tabs.values()) if tab.is_used):
        with suppress(ProtocolError):
            origin, items = await frame.run("storedItems")
            origins[origin] = Origin(origin, [Item(*item) for item in items])
    cookies = (await browser.root.call("Storage.getCookies"))["cookies"]
    web = [each for origin, each in origins.items() if origin_of(origin)]
    return State(msgspec.convert(cookies, list[Cookie]), web)


async def load(browser: Browser, state: State) -> int:
    """Returns how many cookies Chrome did not take, such as those that have expired."""
    try:
        await browser.root.call("Storage.setCookies", cookies=list(map(_to_set, state.cookies)))
    except ProtocolError as error:
        raise UsageError(f"Chrome refuses a cookie ({error.reason}); correct the file") from None
    await browser.tab()
    if state.origins:
        async with _blank_visitor(browser) as visitor:
            for each in state.origins:
                items = [[item.name, item.value] for item in each.local_storage]
                await _local_storage(visitor, origin_of(each.origin), items)
                browser.past_origins.add(origin_of(each.origin))
    held = (await browser.root.call("Storage.getCookies"))["cookies"]
    kept = {(cookie["name"], cookie["value"]) for cookie in held}
    return sum((cookie.name, cookie.value) not in kept for cookie in state.cookies)


def _to_set(cookie: Cookie) -> Json:
    fields: Json = msgspec.to_builtins(cookie)
    if cookie.expires < 0:
        del fields["expires"]
    if cookie.same_site == "None" and not cookie.secure:
        del fields["sameSite"]  # other browsers write this, and Chrome would drop the cookie
    return fields


@asynccontextmanager
async def _blank_visitor(browser: Browser) -> AsyncIterator[CdpSession]:
    """A spare tab to which every origin is an empty page, so that no site is contacted."""
    active, tab = browser.active, await browser.new_tab()
    session = tab.session

    def answer(event: Json) -> None:
        session.send(
            "Fetch.fulfillRequest",
            requestId=event["requestId"],
            responseCode=200,
            responseHeaders=[{"name": "Content-Type", "value": "text/html"}],
            body=base64.b64encode(b"<!doctype html>").decode(),
        )

    try:
        session.listeners["Fetch.requestPaused"] = [answer]  # in place of the interceptor
        session.send("Network.setBypassServiceWorker", bypass=True)
        await session.call("Fetch.enable")
        yield session
    finally:
        await browser.close_tab(tab)
        browser.active = active or browser.active


async def _local_storage(
    visitor: CdpSession, origin: str, items: list[list[str]]
) -> list[list[str]]:
    if problem := (await visitor.call("Page.navigate", url=origin + "/")).get("errorText"):
        raise CaveError("cave_state_failed", f"cannot reach the storage of {origin} ({problem})")
    window = await visitor.call("Runtime.evaluate", expression="window")
    reply = visitor.send(
        "Runtime.callFunctionOn",
        functionDeclaration=scripts.source("local_storage"),
        objectId=window["result"]["objectId"],
        arguments=[{"value": items}],
        returnByValue=True,
    )
    return list(await value_of(reply))
