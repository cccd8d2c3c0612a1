"""How these commands lay out what they print."""

from collections.abc import Mapping
from typing import Any

from cavebrowse.engine.output import inert


def savings_table(heading: str, rows: list[tuple[str, Mapping[str, Any]]]) -> str:
    width = max(len(inert(name)) for name in [heading, *(name for name, _ in rows)])
    counted = "count" in rows[0][1]
    lines = [f"{heading:{width}}{'    count' * counted}       before        after  saved"]
    for name, row in rows:
        count = f"{row['count']:9,}" if counted else ""
        lines.append(
            f"{inert(name):{width}}{count}"
            f"{row['tokens_before']:13,}{row['tokens_after']:13,}{row['ratio']:7.0%}"
        )
    return "\n".join([*lines, "Tokens are o200k_base (inferred)."])
