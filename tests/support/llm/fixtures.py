import os
from contextlib import contextmanager

import pytest

from cavebrowse.llm.rewrite import Options
from cavebrowse.llm.shortener import Shortener
from cavebrowse.proxy.app import Proxy
from cavebrowse.proxy.routes import Routes
from cavebrowse.proxy.server import most_bytes, running
from tests.support.llm.provider import Provider

_INHERITED = ("ANTHROPIC_", "OPENAI_", "GOOGLE_", "GEMINI_", "CODEX_", "OPENCODE_", "LANGSMITH_")
_SETTINGS = ("CAVEMAN_DB", "CAVEMAN_MODE", "CAVEMAN_RECOVERY", "ENABLE_TOOL_SEARCH")


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    for name in list(os.environ):
        if name.startswith(_INHERITED + _SETTINGS) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def provider():
    with Provider() as server:
        yield server


@pytest.fixture
def start(provider):
    """Starts a proxy in front of the provider, and gives its URL."""

    @contextmanager
    def started(upstream=provider.url, **variables):
        env = os.environ | variables
        app = Proxy(Shortener.of(env), Routes([upstream]), Options.of(env), most_bytes(env))
        with running(app) as url:
            yield url

    return started


@pytest.fixture
def proxy(start):
    with start() as url:
        yield url


def counts():
    """What `stats` will say, once the proxy has stopped."""
    return Shortener.of(os.environ).journal.of_all_runs()
