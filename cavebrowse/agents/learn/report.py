"""The findings as JSON, as a table for a terminal, and as a page."""

from html import escape
from pathlib import Path
from string import Template
from typing import Any

from cavebase.text import printable
from cavebrowse import tokens
from cavebrowse.agents.learn.events import Damage
from cavebrowse.agents.learn.tally import LARGE_TOKENS, Sink, Tally
from cavebrowse.engine.output import counted

Report = dict[str, Any]

_TABLE_ROWS = 15
_CHART_BARS = 10
_HOOK_FIX = "`cavebrowse hooks install shrink` shortens it from now on"
_BASIS = (
    "Tokens are o200k_base (inferred), counted once as they entered a session. "
    "Saved is what the engine removed from that very text."
)


def gather(tally: Tally, damage: Damage, since: str) -> Report:
    sinks = tally.ranked()
    return {
        "since": since,
        "sessions": dict(tally.sessions),
        "turns": tally.turns,
        "tokens": sum(sink.tokens for sink in sinks),
        "tokens_saved": sum(sink.saved for sink in sinks),
        "tokens_in_small_results": tally.other_tokens,
        "broken_lines": damage.broken_lines,
        "unreadable_files": damage.unreadable_files,
        "sinks": [_described(sink, tally) for sink in sinks],
        "basis": tokens.BASIS,
    }


def _described(sink: Sink, tally: Tally) -> dict[str, Any]:
    days = max(1.0, (tally.last - tally.first) / 86400)
    return {
        "sink_id": sink.id,
        "title": sink.title,
        "class": sink.kind.nature,
        "count": sink.count,
        "tokens": sink.tokens,
        "tokens_saved": sink.saved,
        "tokens_per_turn": round(sink.tokens / max(1, tally.turns)),
        "tokens_per_day_rate": round(sink.tokens / days),
        "evidence": [{"tokens": n, "host": host, "what": what} for n, host, what in sink.evidence],
        "suggestion": _HOOK_FIX if sink.hookable.total() else sink.kind.fix,
    }


def table(report: Report) -> str:
    sinks = report["sinks"]
    lines = [_headline(report), ""]
    if sinks:
        lines.append(
            f"{'id':14}{'times':>7}{'tokens':>12}{'saved':>12}  where they went, and the fix"
        )
    for sink in sinks[:_TABLE_ROWS]:
        figures = f"{sink['count']:7,}{sink['tokens']:12,}{sink['tokens_saved']:12,}"
        lines.append(f"{sink['sink_id']:14}{figures}  {printable(sink['title'])}")
        lines.append(f"{'':49}{sink['suggestion']}")
    if len(sinks) > _TABLE_ROWS:
        lines.append(f"… {len(sinks) - _TABLE_ROWS} more; --json and --html have them all")
    return "\n".join([*lines, *[""] * bool(sinks), *_notes(report)])


def page(report: Report) -> str:
    sinks = report["sinks"]
    return Template(Path(__file__).with_name("report.html").read_text("utf-8")).substitute(
        headline=_html(_headline(report)),
        bars="\n".join(_bar(sink, max(1, sinks[0]["tokens"])) for sink in sinks[:_CHART_BARS]),
        rows="\n".join(map(_row, sinks)),
        notes="\n".join(f"<p>{_html(note)}</p>" for note in _notes(report)),
    )


def skipped(report: Report) -> list[str]:
    damage = (("broken_lines", "broken line"), ("unreadable_files", "unreadable file"))
    return [f"Skipped {counted(report[key], noun)}." for key, noun in damage if report[key]]


def _headline(report: Report) -> str:
    hosts = ", ".join(f"{count} of {host}" for host, count in report["sessions"].items())
    return (
        f"{counted(sum(report['sessions'].values()), 'session')} in the last {report['since']}"
        f"{f' ({hosts})' if hosts else ''}: {report['tokens']:,} tokens are worth a look, "
        f"and the engine would have saved {report['tokens_saved']:,}."
    )


def _notes(report: Report) -> list[str]:
    small = report["tokens_in_small_results"]
    others = f"Results of under {LARGE_TOKENS} tokens took another {small:,}."
    return [*[others] * bool(small), *skipped(report), _BASIS]


def _html(text: str) -> str:
    return escape(printable(text))


def _bar(sink: dict[str, Any], most: int) -> str:
    saved, left = sink["tokens_saved"], sink["tokens"] - sink["tokens_saved"]
    return (
        f'<span class="name">{_html(sink["title"])}</span>'
        f'<span class="bar" role="img" aria-label="{saved:,} saved, {left:,} left">'
        f'<i class="left" style="width:{left / most:.2%}"></i>'
        f'<i class="saved" style="width:{saved / most:.2%}"></i></span>'
        f'<span class="number">{sink["tokens"]:,}</span>'
    )


def _row(sink: dict[str, Any]) -> str:
    examples = "".join(
        f"<li><code>{_html(each['what'])}</code> {each['tokens']:,} in {each['host']}</li>"
        for each in sink["evidence"]
    )
    figures = "".join(
        f'<td class="number">{sink[key]:,}</td>' for key in ("count", "tokens", "tokens_saved")
    )
    parts = _html(sink["suggestion"]).split("`")
    fix = "".join(f"<code>{part}</code>" if at % 2 else part for at, part in enumerate(parts))
    return (
        f"<tr><td><b>{_html(sink['title'])}</b> <small>{sink['sink_id']}</small>"
        f"<ul>{examples}</ul></td>{figures}<td>{fix}</td></tr>"
    )
