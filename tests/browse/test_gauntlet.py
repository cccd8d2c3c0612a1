"""The benchmark's own cases and scorer, through the installed command."""

import json

import gauntlet
import pytest
from gauntlet_tools import Cavebrowse

from tests.support.cli import PROGRAM

TRAPS = gauntlet.CASES.with_name("traps")


def cases_in(folder):
    for case in json.loads((folder / "cases.json").read_text("utf-8")):
        yield pytest.param(folder, case, id=f"{folder.name}-{case['name']}")


@pytest.mark.parametrize(("folder", "case"), [*cases_in(gauntlet.CASES), *cases_in(TRAPS)])
def test_case(browser, folder, case):
    tool = Cavebrowse(browser.cli.cwd)
    tool.command, tool.env = (PROGRAM,), browser.cli.env
    assert gauntlet.run_case(tool, folder, case) is None
