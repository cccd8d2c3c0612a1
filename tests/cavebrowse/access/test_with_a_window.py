"""Chromium with a window, under Xvfb. A person's mouse and keys come from xdotool."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest
from PIL import Image, ImageGrab

from browse.chrome import platform
from tests.support.cli import PROGRAM
from tests.support.leaks import leaks, written_under
from tests.support.person import waiting
from tests.support.site import eventually

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not (shutil.which("Xvfb") and shutil.which("xdotool")),
    reason="needs Xvfb and xdotool, which `make test` installs on Debian and Ubuntu",
)
GREEN, SPOT = (0, 200, 0), (200, 500)
ALL_OVER = "position:fixed; inset:0; width:100%; height:100%; background:rgb(0,200,0)"
PASSWORD = f"""<form action=/welcome><input type=password name=q autofocus aria-label=Key style="{ALL_OVER}"></form>"""


class Screen:
    def __init__(self, name):
        self.env = {"DISPLAY": name}

    def do(self, *words):
        subprocess.run(
            ["xdotool", *map(str, words)], env=os.environ | self.env, check=True, timeout=30
        )

    def is_green(self):
        return ImageGrab.grab(xdisplay=self.env["DISPLAY"]).getpixel(SPOT) == GREEN

    def sign_in(self, password):
        assert eventually(self.is_green, 60)
        self.do("mousemove", *SPOT, "click", 1, "sleep", 0.3, "type", password + "\n")


@pytest.fixture(scope="module")
def screen():
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x800x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield Screen(f":{int(server.stdout.readline())}")
        finally:
            server.terminate()


@pytest.fixture
def welcome(site):
    echo = "<script>document.write('Welcome, ' + new URL(location).searchParams.get('q')); fetch('/report?in')</script>"
    site.route("/welcome", echo, Set_Cookie="sid=kept")


@pytest.fixture
def own_chrome(cli, screen, site):
    """As a person runs it: no debugging flag, but the switch at chrome://inspect."""
    (data := cli.home / ".config/chromium").mkdir(parents=True)
    (data / "Local State").write_text('{"devtools": {"remote_debugging": {"user-enabled": true}}}')
    with socket.create_server(("127.0.0.1", 0)) as free:  # Chrome takes its last port again
        (found := data / "DevToolsActivePort").write_text(
            stale := f"{free.getsockname()[1]}\n/devtools/browser/old"
        )
    assert "chrome://inspect" in cli.fails("cave_browser_unavailable", "tabs", "--cdp", "auto")
    flags = [
        "--no-first-run",
        "--password-store=basic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    flags += [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--user-data-dir={data}",
        *platform.sandbox_flags(),
    ]
    page = site.page(
        PASSWORD
        + "<script>onkeydown = e => { if (e.key === 'F2') report(confirm('Mine?')) }</script>",
        "/mine",
    )
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "start_new_session": True}
    with subprocess.Popen(
        [platform.find_browser(cli.env), *flags, page], env=cli.env | screen.env, **quiet
    ) as chrome:
        try:
            assert eventually(
                lambda: screen.is_green() and found.read_text() not in (stale, ""), 60
            )
            yield chrome
        finally:
            os.killpg(chrome.pid, signal.SIGKILL)


def answered(cli, screen, *words, allow):
    """Runs a command, and answers the question that Chrome then asks over a dimmed page."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([PROGRAM, *words], env=cli.env, **pipes) as command:
        try:
            assert "press Allow" in command.stdout.readline()
            assert eventually(lambda: not screen.is_green())
            screen.do("mousemove", *SPOT, "sleep", 1, "key", "Tab" if allow else "Escape")
            while allow and not eventually(
                screen.is_green, 1
            ):  # it ignores a press that comes early
                screen.do("key", "space")
            return command.communicate(timeout=60)[0]
        finally:
            command.kill()


def test_the_users_own_chrome(cli, screen, site, own_chrome, welcome):
    assert "did not allow" in answered(cli, screen, "tabs", "--cdp", "auto", allow=False)
    assert eventually(screen.is_green)
    assert "no tab of the user's Chrome is in use" in answered(
        cli, screen, "snapshot", "--cdp", "auto", allow=True
    )

    cli(
        "snapshot",
        site.page("<body style='background:blue'><button onclick=report('ours')>Ours</button>"),
    )
    cli("act", "Ours", "click")
    cli("screenshot", "--output", "ours.png")
    assert Image.open(cli.cwd / "ours.png").convert("RGB").getpixel((300, 300)) == (0, 0, 255)
    assert site.reported(1) == ["ours"] and screen.is_green()

    screen.do("mousemove", *SPOT, "click", 1, "sleep", 0.3, "key", "F2", "sleep", 1)
    assert "Mine?" not in cli("snapshot") and site.reports == ["ours"]  # still open
    assert eventually(
        lambda: screen.do("key", "Escape") or time.sleep(0.5) or len(site.reports) > 1
    )
    assert site.reports[1] == "false"

    cli("tabs", "close")
    cli.fails("cave_browser_unavailable", "snapshot")
    assert "/mine" in cli("tabs", "switch", "1")
    screen.sign_in("foxglove")
    assert eventually(lambda: "in" in site.reports)
    seen = cli("snapshot") + cli("network") + cli("tabs") + cli("status")
    assert "Welcome, •••" in seen and not leaks(
        seen + written_under(cli.home / ".caveman"), "foxglove"
    )
    cli("close")
    assert own_chrome.poll() is None


def test_a_login_in_a_window_is_used_in_another(cli, screen, site, welcome):
    with waiting(cli, "login", "shop", site.page(PASSWORD), env=screen.env) as (signing_in, _):
        screen.sign_in("foxglove")
        site.reported(1)
        screen.do("sleep", 1.5, "key", "ctrl+w")
        assert "kept the login shop" in signing_in.communicate(timeout=30)[0]
    page = site.page(
        f'<div style="{ALL_OVER}"></div><script>document.title = document.cookie</script>'
    )
    assert 'page "sid=kept"' in cli("snapshot", page, "--headed", "--login", "shop", env=screen.env)
    assert eventually(screen.is_green)
