import os
from pathlib import Path

import pytest

from tests.support.cli import Cli

UNDER_WINE = "LINUX_CHROMIUM" in os.environ


@pytest.fixture
def cli(private_home):
    """On Windows it starts the installed browser. Under Wine it attaches to Linux's."""
    (home := private_home / "Zoë 名 & co").mkdir()
    with Cli(home) as command:
        if UNDER_WINE:
            command.env["CAVEMAN_BROWSE_CDP"] = os.environ["LINUX_CHROMIUM"]
        yield command


@pytest.fixture
def launching(cli):
    """Under Wine, with a stand-in for Edge in its usual place."""
    if UNDER_WINE:
        from pip._vendor.distlib.scripts import ScriptMaker

        del cli.env["CAVEMAN_BROWSE_CDP"]
        folder = Path("C:/Program Files (x86)/Microsoft/Edge/Application")
        folder.mkdir(parents=True, exist_ok=True)
        ScriptMaker(None, str(folder)).make("msedge = stand_in:main")
        cli.env.pop("PROGRAMFILES(X86)", None)  # as an MCP host would
        cli.env["PYTHONPATH"] = str(Path(__file__).parent)
    return cli
