"""Bodies, streams, CORS, GraphQL, HAR files and mocks."""

import json
import re
import threading

import pytest
from websockets.sync.server import serve

from tests.support.cli import handle
from tests.support.site import eventually

JSON = {"Content_Type": "application/json"}
SEND = """<p id=out></p><script>
const send = (url, body, headers) => fetch(url, {method: 'POST', body: JSON.stringify(body), headers})
  .then(r => r.ok ? r.text() : 'Error ' + r.status, () => 'No connection').then(t => out.textContent = t)
</script>"""


@pytest.fixture
def browser(browser):
    browser("tabs", "open", "about:blank")
    browser("tabs", "close", browser("tabs").split()[1])
    yield browser
    browser("network", "--mock", "off")


def sending(browser, arguments):
    browser.open(f'{SEND}<button onclick="send({arguments})">Send</button>')
    return browser.act("Send", "click")


@pytest.mark.parametrize("caching", ["no-store", "no-cache"])
def test_a_failure_shows_both_bodies_even_if_the_page_reads_neither(browser, site, caching):
    site.route("/order", '{"qty":"must be a number"}', 422, Cache_Control=caching, **JSON)
    sending(browser, "'/order', {qty: '2'}")
    assert browser("network").splitlines()[1:3] == [
        r' > "{\"qty\":\"2\"}"',
        r' < "{\"qty\":\"must be a number\"}"',
    ]


def test_bodies_are_searched_but_their_credentials_are_not(browser, site):
    rows = [{"id": n, "name": f"Row {n}"} for n in range(500)]
    answer = json.dumps({"rows": rows, "last": "Zoë", "token": "t0psecret"})

    def listing(handler):  # a large body that is left unread would reset the connection
        handler.rfile.read(int(handler.headers["Content-Length"]))
        handler.reply(answer, **JSON)

    site.route("/list", listing)
    sending(browser, "'/list', {filler: 'x'.repeat(40000), colour: 'mauve'}")
    assert "Row 321" not in browser("network")
    assert re.search(r'< "….*Row 321.*…"', browser("network", "Row 321"))
    assert "(1 request" in browser("network", "zoë", "mauve")
    assert "(0 requests" in browser("network", "t0p")


def test_a_graphql_error_inside_a_200_is_a_failure(browser, site):
    answer = {"data": {"filler": "x" * 3000}, "errors": [{"message": "No field totl"}]}
    site.route("/api", json.dumps(answer), **JSON)
    changes = sending(browser, "'/api', {query: 'query Cart { totl }'}")
    assert 'request "POST /api" {200,GraphQL error}' in changes
    listed = browser("network")
    assert re.match(r'request \d+ "POST /api Cart" \{200,1 GraphQL error,fetch\}', listed)
    assert "No field totl" in listed
    assert "GraphQL" not in sending(browser, "'/api', {query: 'red shoes'}")


def test_a_cors_failure_is_named(browser, site):
    site.route("/open", "no", 500)
    site.route("/other", "", Access_Control_Allow_Origin="https://shop.example")
    far = site.url("", "localhost")
    assert "CORS: the response has no Access-Control-Allow-Origin" in sending(
        browser, f"'{far}open'"
    )
    assert "{500,CORS: " in browser("network")
    sending(browser, f"'{far}other'")
    assert 'at fault: "https://shop.example"' in browser("network")
    assert "preflight's response" in sending(browser, f"'{far}open', 1, {{'X-A': 1}}")


def test_streams_are_listed_with_their_last_messages(browser, site):
    def echo(socket):
        for message in socket:
            socket.send(message.replace("ping", "pong"))

    def events(handler):
        handler.send_response(200)
        handler.send_header("Content-Type", "text/event-stream")
        handler.end_headers()
        handler.wfile.write(b"".join(b"data: tick %d\n\n" % n for n in range(5)))
        site.closing.wait(10)

    site.route("/events", events)
    with serve(echo, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser.open(f"""<script>new EventSource('/events?a');
        fetch('/events?b').then(r => r.body.pipeTo(new WritableStream()));
        const socket = new WebSocket('ws://127.0.0.1:{server.socket.getsockname()[1]}/?token=hush');
        socket.onopen = () => socket.send('42["ping",{{"token":"hush"}}]');
        new WebSocket('{site.url("/none").replace("http", "ws")}')</script>""")
        assert eventually(
            lambda: "pong" in (text := browser("network")) and text.count("tick 4") == 2
        )
        listed = browser("network")
        browser("snapshot", "about:blank")
    assert "{101,websocket,open,2 messages}" in listed and "hush" not in listed
    assert listed.count("5 messages") == 2 and "tick 1" not in listed
    assert re.match(r'request \d+ "GET ws://\S+/none" \{404,', listed)


def test_no_credential_reaches_a_listing_a_handle_or_a_har(browser, site, tmp_path):
    answer = {"password": ["is too short"], "input": "Tr0ub4dor&3", "echo": "k3y-0f-mine"}
    site.route("/login", json.dumps(answer | {"accessToken": "t0k3n"}), 422, Set_Cookie="a=c00kie")
    browser.open(f"""{SEND}<input type=password id=p aria-label=Word><button
    onclick="send('/login?api_key=k3y', {{word: p.value}}, {{'X-Api-Key': 'k3y-0f-mine'}})">Send</button>""")
    browser.act("Word", "fill", "Tr0ub4dor&3", "--then", "Send", "click")
    listed = browser("network", "--full")
    one = browser("network", "--request", listed.split()[1])
    browser("network", "--har", tmp_path / "all.har")
    browser.act("har", tmp_path / "step.har")
    browser("network", "short", "--har", tmp_path / "one.har")
    files = [(tmp_path / f"{name}.har").read_text() for name in ("all", "step", "one")]
    for text in (listed, one, browser("recover", handle(one)), *files):
        assert "is too short" in text
        assert not re.search("Tr0ub|t0k3n|c00kie", text)
    assert not re.search("k3y", listed + one + files[2])
    assert (tmp_path / "all.har").stat().st_mode & 0o777 == 0o600
    [entry] = json.loads(files[2])["log"]["entries"]
    assert json.loads(entry["request"]["postData"]["text"]) == {"word": "•••"}
    assert entry["response"]["status"] == 422 and entry["time"] > 0


def test_a_mock_answers_until_it_is_ended_and_every_view_says_so(browser, site, tmp_path):
    site.route("/api/items", "real")
    browser("network", "--mock", "POST /api/*", "--status", "503")
    changes = sending(browser, "'/api/items?page=2'")
    assert "{503,mocked}" in changes and "Error 503" in changes and "1 mock on" in changes
    assert "1 mock on" in browser("snapshot")
    assert 'mock "POST /api/*" = 503, used 1' in browser("network")
    (tmp_path / "items.json").write_text('["fake"]', encoding="utf-16")
    browser("network", "--mock", "items", "--file", tmp_path / "items.json")
    assert "fake" in browser.act("Send", "click")
    assert "No connection" in browser.act("mock", "items fail", "--then", "Send", "click")
    assert not [path for path, _ in site.requests if "items" in path]
    changes = browser.act("mock", "off", "--then", "Send", "click")
    assert "real" in changes and "mock on" not in changes


def test_a_mock_passes_cors_but_gives_no_body_to_a_page_or_script(browser, site):
    browser.act("mock", "*", '{"a": 1}')
    assert '{"a": 1}' in sending(
        browser, f"'{site.url('/x', 'localhost')}', 1, {{'X-A': 1}}"
    ).replace("\\", "")


@pytest.mark.parametrize("words", ["/a", "/a 99", "/a 302", "/a oops", "/a fail {}", "/a 204 {}"])
def test_an_unclear_mock_is_refused(browser, words):
    assert browser.run("act", "mock", words).status == 2


def test_a_flow_repeats_its_mocks_from_files_beside_it(browser, tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/body.txt").write_text("first")
    browser.open(
        f"{SEND}<button onclick=send('/x')>Send</button><button onclick=send('/y')>Y</button>"
    )
    browser("flow", "start")
    browser("network", "--mock", "/x", "--file", tmp_path / "a/body.txt")
    browser.act("mock", '/y 500 {"a":{"b":1}}', "--then", "Y", "click", "--then", "Send", "click")
    browser("flow", "save", tmp_path / "a/f.toml")
    browser.act("mock", "off")
    (tmp_path / "a").rename(tmp_path / "b")
    (tmp_path / "b/body.txt").write_text("second")
    browser("flow", "run", tmp_path / "b/f.toml")
    assert "second" in browser("snapshot")
    assert r"{\"a\":{\"b\":1}}" in browser("network", "/y")


def test_mocks_and_har_files_are_under_the_policy(cli, site):
    (outside := cli.home / "outside.json").write_text("{}")
    page = site.page(f"{SEND}<button onclick=send('{site.url('/x', 'localhost')}')>Send</button>")
    cli("snapshot", page, "--root", cli.cwd, "--deny-domain", "localhost")
    for words in (
        ["network", "--har", outside],
        ["act", "har", outside],
        ["network", "--mock", "/x", "--file", outside],
        ["act", "mock", f"/x 200 @{outside}"],
        ["network", "--mock", "/x", "--status", 500, "--read-only"],
        ["network", "--mock", "/x", "--body", "{}", "--deny-action", "eval"],
        ["network", "--har", "a.har", "--deny-action", "har"],
        ["act", "emulate", "dark", "--read-only"],
    ):
        cli.fails("cave_policy_denied", *words)
    assert outside.read_text() == "{}"
    assert "No connection" in cli("act", "mock", "/x", "200", "--then", "Send", "click")


def test_a_secret_is_in_no_har_and_bars_a_mocks_body(browser, site, monkeypatch, tmp_path):
    monkeypatch.setitem(browser.cli.env, "CAVEMAN_SECRET_SHOP", "plainword")
    monkeypatch.setitem(browser.cli.env, "CAVEMAN_SECRET_SHOP_ORIGIN", site.url())
    browser.open(
        f"{SEND}<input id=p type=password aria-label=Word><button onclick=\"send('/report', 'as ' + p.value)\">Send</button>"
    )
    browser.act(
        "Word",
        "fill-secret",
        "shop",
        "--then",
        "Send",
        "click",
        "--then",
        "har",
        tmp_path / "a.har",
    )
    assert "as •••" in (tmp_path / "a.har").read_text()
    browser.refused("mock", "/x 200 {}", code="cave_secret_denied")
