import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from cavebase.errors import CaveError, UsageError
from cavebrowse import tokens
from cavebrowse.store import Store, open_store
from cavebrowse.store.gc import collect, seconds_of
from cavebrowse.store.stats import stats

TREE = '{"nodes":[' + '{"role":"button"},' * 200 + "]}"
VIEW = '[1] button "Save"'


@pytest.fixture
def store():
    return open_store(os.environ)


def snapshot(store):
    handle = store.put(TREE.encode(), "a11y")
    store.record_uncounted("a11y", handle, VIEW)
    return handle


def test_an_absent_store_is_empty_and_stays_absent(store):
    assert stats(store)["totals"] == {"count": 0, "tokens_before": 0, "tokens_after": 0, "ratio": 0}
    assert collect(store, 0)["removed"] == 0
    assert not store.database.exists()


def test_snapshots_are_counted_once_and_give_their_bytes_back(store):
    store.put(TREE.encode(), "a11y")
    bare = store.storage_bytes()
    for _ in range(20):
        snapshot(store)
    assert store.storage_bytes() > bare
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(stats, [Store(store.database.path) for _ in range(3)]))
    report = stats(store)
    counts = report["by_content_type"]["a11y"]
    assert (counts["count"], counts["tokens_before"], counts["tokens_after"]) == (
        20,
        20 * tokens.count(TREE),
        20 * tokens.count(VIEW),
    )
    assert report["storage_bytes"] == bare


def test_gc_goes_by_last_use_and_keeps_the_counts(store):
    old, renewed = snapshot(store), store.put(b"renewed", "text")
    with store.database.writing() as db:
        db.execute("UPDATE cavebrowse_payloads SET used_at = used_at - 8 * 86400")
    store.renew(renewed)
    assert collect(store, seconds_of("9d"))["removed"] == 0
    assert collect(store, seconds_of("7d"))["removed"] == 1
    with pytest.raises(CaveError, match="removed by gc"):
        store.get(old)
    assert store.get(renewed).payload == b"renewed"
    assert stats(store)["totals"]["tokens_before"] == tokens.count(TREE)
    assert snapshot(store) == old


def test_gc_gives_the_space_back_to_the_disk(store):
    store.put(random.Random(0).randbytes(2_000_000), "text", notes=b"layout")
    used = store.storage_bytes()
    assert collect(store, 0) == {"removed": 1, "freed_bytes": used, "storage_bytes": 0}
    folder = os.path.dirname(store.database.path)
    assert sum(entry.stat().st_size for entry in os.scandir(folder)) < 200_000


def test_ages():
    ages = ["0", "90s", "30m", "1.5H", "7 days", "2w"]
    assert list(map(seconds_of, ages)) == [0, 90, 1800, 5400, 604800, 1209600]
    for age in ("7", "-1d", "3 months", ""):
        with pytest.raises(UsageError):
            seconds_of(age)


def test_the_commands(cli, store):
    snapshot(store)
    store.record("log", 1000, 100)
    lines = [line.split() for line in cli("stats").splitlines()]
    assert ["log", "1", "1,000", "100", "90%"] in lines
    assert lines[1][:4] == ["a11y", "(browser", "snapshots)", "1"]
    report = cli.json("stats", env={"CAVEMAN_CCR_MAX_BYTES": "10"})
    assert (report["basis"], report["storage_full"]) == ("inferred", True)
    cli.fails("cave_invalid_arguments", "gc", status=2)
    assert cli("gc", "--older-than", "0").startswith("removed 1 original (")
