import io
import json
from pathlib import Path

import pytest

from cavebrowse import compress
from cavebrowse.agents.hooks import rewriting
from cavebrowse.agents.learn import progress
from cavebrowse.agents.memory_files import rules
from cavebrowse.store import Store
from cavebrowse.store.database import IN_MEMORY
from tests.support import oracle
from tests.support import transcripts as made

MEMORY = (Path(__file__).parents[3] / "fixtures" / "memory.md").read_text("utf-8")
LOG = "".join(f"tests/test_shop.py::test_{n} PASSED\n" for n in range(150)) + "150 passed\n"
SOURCE = "".join(f"{n:6}\tprice_{n} = {n * n}\n" for n in range(30))
PAGE = "".join(f'- link "Product {n}" [ref=e{n}]\n' for n in range(90))
TOOLS = [
    {
        "name": "find",
        "description": "Finds.",
        "inputSchema": {"type": "object", "title": "A long title " * 20},
    }
]
CLAUDE = ".claude/projects/shop/a.jsonl"
PYTEST = ("Bash", {"command": "pytest -v"}, LOG)
READ = ("Read", {"file_path": "/shop/prices.py"}, SOURCE)


@pytest.fixture(autouse=True)
def no_managed_settings(monkeypatch):
    monkeypatch.setattr(rewriting, "_MANAGED", ())


def learned(kit, *flags):
    report = json.loads(kit("learn", "--json", *flags))
    return report, {sink["title"]: sink for sink in report["sinks"]}


def write_session(kit, form):
    opencode, records = ".local/share/opencode", made.opencode_records(kit.cwd, "pytest -v", LOG)
    message = made.gemini_message("pytest -v", LOG)
    match form:
        case "claude-code":  # with the copy that resuming makes
            kit.write(".claude/projects/shop/b.jsonl", text := made.claude(kit.cwd, PYTEST))
            kit.write(CLAUDE, "\ufeff" + text.replace("\n", "\r\n"))
        case "codex":
            kit.write(
                ".codex/sessions/2026/01/02/rollout-a.jsonl",
                made.codex(kit.cwd, "cd x && pytest -v", LOG),
            )
        case "codex script":
            script = (
                'const r = await tools.exec_command({cmd: "pytest -k \\"a\\""});\ntext(r.output)'
            )
            call = {"type": "custom_tool_call", "call_id": "c", "name": "exec", "input": script}
            lines = made.codex(kit.cwd, "", LOG).splitlines()
            for n, record in enumerate(map(json.loads, lines)):
                if record["payload"].get("type") == "function_call":
                    call["call_id"] = record["payload"]["call_id"]
                    lines[n] = json.dumps(record | {"payload": call})
            kit.write(".codex/sessions/2026/01/02/rollout-a.jsonl", "\n".join(lines))
        case "gemini json":
            kit.write(
                ".gemini/tmp/p/chats/session-a.json", json.dumps({"messages": [message]}, indent=2)
            )
        case "gemini lines":
            kit.write(
                ".gemini/tmp/p/chats/session-a.jsonl",
                made.lines([{"sessionId": "a"}, message, message]),
            )
        case "opencode database":
            made.opencode_database(kit.home / opencode / "opencode.db", records)
        case "opencode files":
            kit.write(f"{opencode}/storage/message/ses/msg.json", json.dumps(records["message"]))
            kit.write(f"{opencode}/storage/part/msg/prt.json", json.dumps(records["part"]))


@pytest.mark.parametrize(
    "form",
    [
        "claude-code",
        "codex",
        "codex script",
        "gemini json",
        "gemini lines",
        "opencode database",
        "opencode files",
    ],
)
def test_every_host_gives_the_engines_own_figures_and_nothing_is_written(kit, form):
    write_session(kit, form)
    before = kit.tree()
    report, sinks = learned(kit)
    assert kit.tree() == before and not (kit.home / ".caveman").exists()
    assert (report["sessions"], report["turns"], report["broken_lines"]) == (
        {form.split()[0]: 1},
        1,
        0,
    )
    shortened = compress(LOG, store=Store(IN_MEMORY)).compressed
    assert list(sinks) == ["Output of pytest"] and report["tokens"] == oracle.tokens(LOG)
    assert report["tokens_saved"] == oracle.tokens(LOG) - oracle.tokens(shortened) > 1000


def test_each_kind_of_cost_is_found_and_ranked(kit):
    kit.write("work/CLAUDE.md", MEMORY)
    changed = (*READ[:2], SOURCE + "x")
    calls = made.claude(
        kit.cwd, PYTEST, READ, READ, changed, ("mcp__playwright__browser_click", {}, PAGE)
    )
    compaction = made.lines([{"type": "system", "subtype": "compact_boundary"}])
    kit.write(CLAUDE, calls + compaction + made.claude(kit.cwd, READ))
    kit.write(".claude/projects/shop/b.jsonl", made.claude(kit.cwd, READ))
    kit.write(
        ".codex/sessions/rollout-a.jsonl", made.codex("/gone", "ls", "a", TOOLS, "Run the tests.")
    )
    report, sinks = learned(kit)
    assert {title: sink["count"] for title, sink in sinks.items()} == {
        "Output of pytest": 1,
        "Browser snapshots by mcp__playwright__browser_click": 1,
        f"Memory file {kit.cwd}/CLAUDE.md": 2,
        "Repeated reads of /shop/prices.py": 1,
        "Tool catalogs in codex": 1,
        "Memory file /gone/AGENTS.md": 1,
    }
    costs = [sink["tokens"] for sink in report["sinks"]]
    assert (
        costs == sorted(costs, reverse=True) and sinks["Tool catalogs in codex"]["tokens_saved"] > 0
    )
    saved = oracle.tokens(MEMORY) - oracle.tokens(rules.shorten(MEMORY))
    assert sinks[f"Memory file {kit.cwd}/CLAUDE.md"]["tokens_saved"] == 2 * saved
    assert all(sink["suggestion"] in kit("learn") for sink in report["sinks"])


def test_broken_lines_are_counted_and_skipped(kit):
    broken = (
        b'{"type": "user"\n[1]\n\xff\xfe\n\n{"type": "user", "message": {"content": [1]}}\n'
        + b"[" * 99999
        + b"\n"
    )
    kit.write(CLAUDE, broken + made.claude(kit.cwd, PYTEST).encode() + b'{"cut')
    kit.write(".local/share/opencode/opencode.db", "no database")
    table = kit("learn")
    assert (
        "Skipped 6 broken lines." in table
        and "Skipped 1 unreadable file." in table
        and "pytest" in table
    )


def test_since_goes_by_each_records_time(kit):
    assert kit("learn").startswith("Found no transcript from the last 30d in ")
    kit.write(
        CLAUDE, made.claude(kit.cwd, PYTEST, days_ago=40) + made.claude(kit.cwd, PYTEST, days_ago=3)
    )
    assert [learned(kit, "--since", age)[0]["turns"] for age in ("1d", "7d", "9w")] == [0, 1, 2]
    kit.fails("cave_invalid_arguments", "learn", "--since", "yesterday")


def test_a_long_run_shows_progress(kit, monkeypatch, capsys):
    kit.write(CLAUDE, made.claude(kit.cwd, PYTEST))
    monkeypatch.setattr(progress, "_SECONDS_IN_A_LOG", 0)
    kit("learn")
    assert "reading transcript 1 of 1" in capsys.readouterr().err


def test_the_report_draws_its_chart_and_a_transcripts_text_stays_text(kit, browser, site):
    markup = "</b><img src=/x><script>document.title='ran'</script>\x1b[2J$rows\ud800"
    kit.write(CLAUDE, made.claude(kit.cwd, PYTEST, (markup, {"url": markup}, PAGE)))
    assert "\x1b" not in kit("learn", "--html", "report.html")
    kit.fails("cave_invalid_arguments", "learn", "--html", ".")
    file = kit.cwd / "report.html"
    assert file.stat().st_mode & 0o777 == 0o600
    view = browser("snapshot", site.route("/report.html", file.read_bytes()), "--full")
    assert view.startswith('page "Where the tokens went"') and "<img src=/x><script>" in view
    assert browser("eval", "document.querySelectorAll('img, script, link').length").strip() == "0"
    widths = "[...document.querySelectorAll('.bar')].map(b => b.children[0].offsetWidth + b.children[1].offsetWidth)"
    first, second = json.loads(browser("eval", widths))
    assert first > 300 and second / first == pytest.approx(
        oracle.tokens(PAGE) / oracle.tokens(LOG), abs=0.01
    )


def test_apply_shows_asks_and_measures(kit, monkeypatch, capsys):
    file = kit.write("work/CLAUDE.md", MEMORY)
    kit.write(CLAUDE, made.claude(kit.cwd, PYTEST))
    before = kit.tree()
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    kit("learn", "apply", "--dry-run", "--yes")
    kit("learn", "apply")
    shown = capsys.readouterr().out
    assert (
        kit.tree() == before and "CLAUDE.md would change" in shown and "kit.hooks shrink" in shown
    )
    monkeypatch.setattr("sys.stdin", io.StringIO("n\ny\n"))
    kit("learn", "apply")
    assert file.read_text() == rules.shorten(MEMORY) and ".claude/settings.json" not in kit.tree()
    sink = learned(kit)[1]["Output of pytest"]
    kit("learn", "apply", sink["sink_id"], "--yes")
    assert f"kept: it saves {sink['tokens_saved']:,} tokens" in capsys.readouterr().out
    assert "no fix" in kit("learn", "apply", sink["sink_id"])
    kit.fails("cave_invalid_arguments", "learn", "apply", "output-0")


def test_a_fix_that_saved_nothing_is_undone(kit, capsys):
    # The shorter rule is no fewer tokens, and the hook leaves a restricted command alone.
    file = kit.write("work/CLAUDE.md", "| a |\n|----|\n")
    settings = kit.write(
        ".claude/settings.json", denied := '{"permissions": {"ask": ["Bash(pytest *)"]}}'
    )
    kit.write(CLAUDE, made.claude(kit.cwd, PYTEST))
    kit("learn", "apply", "--yes")
    assert capsys.readouterr().out.count("undone") == 2
    assert (file.read_text(), settings.read_text()) == ("| a |\n|----|\n", denied)
