"""screenshot, console, network and state."""

import json
import re
import struct
from pathlib import Path

import pytest

from tests.support.cli import handle, uid


def picture(browser, *args):
    data = Path(json.loads(browser("screenshot", *args, "--json"))["path"]).read_bytes()
    return data, struct.unpack(">II", data[16:24])


def test_screenshots(browser, site):
    inner = site.page(
        '<button style="margin:40px;width:80px;height:30px">Go</button>', host="localhost"
    )
    view = browser.open(
        f'<div style="height:2000px"><a href=/>Top</a></div><iframe src="{inner}"></iframe>'
    )
    plain, size = picture(browser)
    assert size == (1280, 720)
    assert picture(browser, "--marks")[0] != plain
    assert "1 of 2 controls marked" in browser("screenshot", "--marks")
    assert picture(browser)[0] == plain
    assert picture(browser, "--full")[1][1] > 2000
    assert picture(browser, uid(view, 'button "Go"'))[1] == (80, 30)
    assert browser.run("screenshot", "--output", "/no/such/dir/a.png").err.startswith(
        "cave_file_failed"
    )


def test_console_puts_errors_first_and_folds_repeats(browser):
    browser("tabs", "open", "about:blank")
    browser.open(
        "<script>for (n of [1, 2, 3]) console.log('tick', {n: 1}); console.warn('\\x1b[2J'); oops()</script>"
    )
    lines = browser("console").splitlines()
    assert [re.sub(r"page\d+:1", "here", line) for line in lines] == [
        'error "ReferenceError: oops is not defined" {here}',
        'warning "\\u001b[2J" {here}',
        'log "tick {n: 1}" {here,3 times}',
        "(3 messages)",
    ]
    browser("eval", "for (let n = 0; n < 500; n++) console.log('line', n)")
    assert "line 499" in browser("recover", handle(browser("console")))
    assert browser("console", "oops").count("\n") == 2


def test_network_puts_failures_first_and_masks_credentials(browser, site):
    site.route("/api", '{"why":"no"}', 500, Set_Cookie="sid=hush")
    browser("tabs", "open", site.page(""))
    browser(
        "eval",
        "for (n of [1, 2]) await (await fetch('/api?token=hush', {headers: {Authorization: 'hush'}})).text()",
    )
    browser("eval", "fetch('/report?later')")
    first = browser("network").splitlines()[0]
    number = re.fullmatch(r'request (\d+) "GET /api\?token=•••" \{500,fetch,2 times\}', first)[1]
    details = browser("network", "--request", number)
    assert '> "Authorization: •••"' in details
    assert "hush" not in details
    assert browser("recover", handle(details)) == '{"why":"no"}'


def test_state_moves_between_sessions_in_playwrights_format(cli, site):
    url = site.route(
        "/login", "<script>localStorage.theme = 'dark'</script>", Set_Cookie="sid=1; HttpOnly"
    )
    cli("snapshot", url)
    cli("snapshot", site.page("<h1>Elsewhere</h1>", host="localhost"))
    cli("state", "save", "state.json")
    assert "# Elsewhere" in cli("snapshot")
    file = cli.cwd / "state.json"
    assert file.stat().st_mode & 0o777 == 0o600
    cookie = {"name": "sid", "value": "1", "domain": "127.0.0.1", "path": "/", "expires": -1}
    assert json.loads(file.read_text()) == {
        "cookies": [cookie | {"httpOnly": True, "secure": False, "sameSite": "Lax"}],
        "origins": [
            {"origin": site.url()[:-1], "localStorage": [{"name": "theme", "value": "dark"}]}
        ],
    }
    file.write_text(file.read_text().replace("\n", "\r\n").replace("Lax", "lax"), encoding="utf-16")
    site.requests.clear()
    cli("state", "load", "state.json", "--session", "other")
    assert site.requests == []
    cli("snapshot", site.page(""), "--session", "other")
    assert site.requests[0][1]["Cookie"] == "sid=1"
    assert cli("eval", "localStorage.theme", "--session", "other") == '"dark"\n'


def test_state_holds_the_storage_of_closed_tabs(cli, site):
    cli("snapshot", site.page("<script>localStorage.theme = 'dark'</script>"))
    cli("tabs", "close")
    cli("state", "save", "state.json")
    [origin] = json.loads((cli.cwd / "state.json").read_text())["origins"]
    assert origin["localStorage"] == [{"name": "theme", "value": "dark"}]


@pytest.mark.parametrize(
    "text", ["", "[]", '{"cookies":[{}]}', '{"cookies":[],"origins":[{"origin":"file:///"}]}']
)
def test_a_file_that_is_no_state_is_refused(browser, tmp_path, text):
    (tmp_path / "state.json").write_text(text)
    assert browser.run("state", "load", tmp_path / "state.json").status == 2
