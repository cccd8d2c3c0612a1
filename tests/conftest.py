import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from cavebase.system import commands
from cavebrowse import paths
from tests.support.cli import Cli
from tests.support.driver import Driver
from tests.support.site import Site

HOSTS_VARIABLES = ("CLAUDE", "CODEX_", "GEMINI_CLI_", "QWEN_", "PI_", "HERMES_", "OPENCLAW_")
SLOW = tuple(Path(__file__).with_name("slow.txt").read_text().splitlines()[1:])

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_configure():
    """Some CI runners ignore or block signals, and every process of ours would inherit that."""
    commands.keep_exit_statuses()
    for number in commands.FORWARDED:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    if os.name == "posix":
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
    for name in list(os.environ):  # these would lead past the temporary HOME, to real settings
        if name.startswith(HOSTS_VARIABLES):
            del os.environ[name]


def pytest_itemcollected(item):
    if item.nodeid.startswith(SLOW):
        item.add_marker("slow")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees the real HOME."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv(paths.HOME, str(home))
    monkeypatch.setenv("APPDATA", str(home / "AppData/Roaming"))
    monkeypatch.setenv("CAVEMAN_HOME", str(home / ".caveman"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")  # nor its keyring
    of_the_store = ("CAVEMAN_CCR_DB", "CAVEMAN_CCR_MAX_BYTES", "CAVEMAN_CCR_RETENTION")
    for name in (*of_the_store, "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def cli(private_home):
    """The installed command, with a service of its own if it needs one."""
    with Cli(private_home) as command:
        yield command


@pytest.fixture(scope="session")
def shared_cli(tmp_path_factory):
    """The same, with one browser for the whole run: starting Chrome is most of a test's time."""
    with Cli(tmp_path_factory.mktemp("shared")) as command:
        yield command


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def browser(shared_cli, site):
    driver = Driver(shared_cli, site)
    yield driver
    driver.tidy_up()
