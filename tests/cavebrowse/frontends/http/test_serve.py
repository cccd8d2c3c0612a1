import asyncio
import base64
import json
import stat

import httpx2
import jsonschema
import pytest

from cavebase.errors import CaveError
from cavebrowse.frontends.http.guard import Names
from cavebrowse.frontends.http.seats import Seats
from tests.support.cli import Cli, uid
from tests.support.doors import http_host, open_sessions, review_an_order, serving
from tests.support.site import eventually


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    with Cli(tmp_path_factory.mktemp("http")) as command:
        yield command


@pytest.fixture(scope="module")
def server(cli):
    with serving(cli, "--max-sessions", "2", "--deny-domain", "localhost") as client:
        yield client


def post(server, route, **arguments):
    response = server.post(f"/v1/{route}", json=arguments)
    assert response.status_code == 200, response.text
    return response.json()


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def test_the_official_client_runs_a_loop_in_a_browser_of_its_own(server, cli, site):
    post(server, "close")  # this test needs both seats
    before = open_sessions(cli)
    with http_host(server) as first, http_host(server) as second:
        assert len(first.tools()) == 5
        review_an_order(first, site)
        second.fails("cave_browser_unavailable", "browser_snapshot")
        assert len(open_sessions(cli) - before) == 1
    assert eventually(lambda: open_sessions(cli) == before)


def test_json_routes_run_a_loop(server, cli, site):
    page = post(server, "snapshot", url=site.url("orders.html"), query="ORD-0007")
    button = uid(page["uids"], 'button "Review ORD-0007"')
    assert "ORD-0007 is reviewed" in post(server, "act", steps=[[button, "click"]])["note"]
    raw = post(server, "recover", handle=page["recovery_handle"])["text"]
    assert raw.encode() == cli.run("recover", page["recovery_handle"]).raw
    assert post(server, "eval", expression="[1, 'a']") == {"result": [1, "a"]}
    assert base64.b64decode(post(server, "screenshot")["png"]).startswith(b"\x89PNG")
    assert [each["name"] for each in post(server, "status")["sessions"]] == ["default"]
    failed = server.post("/v1/act", json={"steps": [["page", "press", "Tab"], ["9999", "click"]]})
    assert refusal(failed) == (404, "cave_unknown_uid") and failed.json()["result"]["steps"] == 1


def test_a_caller_reaches_no_other_session_and_no_file_outside_the_roots(server, cli, site):
    post(server, "snapshot", url=site.page("<p>Mine"))
    (inner,) = [each["name"] for each in cli.json("status")["sessions"] if "http" in each["name"]]
    assert post(server, "status", session=inner) == {"sessions": []}
    assert post(server, "close", session=inner) == {"closed": 0}
    for name in (inner, "typo1", "typo2"):
        response = server.post("/v1/snapshot", json={"session": name})
        assert refusal(response) == (409, "cave_browser_unavailable") and name in response.text
    denied = server.post("/v1/snapshot", json={"url": site.url("orders.html", "localhost")})
    assert refusal(denied) == (403, "cave_browser_url_denied")
    outside = server.post("/v1/screenshot", json={"output": str(cli.home / "shot.png")})
    assert refusal(outside) == (403, "cave_policy_denied")


def test_a_stateless_client_names_its_session(server, site):
    post(server, "snapshot", url=site.page("<p>Shared on purpose"))
    with http_host(server, "/mcp?session=default") as host:
        assert host.client.protocol_version == "2026-07-28"
        assert "Shared on purpose" in host("browser_snapshot")


def test_hanging_up_cancels_the_call(server, site):
    post(server, "snapshot", url=site.page("<p>Quiet"))
    waiting = {"steps": [["page", "wait", "never"]], "timeout": 300_000}
    with pytest.raises(httpx2.ReadTimeout):
        server.post("/v1/act", json=waiting, timeout=0.3)
    assert post(server, "eval", expression="1") == {"result": 1}
    assert post(server, "close") == {"closed": 1}


def test_local_operations(server):
    payload = json.dumps([{"id": n, "state": "ready"} for n in range(300)])
    stored = post(server, "compress", input=payload)["recovery_handle"]
    assert post(server, "retrieve", handle=stored) == {"text": payload}
    assert post(server, "detect", input=payload) == {"content_type": "json"}
    toon = post(server, "toon/encode", input=payload)["text"]
    assert json.loads(post(server, "toon/decode", input=toon)["text"]) == json.loads(payload)
    tools = json.dumps([{"name": "a", "description": "Do a.", "inputSchema": {"type": "object"}}])
    assert "tokens_before" in post(server, "catalog", input=tools)["report"]
    fact = post(server, "mem/remember", text="Deploys freeze on Fridays")["id"]
    assert post(server, "mem/recall", query="deploys")["hits"][0]["id"] == fact


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("snapshot", b"{"),
        ("snapshot", b"[]"),
        ("snapshot", b"[" * 100_000),
        ("snapshot", b'{"cdp": "9222"}'),
        ("snapshot", b'{"root": "."}'),
        ("snapshot", b'{"session": "a b"}'),
        ("snapshot", b'{"\\ud800": 1}'),
        ("snapshot?session=a", b""),
        ("close", b'{"all": true}'),
        ("compress", b'{"input": "a", "file": "notes.txt"}'),
        ("act", b"{}"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_arguments(server, route, body):
    assert refusal(server.post(f"/v1/{route}", content=body)) == (400, "cave_invalid_arguments")


@pytest.mark.parametrize("path", ["/mcp", "/v1/stats", "/openapi.json", "/nowhere"])
def test_token_host_and_origin_are_checked(server, path):
    for wrong in ("", "Bearer", "Bearer wrong", server.headers["Authorization"][:-1]):
        response = server.post(path, headers={"Authorization": wrong})
        assert refusal(response) == (401, "cave_unauthorized")
    for header in (
        {"Host": "other.test"},
        {"Host": "localhost.other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert refusal(server.post(path, headers=header)) == (403, "cave_forbidden")


def test_health_needs_no_token_and_the_token_is_private(server, cli):
    assert server.get("/health", headers={"Authorization": ""}).json()["status"] == "ok"
    assert stat.S_IMODE((cli.home / ".caveman" / "serve-token").stat().st_mode) == 0o600


@pytest.mark.parametrize("path", ["/mcp", "/v1/detect"])
def test_bodies_are_bounded(server, path):
    for body in (b" " * (2**24 + 1), iter([b" " * 2**20] * 17)):
        assert refusal(server.post(path, content=body)) == (413, "cave_request_too_large")


def test_openapi_describes_every_route_and_nothing_that_runs_programs(server):
    paths = server.get("/openapi.json").json()["paths"]
    assert {"/v1/snapshot", "/v1/state", "/v1/mem/forget", "/v1/catalog/lint"} <= paths.keys()
    for path in paths.keys() - {"/health"}:
        schema = paths[path]["post"]["requestBody"]["content"]["application/json"]["schema"]
        jsonschema.Draft202012Validator.check_schema(schema)
        assert refusal(server.get(path)) == (405, "cave_method_not_allowed")
    for path in ("/v1/shrink", "/v1/install", "/v1/mcp/install", "/v1/serve"):
        assert refusal(server.post(path)) == (404, "cave_route_not_found")


def test_a_taken_port_and_a_weak_token_are_refused(server, cli):
    assert "--port" in cli.fails("cave_serve_failed", "serve", "--port", server.base_url.port)
    cli.fails("cave_invalid_arguments", "serve", env={"CAVEMAN_SERVE_TOKEN": ""}, status=2)


def test_names_of_the_server():
    local, wide = Names("127.0.0.1", ["Browser.test:443"]), Names("0.0.0.0", [])
    assert all(name in local for name in ("LOCALHOST:80", "[::1]:80", "browser.test"))
    assert not any(name in local for name in ("", "192.0.2.1", "localhost,a", "a@localhost"))
    assert "192.0.2.1:80" in wide and "browser.test" not in wide


def test_seats_are_bounded_and_end_once_their_host_has_gone():
    released = []

    class Caller:
        def __init__(self, key):
            self.key, self.browser, self.named = key, self, {}

        async def release(self):
            released.append(self.key)

    seats, key = Seats(Caller, most=1), ("mcp", "a")
    with seats.present(key, linger=0):
        with seats.using(key), pytest.raises(CaveError, match="too_many_sessions"):
            seats.using(("named", "a")).__enter__()
        asyncio.run(seats.end_unused())
        assert not released
    asyncio.run(seats.end_unused())
    assert released == [key]
