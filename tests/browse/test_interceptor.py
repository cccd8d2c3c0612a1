"""The default denial, with loopback standing in for the reserved addresses."""

import asyncio
import os
from ipaddress import ip_network

import pytest

from browse.chrome.context import ContextBrowser
from browse.chrome.launched import LaunchedBrowser
from browse.network import interceptor
from browse.options import Options
from browse.page import navigation
from cavebase.errors import CaveError
from policies import hosts
from policies.domains import Domains
from tests.support.cli import Cli

SPELLINGS = ("127.0.0.1", "2130706433", "0x7f.1", "0177.0.0.1", "[::ffff:127.0.0.1]")


@pytest.fixture(params=[LaunchedBrowser, ContextBrowser])
def in_browser(request, monkeypatch, private_home):
    monkeypatch.setattr(hosts, "_RESERVED_NETWORKS", (ip_network("127.0.0.1/32"),))
    monkeypatch.setattr(interceptor, "RESERVED_MARKS", ("127.0.0.1", "//["))

    async def run(options, steps):
        browser = request.param(options)
        await browser.start(Cli(private_home).env, os.fspath(private_home))
        try:
            await asyncio.wait_for(steps(browser), 30)
        finally:
            await browser.close()

    return lambda options, steps: asyncio.run(run(options, steps))


def test_without_a_proxy_redirects_and_subresources_are_denied(in_browser, site):
    urls = [site.url("secret", host) for host in SPELLINGS]

    async def steps(browser):
        assert browser.interceptor.proxy is None
        await navigation.open_url(browser, site.page("here", host="localhost"))
        tried = f"Promise.allSettled({[*urls, '/own']}.map(url => fetch(url)))"
        await browser.active.session.call("Runtime.evaluate", expression=tried, awaitPromise=True)
        site.route("/hop", "", 302, Location=urls[1])
        with pytest.raises(CaveError, match=r"url_denied.*127\.0\.0\.1.*link-local"):
            await navigation.open_url(browser, site.url("hop", "localhost"))

    in_browser(Options(), steps)
    paths = [path for path, _ in site.requests]
    assert "/own" in paths and "/secret" not in paths


def test_with_rules_a_name_that_resolves_to_a_reserved_address_is_denied(in_browser, site):
    async def steps(browser):
        with pytest.raises(CaveError, match=r"url_denied.*localhost"):
            await navigation.open_url(browser, site.page("secret", host="localhost"))

    in_browser(Options(domains=Domains(allow=frozenset([frozenset(["localhost"])]))), steps)
    assert site.requests == []
