"""`mem`."""

from dataclasses import asdict

from cavebase.errors import UsageError
from cavebrowse.engine.output import counted, inert, marker
from cavebrowse.engine.source import Source
from cavebrowse.engine.streams import STDIN, opened, read_at_most
from cavebrowse.memory import Fact, Hit, Memory
from cavebrowse.memory.limits import DEFAULT_BUDGET, DEFAULT_LIMIT, MAX_FACT_BYTES
from cavebrowse.memory.memory import TooLarge
from cavebrowse.operations.model import Call
from cavebrowse.operations.results import Reply
from cavebrowse.operations.tools import Forget, History, Recall, RecoverFact, Remember, Supersede
from cavebrowse.store import open_store
from cavebrowse.tokens import BASIS


def remember(call: Call[Remember]) -> Reply:
    with _memory(call) as memory:
        return _saved(memory.remember(_fact(call)))


def supersede(call: Call[Supersede]) -> Reply:
    with _memory(call) as memory:
        return _saved(memory.supersede(call.args.id, _fact(call)))


def recall(call: Call[Recall]) -> Reply:
    budget = call.args.budget
    with _memory(call) as memory:
        found = memory.recall(
            " ".join(call.args.query),
            limit=call.args.limit or DEFAULT_LIMIT,
            token_budget=DEFAULT_BUDGET if budget is None else budget,
        )
    lines = list(map(_hit, found.hits))
    if found.omitted:
        lines.append(marker(f"{counted(found.omitted, 'more fact')}; raise --limit or --budget"))
    return Reply(
        "\n".join(lines), "" if lines or call.args.json else "no fact matches", fields=asdict(found)
    )


def history(call: Call[History]) -> Reply:
    with _memory(call) as memory:
        versions = memory.history(call.args.id)
    return Reply(
        "\n".join(map(_version, versions)), fields={"history": list(map(asdict, versions))}
    )


def forget(call: Call[Forget]) -> Reply:
    identity = call.args.id.strip()
    with _memory(call) as memory:
        erased = memory.forget(identity)
    note = "" if erased else "Caveman's own table still has the text; forget it there too"
    result = {"id": identity, "forgotten": True, "erased": erased}
    return Reply(f"forgot {inert(identity)}", note, fields=result)


def recover(call: Call[RecoverFact]) -> Reply:
    return Reply(open_store(call.env, call.cwd).get(call.args.handle).payload)


def _memory(call: Call) -> Memory:
    named = call.env.get("CAVEMAN_CCR_DB")
    return Memory(call.home, env={**call.env, "CAVEMAN_CCR_DB": call.path(named) if named else ""})


def _fact(call: Call[Remember | Supersede]) -> str:
    if call.args.text != [STDIN] or call.frontend != "cli":
        return " ".join(call.args.text)
    with opened(STDIN) as stream:
        data = read_at_most(stream, MAX_FACT_BYTES + 1)
    if len(data) > MAX_FACT_BYTES:
        raise TooLarge
    if not (text := Source(data).text):
        raise UsageError("standard input is empty or not UTF-8 text; pipe the fact in as UTF-8")
    return text


def _saved(fact: Fact) -> Reply:
    result = {"id": fact.id, "created_at": fact.created_at, "basis": BASIS}
    if fact.supersedes:
        result["supersedes"] = fact.supersedes
    return Reply(inert(fact.id), fields=result)


def _hit(hit: Hit) -> str:
    shortened = f" (part of {hit.recovery_handle})" if hit.recovery_handle else ""
    return _entry(hit.id + shortened, hit.text)


def _version(fact: Fact) -> str:
    until = f"to {fact.valid_until}" if fact.valid_until else "on"
    return _entry(f"{fact.id} (from {fact.valid_from} {until})", fact.text)


def _entry(label: str, text: str) -> str:
    """Further lines are indented, so that none can pass for another fact."""
    return "\n ".join(map(inert, f"{label}: {text}".expandtabs(4).split("\n")))
