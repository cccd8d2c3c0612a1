"""Trees that are stored against earlier ones."""

import hashlib
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import live_table
import pytest
import released
from hypothesis import given
from hypothesis import strategies as st

from cavebase.errors import CaveError
from cavebrowse.store import Store, StoreError, ccr, chains, deltas, edits, open_store
from cavebrowse.store.gc import collect
from tests.released import homes
from tests.released.pins import recorded
from tests.support.cli import handle as handle_in
from tests.support.site import eventually

NUMERIC = st.lists(
    st.sampled_from([b"0", b"1", b"7", b"9" * 17, b"-", b'","', b"\0", b"x" * 70]), max_size=60
).map(b"".join)


def tree(number):
    """The same rows under new ids."""
    words = random.Random(0)
    rows = (
        b'{"nodeId":"%d","name":"%b"}' % (number * 1000 + n, words.randbytes(8).hex().encode())
        for n in range(60)
    )
    return b",".join(rows)


def chained(store, numbers, earlier=None):
    made = {}
    for number in numbers:
        handle = store.put(tree(number), "a11y", b"layout %d" % number)
        if earlier:
            chains.repack(store, handle, earlier)
        made[earlier := handle] = number
    return made


def sql(store, statement, *values):
    with store.database.writing() as db:
        return db.execute(statement, values).fetchall()


def assert_whole(store, made):
    for handle, number in made.items():
        assert store.get(handle) == (handle, tree(number), "a11y", b"layout %d" % number)
    held = f"SELECT total({ccr.PAYLOAD_BYTES}) FROM cavebrowse_payloads"
    assert sql(store, held) == [(store.storage_bytes(),)]
    rows = sql(store, "SELECT digest, packed FROM cavebrowse_payloads WHERE packed IS NOT NULL")
    links = {(digest, base) for digest, packed in rows if (base := deltas.base_of(packed))}
    assert set(sql(store, "SELECT * FROM cavebrowse_links")) == links


@pytest.fixture
def store():
    return open_store(os.environ)


@given(NUMERIC | st.binary(), NUMERIC | st.binary(), st.integers(1, 40))
def test_any_bytes_come_back_wherever_they_are_sliced(payload, earlier, size):
    form, base = deltas.spread(payload), deltas.spread(earlier)
    assert deltas.gathered(deltas.unpack(deltas.pack(form, "1" * 64, base), base)) == payload
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(deltas, "_SLICE", size)
        assert deltas.spread(payload) == form


def test_the_spread_form_stays_as_stored_files_have_it():
    length, *steps = (n.to_bytes(8, "little", signed=True) for n in (10, 40, 5, -3))
    assert deltas.spread(b"a40,05,02,0") == b"".join([length, b"a1,01,01,0", *steps])


def test_chains_are_small_and_bounded(store):
    whole = len(ccr.pack(tree(1)))
    made = chained(store, range(70))
    assert_whole(store, made)
    assert store.storage_bytes() < 70 * whole / 3
    with store.database.reading() as db:
        digests = db.execute("SELECT digest FROM cavebrowse_payloads").fetchall()
        assert max(len(ccr.chain_of(db, digest)) for (digest,) in digests) == ccr.LONGEST_CHAIN


@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_stores_and_collections_breaks_a_handle_that_is_kept(store, seed):
    chance, made = random.Random(seed), chained(store, range(2))
    for _ in range(120):
        if chance.random() < 0.85:  # some trees come again, which could close a ring
            made |= chained(store, [chance.randrange(30)], chance.choice([*made, None]))
            continue
        for handle in (old := chance.sample(sorted(made), chance.randrange(len(made) + 1))):
            sql(store, "UPDATE cavebrowse_payloads SET used_at = 0 WHERE handle = ?", handle)
        assert collect(store, 3600)["removed"] == len(old)
        for handle in old:
            del made[handle]
            with pytest.raises(CaveError, match="removed by gc"):
                store.get(handle)
        assert_whole(store, made)
    assert_whole(store, made)
    assert collect(store, 0)["storage_bytes"] == 0


def test_gc_keeps_what_a_tree_that_was_renewed_meanwhile_needs(store, monkeypatch):
    made = chained(store, range(4))
    others = chained(store, range(10, 12))
    sql(store, "UPDATE cavebrowse_payloads SET used_at = 0 WHERE handle != ?", list(others)[1])
    detach, last = chains.detach, list(made)[-1]
    monkeypatch.setattr(chains, "detach", lambda *args: (store.renew(last), detach(*args)))
    assert collect(store, 3600)["removed"] == 1
    assert_whole(store, made)


def test_gc_beside_a_writer(store):
    with ThreadPoolExecutor() as pool:
        writing, other = pool.submit(chained, store, range(60)), Store(store.database.path)
        while not writing.done():
            if other.database.exists():
                sql(other, "UPDATE cavebrowse_payloads SET used_at = 0 WHERE rowid % 3")
                collect(other, 3600)
    assert_whole(store, dict(list(writing.result().items())[2::3]))


def test_damage_is_told_down_the_chain_and_mended_by_storing_again(store):
    made = chained(store, range(3))
    first, _, last = made
    sql(store, "UPDATE cavebrowse_payloads SET packed = ? WHERE handle = ?", ccr.pack(b"x"), first)
    with pytest.raises(StoreError, match="cave_ccr_corrupt"):
        store.get(last)
    (later,) = chained(store, [3], first)
    store.put(tree(0), "a11y")
    assert [store.get(each).payload for each in (last, later)] == [tree(2), tree(3)]


def test_a_full_store_still_takes_a_tree_that_it_has(store):
    *_, last = chained(store, range(3))
    assert Store(store.database.path, store.storage_bytes()).put(tree(2), "a11y") == last


def test_a_store_that_the_release_wrote_takes_chains(store, private_home):
    home = recorded("home")
    homes.unpack(private_home, home["files"])
    page, old = home["facts"]["page"], home["facts"]["tree"].encode()
    new = store.put(changed := old.replace(b"4 euros", b"5 euros"), "a11y")
    before = store.storage_bytes()
    chains.repack(store, new, page)
    assert before - store.storage_bytes() > len(ccr.pack(changed)) / 2
    assert (store.get(page).payload, store.get(new).payload) == (old, changed)
    sql(store, "UPDATE cavebrowse_payloads SET used_at = 0 WHERE handle = ?", page)
    collect(store, 86400 * 365 * 30)
    assert store.get(new).payload == changed


def test_the_release_goes_on_beside_chains_and_cannot_break_them(store, tmp_path):
    try:
        env = released.environment(tmp_path)
    except subprocess.CalledProcessError:
        pytest.skip("this checkout lacks the release's commit")
    script = """
import sys
from cavebrowse.store import Store, gc
store = Store(sys.argv[1])
for line in sys.stdin:
    try:
        print(eval(line), flush=True)
    except Exception as error:
        print(error, flush=True)
"""
    command = [sys.executable, "-Pc", script, store.database.path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=env, text=True, **pipes) as old:

        def ask(line):
            print(line, file=old.stdin, flush=True)
            return old.stdout.readline().strip()

        assert ask("hasattr(gc, 'chains')") == "False"
        first = ask(f"store.put({tree(0)!r}, 'a11y', b'layout 0')")
        made = {first: 0} | chained(store, range(1, 4), first)
        assert ask("store.get(store.put(b'more', 'text')).payload") == "b'more'"
        assert "cave_ccr_corrupt" in ask(f"store.get({list(made)[2]!r})")
        assert "newer cavebrowse" in ask("gc.collect(store, 0)")
        assert ask(f"store.put({tree(2)!r}, 'a11y', b'layout 2')") == list(made)[2]
    assert_whole(store, made)


def test_a_redrawn_table_costs_little_and_comes_back_as_it_was(browser, store):
    env, trees = {"CAVEMAN_CCR_DB": store.database.path}, {}
    browser.open(live_table.page(live_table.WAYS["Five change, and all is drawn anew"], 40))
    for _ in range(3):
        browser("eval", "tick()")
        handle = handle_in(browser.cli("snapshot", env=env))
        trees[handle] = browser.cli.run("recover", handle, env=env).raw
    sizes = "SELECT length(packed) FROM cavebrowse_payloads ORDER BY rowid"
    assert eventually(lambda: max(sql(store, sizes)[1:])[0] < sql(store, sizes)[0][0] / 8)
    assert {handle: store.get(handle).payload for handle in trees} == trees
    assert "Update 3" in browser.cli("recover", handle, "update", env=env)


def put_edited(store, tail):
    base = tree(1)
    payload = base[:900] + tail
    digest, packed = (hashlib.sha256(each).hexdigest() for each in (payload, base))
    whole = packed, ccr.pack(base)
    return chains.put_edits(store, digest, whole, [range(900), tail], "a11y", b"own"), payload


def test_edits_stay_as_stored_files_have_them():
    packed = b"CBE1" + bytes(range(32)) + ccr.pack(b"\x93\x92\x00\x02\xc4\x01-\x92\x04\x06")
    assert edits.applied(packed, b"abcdef") == b"ab-ef"
    assert deltas.base_of(packed) == bytes(range(32)).hex()


def test_edits_are_small_and_keep_their_base_until_they_go(store):
    put_edited(store, b"first")
    before = store.storage_bytes()
    handle, payload = put_edited(store, b"second")
    assert store.storage_bytes() - before < 100
    assert put_edited(store, b"second")[0] == handle
    chains.repack(store, later := store.put(tree(2), "a11y"), handle)
    sql(
        store,
        "UPDATE cavebrowse_payloads SET used_at = 0 WHERE handle NOT IN (?, ?)",
        handle,
        later,
    )
    assert collect(store, 60)["removed"] == 1
    assert store.get(handle) == (handle, payload, "a11y", b"own")
    assert store.get(later).payload == tree(2)
    assert collect(store, 0)["storage_bytes"] == 0


def test_edits_mend_their_base_and_leave_its_layout(store):
    base = store.put(tree(1), "a11y", b"layout")
    handle, payload = put_edited(store, b"first")
    assert store.get(base).notes == b"layout"
    sql(store, "UPDATE cavebrowse_payloads SET packed = x'00' WHERE handle = ?", base)
    with pytest.raises(StoreError, match="no longer matches"):
        store.get(handle)
    put_edited(store, b"second")
    assert store.get(handle).payload == payload
    assert store.get(base).notes == b"layout"


def test_a_base_gains_its_layout_when_it_is_handed_out(store):
    put_edited(store, b"first")
    assert store.get(store.put(tree(1), "a11y", b"layout")).notes == b"layout"


def test_edits_never_replace_a_whole_payload(store):
    with pytest.raises(LookupError):
        put_edited(store, tree(1)[900:])
    assert store.get(store.put(tree(1), "a11y")).payload == tree(1)
