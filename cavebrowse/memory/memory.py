"""The public face of memory."""

import os
import sqlite3
from collections.abc import Mapping
from dataclasses import replace
from typing import Self

from cavebase.advice import Way
from cavebase.errors import CaveError, UsageError
from cavebrowse import paths
from cavebrowse.memory import facts, recall
from cavebrowse.memory.facts import Fact
from cavebrowse.memory.limits import DEFAULT_BUDGET, DEFAULT_LIMIT, MAX_FACT_BYTES, MAX_QUERY_BYTES
from cavebrowse.store import gc, open_store


class TooLarge(CaveError):
    status = 65

    def __init__(self) -> None:
        super().__init__(
            "cave_memory_too_large",
            f"a fact is at most {MAX_FACT_BYTES // 2**10} KiB; split it or remember a summary",
        )


class Memory:
    """The facts in `mem/mem.db` under `home`, else under CAVEMAN_HOME. Threads may share one."""

    def __init__(
        self, home: str | os.PathLike[str] | None = None, *, env: Mapping[str, str] | None = None
    ) -> None:
        settings = dict(os.environ if env is None else env)
        if home is not None:
            settings["CAVEMAN_HOME"] = os.fspath(home)
        self._database = facts.FactsDatabase(os.path.join(paths.home(settings), "mem", "mem.db"))
        self._store = open_store(settings)

    def remember(self, text: str) -> Fact:
        """Remembering a current fact again returns that fact."""
        text = _fact_text(text)
        with self._database.writing() as db:
            fact = facts.current_with_text(db, text)
            if fact is None:
                facts.save(db, fact := facts.new_fact(text))
        return fact

    def recall(
        self, query: str, *, limit: int = DEFAULT_LIMIT, token_budget: int = DEFAULT_BUDGET
    ) -> recall.Recall:
        """The current facts that bear on `query`, best first. A budget of 0 is no limit."""
        if not 0 < len(_encoded("the query", query).strip()) <= MAX_QUERY_BYTES:
            raise UsageError(f"the query is empty or over {MAX_QUERY_BYTES} bytes; give some words")
        _check_number("limit", limit, 1)
        _check_number("token_budget", token_budget, 0)
        known = []
        if self._database.exists():
            with self._database.reading() as db:
                known = facts.current(db)
        return recall.recall(known, query, limit, token_budget, self._store)

    def supersede(self, id: str, text: str) -> Fact:
        """Replace a current fact, which stays in the history, and return the new one."""
        text = _fact_text(text)
        with self._database.writing() as db:
            old = _existing(db, id)
            if old.superseded_by or old.valid_until:
                raise CaveError(
                    "cave_memory_superseded",
                    f"{old.id} is no longer current",
                    "see its versions with ",
                    Way("memory", "history"),
                )
            new = facts.new_fact(text, supersedes=old.id)
            facts.save(db, replace(old, valid_until=new.valid_from, superseded_by=new.id))
            facts.save(db, new)
        return new

    def history(self, id: str) -> list[Fact]:
        """Every version of the fact that has not been forgotten, oldest first."""
        with self._database.reading() as db:
            fact = _existing(db, id)
            earlier, later = (_follow(db, fact, link) for link in ("supersedes", "superseded_by"))
        return [each for each in dict.fromkeys([*reversed(earlier), fact, *later]) if each.text]

    def forget(self, id: str) -> bool:
        """Erase one version. False if Caveman's table still has the text, hidden from us."""
        with self._database.writing() as db:
            fact = _existing(db, id)
            gc.discard(self._store, fact.text.encode())  # the original of a shortened hit
            facts.save(db, replace(fact, text=""))
            erased = not facts.is_cavemans(db, fact.id)
        self._database.compact()
        return erased

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _encoded(name: str, text: object) -> bytes:
    if not isinstance(text, str):
        raise UsageError(f"{name} is of type {type(text).__name__}; give text")
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise UsageError(f"{name} is not valid Unicode; give it as UTF-8") from None


def _fact_text(text: str) -> str:
    if len(_encoded("the fact", text)) > MAX_FACT_BYTES:
        raise TooLarge
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").strip("\n").rstrip()
    if not text or "\0" in text:
        raise UsageError("the fact is empty or binary; give it as text")
    return text


def _check_number(name: str, value: object, minimum: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value < minimum:
        raise UsageError(f"{name} is {value!r}; give a whole number of at least {minimum}")


def _existing(db: sqlite3.Connection, identity: str) -> Fact:
    _encoded("the id", identity)
    fact = facts.with_id(db, identity.strip())
    if fact is None or not fact.text:
        raise CaveError(
            "cave_unknown_memory",
            f"there is no fact {identity[:60]!r}",
            "find its id with ",
            Way("memory", "recall"),
        )
    return fact


def _follow(db: sqlite3.Connection, fact: Fact, link: str) -> list[Fact]:
    chain = {fact.id: fact}
    while (identity := getattr(fact, link)) and identity not in chain:
        if (found := facts.with_id(db, identity)) is None:
            break
        chain[identity] = fact = found
    return list(chain.values())[1:]
