"""`wine.py DIR UV [PYTEST ARGUMENT...]`: installs us into a Windows Python, and tests that.

No Windows Chrome runs under Wine, so the tests drive this system's own through its port.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from browse.chrome import platform
from tests.support.site import eventually

ROOT = Path(__file__).parents[2].resolve()
VERSION = "3.11"


def run(*command, env=None):
    subprocess.run(list(map(str, command)), env=env, check=True, timeout=1800)


def install(folder, uv, env):
    """As a user would: into a virtual environment, from a wheel that is built on Windows."""
    base, venv = folder / "python", folder / "venv"
    if not base.exists():
        wanted = ["--platform", "win-64", "-c", "conda-forge", f"python={VERSION}"]
        run("micromamba", "create", "-qy", "-p", base, *wanted)
    if not venv.exists():
        run("wine", base / "python.exe", "-m", "venv", on_windows(venv), env=env)
    windows = ["--python-platform", "windows", "--python-version", VERSION]
    target = ["--python", sys.executable, "--target", venv / "Lib/site-packages", "--no-deps"]
    run(uv, "pip", "install", "-q", *windows, *target, "-r", ROOT / "requirements.lock")
    python = venv / "Scripts/python.exe"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--force-reinstall"]
    run("wine", python, "-m", "pip", "install", "-q", *offline, "--no-compile", ".", env=env)
    return python


def add_random_numbers(system):
    """Wine 8 lacks the function from which wheels in Rust get them, but has one just like it."""
    if not (library := system / "bcryptprimitives.dll").exists():
        exports = library.with_suffix(".def")
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        run("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, exports)


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


@contextmanager
def chromium():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={profile}"]
        flags += ["--disable-background-networking", *platform.sandbox_flags()]
        command = [platform.find_browser(os.environ), *flags, "about:blank"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, process_group=0) as browser:
            try:
                file = Path(profile, "DevToolsActivePort")
                assert eventually(lambda: file.exists() and len(file.read_text().split()) == 2)
                yield "ws://127.0.0.1:{}{}".format(*file.read_text().split())
            finally:
                os.killpg(browser.pid, signal.SIGKILL)


def print_through_a_pipe():
    """Python does not start under Wine if its output is a file."""
    printer = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    for descriptor in (1, 2):
        os.dup2(printer.stdin.fileno(), descriptor)


def main(folder, uv, arguments):
    if folder.is_relative_to(ROOT):
        sys.exit("give a DIR outside the project")
    if missing := [name for name in ("wine", "micromamba", "ld") if not shutil.which(name)]:
        sys.exit(f"install {' and '.join(missing)} first")
    (home := folder / "home").mkdir(parents=True, exist_ok=True)
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(folder / "wine"),
        "WINEPATH": on_windows(folder / "python/Library/bin"),  # as activating it would
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",  # or Wine offers to download them
    }
    print_through_a_pipe()
    try:
        if not (folder / "wine").exists():
            run("wine", "winecfg", "-v", "win10", env=env)
        add_random_numbers(folder / "wine/drive_c/windows/system32")
        python = install(folder, uv, env)
        with chromium() as address:
            command = ["wine", python, "-m", "pytest", "-q", "-p", "pytest_timeout", *arguments]
            return subprocess.run(command, env=env | {"LINUX_CHROMIUM": address}).returncode
    finally:
        subprocess.run(["wineserver", "-k"], env=env)  # of this folder alone


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3:]))
