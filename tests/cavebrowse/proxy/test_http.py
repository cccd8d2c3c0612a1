import http.client
import json
import signal
import socket
import subprocess
import threading
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import zstandard

from cavebase.errors import CaveError, UsageError
from cavebrowse.proxy.routes import Routes
from cavebrowse.proxy.server import running
from tests.support.cli import PROGRAM
from tests.support.llm import agents
from tests.support.llm.provider import KEY, Failure

HELLO = b'{ "model":"m", "max_tokens":1.0e2, "messages":[{"role":"user","content":"caf\\u00e9"}] }'


def send(url, path="/v1/messages", body=HELLO, method="POST", **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=20)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, path, body, {"x-api-key": KEY, **named})
    return connection


def test_requests_statuses_headers_and_errors_pass_unchanged(provider, proxy):
    odd = Failure(429, b'{ "error" :"slow  down" }')
    for method, path, body in [("POST", "/v1/messages", HELLO), ("GET", "/v1/a%2Fb?x=%20&x", b"")]:
        provider.script = [odd]
        reply = send(proxy, "/anthropic" + path, body, method, anthropic_beta="a,b").getresponse()
        assert (reply.status, reply.read()) == odd
        assert reply.headers["retry-after"] == "17"
        assert reply.headers["x-ratelimit-remaining-tokens"] == "99"
        assert len(reply.headers.get_all("date") + reply.headers.get_all("server")) == 2
        seen = provider.seen[-1]
        assert (seen.path, seen.raw, seen.headers["anthropic-beta"]) == (path, body, "a,b")
        assert seen.headers["x-api-key"] == KEY and "user-agent" not in seen.headers


@pytest.mark.parametrize("has_begun", [True, False])
def test_each_event_arrives_at_once_and_leaving_closes_the_upstream(has_begun, provider, proxy):
    asked, closed = threading.Event(), threading.Event()

    def never_ends(handler):
        if has_begun:
            handler.start_stream()
            handler.event({"n": 1})
        asked.set()
        handler.connection.settimeout(20)
        if handler.connection.recv(1) == b"":
            closed.set()

    provider.script = [never_ends]
    connection = send(proxy)
    assert asked.wait(20)
    if has_begun:
        assert connection.getresponse().readline() == b'data: {"n": 1}\n'
    assert not closed.is_set()
    connection.close()
    assert closed.wait(20)


def test_a_stream_that_breaks_does_not_look_finished(provider, proxy):
    def breaks(handler):
        handler.start_stream()
        handler.event({"n": 1})
        handler.close_connection = True

    provider.script = [breaks]
    with pytest.raises(http.client.IncompleteRead):
        send(proxy).getresponse().read()


def test_a_changed_request_reports_its_saving_and_loses_its_encoding(provider, proxy):
    call = {"type": "function_call", "call_id": "c", "name": "run", "arguments": "{}"}
    output = {"type": "function_call_output", "call_id": "c", "output": agents.LOG}
    packed = zstandard.compress(
        json.dumps({"input": [call, output], "tools": [{"name": "run"}]}).encode()
    )
    reply = send(proxy, "/openai/v1/responses", packed, content_encoding="zstd").getresponse()
    report = {name: reply.headers[f"x-caveman-tokens-{name}"] for name in ("before", "after")}
    assert reply.status == 200 and int(report["after"]) < int(report["before"]) / 10
    assert reply.headers["x-caveman-recovery-handle"].encode() in provider.seen[0].raw


def test_refusals_have_a_code_and_reach_no_provider(provider, start):
    with start(CAVE_MAX_REQUEST_BYTES="200") as url:
        for status, code, options in [
            (413, "cave_request_too_large", {"body": b" " * 201}),
            (403, "cave_policy_denied", {"host": "rebound.example"}),
            (403, "cave_policy_denied", {"origin": "https://page.example"}),
            (426, "cave_websocket_unsupported", {"upgrade": "websocket", "connection": "upgrade"}),
        ]:
            reply = send(url, **options).getresponse()
            assert (reply.status, json.load(reply)["error"]["code"]) == (status, code)
        assert send(url, "/health/ready", b"", "GET").getresponse().status == 200
        assert b"tokens_after_total" in send(url, "/metrics", b"", "GET").getresponse().read()
    assert not provider.seen


def test_an_unreachable_upstream_is_named_without_the_key(start):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with start(f"http://127.0.0.1:{deaf.getsockname()[1]}") as url:
            reply = send(url, f"/v1beta/models?key={KEY}").getresponse()
            body = reply.read().decode()
    assert reply.status == 502 and "cave_upstream_unreachable" in body and KEY not in body


@pytest.mark.parametrize(
    ("upstreams", "path", "header", "url"),
    [
        ([], "/v1/messages", "", "https://api.anthropic.com/v1/messages"),
        ([], "/v1/models", "anthropic-version", "https://api.anthropic.com/v1/models"),
        ([], "/v1/embeddings", "", "https://api.openai.com/v1/embeddings"),
        ([], "/gemini/v1beta/x", "", "https://generativelanguage.googleapis.com/v1beta/x"),
        (
            [],
            "/v1/responses",
            "chatgpt-account-id",
            "https://chatgpt.com/backend-api/codex/responses",
        ),
        ([], "/bedrock/x", "", None),
        ([], "/compat/nobody/v1/responses", "", None),
        ([], "/v1/files", "x-api-key", None),
        (["http://a.test/api/v1/"], "/openai/v1/responses", "", "http://a.test/api/v1/responses"),
        (["http://a.test"], "//b.test/x", "", "http://a.test//b.test/x"),
        (["http://a.test"], "@b.test/x", "", None),
        (["groq=http://a.test/v1"], "/compat/groq/responses", "", "http://a.test/v1/responses"),
        (["azure=http://a.test"], "/azure/openai/x", "", "http://a.test/openai/x"),
    ],
)
def test_routes(upstreams, path, header, url):
    if url:
        assert Routes(upstreams).url(path, {header: "1"}) == url
    else:
        with pytest.raises(CaveError, match="cave_route_not_found"):
            Routes(upstreams).url(path, {header: "1"})


def test_the_command_keeps_no_key_and_stats_explains(cli, provider):
    provider.script = [[("run", {})], ["Done."], [("run", {})]]
    command = [PROGRAM, "proxy", "--listen", "127.0.0.1:0", "--upstream", provider.url]
    with subprocess.Popen(command, env=cli.env, stdout=-1, stderr=subprocess.STDOUT) as process:
        try:
            url = process.stdout.readline().split()[2].decode()
            agents.Chat(url).run()
            agents.Chat(url, stream=True).run()
            send(url, f"/v1/other?key={KEY}").getresponse().read()
        finally:
            process.send_signal(signal.SIGTERM)
        assert (process.stdout.read(), process.wait(20)) == (b"", 0)
    assert not any(KEY.encode() in f.read_bytes() for f in cli.home.rglob("*") if f.is_file())
    said = cli("stats")
    assert "1 of 5 requests compressed" in said and "1 passed through: the model had no way" in said


def test_bad_flags_are_refused(cli, provider):
    upstream = ("--upstream", provider.url)
    app = SimpleNamespace(routes=Routes([provider.url]))
    for address in ("0.0.0.0:0", "[::]:0", "127.0.0.1", "127.0.0.1:70000"):
        with pytest.raises(UsageError), running(app, address):
            pass
    cli.fails("cave_proxy_failed", "proxy", "--listen", urlsplit(provider.url).netloc, *upstream)
    with pytest.raises(CaveError) as refusal:
        Routes([f"https://me:{KEY}@a.test"])
    assert KEY not in str(refusal.value)
