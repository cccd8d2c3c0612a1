import errno
import json
import re
import shlex
from itertools import product
from pathlib import Path

import pytest
import yaml

from cavebase.errors import CaveError
from cavebrowse.agents import skills
from cavebrowse.agents.skills import commands
from cavebrowse.ipc import connection, sandbox
from cavebrowse.operations import OPERATIONS
from cavebrowse.operations.agents import SKILLS
from tests.support import oracle
from tests.support.cli import uid

SHOP = """<button onclick="panel.hidden = false">Settings</button>
<div id=panel hidden><label>Email <input id=e></label><label>Plan <select id=p><option>Free<option>Pro</select></label>
<button onclick="report(e.value + p.value)">Save</button></div>
<ul><li>Order 146 <button>Delete</button><li>Order 147 <button onclick="sure.showModal()">Delete</button></ul>
<dialog id=sure><button onclick="report(147); sure.close()">Delete</button><button>Cancel</button></dialog>
<div role=dialog>Welcome</div><button onclick="this.after('Invoice total 42 EUR')">Bill</button>"""


@pytest.mark.parametrize(("name", "most"), list(zip(SKILLS, (500, 400, 150, 150), strict=True)))
def test_a_skill_is_valid_and_within_its_budget(name, most):
    front_matter = yaml.safe_load(skills.parts_of(name)[0])
    assert front_matter["name"] == name and 0 < len(front_matter["description"]) <= 1024
    assert oracle.tokens(skills.text_of(name)) <= most


def test_every_example_of_the_browsing_skill_runs(browser, site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given, outputs = {"localhost:3000": site.page(SHOP)}, []
    for line in re.findall(r"^cavebrowse (.*)", skills.text_of("cavebrowse"), re.MULTILINE):
        words = [given.get(word, word) for word in shlex.split(line, comments=True)]
        outputs.append(browser(*words))
        given.setdefault("7", uid(outputs[0], 'button "Bill"'))  # the browser is shared
    browser.act("emulate", "reset")
    assert site.reported(2) == ["a@example.comPro", "147"]
    assert "42 EUR" in outputs[2] and "Welcome" in outputs[4] and "Order 147" not in outputs[4]


def test_a_users_own_skill_is_never_replaced_or_removed(kit):
    kit.write(".claude/skills/caveman/SKILL.md", "mine")
    before = kit.tree()
    kit.fails("cave_skill_edited", "skill", "install", "claude-code")
    assert kit.tree() == before
    kit("skill", "install", "claude-code", "cavebrowse")
    assert "claude-code (edited)" in kit("skill", "list")
    kit.fails("cave_skill_edited", "skill", "uninstall", "claude-code")
    kit("skill", "uninstall", "claude-code", "cavebrowse")
    assert kit.tree() == before


def test_an_older_version_is_updated(kit, monkeypatch):
    before = kit.tree()
    with monkeypatch.context() as patch:
        patch.setattr(commands, "text_of", lambda name: "an older text")
        kit("skill", "install", "gemini", "caveman")
    assert (
        json.loads(kit("skill", "list", "--json"))["skills"][1]["installed"][0]["state"]
        == "outdated"
    )
    assert "wrote" in kit("skill", "install", "gemini", "caveman")
    kit("skill", "uninstall", "gemini")
    assert kit.tree() == before


def test_the_hosts_own_variable_is_followed(kit):
    kit("skill", "install", "claude-code", "caveman", CLAUDE_CONFIG_DIR=str(kit.home / "other"))
    assert "other/skills/caveman/SKILL.md" in kit.tree()


def test_whatever_is_uninstalled_last_takes_the_directories_along(kit):
    before = kit.tree()
    for verb in ("install", "uninstall"):
        kit("skill", verb, "claude-code", "caveman")
        kit("hooks", verb)
        kit("skill", verb, "claude-code", "cavebrowse")
    assert kit.tree() == before


def test_in_codexs_sandbox_the_cause_and_the_setting_are_named(kit, monkeypatch):
    def blocked(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(connection, "offer", blocked)
    env = {"HOME": str(kit.home)}
    for inside, cause in ({}, "CAVEMAN_HOME"), ({"CODEX_THREAD_ID": "1"}, r"sandbox.*prefix_rule"):
        with pytest.raises(CaveError, match=cause):
            connection.submit(b"", [], env | inside, start=True)
    assert sandbox.RULE in kit("skill", "install", "codex")


def test_codexs_rule_covers_what_needs_the_service_and_nothing_else():
    patterns = map(json.loads, re.findall(r"pattern=(.*?), decision", sandbox.RULE))
    allowed = tuple(
        " ".join(words) + " "
        for pattern in patterns
        for words in product(*(each if isinstance(each, list) else [each] for each in pattern))
    )
    covered = {name for name in OPERATIONS if f"cavebrowse {name} ".startswith(allowed)}
    served = {name for name, each in OPERATIONS.items() if each.runs == "service"}
    assert covered == served - {"login"}
    assert sandbox.RULE in (Path(__file__).parents[3] / "docs/guides/hosts.md").read_text()
