import json
import os
import signal
import socket
import sqlite3
import subprocess
from contextlib import closing, suppress
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from browse.chrome import platform
from tests.support import pdfs
from tests.support.cli import Cli, uid
from tests.support.servers import MockProxy, TlsSite, basic
from tests.support.site import Site, eventually

FAILED = "cave_browser_snapshot_failed"
UNAVAILABLE = "cave_browser_unavailable"
FLAGS = ("--header", "X-Key: k3y", "--auth", "ann:s3cret:pw", "--viewport", "500x400", "--insecure")


@pytest.fixture(scope="module")
def flagged(tmp_path_factory):
    with Cli(tmp_path_factory.mktemp("flagged")) as cli:
        cli("snapshot", "about:blank", *FLAGS)
        yield cli


@pytest.fixture
def desktop_chrome(cli, tmp_path):
    """A browser that is not ours, and its debugging port."""
    (tmp_path / "Default").mkdir()
    settings = {"download": {"default_directory": str(tmp_path / "saved")}}
    (tmp_path / "Default/Preferences").write_text(json.dumps(settings))
    flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={tmp_path}"]
    flags += ["--disable-background-networking", *platform.sandbox_flags()]
    command = [platform.find_browser(cli.env), *flags, "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, process_group=0) as chrome:
        try:
            file = tmp_path / "DevToolsActivePort"
            assert eventually(lambda: file.exists() and len(file.read_text().split()) == 2)
            yield chrome, file.read_text().split()[0]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(chrome.pid, signal.SIGKILL)


def protected(site, login, refusal="<p>Who are you?"):
    def answer(request):
        if request.headers["Authorization"] == basic(login):
            return request.reply("<p>Welcome")
        return request.reply(refusal, 401, WWW_Authenticate='Basic realm="staff"')

    return site.route("/private", answer)


def sent(site, header):
    return {path: headers[header] for path, headers in site.requests if "favicon" not in path}


def test_a_header_goes_only_to_origins_that_were_opened(flagged, site):
    with Site() as other:
        site.route("/hop", "", 302, Location=other.page("landed", "/landed"))
        site.route("/near", "", 302, Location="/own")
        page = site.page(f"<img src=/near><img src={other.url('image')}>", "/page")
        flagged("snapshot", page)
        assert "landed" in flagged("snapshot", site.url("hop"))
        assert sent(other, "X-Key") == {"/image": None, "/landed": None}
    assert sent(site, "X-Key") == dict.fromkeys(("/page", "/near", "/own", "/hop"), "k3y")


def test_a_login_goes_only_to_origins_that_were_opened(flagged, site):
    assert "Welcome" in flagged("snapshot", protected(site, "ann:s3cret:pw"))
    with Site() as other:
        hop = site.route("/hop", "", 302, Location=protected(other, "ann:s3cret:pw"))
        view = flagged("snapshot", hop)
        assert "401" in view and "--auth" in view
        assert sent(other, "Authorization") == {"/private": None}


def test_a_wrong_login_is_tried_once(flagged, site):
    view = flagged("snapshot", protected(site, "ann:other"))
    assert "401" in view and "refused" in view
    assert len(sent(site, "Authorization")) == 1 and len(site.requests) <= 3


def test_viewport_and_insecure(flagged, tmp_path):
    with TlsSite(tmp_path) as secure:
        assert "over TLS" in flagged("snapshot", secure.page("over TLS"))
    assert flagged.json("eval", "[innerWidth, innerHeight]")["result"] == [500, 400]


def test_a_running_session_takes_its_own_options_and_no_others(flagged):
    flagged("snapshot", "about:blank", *FLAGS)
    for flags in (("--viewport", "800x600"), ("--header", "A: b"), ("--auth", "a:b"), ["--headed"]):
        assert flags[0] in flagged.fails("cave_session_conflict", "snapshot", *flags)


@pytest.mark.parametrize("body", ["<p>Who are you?", ""])
def test_a_401_without_auth_names_the_flag(shared_cli, site, body):
    result = shared_cli.run("snapshot", protected(site, "ann:pw", body), timeout=15)
    assert "--auth" in result.out + result.err and "Welcome" not in result.out


def test_a_401_behind_a_link_does_not_hang(shared_cli, site):
    view = shared_cli("snapshot", site.page(f"<a href={protected(site, 'ann:pw')}>in</a>"))
    result = shared_cli.run("act", uid(view, 'link "in"'), "click", timeout=15)
    assert "--auth" in result.out + result.err


def test_a_bad_certificate_is_refused(shared_cli, tmp_path):
    with TlsSite(tmp_path) as secure:
        assert "--insecure" in shared_cli.fails(FAILED, "snapshot", secure.page("over TLS"))
        assert secure.requests == []


def test_proxy(cli, site):
    with MockProxy("ann:p@ss") as proxy:
        address = f"ann:p%40ss@127.0.0.1:{proxy.server_port}"
        assert f"proxied {site.url('a')}" in cli("snapshot", site.url("a"), "--proxy", address)
        assert "proxy" in cli.fails(FAILED, "snapshot", site.url().replace("http", "https"))
        proxy.login = "another"
        result = cli.run("snapshot", site.url("b"))
        assert "--proxy" in result.out + result.err
    assert site.requests == []


def test_a_profile_keeps_cookies_and_serves_one_browser(cli, site):
    cli("snapshot", site.route("/in", "in", Set_Cookie="id=7; Max-Age=600"), "--profile", "p")
    error = cli.fails(UNAVAILABLE, "snapshot", site.url("in"), "--profile", "p", "--session", "b")
    assert "in use" in error
    cli("close")
    cli("snapshot", site.page("again", "/again"), "--profile", "p")
    assert sent(site, "Cookie")["/again"] == "id=7"


def test_bad_options_start_nothing(cli):
    for flags in (
        ("--viewport", "wide"),
        ("--header", "A: b\r\nC: d"),
        ("--auth", "ann"),
        ("--proxy", "ftp://localhost"),
        ("--proxy", "socks5://ann:pw@localhost:1080"),
        ("--cdp", "1", "--headed"),
    ):
        assert flags[0] in cli.fails("cave_invalid_arguments", "policy", *flags, status=2)
    if not platform.IS_MAC:
        env = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
        assert "display" in cli.fails(UNAVAILABLE, "snapshot", "about:blank", "--headed", env=env)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        error = cli.fails(UNAVAILABLE, "snapshot", "--cdp", unused.getsockname()[1])
        assert "cannot attach" in error


def test_an_attached_browser_survives_close_and_its_loss_is_reported(cli, site, desktop_chrome):
    chrome, port = desktop_chrome
    assert "first" in cli("snapshot", site.page("first"), "--cdp", port)
    cli("close")
    assert chrome.poll() is None
    assert "second" in cli("snapshot", site.page("second"), "--cdp", port)
    os.killpg(chrome.pid, signal.SIGKILL)
    chrome.wait()
    assert "has gone" in cli.fails(UNAVAILABLE, "snapshot")


def open_as_the_user(port, url):
    request = Request(f"http://127.0.0.1:{port}/json/new?{url}", method="PUT")
    build_opener(ProxyHandler({})).open(request, timeout=10).close()


def test_an_attached_browsers_pdfs_are_read_even_if_they_were_open_before(
    cli, site, desktop_chrome
):
    _, port = desktop_chrome
    as_pdf = {"Content_Type": "application/pdf", "Cache_Control": "no-store"}
    for name in ("theirs", "ours"):
        site.route(f"/{name}", pdfs.written(pdfs.text(f"This is {name}")), **as_pdf)
    open_as_the_user(port, site.url("/theirs"))
    assert eventually(lambda: site.requests)
    assert "This is ours" in cli("snapshot", site.url("/ours"), "--cdp", port)
    listed = next(line for line in cli("tabs").splitlines() if "/theirs" in line)
    assert "This is theirs" in cli("tabs", "switch", listed.split()[1]) + cli("snapshot")
    assert [path for path, _ in site.requests].count("/theirs") == 1


def attachment(site, name):
    return site.route(f"/{name}", name, Content_Disposition=f"attachment; filename={name}")


@pytest.mark.parametrize("target", ["_self", "_blank"])
def test_the_users_downloads_stay_theirs_and_ours_are_reported(
    cli, site, desktop_chrome, tmp_path, target
):
    _, port = desktop_chrome
    link = f"<a href={attachment(site, 'ours.txt')} target={target}>get</a>"
    view = cli("snapshot", site.page(link), "--cdp", port)
    open_as_the_user(port, attachment(site, "theirs.txt"))
    assert eventually((tmp_path / "saved" / "theirs.txt").exists)
    report = cli("act", uid(view, 'link "get"'), "click")
    assert str(tmp_path / "saved" / "ours.txt") in report and "theirs" not in report
    assert (tmp_path / "saved" / "ours.txt").read_text() == "ours.txt"


def test_the_users_tabs_get_no_header_login_or_lax_certificates(
    cli, site, desktop_chrome, tmp_path
):
    _, port = desktop_chrome
    with TlsSite(tmp_path) as secure, TlsSite(tmp_path) as theirs:
        assert "Welcome" in cli("snapshot", protected(site, "ann:s3cret:pw"), "--cdp", port, *FLAGS)
        assert sent(site, "X-Key") == {"/private": "k3y"}
        site.requests.clear()
        open_as_the_user(port, theirs.page("theirs"))
        open_as_the_user(port, site.url("private"))
        assert eventually(lambda: sent(site, "X-Key") == {"/private": None})
        assert "over TLS" in cli("snapshot", secure.page("over TLS"))
        assert theirs.requests == []


def test_state_is_saved_from_an_attached_browser(cli, site, desktop_chrome):
    cli("snapshot", site.page("<script>localStorage.a = 1</script>"), "--cdp", desktop_chrome[1])
    site.requests.clear()
    assert "1 origin" in cli("state", "save", "state.json")
    assert sent(site, "Cookie") == {}


def test_an_everyday_profile_is_refused_and_left_as_it_is(cli, site):
    cli("snapshot", site.route("/in", "in", Set_Cookie="id=7; Max-Age=600"), "--profile", "p")
    cli("close")
    profile = cli.cwd / "p"
    [cookies] = profile.glob("Default/**/Cookies")

    def refusal(folder):
        before = {file: file.read_bytes() for file in profile.rglob("*") if file.is_file()}
        error = cli.fails(UNAVAILABLE, "snapshot", site.url("in"), "--profile", folder)
        assert {file: file.read_bytes() for file in profile.rglob("*") if file.is_file()} == before
        return error

    def change(file, statement, *values):
        with closing(sqlite3.connect(file)) as database, database:
            return database.execute(statement, values).fetchone()

    assert "inside" in refusal("p/Default")
    [ours] = change(cookies, "SELECT encrypted_value FROM cookies")
    another_key = b"v10" + bytes(range(48))  # as the macOS keychain writes it
    for value in (b"v11" + ours[3:], another_key):
        change(cookies, "UPDATE cookies SET encrypted_value = ?", value)
        assert "keyring" in refusal("p") and "--cdp" in refusal("p")
    change(cookies, "UPDATE cookies SET encrypted_value = ?", ours)
    (profile / "Profile 1").mkdir()
    change(
        profile / "Profile 1/Login Data",
        "CREATE TABLE logins AS SELECT ? password_value",
        another_key,
    )
    assert "keyring" in refusal("p")
    (profile / "Profile 1/Login Data").write_text("no database" * 20)
    assert "cannot tell" in refusal("p")
