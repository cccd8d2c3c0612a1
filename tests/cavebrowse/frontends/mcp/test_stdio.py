import base64
import json
import subprocess
import time

import pytest

from cavebrowse import tokens
from tests.support.cli import PROGRAM, Cli, handle, uid
from tests.support.doors import open_sessions, review_an_order, stdio_host
from tests.support.site import eventually

BROWSER_TOOLS = [
    "browser_snapshot",
    "browser_act",
    "browser_eval",
    "browser_recover",
    "browser_rows",
]
FORM = """<input aria-label="Name"><select aria-label="Size"><option>S<option>Very large</select>
<button onclick="report(document.querySelector('input').value
  + document.querySelector('select').value)">Save</button>
<button onclick="report(prompt('Who?'))">Ask</button>"""


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    with Cli(tmp_path_factory.mktemp("mcp")) as command:
        yield command


@pytest.fixture(scope="module")
def host(cli):
    with stdio_host(cli, "--tools", "all") as connection:
        yield connection


def test_a_whole_loop_and_the_raw_tree_in_exact_pages(host, cli, site):
    tree = review_an_order(host, site)
    first = host.result("browser_recover", {"recovery_handle": tree}).content
    count = int(first[1].text.split()[3])
    pages = [
        host.result("browser_recover", {"recovery_handle": tree, "page": page}).content[0].text
        for page in range(1, count + 1)
    ]
    assert count > 1 and "".join(pages).encode() == cli.run("recover", tree).raw
    host.fails("cave_invalid_arguments", "browser_recover", recovery_handle=tree, page=count + 1)


def test_budgets_and_folds(host, site):
    view = host("browser_snapshot", url=site.url("orders.html"), budget=200)
    assert tokens.count(view) <= 200
    folded = view.splitlines()[-2]
    opened = host("browser_snapshot", under=folded[folded.index("[") + 1 : folded.index("]")])
    assert "ORD-0020" in opened and "ORD-0020" not in view


def test_cavemans_arguments_steps_and_descriptions(host, site):
    view = host("browser_snapshot", url=site.page(FORM), wait=1)
    host("browser_act", action="type", uid=uid(view, 'textbox "Name"'), text="Ada ")
    host("browser_act", action="select", uid=uid(view, 'combobox "Size"'), option="Very large")
    host("browser_act", action="click", uid='button "Save"')
    host("browser_act", steps=[['"Name"', "fill", "Bo "], {"action": "click", "uid": '"Save"'}])
    assert site.reported(2) == ["Ada Very large", "Bo Very large"]


def test_a_function_is_called(host, site):
    host("browser_snapshot", url=site.page(FORM))
    assert host("browser_eval", expression="async () => { return 6 * 7 };") == "42"
    assert host("browser_eval", expression="e => e.tagName // x", on='"Name"') == '"INPUT"'
    assert host("browser_eval", expression="function two() { return 2 }; two()") == "2"


def test_a_failed_chain_says_what_ran(host, site):
    host("browser_snapshot", url=site.page(FORM))
    steps = [['"Name"', "fill", "Cy"], ["99999", "click"]]
    text = host.fails("cave_unknown_uid", "browser_act", steps=steps)
    assert "step 2 of 2" in text and '= "Cy"' in text


def test_dialogs_and_tabs(host, site):
    host("browser_snapshot", url=site.page(FORM))
    asked = host("browser_act", action="click", uid='"Ask"')
    assert 'dialog "Who?"' in asked and "with action accept or dismiss" in asked
    host("browser_act", action="accept", text="me")
    assert site.reported(1) == ["me"]
    assert "Second" in host("browser_act", action="tab", text=site.page("<h1>Second</h1>"))
    assert host("browser_snapshot", view="tabs").count("tab ") == 2
    assert "Save" in host("browser_act", action="tab", text="1")
    assert host("browser_act", action="tab", text="close 2").count("tab ") == 1


def test_console_network_and_screenshots(host, site):
    url = site.page("<script>console.error('it broke'); fetch('/missing')</script><p>Hi")
    assert 'error "it broke"' in host("browser_snapshot", url=url, view="console")
    line = host("browser_snapshot", view="network", query="missing")
    assert "404" in line
    assert "(body:" in host("browser_snapshot", view="network", under=line.split()[1])
    (image,) = host.result("browser_snapshot", {"view": "screenshot"}).content
    assert image.mime_type == "image/png" and base64.b64decode(image.data).startswith(b"\x89PNG")


def test_a_lone_surrogate_and_a_huge_result_do_not_end_the_server(host, site):
    url = site.page(r"<p id=p></p><script>p.textContent = 'before \ud800 after'</script>")
    assert "after" in (view := host("browser_snapshot", url=url))
    assert "after" in host("browser_recover", recovery_handle=handle(view))
    assert "after" in host("browser_eval", expression="p.textContent")
    start = host("browser_eval", expression="'é '.repeat(200000)", full=True)
    assert len(start.encode()) < 25_000 and "(page 1 of" in start
    assert host("browser_recover", recovery_handle=handle(start), page=2).startswith(("é", " "))


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("browser_snapshot", {"qury": "a"}, "did you mean query"),
        ("browser_snapshot", {"wait": 30_001}, "0 to 30000"),
        ("browser_snapshot", {"url": {"a": 1}}, "give text"),
        ("browser_snapshot", {"session": "a" * 65}, "64"),
        ("browser_snapshot", {"allow_domain": ["localhost"]}, "with --allow-domain"),
        ("browser_snapshot", {"view": "tabs", "budget": 60}, "does not apply"),
        ("browser_snapshot", {"full": True, "budget": 60}, ": full and budget"),
        ("browser_act", {}, "needs an action"),
        ("browser_act", {"action": "press"}, "press KEY"),
        ("browser_act", {"steps": 3}, "list of lists"),
        ("browser_act", {"steps": [["page", "back"], ["page", "tab", "1"]]}, "on its own"),
        ("browser_eval", {}, "needs expression"),
        ("caveman_compress", {"input": "a", "type": "log", "content_type": "json"}, "differ"),
    ],
)
def test_bad_arguments_say_what_to_do(host, tool, arguments, advice):
    assert advice in host.fails("cave_invalid_arguments", tool, **arguments)


def test_refusals_are_tool_errors(host):
    host.fails("cave_unknown_tool", "browser_fly")
    host.fails("cave_unknown_action", "browser_act", action="fly", uid="1")
    host.fails("cave_unknown_handle", "browser_recover", recovery_handle="ccr_000000000000")
    host.fails("cave_browser_url_denied", "browser_snapshot", url="javascript:1")


def test_progress_and_cancellation(host, site):
    host("browser_snapshot", url=site.page("<p>Quiet"))
    ticks = []

    async def tick(progress, *_):
        ticks.append(progress)

    waiting = {"action": "wait", "text": "never", "timeout": 300_000}
    call = host.portal.start_task_soon(
        lambda: host.client.call_tool("browser_act", waiting, progress_callback=tick)
    )
    assert eventually(lambda: len(ticks) > 1) and ticks[1] > ticks[0]
    call.cancel()
    # Calls on a session queue, so this one would fail as busy if the wait went on.
    assert host("browser_eval", expression="6 * 7") == "42"


def test_the_engines_tools(host):
    payload = json.dumps([{"id": n, "state": "ready", "zone": "north"} for n in range(300)])
    result = host.json("caveman_compress", input=payload, type="json")
    assert f"caveman_retrieve {result['recovery_handle']}" in result["compressed"]
    assert (
        host("caveman_retrieve", recovery_handle=f"<<ccr:{result['recovery_handle']}>>") == payload
    )
    assert "217" in host("caveman_retrieve", recovery_handle=result["recovery_handle"], query="217")
    counts = {name: result[name] for name in ("tokens_before", "tokens_after", "ratio", "basis")}
    assert host.json("caveman_stats") == {**counts, "requests": 1, "scope": "session"}
    encoded = host.json("caveman_toon_encode", input=json.loads(payload))
    assert host.json("caveman_toon_decode", input=encoded["output"]) == json.loads(payload)
    host.fails("cave_invalid_toon", "caveman_toon_decode", input="a[3]: 1")
    host.fails("cave_payload_too_large", "caveman_compress", input="a" * (2**24 + 1))


def test_the_memorys_tools(host):
    old = host.json("cavemem_remember", text="The staging port is 8080")["id"]
    new = host.json("cavemem_supersede", id=old, text="The staging port is 9090")["id"]
    hits = host.json("cavemem_recall", query="staging port", token_budget=0)["hits"]
    assert [hit["id"] for hit in hits] == [new]
    assert [each["id"] for each in host.json("cavemem_history", id=new)["history"]] == [old, new]
    assert host.json("cavemem_forget", id=new)["forgotten"]
    host.fails("cave_unknown_memory", "cavemem_forget", id=new)


def test_a_read_only_policy_file_json_and_a_store_in_memory(cli, site):
    (cli.cwd / "rules.toml").write_text("read_only = true\n")
    flags, env = ("--json", "--policy", "rules.toml"), {"CAVEMAN_MCP_EPHEMERAL": "1"}
    with stdio_host(cli, *flags, env=env) as reader:
        assert [tool.name for tool in reader.tools()] == [BROWSER_TOOLS[at] for at in (0, 3, 4)]
        result = reader.json("browser_snapshot", url=site.page("<p>Only in memory"))
        assert "Only in memory" in result["uids"] and result["basis"] == "inferred"
        assert reader.json("browser_recover", recovery_handle=result["recovery_handle"])["nodes"]
        cli.fails("cave_unknown_handle", "recover", result["recovery_handle"])
        reader.fails("cave_policy_denied", "browser_eval", expression="1")


def test_an_old_host_gets_only_protocol_and_its_own_browser_which_dies_with_it(host, cli, site):
    host("browser_snapshot", url=site.page("<p>First host"))
    others = open_sessions(cli)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([PROGRAM, "mcp"], env=cli.env, cwd=cli.cwd, **pipes) as server:

        def ask(method, **params):
            message = {"jsonrpc": "2.0", "id": time.time_ns() % 10**9, "method": method}
            server.stdin.write(json.dumps(message | {"params": params}).encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        about = {"name": "old", "version": "1"}
        hello = ask("initialize", protocolVersion="2024-11-05", capabilities={}, clientInfo=about)
        assert hello["result"]["protocolVersion"] == "2024-11-05"
        server.stdin.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n\xff{\n')
        catalog = ask("tools/list")["result"]["tools"]
        assert [tool["name"] for tool in catalog] == BROWSER_TOOLS
        assert tokens.count(json.dumps(catalog, separators=(",", ":"))) <= 620
        reading = [tool["name"] for tool in catalog if tool["annotations"].get("readOnlyHint")]
        assert reading == ["browser_recover"]
        assert "error" in ask("tools/call", name="browser_snapshot", arguments={"query": "\ud800"})
        assert ask("tools/call", name="browser_snapshot")["result"]["isError"]
        ask("tools/call", name="browser_snapshot", arguments={"url": site.page("<p>Second host")})
        assert "First host" in host("browser_snapshot")
        assert len(open_sessions(cli) - others) == 1
        server.kill()
    assert eventually(lambda: open_sessions(cli) == others)


def test_bad_flags_stop_it_before_it_serves(cli):
    assert "engine" in cli.fails("cave_invalid_arguments", "mcp", "--tools", "brwser", status=2)
