"""Stores originals, with passwords hidden, before their short forms are printed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from browse.capture.camera import Look
from browse.capture.raw import Edited
from browse.redaction import Secrets
from cavebase.text import escape_unsafe
from cavebrowse import tokens
from cavebrowse.operations.browser import Eval, Snapshot
from cavebrowse.operations.model import Call
from cavebrowse.service.launch_options import is_set
from cavebrowse.service.repacking import REPACKER
from cavebrowse.store import Store, StoreError, chains, open_store
from cavebrowse.store.ccr import UNREADABLE, nearly_full

TREE = "a11y"
_AFTER_THE_ANSWER_SECONDS = 0.004

_warned: dict[Store, int | None] = {}  # each percent is told once


class Kept(NamedTuple):
    handle: str | None
    trailer: str  # the handle, or why there is none


def store_for(call: Call) -> Store:
    in_memory = is_set(call.env.get("CAVEMAN_BROWSE_EPHEMERAL"))
    return open_store(call.env, call.cwd, in_memory=in_memory)


async def keep_look(call: Call, look: Look) -> Kept:
    store = store_for(call)

    def put() -> str:
        handle = look.handles.get(store)
        if not (handle and store.renew(handle)):
            handle = look.handles[store] = _put_tree(store, look.edited(), look.layouts())
        return handle

    known = look.handles.get(store)
    kept = await _kept(call, store, put)
    if kept.handle and kept.handle != known:
        REPACKER.add(store, kept.handle, look.readings[0].tree.document, look.page.url)
    return kept


def _put_tree(store: Store, tree: Edited, layouts: bytes) -> str:
    """One that is too large to be repacked later is stored as its edits at once."""
    if tree.source.size > chains.LARGEST_PAYLOAD and not tree.is_unchanged:
        with suppress(*UNREADABLE):
            base = tree.source.packed
            return chains.put_edits(store, tree.digest(), base, tree.parts, TREE, layouts)
    return store.put_packed(*tree.packed(), TREE, layouts)


async def keep(call: Call, secrets: Secrets, payload: str | bytes, content_type: str) -> Kept:
    data = payload.encode(errors="replace") if isinstance(payload, str) else payload
    if content_type != "rows":  # which is JSON, and whose cells were hidden one by one
        data = secrets.hide_in_bytes(data)
    store = store_for(call)
    return await _kept(call, store, lambda: store.put(data, content_type))


async def _kept(call: Call, store: Store, put: Callable[[], str]) -> Kept:
    seconds = _patience(call)
    try:
        handle = await asyncio.wait_for(asyncio.to_thread(put), seconds)
    except StoreError as error:
        return Kept(None, "no handle: " + escape_unsafe(error.worded_for(call.frontend).message))
    except TimeoutError:
        return Kept(None, f"no handle: the store was locked or busy for {seconds:g} s")
    percent = store.percent_if_nearly_full()
    is_news, _warned[store] = percent != _warned.get(store), percent
    warning = f"{nearly_full(percent, call.frontend)}; " if percent and is_news else ""
    return Kept(handle, warning + handle)


def _patience(call: Call) -> float | None:
    """A locked store must not use up the call's time, which would be blamed on the page."""
    if isinstance(call.args, Snapshot | Eval) and call.args.timeout:
        return max(1, call.args.timeout / 2000)
    return None


async def keep_start(
    call: Call, secrets: Secrets, text: str, content_type: str, budget: int | None
) -> tuple[str, Kept | None]:
    """The text, or its start and a last line with the handle of the whole."""
    text = secrets.hide_value(text)  # before it is cut
    if budget is None or fits(text, budget):
        return text, None
    kept = await keep(call, secrets, text, content_type)
    return start_of(text, budget, kept.trailer), kept


def fits(text: str, budget: int) -> bool:
    return len(text) < budget * 64 and tokens.fits(text + "\n", budget)


def start_of(text: str, budget: int, trailer: str) -> str:
    room = budget - tokens.count(f"\n({len(text)} of {len(text)} characters; {trailer})\n")
    start = tokens.head(text, max(1, room - 2))
    return f"{start}\n({len(start)} of {len(text)} characters; {trailer})"


def record_later(call: Call, handle: str | None, shown: str) -> None:
    """For `stats`. It need not hold up the answer."""
    store = store_for(call)

    def record() -> None:
        with suppress(StoreError):
            store.record_uncounted(TREE, handle or "", shown)

    if handle:
        loop = asyncio.get_running_loop()
        loop.call_later(_AFTER_THE_ANSWER_SECONDS, loop.run_in_executor, None, record)
