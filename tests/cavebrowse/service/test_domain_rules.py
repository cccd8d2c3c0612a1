"""In real Chromium: 127.0.0.1 is allowed, and localhost, on the same server, is not."""

import os
import signal
import socket
from threading import Thread

import pytest
from websockets.sync.server import serve

from browse.chrome.platform import find_browser, is_running
from tests.support.cli import Cli, uid
from tests.support.servers import MockProxy, TlsSite
from tests.support.site import eventually

DENIED = "cave_browser_url_denied"
ALLOW = ("--allow-domain", "127.0.0.1")

EVERY_WAY = """<img src="TARGET/image"><iframe src="TARGET/frame"></iframe>
<link rel=stylesheet href="TARGET/style"><link rel=prefetch href="TARGET/prefetch">
<script src="TARGET/script"></script><script>
const heard = port => new Promise(done => port.onmessage = done);
window.tried = (async () => {
  navigator.sendBeacon('TARGET/beacon');
  const worker = await navigator.serviceWorker.register('/service.js');
  (worker.installing || worker.active).postMessage(0);
  await Promise.allSettled([
    fetch('TARGET/fetch', {mode: 'no-cors'}), fetch('/hop', {mode: 'no-cors'}),
    new Promise(done => new WebSocket('TARGET/socket'.replace('http', 'ws')).onclose = done),
    heard(new Worker('/worker.js')), heard(new SharedWorker('/shared.js').port),
    heard(navigator.serviceWorker),
  ]);
})();
</script>"""
WORKERS = {
    "worker": "tell().then(() => postMessage(0))",
    "shared": "onconnect = e => tell().then(() => e.ports[0].postMessage(0))",
    "service": "onmessage = e => e.waitUntil(tell().then(() => e.source.postMessage(0)))",
}
TELL = """const tell = () => Promise.allSettled([fetch('TARGET/NAME', {mode: 'no-cors'}),
  new Promise(done => new WebSocket('TARGET/NAME-socket'.replace('http', 'ws')).onclose = done)]);
"""
WAYS = {
    *("image", "frame", "style", "prefetch", "script", "beacon", "fetch", "redirect", "socket"),
    *WORKERS,
    *(f"{name}-socket" for name in WORKERS),
}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with Cli(tmp_path_factory.mktemp("guarded")) as cli:
        cli("snapshot", "about:blank", *ALLOW, "--insecure")
        yield cli


def reached(site, host="localhost"):
    return {path[1:] for path, headers in site.requests if headers["Host"].startswith(host)}


def try_every_way(cli, site):
    target = site.url(host="localhost").rstrip("/")
    site.route("/hop", "", 302, Location=target + "/redirect")
    for name, script in WORKERS.items():
        source = TELL.replace("TARGET", target).replace("NAME", name) + script
        site.route(f"/{name}.js", source, Content_Type="text/javascript")
    view = cli("snapshot", site.page(EVERY_WAY.replace("TARGET", target)))
    cli("eval", "tried")
    return view


def sends_udp(cli, site):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(1)
        cli("snapshot", site.page("call"))
        cli(
            "eval",
            f"window.call = new RTCPeerConnection({{iceServers: "
            f"[{{urls: 'stun:127.0.0.1:{listener.getsockname()[1]}'}}]}});"
            "call.createDataChannel('data'); call.setLocalDescription()",
        )
        try:
            return bool(listener.recv(99))
        except TimeoutError:
            return False


def test_without_rules_every_way_gets_through(cli, site):
    try_every_way(cli, site)
    assert eventually(lambda: reached(site) >= WAYS), WAYS - reached(site)
    assert sends_udp(cli, site)


def test_with_rules_none_does(guarded, site):
    view = try_every_way(guarded, site)
    assert reached(site) == set()
    assert "not loaded: localhost" in view
    assert not sends_udp(guarded, site)


def test_a_denied_navigation_is_an_error_that_names_the_host(guarded, site):
    away = site.page("secret", host="localhost")
    hop = site.route("/hop", "", 302, Location=away)
    for url in (away, away.upper(), hop):
        assert "localhost" in guarded.fails(DENIED, "snapshot", url)
    assert "localhost" in guarded.fails(DENIED, "act", "page", "open", hop)
    assert "localhost" in guarded.fails(DENIED, "snapshot")
    page = site.page(
        f"<a href={away}>link</a> <a href={hop}>hop</a> <a href={away} target=_blank>popup</a>"
        f"<form action={away} method=post><button>post</button></form>"
    )
    for control in ('link "link"', 'link "hop"', 'button "post"', 'link "popup"'):
        target = uid(guarded("snapshot", page), control)
        assert "localhost" in guarded.fails(DENIED, "act", target, "click")
    refresh = site.page(f"<script>location = '{away}'</script>")
    assert "localhost" in guarded.fails(DENIED, "snapshot", refresh)
    assert reached(site) == set()


def test_each_page_says_that_a_part_was_denied(guarded, site):
    for tag in ("iframe", "img"):
        page = site.page(f"<{tag} src={site.url(host='localhost')}></{tag}>")
        assert "not loaded: localhost" in guarded("snapshot", page)


def test_state_is_saved_and_loaded_under_rules(guarded, site):
    guarded("snapshot", site.page("<script>localStorage.cart ??= 'full'</script>"))
    guarded("state", "save", "state.json")
    guarded("eval", "localStorage.clear()")
    guarded("state", "load", "state.json")
    assert "full" in guarded("eval", "localStorage.cart")


def test_a_redirect_to_a_file_is_denied(guarded, site, tmp_path):
    guarded.fails(DENIED, "snapshot", site.route("/hop", "", 302, Location=tmp_path.as_uri()))
    assert "/hop" not in guarded("snapshot", site.page("next"))


def test_allowed_traffic_is_unharmed(guarded, site, tmp_path):
    def echo(request):
        request.reply(request.rfile.read(int(request.headers["Content-Length"])))

    site.route("/echo", echo)
    with TlsSite(tmp_path) as secure:
        assert "over TLS" in guarded("snapshot", secure.page("over TLS"))
    assert "404" in guarded("snapshot", site.route("/gone", "<p>No such thing", 404))
    posted = "fetch('/echo', {method: 'POST', body: 'x'.repeat(3e6)}).then(r => r.text())"
    assert guarded("eval", posted + ".then(t => t.length)") == "3000000\n"
    file = site.route("/file", "1,2", Content_Disposition="attachment; filename=a.csv")
    assert "a.csv" in guarded("snapshot", file)


def test_an_allowed_websocket_works(guarded, site):
    with serve(lambda link: link.send("hello"), "127.0.0.1", 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        guarded("snapshot", site.page("chat"))
        url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        heard = f"new Promise(done => new WebSocket('{url}').onmessage = e => done(e.data))"
        assert "hello" in guarded("eval", heard)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_closed_port_is_reported_as_without_the_proxy(guarded, scheme):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"{scheme}://127.0.0.1:{unused.getsockname()[1]}"
        assert "CONNECTION_REFUSED" in guarded.fails(
            "cave_browser_snapshot_failed", "snapshot", url
        )


def test_later_commands_may_repeat_the_rules_but_not_change_them(guarded):
    guarded("snapshot", "about:blank", *ALLOW)
    guarded.fails("cave_session_conflict", "snapshot", *ALLOW, "--allow-domain", "localhost")
    guarded.fails("cave_session_conflict", "snapshot", "--read-only")


def test_rules_outlive_the_service_and_end_with_close(cli, site):
    away = site.page("elsewhere", host="localhost")
    rules = ("--allow-domain", "127.0.0.1,localhost", "--deny-domain", "LOCAL*")
    cli.fails(DENIED, "snapshot", away, *rules)
    service = cli.json("status")["pid"]
    os.kill(service, signal.SIGTERM)
    assert eventually(lambda: not is_running(service))
    assert "local*" in cli.fails(DENIED, "snapshot", away)
    cli("close")
    assert cli.json("policy")["deny_domain"] == []


def test_rules_compose_with_the_users_proxy(cli, site):
    with MockProxy("ann:s3cret") as proxy:
        address = f"http://ann:s3cret@127.0.0.1:{proxy.server_port}"
        assert f"proxied {site.url('a')}" in cli(
            "snapshot", site.url("a"), *ALLOW, "--proxy", address
        )
        for host in ("localhost", "127.0.0.1"):
            url = site.url(host=host).replace("http", "ws")
            cli("eval", f"new Promise(done => new WebSocket('{url}').onclose = () => done(0))")
    assert f"127.0.0.1:{site.server_port}" in proxy.targets()
    assert all("127.0.0.1" in target for target in proxy.targets())
    assert site.requests == []


def test_rules_that_cannot_be_enforced_refuse_to_start(cli, site, tmp_path):
    for flags in (("--cdp", site.url()), ("--proxy", f"socks5://127.0.0.1:{site.server_port}")):
        for command in (("snapshot", site.url()), ("policy",)):
            error = cli.fails("cave_invalid_arguments", *command, *ALLOW, *flags, status=2)
            assert flags[0] in error
    wrapper = tmp_path / "chrome"
    wrapper.write_text(f'#!/bin/sh\nexec "{find_browser(cli.env)}" --no-proxy-server "$@"\n')
    wrapper.chmod(0o700)
    env = {"CAVEMAN_BROWSE_CHROME": str(wrapper)}
    error = cli.fails("cave_browser_unavailable", "snapshot", site.url(), *ALLOW, env=env)
    assert "cannot be enforced" in error
    assert site.requests == []
