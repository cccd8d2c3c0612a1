"""From a wheel, as a user has it."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import psutil
import pytest

from tests.support.cli import Cli
from tests.support.readme import check_the_example

ROOT = Path(__file__).parents[2]
# Root becomes an ordinary user in a namespace, where it can still read its own Python.
ORDINARY = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
FORBIDDING = 'echo 1 > /proc/sys/user/max_user_namespaces; exec unshare --map-user=1000 --map-group=1000 "$@"'


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    uv = shutil.which("uv", path=f"{ROOT / '.tools/bin'}{os.pathsep}{os.environ['PATH']}")
    prefix = tmp_path_factory.mktemp("installed") / "with a space"
    venv.create(prefix, symlinks=True)
    install = [uv, "pip", "install", "-q", "--no-deps", "--no-build-isolation", "--no-cache"]
    subprocess.run([*install, "--prefix", prefix, "--python", sys.executable, ROOT], check=True)
    (packages,) = prefix.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (prefix / "bin/cavebrowse-py").unlink()  # the launcher must not need its fallback here
    (prefix.parent / "link").symlink_to("with a space/bin/cavebrowse")
    return prefix


def runner(cli, *program):
    def run(*words):
        done = subprocess.run([*program, *words], cwd=cli.cwd, env=cli.env, capture_output=True)
        return (done.stdout + done.stderr).decode()

    return run


def needs_namespaces():
    if sys.platform != "linux" or subprocess.run(["unshare", "-r", "true"]).returncode:
        pytest.skip("needs user namespaces")


def test_it_runs_beside_a_projects_own_packages(prefix, private_home, site):
    with Cli(private_home) as cli:
        for name in ("policies", "browse", "a11y", "cavebrowse"):
            (cli.cwd / name).mkdir()
            (cli.cwd / name / "__init__.py").write_text("raise SystemExit('the project ran')")
        run = runner(cli, prefix.parent / "link")
        assert "# Kettle" in run("snapshot", site.url("tour.html"))
        assert "{expanded" in run("act", '"Script"', "click")
        assert run("eval", "['$0', '*', '']") == '["$0","*",""]\n'
        assert "Kettle" in run("compress", ROOT / "fixtures/html/tour.html")
    assert list(prefix.glob("lib/*/*/browse/capture/__pycache__/camera.*"))  # the service ran this


def test_the_readmes_example_as_an_ordinary_user_with_the_sandbox_on(prefix, cli, site):
    if ORDINARY:
        needs_namespaces()
    run = runner(cli, *ORDINARY, prefix / "bin/cavebrowse")
    assert run("eval", "1") == "1\n"
    chrome = psutil.Process(cli.json("status")["sessions"][0]["browser_pid"])
    assert "--no-sandbox" not in " ".join(chrome.cmdline())
    check_the_example(run, site)


def test_where_the_sandbox_is_forbidden_it_is_dropped_only_when_asked(prefix, cli):
    needs_namespaces()
    run = runner(cli, "unshare", "-r", "sh", "-c", FORBIDDING, "sh", prefix / "bin/cavebrowse")
    refusal = run("eval", "1")
    assert "forbids the user namespaces" in refusal and "--no-sandbox" in refusal
    assert run("eval", "1", "--no-sandbox") == "1\n"
