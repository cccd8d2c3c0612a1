import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cavebase.errors import CaveError, UsageError
from cavebrowse import tokens
from cavebrowse.store import Store, open_store
from cavebrowse.store.gc import collect
from cavebrowse.store.settings import seconds_of
from cavebrowse.store.stats import stats
from tests.support.site import eventually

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
    report = {"removed": 1, "freed_bytes": used, "storage_bytes": 0, "uncounted": 0}
    assert collect(store, 0) == report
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


def age(store, days):
    with store.database.writing() as db:
        db.execute("UPDATE cavebrowse_payloads SET used_at = used_at - ?", (days * 86400,))


def screenshot(home, name, days):
    path = home / ".caveman/browse/screenshots" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"x" * 100)
    os.utime(path, (time.time() - days * 86400,) * 2)
    return path


def test_gc_that_has_no_time_to_count_says_so_and_keeps_no_view(store):
    snapshot(store)
    report = collect(store, 0, counting_seconds=0)
    assert (report["uncounted"], report["storage_bytes"]) == (1, 0)


def test_gc_removes_the_old_screenshots_that_we_named(cli):
    old, theirs = (screenshot(cli.home, name, 8) for name in ("1" * 16 + ".png", "mine.png"))
    new = screenshot(cli.home, "2" * 16 + ".png", 6)
    assert "and 1 screenshot (100 B)" in cli("gc", "--older-than", "7d")
    assert [each.exists() for each in (old, theirs, new)] == [False, True, True]
    assert cli.json("gc", env={"CAVEMAN_CCR_RETENTION": "5d"})["screenshots"] == 1


def test_a_real_screenshot_is_one_of_those(browser):
    browser.open("<h1>Here</h1>")
    path = browser.cli.json("screenshot")["path"]
    browser.cli("gc", "--older-than", "0", env={"CAVEMAN_CCR_DB": "none.db"})
    assert not os.path.exists(path)


def test_retention_sweeps_by_itself_once_an_hour(private_home):
    store = open_store({**os.environ, "CAVEMAN_CCR_RETENTION": "7d"})
    old, picture = store.put(b"old", "text"), screenshot(private_home, "1" * 16 + ".png", 8)
    age(store, 8)
    new = snapshot(store)
    with pytest.raises(CaveError, match="removed by gc"):
        store.get(old)
    assert not picture.exists()
    age(store, 8)
    store.record("text", 2, 1)
    assert store.get(new).payload == TREE.encode()


def test_retention_makes_room_in_a_full_store_from_what_is_due_alone():
    store = open_store(
        {**os.environ, "CAVEMAN_CCR_RETENTION": "7d", "CAVEMAN_CCR_MAX_BYTES": "1500"}
    )
    first, second, third = (random.Random(seed).randbytes(1000) for seed in range(3))
    store.put(first, "text")
    age(store, 8)
    handle = store.put(second, "text")
    with pytest.raises(CaveError, match="the store is full"):
        store.put(third, "text")
    assert store.get(handle).payload == second


@pytest.mark.parametrize("age", ["0", "5m", "a month"])
def test_a_retention_that_is_no_age_or_too_short(age):
    with pytest.raises(UsageError, match="CAVEMAN_CCR_RETENTION"):
        open_store({**os.environ, "CAVEMAN_CCR_RETENTION": age})


def test_a_warning_comes_before_the_cap(browser, store):
    env = {"CAVEMAN_CCR_DB": store.database.path, "CAVEMAN_CCR_MAX_BYTES": "1000000"}
    browser.open("<h1>Here</h1>")
    assert "full" not in browser.cli("snapshot", env=env)
    assert eventually(lambda: stats(store)["totals"]["count"])
    store.put(random.Random(0).randbytes(912_000), "text")
    browser("eval", "document.body.append('More')")
    warning = "the store is 91% full, so run `cavebrowse gc --older-than 7d`"
    assert f"{warning}; ccr_" in browser.cli("snapshot", env=env)
    assert "full" not in browser.cli("snapshot", env=env)
    assert "nearly full" in browser.cli("stats", env=env)
    log = b"12:00:00 INFO the request was served\n" * 400
    assert browser.cli.json("compress", stdin=log, env=env)["warning"] == warning
