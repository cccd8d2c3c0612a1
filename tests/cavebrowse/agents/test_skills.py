import json
import re
import shlex

import pytest
import yaml

from cavebrowse.agents import skills
from cavebrowse.agents.skills import commands
from cavebrowse.operations.agents import SKILLS
from tests.support import oracle
from tests.support.cli import handle, uid

FORM = """<label>Email <input></label><label>Plan <select><option>Free<option>Pro</select></label>
<button onclick="report(document.querySelector('input').value + document.querySelector('select').value);
  out.textContent = 'Saved'; console.error('slow save')">Save</button><p id=out></p><p>Invoice total: 42 EUR</p>"""


@pytest.mark.parametrize(("name", "most"), list(zip(SKILLS, (500, 400, 150, 150), strict=True)))
def test_a_skill_is_valid_and_within_its_budget(name, most):
    front_matter = yaml.safe_load(skills.parts_of(name)[0])
    assert front_matter["name"] == name and 0 < len(front_matter["description"]) <= 1024
    assert oracle.tokens(skills.text_of(name)) <= most


def test_every_example_of_the_browsing_skill_runs(browser, site):
    text = skills.text_of("cavebrowse")
    given = {"localhost:3000": site.page(FORM), "page.png": browser.cli.cwd / "page.png"}
    outputs = []

    def run(line):
        words = [given.get(word, word) for word in shlex.split(line, comments=True)]
        outputs.append(browser(words[0], "--session", "skill", *words[1:]))

    *examples, closing = re.findall(r"^cavebrowse (.*)", text, re.MULTILINE)
    for line in examples:
        run(line)
        # The browser is shared, so the example's uids 1 and 2 have later numbers here.
        given |= {"1": uid(outputs[0], 'textbox "Email"'), "2": uid(outputs[0], 'combobox "Plan"')}
    given |= {"UID": given["2"], "HANDLE": handle(outputs[0]), "QUERY": "invoice"}
    for line in re.findall(r"`((?:snapshot|recover) [^`]+)`", text):
        run(line)
    run(closing)
    assert site.reported(1) == ["a@example.comPro"]
    assert "42 EUR" in outputs[4] and "slow save" in outputs[8] and "42 EUR" in outputs[-2]
    assert given["page.png"].read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "directory"),
    [
        ("claude-code", ".claude"),
        ("codex", ".agents"),
        ("cursor", ".cursor"),
        ("gemini", ".gemini"),
        ("claude-code --project", "work/.claude"),
        ("codex --project", "work/.agents"),
    ],
)
def test_install_and_its_exact_undo(kit, words, directory):
    before = kit.tree()
    assert "would write" in kit("skill", "install", *words.split(), "--dry-run")
    assert kit.tree() == before and not (kit.home / ".caveman").exists()
    kit("skill", "install", *words.split())
    for name in SKILLS:
        assert kit.tree()[f"{directory}/skills/{name}/SKILL.md"].decode() == skills.text_of(name)
    assert "wrote" not in kit("skill", "install", *words.split())
    assert "would remove" in kit("skill", "uninstall", *words.split(), "--dry-run")
    assert kit("skill", "uninstall", *words.split()).count("removed") == len(SKILLS)
    assert kit.tree() == before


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
