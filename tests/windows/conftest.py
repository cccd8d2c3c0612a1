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
        (folder := cli.home / "Program Files (x86)/Microsoft/Edge/Application").mkdir(parents=True)
        ScriptMaker(None, str(folder)).make("msedge = stand_in:main")
        cli.env["SYSTEMDRIVE"] = str(cli.home)
        cli.env["PYTHONPATH"] = str(Path(__file__).parent)
    return cli
