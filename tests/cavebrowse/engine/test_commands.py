import json
import os
import random
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from cavebase.errors import CaveError
from cavebrowse.engine.streams import read_input
from tests.support.cli import PROGRAM, handle
from tests.support.oracle import tokens
from tests.support.payloads import log

ERROR = "ERROR connection refused by db-2 at pool.py:88"
LOG = log({217: ERROR})


def test_compress_prints_the_result_reports_on_stderr_and_is_reversible(cli):
    (cli.cwd / "app.log").write_text(LOG)
    result = cli.run("compress", "app.log")
    report = json.loads(result.err)
    assert report["recovery_handle"] == handle(result.out)
    assert (report["content_type"], report["tokens_after"]) == ("log", tokens(result.out))
    assert cli("retrieve", handle(result.out)) == LOG
    assert ERROR in cli("retrieve", handle(result.out), "--lines", "218:218")
    assert cli("detect", "app.log") == "log\n"


def test_output_does_not_depend_on_the_hash_seed(cli):
    chance = random.Random(3)
    noisy = {
        n: f"INFO {chance.choice('abc')}ar ran {chance.choice(['1.0', '1'])}" for n in range(300)
    }
    outputs = {cli("compress", stdin=log(noisy).encode(), env={"PYTHONHASHSEED": s}) for s in "12"}
    assert len(outputs) == 1


def test_a_saved_accessibility_tree_becomes_its_view(cli):
    def node(number, role, name, **links):
        labels = {
            "role": {"type": "role", "value": role},
            "name": {"type": "string", "value": name},
        }
        return {
            "nodeId": str(number),
            "ignored": False,
            "backendDOMNodeId": number,
            **labels,
            **links,
        }

    buttons = [node(n, "button", f"Buy item {n}", parentId="1", childIds=[]) for n in range(2, 30)]
    root = node(1, "RootWebArea", "Shop", childIds=[each["nodeId"] for each in buttons])
    tree = json.dumps({"nodes": [root, *buttons]}, indent=1)
    output = cli("compress", stdin=tree.encode())
    assert 'button "Buy item 29"' in output
    assert cli("retrieve", handle(output)) == tree


def test_failures_are_one_line(cli):
    cli.fails("cave_input_unreadable", "compress", "missing.log")
    cli.fails("cave_input_too_large", "compress", "/dev/zero")
    cli.fails("cave_unknown_handle", "retrieve", "ccr_000000000000")
    cli.fails("cave_command_not_started", "shrink", "--", "no-such-program", status=127)
    cli.fails("cave_invalid_arguments", "shrink", "--stdin", "--", "true", status=2)


def test_input_is_not_read_past_its_limit():
    reader, writer = os.pipe()
    os.write(writer, b"x" * 100)
    with pytest.raises(CaveError, match="cave_input_too_large"):
        read_input(f"/dev/fd/{reader}", limit=10)
    assert len(os.read(reader, 100)) == 89
    os.close(reader)
    os.close(writer)


def test_shrink_states_the_status_and_exits_with_it(cli):
    result = cli.run("shrink", "--", "sh", "-c", "cat >&2; exit 3", stdin=LOG.encode())
    assert result.status == 3 and "exit status 3" in result.out.splitlines()[-1]
    assert ERROR in result.out and tokens(result.out + result.err) <= 150


def test_a_busy_log_with_one_error_takes_at_most_150_tokens(cli):
    chance = random.Random(4)
    events = [
        "INFO GET /items/{} 200 {}ms",
        "DEBUG cache hit key={} age={}",
        "INFO sent {} in {}ms",
    ]
    events += ["INFO user {} logged in from 10.0.0.{}", "DEBUG pool size={} idle={}"]
    busy = {n: chance.choice(events).format(n + 500, chance.randrange(99)) for n in range(400)}
    output = cli("shrink", stdin=log(busy | {217: ERROR}).encode())
    assert ERROR in output and tokens(output) <= 150


def test_short_output_is_exact_with_the_status_on_stderr(cli):
    result = cli.run("shrink", "sh", "-c", "printf 'a\\377'; exit 2")
    assert result == (2, b"a\xff", "… exit status 2\n")
    assert cli.run("shrink", "sh", "-c", "kill -KILL $$").status == 137


def test_output_over_the_limit_or_raw_passes_through(cli):
    result = cli.run("shrink", "cat", stdin=LOG.encode(), env={"CAVE_MAX_SHRINK_BYTES": "100"})
    assert result.out == LOG and "CAVE_MAX_SHRINK_BYTES" in result.err
    assert cli.run("shrink", "--raw", stdin=LOG.encode()) == (0, LOG.encode(), "")


def test_a_character_split_across_reads_stays_whole(cli):
    script = (
        "import os, sys, time; data = sys.stdin.buffer.read(); cut = data.index(0xe9) + 1;"
        "os.write(1, data[:cut]); time.sleep(0.1); sys.stdout.buffer.write(data[cut:])"
    )
    output = cli("shrink", sys.executable, "-c", script, stdin=log({9: "错误"}).encode())
    assert "Z 错误\n" in output and "399 lines" in output


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signals_reach_the_command(cli, number):
    script = (
        f"import signal, sys, time; signal.signal({number:d}, lambda *_: sys.exit('cleaned up'));"
        "open('ready', 'w').close(); time.sleep(20)"
    )
    os.mkfifo(cli.cwd / "ready")
    with subprocess.Popen(
        [PROGRAM, "shrink", "--", sys.executable, "-c", script],
        stdout=subprocess.PIPE,
        cwd=cli.cwd,
        env=cli.env,
    ) as process:
        (cli.cwd / "ready").read_bytes()
        process.send_signal(number)
        assert process.communicate(timeout=15)[0] == b"cleaned up\n"
    assert process.returncode == 1


def test_a_daemon_left_behind_does_not_hold_shrink(cli):
    daemon = int(cli("shrink", "sh", "-c", "sleep 60 & echo $!", timeout=20))
    with suppress(ProcessLookupError):
        os.kill(daemon, signal.SIGTERM)
    assert daemon > 1
