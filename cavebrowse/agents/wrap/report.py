"""`trial report`: what the provider counted in each run, and which cost more."""

from typing import Any

from cavebase.errors import NotFoundError
from cavebrowse import tokens
from cavebrowse.agents.wrap.trials import Trials
from cavebrowse.engine.output import inert
from cavebrowse.llm import journal
from cavebrowse.operations.model import Call
from cavebrowse.operations.proxy import TrialReport
from cavebrowse.operations.results import Reply, dumps

Record = dict[str, Any]

# Typical prices, relative to input. Fewer tokens can cost more if the cache is missed.
_WEIGHTS = {"input": 1, "cache_read": 0.1, "cache_write": 1.25, "output": 5}
_LABELS = {
    "input": "input, not cached",
    "cache_read": "cache reads",
    "cache_write": "cache writes",
    "output": "output",
    "requests_sent": "requests",
}


def report(call: Call[TrialReport]) -> Reply:
    name = call.args.trial_id
    trial = Trials(call).get(name)
    if trial is None:
        which = f"trial {name!r}" if name else "trial yet"
        raise NotFoundError(
            "cave_unknown_trial", f"there is no {which}; run `cavebrowse trial -- COMMAND`"
        )
    return Reply(dumps(trial | {"cost": cost(trial)}) if call.args.json else describe(trial))


def cost(trial: Record) -> Record:
    usages = [trial[run]["provider"] for run in ("without", "with")]
    before, after = (sum(usage[n] * weight for n, weight in _WEIGHTS.items()) for usage in usages)
    is_known = before and after and not any(usage["without_usage"] for usage in usages)
    verdict = "more" if after > before else "less" if after < before else "same"
    return {
        "verdict": verdict if is_known else "unknown",
        "change": round(after / before - 1, 4) if is_known else None,
        "weights": _WEIGHTS,
        "basis": tokens.BASIS,
    }


def describe(trial: Record) -> str:
    first, second = trial["without"], trial["with"]
    counts = [(label, first["provider"][n], second["provider"][n]) for n, label in _LABELS.items()]
    rows = [*counts, ("wall time (s)", first["seconds"], second["seconds"])]
    return "\n".join(
        [
            f"{inert(trial['trial_id'])}: tokens as the provider reported them",
            f"{'':18}{'without':>12}{'with':>12}{'change':>9}",
            *(f"{label:18}{a:12,}{b:12,}{_change(a, b):>9}" for label, a, b in rows),
            _verdict(cost(trial)),
            *_caveats(first, second),
            journal.describe(second),
        ]
    )


def _change(before: float, after: float) -> str:
    return f"{after / before - 1:+.0%}" if before else ""


def _verdict(weighed: Record) -> str:
    if weighed["verdict"] == "unknown":
        return "The cost cannot be compared: the provider did not report usage for every request."
    amount = f"{abs(weighed['change']):.1%} {weighed['verdict']}"
    return (
        f"Compression cost {'the same' if weighed['verdict'] == 'same' else amount} (inferred, "
        "pricing cache reads at 0.1 of input, cache writes at 1.25 and output at 5)."
    )


def _caveats(first: Record, second: Record) -> list[str]:
    caveats = ["Models vary from run to run, and the second may gain from the first one's cache."]
    if first["status"] or second["status"]:
        statuses = f"{first['status']} without and {second['status']} with"
        caveats.append(f"The exit status was {statuses}, so the work may not be the same.")
    if not second["compressed"]:
        caveats.append("Nothing was compressed, so no saving is due to compression.")
    return caveats
