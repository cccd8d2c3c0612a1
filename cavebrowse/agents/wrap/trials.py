"""Keeps trials' figures. The command's arguments are not kept, since they may hold keys."""

import json
from typing import Any

from cavebrowse.llm.ledger import UNAVAILABLE, path_of
from cavebrowse.operations.model import Call
from cavebrowse.store.database import Database

_MIGRATIONS = (("CREATE TABLE cavebrowse_trials (id TEXT UNIQUE NOT NULL, runs TEXT NOT NULL)",),)


class Trials:
    def __init__(self, call: Call) -> None:
        self._database = Database(path_of(call.env, call.cwd), "trials", _MIGRATIONS, UNAVAILABLE)

    def add(self, trial: dict[str, Any]) -> None:
        with self._database.writing() as db:
            row = trial["trial_id"], json.dumps(trial)
            db.execute("REPLACE INTO cavebrowse_trials VALUES (?, ?)", row)

    def get(self, name: str | None) -> dict[str, Any] | None:
        """The last one, if there is no name."""
        if not self._database.exists():
            return None
        query = "SELECT runs FROM cavebrowse_trials WHERE id = coalesce(?, id) ORDER BY rowid DESC"
        with self._database.reading() as db:
            row = db.execute(query + " LIMIT 1", (name,)).fetchone()
        return json.loads(row[0]) if row else None
