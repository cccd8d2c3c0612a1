"""What other systems and packagings need, as far as Linux can show it."""

import os
import shutil
import sys

import pytest

from browse.actions import keys
from browse.chrome import confinement, platform, sandbox
from cavebase.system import processes
from cavebrowse import machine
from cavebrowse.operations.model import Call
from cavebrowse.operations.setup import Install

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="of Linux")
NO_SANDBOX = "[1:1:FATAL:zygote_host_impl_linux.cc:128] No usable sandbox! If you are running on"


def program(path, text="#!/bin/sh\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """An ordinary user's machine with no browser, and its variables."""
    monkeypatch.setattr(platform, "_LINUX_PLACES", ())
    monkeypatch.setattr(sandbox, "APPARMOR_SWITCH", str(tmp_path / "apparmor"))
    monkeypatch.setattr(sandbox, "CONTAINER_MARKS", (str(tmp_path / "container"),))
    monkeypatch.setattr(processes, "is_root", lambda: False)
    return {"HOME": str(tmp_path), "PATH": str(tmp_path / "bin")}


@pytest.mark.parametrize(
    ("marks", "said"),
    [
        (["apparmor"], "AppArmor .*; run `cavebrowse install`, or .* --no-sandbox"),
        (["apparmor", "container"], "this container .* seccomp .* --no-sandbox"),
        ([], "this system forbids .* --no-sandbox"),
    ],
)
def test_a_sandbox_that_fails_has_its_cause_and_next_step(bare, tmp_path, marks, said):
    for mark in marks:
        (tmp_path / mark).write_text("1\n")
    with pytest.raises(Exception, match=said):
        raise sandbox.failure(NO_SANDBOX)
    assert sandbox.failure("InitializeSandbox() called with multiple threads") is None


@linux_only
def test_the_browser_that_can_do_most_is_chosen(bare, tmp_path):
    program(tmp_path / "bin/chromium-browser", '#!/bin/sh\nexec /snap/bin/chromium "$@"\n')
    flatpak = program(tmp_path / ".local/share/flatpak/exports/bin/com.google.Chrome")
    if os.path.exists("/snap/bin/chromium"):
        flatpak = "/snap/bin/chromium"
    assert platform.find_browser(bare) == flatpak
    download = program(tmp_path / ".cache/ms-playwright/chromium-1/chrome-linux64/chrome")
    assert platform.find_browser(bare) == download
    (tmp_path / "apparmor").write_text("1\n")
    assert platform.find_browser(bare) == flatpak
    assert program(tmp_path / "bin/microsoft-edge") == platform.find_browser(bare)


@linux_only
def test_a_snap_reaches_its_own_folder_and_what_is_not_hidden():
    snap = confinement.of("/snap/bin/chromium", {"HOME": "/home/a"})
    assert all(map(snap.reaches, ["/home/a/p", "/home/a/snap/chromium/common/p"]))
    assert not any(map(snap.reaches, ["/tmp/p", "/home/a/.p", "/home/ab/p", "/home/a/snap/b/p"]))


@linux_only
def test_files_go_to_and_from_a_browser_that_sees_only_its_own_folder(cli, site):
    own = cli.home / ".var/app/org.chromium.Chromium"
    hide = f"--dev-bind / / --tmpfs '{cli.home}' --bind '{own}' '{own}'"
    if not shutil.which("bwrap") or os.system("bwrap --dev-bind / / true"):
        pytest.skip("needs bubblewrap, which flatpak confines with")
    cli.env["CAVEMAN_BROWSE_CHROME"] = program(
        cli.home / "flatpak/exports/bin/org.chromium.Chromium",
        f'#!/bin/sh\nexec bwrap {hide} {platform.find_browser(cli.env)} --no-sandbox "$@"\n',
    )
    (cli.cwd / "up.txt").write_text("going up")
    page = site.page(
        "<input type=file aria-label=File onchange='files[0].text().then(report, report)'>"
        "<a download=down.txt href='data:,coming down'>Get</a>"
    )
    cli("act", "open", page, "--then", "File", "upload", "up.txt", "--then", "Get", "click")
    assert site.reported(1) == ["going up"]
    assert (cli.home / ".caveman/browse/downloads/down.txt").read_text() == "coming down"
    refusal = cli.run("eval", "1", "--profile", "p", "--session", "other").err
    assert "is a flatpak" in refusal and str(own) in refusal
    cli("close")
    assert not list((own / "data").iterdir())


@pytest.mark.parametrize(
    ("chord", "command"),
    [
        ("Meta+ArrowLeft", "moveToLeftEndOfLine"),
        ("Shift+Cmd+Down", "moveToEndOfDocumentAndModifySelection"),
        ("Option+Shift+Right", "moveWordRightAndModifySelection"),
        ("Meta+Backspace", "deleteToBeginningOfLine"),
        ("Meta+Shift+z", "redo"),
        ("Meta+A", "selectAll"),
        ("Control+a", ""),
    ],
)
def test_macos_editing_keys(chord, command):
    assert keys.mac_command(*keys.read_chord(chord)) == command


@linux_only
@pytest.mark.parametrize(("restricted", "wanted"), [("1", "chrome"), ("0", None)])
def test_install_replaces_a_download_that_apparmor_would_stop(
    bare, tmp_path, monkeypatch, restricted, wanted
):
    (tmp_path / "apparmor").write_text(restricted)
    program(tmp_path / ".cache/ms-playwright/chromium-1/chrome-linux64/chrome")
    ran = [[None]]
    monkeypatch.setattr(confinement, "programs", lambda _: [])
    monkeypatch.setattr(machine, "freedesktop_os_release", lambda: {"ID": "ubuntu"})
    monkeypatch.setattr(machine, "_run", ran.append)
    machine.install(Call(Install(), "/", bare))
    assert ran[-1][-1] == wanted
