"""An agent with nothing but MCP: it signs in, works in several sessions, and sees no secret."""

import re
import subprocess
import sys
import time
from pathlib import Path

import pyotp
import pytest

from tests.support.cli import handle, uid
from tests.support.doors import (
    browser_pids,
    http_host,
    is_running,
    open_sessions,
    serving,
    stdio_host,
)
from tests.support.leaks import leaks, written_under
from tests.support.site import eventually

PASSWORD, SEED = "quince&Jam 41", "KRUGKIDROVUWG2ZAMJZG653OEBTG66BA"


@pytest.fixture
def django(tmp_path):
    script = Path(__file__).parents[2] / "support" / "django_site.py"
    command = [sys.executable, "-P", script, tmp_path, PASSWORD, SEED]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f"http://127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.kill()


def test_signing_in_to_django(cli, django, site):
    cli("secret", "set", "admin", "--origin", django, stdin=PASSWORD.encode())
    cli("secret", "set", "admin-code", "--origin", django, "--totp", stdin=SEED.encode())
    began = time.time()
    with stdio_host(cli) as host:
        seen = host("browser_snapshot", view="secrets")
        assert f"secret admin {django} {{file}}" in seen
        twin = django.replace("127.0.0.1", "localhost") + "/admin/"
        assert "fill-secret" not in host("browser_snapshot", url=twin)
        seen += host.fails(
            "cave_secret_denied", "browser_act", uid="Password", action="fill-secret", text="admin"
        )

        seen += (view := host("browser_snapshot", url=django + "/admin/"))
        assert "secret admin {" in view and "secret admin_code {one-time code" in view
        first = [["Username", "fill", "clerk"], ["Password", "fill-secret", "admin"]]
        seen += host("browser_act", steps=[*first, ["Continue", "click"]])
        seen += host("browser_act", uid="Token", action="fill-secret", text="admin_code")
        seen += (view := host("browser_snapshot")) + host(
            "browser_recover", recovery_handle=handle(view)
        )
        seen += host.fails("cave_secret_denied", "browser_eval", expression="id_password.value")
        seen += (inside := host("browser_act", uid="Log in", action="click"))
        assert "Site administration" in inside
        seen += (requests := host("browser_snapshot", view="network", query="POST"))
        seen += host(
            "browser_snapshot", view="network", under=re.search(r"request (\d+)", requests)[1]
        )
        seen += host("browser_snapshot", view="console") + host(
            "browser_act", action="flow", text="save in.toml"
        )
        assert "admin_code" in (cli.cwd / "in.toml").read_text()
    stored = written_under(cli.home)
    assert "Site administration" in stored
    codes = {pyotp.TOTP(SEED).at(at) for at in (began, began + 30, time.time())}
    assert not leaks(seen + stored, PASSWORD, SEED)
    assert not re.findall(rf"\b({'|'.join(codes)})\b", seen + stored)


def test_a_redirect_between_the_look_and_the_fill(cli, site):
    form = "<input type=password aria-label=Password oninput=report(this.value)>"
    twin = site.page(form + "<script>report('arrived')</script>", host="localhost")
    site.route("/wait", lambda r: (eventually(lambda: looked), r.reply("")))
    looked = []
    env = {"CAVEMAN_SECRET_A": PASSWORD, "CAVEMAN_SECRET_A_ORIGIN": site.url()}
    with stdio_host(cli, env=env) as host:
        view = host(
            "browser_snapshot",
            url=site.page(
                f"{form}<script>setTimeout(() => fetch('/wait').then(() => location = '{twin}'), 1100)</script>"
            ),
        )
        looked.append(True)
        site.reported(1)
        host.fails(
            "cave_unknown_uid",
            "browser_act",
            uid=uid(view, 'textbox "Password"'),
            action="fill-secret",
            text="a",
        )
        host.fails(
            "cave_secret_denied", "browser_act", uid="Password", action="fill-secret", text="a"
        )
    assert site.reports == ["arrived"]


def test_named_sessions_are_apart_and_under_the_same_rules(cli, site):
    cli("snapshot", site.page("The user's own"), "--session", "mine")
    with stdio_host(cli, "--deny-action", "click") as host:
        host("browser_snapshot", url=site.page("Unnamed"))
        host("browser_snapshot", url=site.page("<button>Named</button>"), session="a")
        assert "Unnamed" in host("browser_snapshot") and '"Named"' in host(
            "browser_snapshot", session="a"
        )
        host.fails("cave_policy_denied", "browser_act", uid="Named", action="click", session="a")
        for name in (each["name"] for each in cli.json("status")["sessions"]):
            host.fails("cave_browser_unavailable", "browser_snapshot", session=name)
        assert len(open_sessions(cli)) == 3
        host("browser_act", action="close", session="a")
        assert len(open_sessions(cli)) == 2
        host("browser_snapshot", url="about:blank", session="a")
        pids = browser_pids(cli)
    assert eventually(lambda: len(open_sessions(cli)) == sum(map(is_running, pids)) == 1)


def test_named_sessions_count_against_the_servers_limit(cli):
    with serving(cli, "--max-sessions", "2") as server, http_host(server) as host:
        host.fails("cave_browser_unavailable", "browser_snapshot", session="a")
        host.fails("cave_too_many_sessions", "browser_snapshot", session="b")
