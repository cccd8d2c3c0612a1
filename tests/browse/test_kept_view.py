"""A view that is kept or patched always equals a fresh one."""

import asyncio
import os
import random
from collections import Counter

import pytest

from a11y.render import view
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
    assert text_of(look) == text_of(await Camera(Secrets()).look(tab, whole=True)), after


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
    ],
    ids=["ElementInternals", "closed shadow root", "address"],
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
