import csv
import json
import tomllib
from xml.etree import ElementTree

import driving
import flows
import identity
import pytest

from cavebrowse import Browser, CaveError
from tests.support import oracle
from tests.support.cli import uid
from tests.support.desk import desk

NUMBERS = [204, 20, 31, 45, 57, 63]


@pytest.fixture
def flow(browser, site, tmp_path):
    """Closing TK-20, recorded by uid after a look elsewhere and a failed step."""
    browser("snapshot", site.page("<p>Elsewhere"))
    browser("flow", "start")
    view = browser("snapshot", site.page(desk(NUMBERS), "/desk"))
    browser.run("act", "Nothing", "click")
    browser.act(uid(view, 'button "Close"', after="TK-20 "), "click")
    browser.act("Reason", "fill", "Solved", "--then", "Confirm", "click")
    file = tmp_path / "close.toml"
    browser("flow", "save", file, "--param", "ticket=TK-20", "--param", "reason=Solved")
    assert site.reported(1) == ["TK-20: Solved"]
    site.reports.clear()
    return file


def test_the_file_names_the_record_and_expects_only_what_lasts(flow, site):
    assert tomllib.loads(flow.read_text()) == {
        "version": 1,
        "url": site.url("/desk"),
        "params": {"ticket": "TK-20", "reason": "Solved"},
        "steps": [
            {"on": 'button "Close" in "{ticket}"', "do": "click"},
            {"on": 'textbox "Reason" in dialog', "do": "fill", "with": "{reason}"},
            {"on": 'button "Confirm" in dialog', "do": "click", "shows": "was closed on"},
        ],
    }


def test_a_replay_survives_a_redesign_and_its_values_stay_text(browser, site, flow):
    site.page(desk(NUMBERS[::-1], "cards", age=50), "/desk")
    said = browser(
        "flow", "run", flow, "--param", "ticket=TK-45", "--param", 'reason={ticket} "x" --then'
    )
    assert said == "(3 of 3 steps done)\n"
    assert site.reported(1) == ['TK-45: {ticket} "x" --then']


@pytest.mark.parametrize("numbers", [[204, 31, 45], [204], [20, 31, 20]])
def test_a_record_that_is_gone_or_doubled_stops_it(browser, site, flow, numbers):
    site.page(desk(numbers), "/desk")
    stopped = browser.run("flow", "run", flow)
    assert stopped.status == 1 and "step 1 of 3" in stopped.err and "--from 2" in stopped.err
    assert "TK-" in stopped.out and oracle.tokens(stopped.out) < 450
    assert browser("eval", "document.querySelector('[role=dialog]')") == "null\n"


def test_a_missing_effect_is_a_failure_in_junit_too(browser, flow, tmp_path):
    junit = tmp_path / "report.xml"
    stopped = browser.run(
        "flow", "run", flow, "--param", "reason=refuse", "--junit", junit, "--timeout", 400
    )
    assert stopped.status == 1 and '"was closed on" did not appear' in stopped.err
    assert "That is not allowed" in stopped.out
    assert "step 3 of 3" in ElementTree.parse(junit).find(".//failure").get("message")


def test_a_step_is_done_by_hand_and_the_flow_is_mended(browser, site, flow):
    site.page(desk(NUMBERS).replace("Reason", "Cause"), "/desk")
    assert "--from 3" in browser.run("flow", "run", flow, "--param", "reason=Twin").err
    browser.act("Cause", "fill", "Twin")
    browser("flow", "run", flow, "--from", 3)
    browser("flow", "save", flow)
    browser("flow", "run", flow, "--param", "ticket=TK-31")
    assert site.reported(2) == ["TK-20: Twin", "TK-31: Solved"]


def test_a_stop_at_the_first_step_loses_neither_the_params_nor_the_later_steps(browser, site, flow):
    site.page(desk(NUMBERS).replace(">Close<", ">Finish<"), "/desk")
    params = ("--param", "ticket=TK-45", "--param", "reason=Twin")
    assert "--from 2" in browser.run("flow", "run", flow, *params, "--timeout", 150).err
    browser.act('"Finish" in "TK-45"', "click")
    assert "would be lost" in browser.run("flow", "save", flow).err
    browser("flow", "run", flow, "--from", 2)
    browser("flow", "save", flow)
    assert site.reported(1) == ["TK-45: Twin"]
    assert """'button "Finish" in "{ticket}"'""" in flow.read_text()


def test_a_password_is_never_written_and_dialogs_files_and_rows_are_replayed(
    browser, site, tmp_path
):
    (tmp_path / "note.txt").write_text("hello")
    frame = site.page("<input type=file aria-label=Note onchange='report(files[0].name)'>")
    browser("flow", "start")
    browser.open(f"""<input aria-label=User id=u><input type=password aria-label=Secret id=p>
    <button onclick="confirm('Enter as ' + u.value + ' today?') && report(u.value + p.value)">Enter</button>
    <iframe src={frame}></iframe><a download=a.txt href=data:,x>Get</a>
    <table><tr><th>Item<th>Price<tr><td>Oak<td>$2<tr><td>Elm<td>$3</table>""")
    browser.act(
        "User", "fill", "admin", "--then", "Secret", "fill", "admin", "--then", "Enter", "click"
    )
    browser.act(
        "accept", "--then", "Note", "upload", tmp_path / "note.txt", "--then", "Get", "click"
    )
    browser("rows", "--sql", "SELECT sum(Price) AS total FROM rows")
    file = tmp_path / "enter.toml"
    assert "needs password" in browser("flow", "save", file)
    assert file.read_text().count("admin") == 1 and '"note.txt"' in file.read_text()
    assert "needs password" in browser.run("flow", "run", file).err
    said = browser("flow", "run", file, "--param", "password=s3cret-word")
    assert said.startswith('download "') and "total\n5\n" in said
    assert site.reported(4)[2:] == ["admins3cret-word", "note.txt"]
    (data := tmp_path / "data.csv").write_text("password\nother-word\n")
    browser("flow", "run", file, "--each", data, "--output", results := tmp_path / "results.json")
    (row,) = json.loads(results.read_text())
    assert (row["password"], row["total"], row["downloads"][-4:]) == ("•••", "5", ".txt")


def test_tabs_are_replayed_by_their_titles(browser, site, tmp_path):
    other = site.page(
        "<script>document.title = 'Help'</script><button onclick=\"report('read'); this.remove()\">Read</button>"
    )
    browser("flow", "start")
    browser.open(
        f"<title>Home</title><a target=_blank href={other}>Help</a><input aria-label=Note>"
    )
    browser.act('link "Help"', "click", "--then", "Read", "click")
    browser("tabs", "close")
    browser.act("Note", "fill", "x")
    browser("flow", "save", file := tmp_path / "tabs.toml")
    assert browser("flow", "run", file) == "(4 of 4 steps done)\n"
    assert site.reported(2) == ["read", "read"]


def test_each_row_runs_once_side_by_side(browser, site, flow, tmp_path):
    data, results = tmp_path / "data.csv", tmp_path / "results.csv"
    rows = [
        "Tickets to close",
        "",
        "TICKET;Reason",
        "TK-31;Übrig",
        ";",
        "TK-9;Gone",
        "TK-45;refuse",
        "TK-57;=1+1",
    ]
    data.write_text("\r\n".join(rows), "utf-8-sig")
    words = ("flow", "run", flow, "--each", data, "--output", results, "--timeout", 600)
    first = browser.run(*words, "--jobs", 2)
    assert first.status == 1 and "4 rows: 2 done, 2 failed" in first.out, first
    assert "line 6 failed: step 1 of 3" in first.out
    saved = list(csv.DictReader(results.read_text("utf-8-sig").splitlines()))
    assert [row["outcome"] for row in saved] == ["done", "failed", "failed", "done"]
    site.page(desk([*NUMBERS, 9]), "/desk")
    assert "3 done, 1 failed; 3 not run again" in browser.run(*words).out
    assert sorted(site.reported(3)) == ["TK-31: Übrig", "TK-57: =1+1", "TK-9: Gone"]
    assert "flow-" not in browser("status")


def test_a_row_that_was_cut_off_is_unknown_and_is_not_repeated_unasked(
    browser, site, flow, tmp_path
):
    (data := tmp_path / "data.csv").write_text("ticket,reason\nTK-31,a\n")
    browser("flow", "run", flow, "--each", data)
    journal = tmp_path / "data.csv.close.journal"
    journal.write_bytes(journal.read_bytes()[:-9])
    assert "line 2 unknown" in browser.run("flow", "run", flow, "--each", data).out
    assert site.reported(1) == ["TK-31: a"]
    browser("flow", "run", flow, "--each", data, "--again", "unknown")
    assert site.reported(2) == ["TK-31: a"] * 2


def test_python_and_the_policy(flow, site, cli, monkeypatch):
    monkeypatch.setenv("CAVEMAN_HOME", cli.env["CAVEMAN_HOME"])
    with (
        Browser(deny_action=["fill"]) as denied,
        pytest.raises(CaveError, match="nothing was run: step 2"),
    ):
        denied.run_flow(flow)
    with Browser() as browser:
        assert browser.run_flow(flow, {"ticket": "TK-63"}) == []
    assert site.reported(1) == ["TK-63: Solved"]


def test_an_export_is_python_whatever_the_values(browser, flow):
    nasty = json.dumps('\'"""\nraise SystemExit # {{x}}')
    flow.write_text(flow.read_text().replace('"{reason}"', nasty))
    script = browser("flow", "export", flow)
    compile(script, "test_close.py", "exec")
    assert "find(page, 'button', 'Close', PARAMS['ticket']).click()" in script
    assert "\nraise SystemExit" not in script


def test_generated_applications(shared_cli, monkeypatch, tmp_path):
    monkeypatch.setenv("CAVEMAN_HOME", shared_cli.env["CAVEMAN_HOME"])
    with driving.serving(identity.APPLICATION) as origin, Browser() as browser:
        outcomes = flows.run(browser, origin, replays=20, seed=3, folder=tmp_path)
    assert {outcome.verdict for outcome in outcomes} == {"hit", "rightly refused"}, outcomes


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("said.innerText = 'Not saved'", '"Saved" did not appear'),
        ("said.innerText = 'Saved'; fetch('/full', {method: 'POST'})", "/full 507"),
    ],
)
def test_what_only_looks_like_the_message_is_a_failure(browser, site, tmp_path, script, problem):
    page = '<p role=status id=said></p><button onclick="{}">Save</button>'
    site.route("/full", "", 507)
    browser("flow", "start")
    browser.act(
        "open", site.page(page.format("said.innerText = 'Saved'"), "/a"), "--then", "Save", "click"
    )
    browser("flow", "save", file := tmp_path / "save.toml")
    site.page(page.format(script), "/a")
    assert problem in browser.run("flow", "run", file, "--timeout", 200).err


def test_rows_that_fail_for_good_do_not_bar_the_rest(browser, site, flow, tmp_path):
    rows = [f"TK-90{n},x" for n in range(5)] + ["TK-31,x"]
    (data := tmp_path / "data.csv").write_text("\n".join(["ticket,reason", *rows]))
    words = ("flow", "run", flow, "--each", data, "--timeout", 150)
    assert "5 failed, 1 not run; stopped after 5" in browser.run(*words).out
    assert "5 failed, 1 done" in browser.run(*words).out
    assert "other params or columns" in browser.run(*words, "--param", "reason=x").err
    assert site.reported(1) == ["TK-31: x"]
