import pytest

from tests.support.kit import Kit


@pytest.fixture
def kit(private_home):
    return Kit(private_home)


@pytest.fixture(autouse=True)
def no_managed_settings(monkeypatch):
    monkeypatch.setattr("cavebrowse.agents.hooks.rewriting._MANAGED", ())
