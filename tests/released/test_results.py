"""The fields of `--json` and of HTTP's results, and what each failure looks like at each door."""

import json

import pytest

import cavebrowse
from tests.released.pins import assert_kept, shape
from tests.support.cli import Cli, handle, uid
from tests.support.doors import serving, stdio_host
from tests.support.site import Site

PAGE = """<h1>Shop</h1><button onclick="this.textContent = 'Saved'">Save</button>
<button disabled>Pay</button><script>console.error('oops'); fetch('/gone')</script>"""
ROWS = json.dumps([{"n": n, "state": "ok"} for n in range(300)])
CATALOG = json.dumps([{"name": "t", "description": "Does it.", "inputSchema": {"type": "object"}}])
NO_HANDLE, NO_FACT = "ccr_000000000000", "mem_000000000000"
RULES = ("--deny-domain", "localhost", "--deny-action", "upload")


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    with Cli(tmp_path_factory.mktemp("results")) as command:
        yield command


@pytest.fixture(scope="module")
def url():
    with Site() as site:
        site.route("/broken", lambda request: request.connection.close())
        yield site.page(PAGE, "/shop")


@pytest.fixture(scope="module")
def server(cli):
    with serving(cli, "--max-sessions", "1", *RULES) as client:
        yield client


def test_json_of_commands(cli, url):
    seen = {}

    def run(name, *args, **options):
        result = cli.json(*name.partition(":")[0].split(), *args, **options)
        seen[name] = shape(result)
        return result

    page = run("snapshot", url, *RULES)
    run("act", uid(page["uids"], 'button "Save"'), "click")
    run("eval", "({a: 1})")
    run("screenshot")
    run("console")
    run("network")
    run("network:one", "--request", "1")
    run("tabs")
    run("state:save", "save", "state.json")
    run("state:load", "load", "state.json")
    run("policy")
    run("status")
    run("close")
    run("compress", stdin=ROWS.encode())
    run("detect", stdin=ROWS.encode())
    run("catalog lint", stdin=CATALOG.encode())
    first = run("mem remember", "The port is 8080")["id"]
    second = run("mem supersede", first, "The port is 9090")["id"]
    run("mem recall", "port")
    run("mem history", second)
    run("mem forget", second)
    run("stats")
    run("gc", "--older-than", "30d")
    run("skill list")
    run("doctor")
    transcript = cli.home / ".claude/projects/shop/one.jsonl"
    transcript.parent.mkdir(parents=True)
    call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "curl shop"}}
    answer = {"type": "tool_result", "tool_use_id": "t", "content": ROWS}
    usage = {"input_tokens": 9, "output_tokens": 9}
    turns = [("assistant", call), ("user", answer), ("assistant", {"type": "text", "text": "Ok"})]
    events = [
        {"type": role, "message": {"id": str(n), "role": role, "content": [part], "usage": usage}}
        for n, (role, part) in enumerate(turns)
    ]
    transcript.write_text("".join(json.dumps(event) + "\n" for event in events))
    run("learn")
    assert_kept("json", seen)


def test_results_of_routes(server, url):
    seen = {}

    def post(name, **body):
        response = server.post("/v1/" + name.partition(":")[0], json=body)
        assert response.status_code == 200, response.text
        seen[name] = shape(response.json())
        return response.json()

    page = post("snapshot", url=url)
    post("act", steps=[[uid(page["uids"], 'button "Save"'), "click"]])
    post("eval", expression="({a: 1})")
    post("recover", handle=page["recovery_handle"])
    post("screenshot:file", output="shot.png")
    post("state", action="save", file="state.json")
    for name in ("screenshot", "console", "network", "tabs", "policy", "status"):
        post(name)
    failed = server.post("/v1/act", json={"steps": [["page", "press", "Tab"], ["999", "click"]]})
    seen["act:failed"] = shape(failed.json())
    post("retrieve", handle=post("compress", input=ROWS)["recovery_handle"])
    for name in ("detect", "toon/encode", "catalog", "catalog/lint"):
        post(name, input=CATALOG)
    post("toon/decode", input="a: 1")
    first = post("mem/remember", text="The host is alpha")["id"]
    second = post("mem/supersede", id=first, text="The host is beta. " + "It is far. " * 99)["id"]
    recalled = json.dumps(post("mem/recall", query="host", budget=60))
    post("mem/recover", handle=handle(recalled))
    post("mem/history", id=second)
    post("mem/forget", id=second)
    post("stats")
    post("gc", older_than="30d")
    post("close")
    assert_kept("http_results", seen)


def test_results_of_tools(cli, url):
    seen = {}
    with stdio_host(cli, "--json", "--tools", "browser,engine,memory") as host:

        def call(tool, **arguments):
            result = host.json(tool, **arguments)
            seen[tool] = shape(result)
            return result

        call("browser_snapshot", url=url)
        call("browser_act", action="click", uid='button "Save"')
        call("browser_eval", expression="({a: 1})")
        call("caveman_compress", input=ROWS)
        call("caveman_toon_encode", input=ROWS)
        call("caveman_stats")
        first = call("cavemem_remember", text="The zone is east")["id"]
        second = call("cavemem_supersede", id=first, text="The zone is west")["id"]
        call("cavemem_recall", query="zone")
        call("cavemem_history", id=second)
        call("cavemem_forget", id=second)
        host.fails("cave_unknown_tool", "browser_fly")
    assert_kept("mcp_results", seen)


def test_browser_failures_at_three_doors(cli, server, url, monkeypatch):
    monkeypatch.setenv("CAVEMAN_HOME", cli.env["CAVEMAN_HOME"])
    broken, denied = url.replace("shop", "broken"), url.replace("127.0.0.1", "localhost")
    seen = {}
    browser = cavebrowse.Browser(
        session="default", deny_domain=["localhost"], deny_action=["upload"]
    )

    def provoke(name, words, body, call):
        result = cli.run(*words)
        assert result.status, name
        response = server.post(f"/v1/{words[0]}", json=body)
        with pytest.raises(cavebrowse.CaveError) as raised:
            call()
        seen[name] = {
            "command": [result.err.partition(": ")[0], result.status],
            "http": [response.json()["error"]["code"], response.status_code],
            "python": [raised.value.code, type(raised.value).__name__, raised.value.status],
        }

    def step(name, *words, timeout=300):
        command, body = (
            ["act", *words, "--timeout", timeout],
            {"steps": [words], "timeout": timeout},
        )
        provoke(name, command, body, lambda: browser.act(*words, timeout=timeout))

    def opening(name, address):
        provoke(name, ["snapshot", address], {"url": address}, lambda: browser.snapshot(address))

    with browser:
        provoke("no page", ["snapshot"], {}, browser.snapshot)
        browser.snapshot(url)
        server.post("/v1/snapshot", json={"url": url})
        step("unknown uid", "999", "click")
        step("unknown action", "1", "fly")
        step("disabled", 'button "Pay"', "click")
        step("denied action", "1", "upload", "a.txt")
        step("text never comes", "page", "wait", "Never")
        provoke(
            "budget",
            ["snapshot", "--budget", "-1"],
            {"budget": -1},
            lambda: browser.snapshot(budget=-1),
        )
        provoke(
            "throws",
            ["eval", "no.such"],
            {"expression": "no.such"},
            lambda: browser.eval("no.such"),
        )
        never = "new Promise(() => {})"
        provoke(
            "hangs",
            ["eval", never, "--timeout", 300],
            {"expression": never, "timeout": 300},
            lambda: browser.eval(never, timeout=300),
        )
        provoke(
            "tab",
            ["tabs", "switch", "99"],
            {"action": "switch", "tab": "99"},
            lambda: browser.tabs("switch", 99),
        )
        provoke(
            "request",
            ["network", "--request", "999"],
            {"request": 999},
            lambda: browser.network(request=999),
        )
        provoke(
            "handle",
            ["recover", NO_HANDLE],
            {"handle": NO_HANDLE},
            lambda: browser.recover(NO_HANDLE),
        )
        missing = str(cli.cwd / "missing.json")
        provoke(
            "state",
            ["state", "load", missing],
            {"action": "load", "file": missing},
            lambda: browser.state("load", missing),
        )
        opening("denied host", denied)
        opening("broken page", broken)
        cli.fails("cave_session_conflict", "snapshot", "--read-only")
        crowded = server.post("/v1/snapshot", json={"url": url, "session": "second"})
        assert (crowded.status_code, crowded.json()["error"]["code"]) == (
            429,
            "cave_too_many_sessions",
        )
    server.post("/v1/close", json={})
    assert_kept("browser_failures", seen)


def test_other_failures(cli, server):
    seen = {}
    old = cli.json("mem", "remember", "The sky is green")["id"]
    cli("mem", "supersede", old, "The sky is blue")
    (cli.cwd / "NOTES.md").write_text("A note.\n")
    (cli.cwd / "code.py").write_text("x = 1\n")
    (cli.cwd / ".mcp.json").write_text("{{")
    for line in (
        "no-such-command",
        "detect missing.txt",
        "toon encode NOTES.md",
        "catalog lint .mcp.json",
        f"retrieve {NO_HANDLE}",
        f"mem history {NO_FACT}",
        "trial report",
        "shrink -- ./missing",
        "compress-file code.py",
        "compress-file NOTES.md --revert",
        "convert no-such-skill",
        "mcp install claude-code --project",
    ):
        result = cli.run(*line.split())
        assert result.status, line
        seen[line] = [result.err.partition(": ")[0], result.status]
    for name, response in {
        "no token": server.post("/v1/status", headers={"Authorization": ""}),
        "other origin": server.post("/v1/status", headers={"Origin": "http://other.test"}),
        "no route": server.post("/v1/fly"),
        "wrong method": server.get("/v1/status"),
        "unknown argument": server.post("/v1/detect", json={"input": "a", "no_such": 1}),
        "bad JSON": server.post("/v1/toon/encode", json={"input": "{"}),
        "bad TOON": server.post("/v1/toon/decode", json={"input": "a[3]: 1"}),
        "bad catalog": server.post("/v1/catalog/lint", json={"input": "1"}),
        "unknown fact": server.post("/v1/mem/forget", json={"id": NO_FACT}),
        "superseded": server.post("/v1/mem/supersede", json={"id": old, "text": "Red"}),
        "large fact": server.post("/v1/mem/remember", json={"text": "a" * 300_000}),
    }.items():
        assert response.is_error, name
        seen[name] = [response.json()["error"]["code"], response.status_code]
    assert_kept("other_failures", seen)
