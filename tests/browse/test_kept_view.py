"""A view that is kept or patched always equals a fresh one."""

import asyncio
import base64
import io
import os
import random
import wave
from collections import Counter
from unittest.mock import AsyncMock, patch

import pytest

from a11y.changes.diff import changes
from a11y.identity.uids import Draft, Uids
from a11y.page import Page
from a11y.render import view
from a11y.search import answer
from a11y.tree.payload import decode_stored
from browse.actions.devices import Mouse
from browse.capture.camera import Camera
from browse.chrome.launched import LaunchedBrowser
from browse.options import Options
from browse.page import navigation
from browse.page.geometry import Point
from browse.page.settling import Watch
from browse.redaction import Secrets
from tests.support.trees import canvas

SEEDS = [int(seed) for seed in os.environ.get("KEPT_VIEW_SEEDS", "4,23").split(",")]
ROUNDS = int(os.environ.get("KEPT_VIEW_ROUNDS", "40"))
QUERIES = ["ORD-150", "paid", "birches", "cedar note", "aldr", "saved", "card C40", "new", "state"]


def in_a_tab(shared_cli, url, work):
    async def run():
        browser = LaunchedBrowser(Options())
        await browser.start(shared_cli.env, str(shared_cli.home))
        try:
            watch = Watch(browser)
            await navigation.open_url(browser, url)
            await watch.settle()
            await work(await browser.tab(), Camera(Secrets()))
        finally:
            await browser.close()

    asyncio.run(run())


def text_of(look):
    return view.whole(canvas(look.page, urls=True))


async def assert_fresh(tab, look, after):
    with patch("browse.capture.baseline.mark", AsyncMock(return_value=0)):
        fresh = await Camera(Secrets()).look(tab, whole=True)
    assert text_of(look) == text_of(fresh), after
    stored = [Page(decode_stored(each.payload(), each.layouts())) for each in (look, fresh)]
    assert len({view.whole(canvas(page)) for page in stored}) == 1, after
    return fresh


@pytest.mark.parametrize("seed", SEEDS)
def test_random_changes(shared_cli, site, seed):
    chance = random.Random(seed)
    ways = Counter()

    async def work(tab, camera):
        last = await camera.look(tab)
        for _ in range(ROUNDS):
            what = chance.choice(["script"] * 8 + ["hover", "nothing"])
            if what == "script":
                what = (await tab.session.call("Runtime.evaluate", expression="change()"))["result"]
            elif what == "hover":
                await Mouse(tab.session).move(Point(chance.choice([5, 1200]), 5))
            look = await camera.look(tab, whole=chance.random() < 0.2)
            ways["kept" if look.page is last.page else "read" if look.is_whole else "patched"] += 1
            await assert_fresh(tab, last := look, what)

    in_a_tab(shared_cli, site.url(f"restless.html?{seed}"), work)
    assert ways.keys() == {"kept", "read", "patched"}


def told(old, new, uids):
    """What an agent would be told of a change, and where its uids then stand."""
    found = [(sign, line.text()) for sign, line in changes(old.page, new.page, uids)]
    return found, {uid: node.key for uid, node in uids.places(new.page).nodes.items()}


def with_uids(look):
    uids = Uids()
    draft = Draft(uids, look.page)
    for control in look.page.controls.values():
        draft.control(control)
    draft.commit()
    return uids


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["long_lists", "site"])
def test_random_changes_that_are_read_alone(shared_cli, site, name, seed):
    chance = random.Random(seed)
    ways = Counter()

    async def work(tab, camera):
        last = await camera.look(tab)
        was = await assert_fresh(tab, last, "nothing")
        for _ in range(ROUNDS // 2):
            uids, plain_uids = with_uids(last), with_uids(was)
            if chance.random() < 0.85:
                what = (await tab.session.call("Runtime.evaluate", expression="change()"))["result"]
            else:
                what = Point(chance.choice([50, 1200]), chance.choice([5, 300, 500]))
                await Mouse(tab.session).move(what)
            for _ in range(2):  # what has come under the pointer is hovered a frame later
                await tab.frames.main.run("paint")
            look = await camera.look(tab, whole=chance.random() < 0.05)
            ways[look.page.borrows] += 1
            fresh = await assert_fresh(tab, look, what)
            for query in chance.sample(QUERIES, chance.choice([0, 3])):
                assert len({answer(canvas(e.page, 400), query) for e in (look, fresh)}) == 1, what
            assert [*look.page.controls] == [*fresh.page.controls], what
            assert look.page.lines.size == fresh.page.lines.size, what
            said, places = told(last, look, uids)
            plainly_said, plain_places = told(was, fresh, plain_uids)
            # A row that was not touched keeps its uids even if another comes to read like it.
            assert [each for each in plainly_said if each in said] == said, what
            assert plain_places.items() <= places.items(), what
            assert len(places) - len(plain_places) <= 2 >= len(plainly_said) - len(said), what
            last, was = look, fresh

    in_a_tab(shared_cli, site.url(f"{name}.html?{seed}"), work)
    assert ways[True] >= ROUNDS // 5


@pytest.mark.parametrize(
    ("setup", "change"),
    [
        (
            "customElements.define('x-box', class extends HTMLElement { own = this.attachInternals() });"
            "box = document.createElement('x-box'); box.own.role = 'switch'; box.append('Box'); stage.append(box)",
            "box.own.ariaChecked = 'true'",
        ),
        (
            "root = hint.attachShadow({mode: 'closed'}); root.innerHTML = '<button>In</button>'",
            "root.firstChild.ariaPressed = 'true'",
        ),
        ("0", "history.pushState(null, '', '/other/')"),
        ("link = hint.querySelector('a'); link.ariaHidden = 'true'", "link.focus()"),
    ],
    ids=["ElementInternals", "closed shadow root", "address", "focus in aria-hidden"],
)
def test_changes_that_no_observer_sees(shared_cli, site, setup, change):
    async def work(tab, camera):
        await tab.session.call("Runtime.evaluate", expression=setup)
        await camera.look(tab)
        before = text_of(await camera.look(tab))
        await tab.session.call("Runtime.evaluate", expression=change)
        look = await camera.look(tab)
        assert text_of(look) != before
        await assert_fresh(tab, look, change)

    in_a_tab(shared_cli, site.url("restless.html?1"), work)


def test_a_player_at_rest_is_not_read_again(shared_cli, site):
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(80_000))
    source = base64.b64encode(sound.getvalue()).decode()
    rows = "".join(f"<p>Line <a href=/{n}>{n}</a>" for n in range(300))
    page = f"<div id=box><audio id=sound controls src='data:audio/wav;base64,{source}'></audio></div>{rows}"

    async def work(tab, camera):
        async def after(script):
            await tab.session.call("Runtime.evaluate", expression=script, awaitPromise=True)
            return await camera.look(tab)

        await after("sound.readyState > 3 || new Promise(go => sound.oncanplaythrough = go)")
        for script in (
            "new Promise(go => { sound.onvolumechange = () => setTimeout(go); sound.muted = true })",
            "box.ariaHidden = 'true'",
            "box.ariaHidden = 'false'",
            "box.inert = true",
            "box.inert = false",
            "box.style.visibility = 'hidden'",
            "box.style.visibility = ''",
        ):
            while camera.last.fingerprint.frames[tab.frames.main.document].opaque:
                await after("new Promise(go => setTimeout(go, 400))")
            assert not (await after("document.links[0].append('!')")).is_whole
            await assert_fresh(tab, await after(script), script)
        assert 'button "unmute"' in text_of(camera.last)

    in_a_tab(shared_cli, site.page(page), lambda *args: asyncio.wait_for(work(*args), 60))
