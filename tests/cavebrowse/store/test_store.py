import hashlib
import random
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavebase.errors import CaveError
from cavebrowse.store import Store, StoreError, database, handles, open_store

PRELUDE = """
import os, random, sys
from cavebrowse.store import Store, StoreError
store = Store(sys.argv[1])
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "home" / "ccr.db"


@pytest.fixture
def store(path):
    opened = Store(str(path))
    yield opened
    opened.database.close()


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement, values).fetchall()


def start(path, script, *args):
    command = [sys.executable, "-c", PRELUDE + script, str(path), *map(str, args)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def assert_sound(store, path):
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    held = sql(path, "SELECT sum(length(packed)) FROM cavebrowse_payloads")
    assert held == [(store.storage_bytes(),)]


@given(st.binary(), st.binary())
def test_any_bytes_come_back(payload, notes):
    store = Store(":memory:")
    handle = store.put(payload, "text", notes)
    assert store.get(handle) == (handle, payload, "text", notes)


def test_a_payload_is_kept_once(store):
    handle, size = store.put(noise(5000), "log"), store.storage_bytes()
    assert handle == "ccr_" + hashlib.sha256(noise(5000)).hexdigest()[:12]
    assert (store.put(noise(5000), "log"), store.storage_bytes()) == (handle, size)


def test_colliding_payloads_keep_their_own_handles(store, monkeypatch):
    # With handles of one digit, real digests collide.
    monkeypatch.setattr(handles, "SHORTEST", 1)
    monkeypatch.setattr(handles, "digits_of", lambda handle: handle.removeprefix("ccr_"))
    stored = {store.put(payload, "text"): payload for payload in (b"%d" % n for n in range(60))}
    assert len(stored) == 60 and {len(handle) for handle in stored} == {5, 9}
    assert all(store.get(handle).payload == payload for handle, payload in stored.items())


@pytest.mark.parametrize("form", ["ccr_{}", "<<ccr:ccr_{}>>", "ccr://{}", "(CCR_{})."])
def test_the_32_digit_form_resolves(store, form):
    handle = store.put(b"abc", "text")
    assert store.get(form.format(hashlib.sha256(b"abc").hexdigest()[:32])).handle == handle


def test_looking_up_creates_nothing(store, path):
    for handle in ("ccr_" + "0" * 12, "ccr_12", "' OR 1 --"):
        with pytest.raises(CaveError, match="cave_unknown_handle"):
            store.get(handle)
    assert not path.parent.exists()


def test_cavemans_handles_resolve_and_its_tables_stay_as_they_are(store, path, cli):
    path.parent.mkdir()
    theirs = "ccr_" + hashlib.sha256(b"theirs").hexdigest()[:32]
    sql(path, "PRAGMA user_version = 7")
    sql(path, "CREATE TABLE recoveries (handle TEXT PRIMARY KEY, content_type, original)")
    sql(path, "INSERT INTO recoveries VALUES (?, 'log', ?)", theirs, b"theirs")
    store.put(b"ours", "text")
    store.put(b"theirs", "text")
    assert cli.json("gc", "--older-than", "0", env={"CAVEMAN_CCR_DB": str(path)})["removed"] == 2
    assert store.get(theirs).payload == b"theirs"
    assert sql(path, "SELECT * FROM recoveries") == [(theirs, "log", b"theirs")]
    assert sql(path, "PRAGMA user_version") == [(7,)]


def test_the_files_are_private(store, path):
    store.put(b"abc", "text")
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()}
    assert modes == {"ccr.db": 0o600, "ccr.db-wal": 0o600, "ccr.db-shm": 0o600}
    assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700


def test_at_the_cap_it_refuses_and_evicts_nothing(path):
    store = open_store({"CAVEMAN_CCR_DB": str(path), "CAVEMAN_CCR_MAX_BYTES": "1500"})
    handle = store.put(noise(1000), "text")
    assert not store.is_full()
    with pytest.raises(StoreError, match=r"cave_ccr_budget_exceeded.*gc"):
        store.put(noise(1000, seed=1), "text")
    assert store.is_full()
    assert store.put(noise(1000), "text") == handle
    assert store.get(handle).payload == noise(1000)
    assert_sound(store, path)


def test_several_processes_write_at_once(store, path):
    script = """
for n in range(40):
    payload = f"{sys.argv[2] if n % 2 else 'shared'}-{n}"
    print(store.put(payload.encode(), "text"), payload)
    store.record("text", 2, 1)
"""
    writers = [start(path, script, n) for n in range(4)]
    lines = [line for each in writers for line in each.communicate(timeout=60)[0].splitlines()]
    assert len(lines) == 160
    for handle, payload in map(str.split, lines):
        assert store.get(handle).payload == payload.encode()
    assert sql(path, "SELECT * FROM cavebrowse_totals") == [("text", 160, 320, 160)]
    assert_sound(store, path)


def test_a_kill_in_mid_write_loses_no_handle_that_was_given(store, path):
    script = """
print(store.put(b"before", "text"), flush=True)
with store.database.reading() as db:
    db.set_trace_callback(lambda statement: statement == "COMMIT" and os.kill(os.getpid(), 9))
store.put(random.randbytes(5_000_000), "text")
"""
    writer = start(path, script)
    handle = writer.communicate(timeout=60)[0].strip()
    assert abs(writer.returncode) == 9
    assert Path(f"{path}-wal").stat().st_size > 1_000_000  # the write had reached the disk
    assert store.get(handle).payload == b"before"
    assert store.get(store.put(b"after", "text")).payload == b"after"
    assert store.storage_bytes() < 100
    assert_sound(store, path)


def test_a_write_that_the_disk_refuses_is_reported_and_harms_nothing(store, path):
    handle = store.put(b"before", "text")
    script = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
try:
    print(store.put(random.randbytes(1_000_000), "text"))
except StoreError as error:
    print(error)
"""
    said = start(path, script).communicate(timeout=60)[0]
    assert said.startswith("cave_ccr_unavailable: ") and "free space" in said
    assert store.get(handle).payload == b"before"
    assert_sound(store, path)


def test_a_full_disk_is_not_taken_for_corruption(store, path):
    handle = store.put(b"before", "text")
    with store.database.reading() as db:
        db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="disk is full"):
        store.put(noise(100_000), "text")
    assert store.get(handle).payload == b"before"
    assert not list(path.parent.glob("*corrupt*"))


def test_a_deleted_database_is_made_again(store, path):
    lost = store.put(b"before", "text")
    path.unlink()
    with pytest.raises(CaveError, match="cave_unknown_handle"):
        store.get(lost)
    assert not store.renew(lost)
    handle = store.put(b"after", "text")
    read = start(path, "print(store.get(sys.argv[2]).payload)", handle)
    assert read.communicate(timeout=60)[0] == "b'after'\n"


@pytest.mark.parametrize("intact", [0, 4096])
def test_a_corrupt_database_is_set_aside(store, path, intact):
    store.put(b"before", "text")
    store.database.close()
    damaged = path.read_bytes()[:intact] + noise(path.stat().st_size - intact)
    path.write_bytes(damaged)
    with pytest.raises(StoreError, match="corrupt and was set aside") as caught:
        store.put(b"after", "text")
    (aside,) = (file for file in path.parent.iterdir() if str(file) + ";" in str(caught.value))
    assert store.get(store.put(b"after", "text")).payload == b"after"
    assert aside.read_bytes() == damaged


def test_a_damaged_payload_is_never_returned_and_can_be_put_again(store, path):
    handle, other = store.put(b"abc", "text"), store.put(b"xyz", "text")
    swap = "UPDATE cavebrowse_payloads SET packed = (SELECT packed FROM cavebrowse_payloads"
    sql(path, swap + " WHERE handle = ?)", other)
    with pytest.raises(StoreError, match="cave_ccr_corrupt"):
        store.get(handle)
    assert store.get(store.put(b"abc", "text")).payload == b"abc"


def test_a_newer_schema_is_refused_and_left_untouched(store, path):
    handle = store.put(b"abc", "text")
    store.database.close()
    sql(path, "UPDATE cavebrowse_schema SET version = 99")
    before = path.read_bytes()
    for attempt in (lambda: store.put(b"new", "text"), lambda: store.get(handle)):
        with pytest.raises(StoreError, match=r"version 99.*upgrade"):
            attempt()
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_a_locked_store_is_called_locked(store, path, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0.05)
    handle = store.put(b"before", "text")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match=r"another process keeps .* locked") as caught:
            store.put(b"meanwhile", "text")
        assert "permissions" not in str(caught.value)
        assert store.get(handle).payload == b"before"
    assert store.get(store.put(b"after", "text")).payload == b"after"


def test_a_locked_store_is_not_blamed_on_the_page(browser, store, path):
    store.put(b"abc", "text")
    browser.open("<h1>Here</h1>")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        view = browser.cli("snapshot", "--timeout", 3000, env={"CAVEMAN_CCR_DB": str(path)})
    assert "# Here" in view and "no handle: the store was locked" in view
