"""Logins that last: by name, from a state file, and in a profile."""

import json

import pytest

from cavebrowse import Browser
from tests.support.doors import stdio_host
from tests.support.person import Person, waiting

NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
WHO = "<script>document.write(`cookie ${document.cookie || 'none'}, token ${localStorage.token}`)</script>"


@pytest.fixture
def gate(site):
    site.route(
        "/enter", "<script>localStorage.token = 't1'; report('in')</script>", Set_Cookie="sid=first"
    )
    site.route("/renew", "Renewed", Set_Cookie="sid=second")
    site.route(
        "/leave", "<script>document.cookie = 'junk=1'</script>", Set_Cookie="sid=; Max-Age=0"
    )
    site.page(WHO, "/who")
    return site.page("<a href=/enter style='position:fixed; inset:0'>Sign in</a>")


def test_a_login_made_in_the_live_view_serves_every_door_at_once(
    cli, browser, site, gate, monkeypatch
):
    with waiting(cli, "login", "Shop", gate, env=NO_DISPLAY) as (signing_in, address):
        person = Person(browser)
        person.open(address)
        person.take_over()
        person.click(300, 300)
        site.reported(1)
        person.finish()
        assert "use it with --login shop" in signing_in.communicate(timeout=30)[0]
    assert cli("login", "list") == "login shop 127.0.0.1\n(1 login)\n"
    assert (cli.home / ".caveman/private/logins/shop.json").stat().st_mode & 0o777 == 0o600

    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", cli.env["PLAYWRIGHT_BROWSERS_PATH"])
    signed_in = "cookie sid=first, token t1"
    with stdio_host(cli, "--login", "shop") as host, Browser(login="shop") as python:
        assert signed_in in cli("snapshot", site.url("/who"), "--login", "shop")
        assert signed_in in host("browser_snapshot", url=site.url("/who"))
        assert signed_in in python.snapshot(site.url("/who")).text
        cli("snapshot", site.url("/renew"))
        cli("close")
        python.snapshot(site.url("/leave"))
    assert "cookie sid=second, token t1" in cli("snapshot", site.url("/who"), "--login", "shop")
    cli("close")
    cli("login", "remove", "shop")
    assert "cavebrowse login shop URL" in cli.fails(
        "cave_unknown_login", "snapshot", gate, "--login", "shop"
    )


def test_a_session_starts_from_a_state_file(cli, site, gate):
    cookie = {"name": "sid", "value": "kept", "domain": "127.0.0.1", "path": "/", "expires": -1}
    origin = {"origin": site.url()[:-1], "localStorage": [{"name": "token", "value": "t2"}]}
    state = {"cookies": [cookie, cookie | {"name": "old", "expires": 1}], "origins": [origin]}
    (cli.cwd / "state.json").write_text(json.dumps(state, indent=2), "utf-8-sig", newline="\r\n")
    view = cli("snapshot", site.url("/who"), "--state", "state.json")
    assert "cookie sid=kept, token t2" in view and "1 expired or invalid cookie" in view
    cli.fails("cave_file_failed", "snapshot", gate, "--state", "missing.json", "--session", "b")
    cli.fails(
        "cave_invalid_arguments",
        "snapshot",
        gate,
        "--state",
        "state.json",
        "--cdp",
        "auto",
        status=2,
    )


def test_a_profile_keeps_its_session_cookies(cli, site, gate):
    for path, expected in (("/enter", "sid=first"), ("/leave", "junk=1")):
        cli("snapshot", site.url(path), "--profile", "kept")
        cli("close")
        assert f"cookie {expected}, token t1" in cli(
            "snapshot", site.url("/who"), "--profile", "kept"
        )
