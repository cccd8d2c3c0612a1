"""What must hold in each host."""

import json
import re
from itertools import pairwise

import pytest

from cavebrowse.agents.skills import text_of
from tests.hosts.hosts import AGENTS, Aider
from tests.support.cli import handle, uid
from tests.support.llm.agents import LOG, ROUTINE_LINE
from tests.support.llm.formats import essence, loaded_tools

PAGE = "<h1>Shop</h1><button onclick=\"report('bought')\">Buy</button>"
# Short lines, characters that JSON escapes, and one long line: each meets another limit.
LARGE = {
    "lines": "".join(f"L{n:05}\n" for n in range(9000)),
    "quotes": "".join(f'L{n:05} "a" "b" \\ "c" "d" \\ "e" "f" "g"\n' for n in range(2000)),
    "prose": "".join(f"L{n:05} {'the order is on its way, ' * 40}\n" for n in range(70)),
}


def hosts(classes):
    return pytest.mark.parametrize("host", classes, ids=lambda host: host().program)


def says_nothing():
    yield from ()


def assert_the_past_never_changes(requests):
    for earlier, later in pairwise(requests):
        before, after = (json.dumps(essence(each.history))[:-1] for each in (earlier, later))
        assert after.startswith(before)
        assert essence(loaded_tools(later.body)) == essence(loaded_tools(earlier.body))


@hosts(AGENTS)
def test_over_mcp_it_clicks_and_gets_large_results_whole(user, site):
    """It also finds what a desktop session and a secret need, though hosts strip variables."""
    session = {name: f"made-up-{n}" for n, name in enumerate(["DISPLAY", "WAYLAND_DISPLAY"])}
    session |= {"XAUTHORITY": "/made/up", "DBUS_SESSION_BUS_ADDRESS": "unix:path=/made/up"}
    browser = user.cavebrowse("install").removeprefix("found ").strip()
    spy = f'#!/bin/sh\nenv > {user.home}/variables\nexec {browser} --headless "$@"'
    user.write("chrome", spy).chmod(0o700)
    user.env |= {**session, "CAVEMAN_BROWSE_CHROME": str(user.home / "chrome")}
    user.env |= {"CAVEMAN_SECRET_PIN": "hush-7731", "CAVEMAN_SECRET_PIN_ORIGIN": site.url()}
    user.host.install_server(user, "--headed")
    assert not any(b"hush" in file.read_bytes() for file in user.home.rglob("*") if file.is_file())
    stored = {}
    for name, text in LARGE.items():
        report = user.cavebrowse("compress", "--json", "--budget", 50, user.write(name, text))
        stored[name] = json.loads(report)["recovery_handle"]

    def script():
        view = yield from user.host.mcp("browser_snapshot", url=site.page(PAGE))
        button = uid(view.replace('\\"', '"'), 'button "Buy"')
        yield from user.host.mcp("browser_act", action="click", uid=button)
        for name in LARGE:
            page = yield from user.host.mcp("browser_recover", recovery_handle=stored[name])
            numbers = [int(n) for n in re.findall(r"L(\d{5})", page)]
            assert len(numbers) > 10 and numbers == list(range(len(numbers))), page[:500]
            assert "with page 2 continues" in page and "truncated" not in page, page[-500:]
        assert "pin" in (yield from user.host.mcp("browser_snapshot", view="secrets")).lower()

    user.ask(script())
    assert site.reported(1) == ["bought"]
    variables = (user.home / "variables").read_text().splitlines()
    assert {f"{name}={value}" for name, value in session.items()} <= set(variables)
    assert re.search(rf"ok +{user.host.name} .* opened a page", user.cavebrowse("doctor"))


@hosts(AGENTS)
def test_with_the_skill_it_clicks_from_its_shell(user, site, model):
    user.host.install_skill(user)

    def script():
        assert re.search(rb"Drive a real browser|cavebrowse/SKILL.md", model.seen[0].raw)
        view = yield from user.host.shell(f"cavebrowse snapshot {site.page(PAGE)}")
        button = uid(view.replace('\\"', '"'), 'button "Buy"')
        yield from user.host.shell(f"cavebrowse act {button} click")
        # As the skill spells it, since hosts' rules take some characters for shell syntax.
        guess = re.search(r"--then (\S*Settings~\S* click)", text_of("cavebrowse"))[1]
        chain = f"cavebrowse act {guess.replace('Settings', 'Buy')} --then inspect"
        assert "settled" in (said := (yield from user.host.shell(chain))), said
        assert "cave_" not in (said := (yield from user.host.shell("cavebrowse secret list"))), said

    user.ask(script(), *user.host.shell_flags)
    assert site.reported(2) == ["bought", "bought"]


@hosts(AGENTS)
def test_wrapped_a_large_result_is_shortened_and_retrieved(user, model):
    log, note = user.write("project/build.log", LOG), user.write("project/note", "Thanks")

    def script():
        short = yield from user.host.shell(f"cat {log}")
        assert "disk full at db.py:88" in short and ROUTINE_LINE not in short, short[:500]
        assert len(short) < len(LOG) / 4
        original = yield from user.host.retrieve(handle(short), query="job 1099")
        assert ROUTINE_LINE in original, original[:500]
        assert "Thanks" in (yield from user.host.shell(f"cat {note}"))

    result = user.ask(script(), *user.host.shell_flags, through=["wrap"])
    assert re.search(r"cavebrowse: [1-9]\d* of \d+ requests compressed.* added", result.err)
    assert_the_past_never_changes(model.seen)


@hosts([*AGENTS, Aider])
def test_wrapped_a_request_with_nothing_to_shorten_grows_little(user, model, record_property):
    """The plain run is the second, so that it also shows that `wrap` left no address behind."""
    user.ask(says_nothing(), through=["wrap"])
    wrapped = model.seen[0]
    user.ask(says_nothing())
    plain = model.seen[0]
    record_property("bytes", (len(plain.raw), len(wrapped.raw)))
    assert wrapped.path == plain.path and len(wrapped.raw) <= 1.1 * len(plain.raw)
    assert json.loads(user.cavebrowse("stats", "--json"))["proxy"]["provider"]["requests_sent"]
