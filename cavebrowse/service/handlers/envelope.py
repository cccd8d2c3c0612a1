"""The `--json` forms, with Caveman's fields."""

import json
from typing import Any

from cavebase.text import escape_unsafe
from cavebrowse import tokens


def dumps(value: Any) -> str:
    return escape_unsafe(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def snapshot_json(view: str, handle: str | None, payload: bytes) -> str:
    """`tokens_after` counts the object that holds it, so it is found by iteration."""
    before = tokens.count(payload.decode(errors="replace"))
    after = view_tokens = tokens.count(view)
    for places in (4, 4, 4, 3, 3, 3, 2, 2, 2):  # a shorter ratio breaks a rare cycle
        text = dumps(
            {
                "uids": view,
                "recovery_handle": handle,
                "tokens_before": before,
                "view_tokens": view_tokens,
                "tokens_after": after,
                "ratio": round(tokens.ratio(before, after), places),
                "basis": tokens.BASIS,
            }
        )
        if (counted := tokens.count(text + "\n")) == after:
            break
        after = counted
    return text
