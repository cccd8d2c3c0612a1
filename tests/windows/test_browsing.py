"""The installed cavebrowse.exe, its service and each front end."""

import asyncio
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from cavebase.system import files
from cavebrowse import AsyncBrowser
from cavebrowse.ipc import wire
from cavebrowse.ipc.address import socket_path
from tests.support.cli import PROGRAM, handle
from tests.support.doors import review_an_order, serving, stdio_host
from tests.support.readme import check_the_example
from tests.support.site import eventually

TEXT = 'Zoë 名 🙂 "a" %PATH% & ^'


def address(cli):
    return Path(socket_path(cli.env["CAVEMAN_HOME"]))


def test_the_readmes_example(cli, site):
    check_the_example(cli, site)
    assert eventually(lambda: not address(cli).exists())


def test_the_demo(cli):
    demo = Path(__file__).parents[2] / "scripts/demo.py"
    assert b"is reviewed" in subprocess.check_output(
        [sys.executable, demo], env=cli.env, cwd=cli.cwd
    )


def test_an_mcp_exchange(cli, site):
    with stdio_host(cli) as host:
        kept = review_an_order(host, site)
        assert "名 🙂" in host("browser_eval", expression="'名 🙂'")
    assert "Customer 12 " in cli("recover", kept, "ORD-0012")


def test_http(cli, site):
    with serving(cli, "--tools", "all") as server:
        page = server.post("/v1/snapshot", json={"url": site.url("tour.html")}).json()
        assert "Kettle" in page["uids"]
        assert "json" in server.post("/v1/detect", json={"input": "[1]"}).text
    assert files.is_private(os.path.join(cli.env["CAVEMAN_HOME"], "serve-token"))


def test_asyncio_can_cancel_a_call(cli, site, monkeypatch):
    for name, value in cli.env.items():
        monkeypatch.setenv(name, value)

    async def browse():
        async with AsyncBrowser() as browser:
            await browser.snapshot(site.page(""))
            endless = "report('begun'); new Promise(() => {})"
            call = asyncio.create_task(browser.eval(endless, timeout=600_000))
            await asyncio.to_thread(site.reported, 1)
            call.cancel()
            return await browser.eval("6 * 7")

    assert asyncio.run(browse()) == 42


def test_text_is_utf_8_and_files_go_where_they_are_asked(cli, site):
    cli.env["PYTHONIOENCODING"] = "cp437"
    page = site.page("<input aria-label=Name><table><tr><th>A<th>B<tr><td>é<td>名</table>")
    cli("act", "open", page, "--then", "Name", "fill", TEXT)
    assert cli.json("eval", "document.querySelector('input').value")["result"] == TEXT
    assert "名" in cli.run("名").err
    cli("rows", "--output", "名.csv")
    assert (cli.cwd / "名.csv").read_text("utf-8-sig").split() == ["A,B", "é,名"]
    cli("screenshot", "--output", "~\\a.png")
    assert (cli.home / "a.png").read_bytes().startswith(b"\x89PNG\r\n")
    cli("flow", "save", "name.toml", "--param", f"name={TEXT}")
    (cli.cwd / "names.csv").write_text("name\nAnn\n")
    for _ in range(2):  # the second reads the journal
        cli("flow", "run", "name.toml", "--each", "names.csv")
    with subprocess.Popen(
        [PROGRAM, "eval", "'x'.repeat(1e6)", "--full"], env=cli.env, stdout=-1, stderr=-1
    ) as client:
        client.stdout.close()
        assert (client.stderr.read(), client.wait()) == (b"", 141)


def test_racing_commands_start_one_service(cli):
    name = f"n{os.urandom(4).hex()}"
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(
            lambda _: cli("eval", f"window.{name} = (window.{name} ?? 0) + 1"), "abcd"
        )
    assert sorted(map(int, counts)) == [1, 2, 3, 4]


def test_only_who_can_read_the_address_is_served(cli):
    cli("policy")
    assert files.is_private(str(address(cli).parent)) and files.is_private(str(address(cli)))
    _, port, password, reply = address(cli).read_bytes().split()
    request = wire.pack([b"0", wire.ARGV, b"C:\\", b"", b"status"])

    def answer(first):
        with socket.create_connection(("127.0.0.1", int(port)), 30) as connection:
            try:
                connection.sendall(first + request)
                return connection.makefile("rb").read()
            except ConnectionError:
                return b""

    assert answer(b"0" * len(password)) == b""
    assert answer(password).startswith(reply + wire.ACCEPTED)


def test_a_program_that_took_the_port_is_told_nothing(cli):
    address(cli).parent.mkdir(parents=True)
    heard = []
    with socket.create_server(("127.0.0.1", 0)) as other, address(cli).open("wb", 0) as held:
        held.write(b"1 %d password reply\n" % other.getsockname()[1])

        def listen():
            with other.accept()[0] as connection:
                connection.sendall(b"wrong+")
                heard.append(connection.recv(999))
                try:
                    heard.append(connection.recv(999))
                except ConnectionError:
                    heard.append(b"")
            held.close()

        (listener := threading.Thread(target=listen, daemon=True)).start()
        assert cli("status") == "no service is running\n"
        listener.join(30)
    assert heard == [b"password", b""]


@pytest.mark.parametrize("how", ["closed", "killed"])
def test_the_browser_is_found_and_ends_with_the_service(launching, site, how):
    cli = launching
    view = cli("snapshot", site.url("orders.html"), "ORD-0173")
    assert len(cli("eval", f"'{'x' * 20_000}'.repeat(100)", "--full")) > 2_000_000
    status = cli.json("status")
    browser = psutil.Process(status["sessions"][0]["browser_pid"])
    family = [browser, *browser.children(recursive=True)]
    assert len(family) > 2
    if how == "closed":
        cli("close")
    else:
        psutil.Process(status["pid"]).kill()
    assert not psutil.wait_procs(family, 20)[1]
    assert "Customer 12 " in cli("recover", handle(view), "ORD-0012")
    assert "Kettle" in cli("snapshot", site.url("tour.html"))


def test_a_suspended_service_is_named(cli):
    cli("policy")
    service = psutil.Process(cli.json("status")["pid"])
    service.suspend()
    try:
        assert f"process {service.pid}" in cli.fails("cave_service_unavailable", "status")
    finally:
        service.resume()


def test_doctor_and_install(launching):
    assert launching("install").startswith("found ")
    assert "ok   page" in launching("doctor")
