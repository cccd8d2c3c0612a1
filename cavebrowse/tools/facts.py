"""`mem`."""

from dataclasses import asdict

from cavebase.errors import UsageError
from cavebrowse.engine.output import counted, inert, marker
from cavebrowse.engine.source import Source
from cavebrowse.engine.streams import STDIN, opened, read_at_most
from cavebrowse.memory import Fact, Hit, Memory
from cavebrowse.memory.limits import DEFAULT_BUDGET, DEFAULT_LIMIT, MAX_FACT_BYTES
from cavebrowse.memory.memory import TooLarge
from cavebrowse.operations.model import Call, Reply
from cavebrowse.store import open_store
from cavebrowse.tokens import BASIS
from cavebrowse.tools.printing import as_json


def remember(call: Call) -> Reply:
    with _memory(call) as memory:
        return _saved(call, memory.remember(_fact(call)))


def supersede(call: Call) -> Reply:
    with _memory(call) as memory:
        return _saved(call, memory.supersede(call.args["id"], _fact(call)))


def recall(call: Call) -> Reply:
    budget = call.args["budget"]
    with _memory(call) as memory:
        found = memory.recall(
            " ".join(call.args["query"]),
            limit=call.args["limit"] or DEFAULT_LIMIT,
            token_budget=DEFAULT_BUDGET if budget is None else budget,
        )
    if call.args["json"]:
        return Reply(as_json(asdict(found)))
    lines = list(map(_hit, found.hits))
    if found.omitted:
        lines.append(marker(f"{counted(found.omitted, 'more fact')}; raise --limit or --budget"))
    return Reply("\n".join(lines), note="" if lines else "no fact matches")


def history(call: Call) -> Reply:
    with _memory(call) as memory:
        versions = memory.history(call.args["id"])
    if call.args["json"]:
        return Reply(as_json({"history": list(map(asdict, versions))}))
    return Reply("\n".join(map(_version, versions)))


def forget(call: Call) -> Reply:
    identity = call.args["id"].strip()
    with _memory(call) as memory:
        erased = memory.forget(identity)
    note = "" if erased else "Caveman's own table still has the text; forget it there too"
    result = {"id": identity, "forgotten": True, "erased": erased}
    return Reply(as_json(result) if call.args["json"] else f"forgot {inert(identity)}", note)


def recover(call: Call) -> Reply:
    return Reply(open_store(call.env, call.cwd).get(call.args["handle"]).payload)


def _memory(call: Call) -> Memory:
    named = call.env.get("CAVEMAN_CCR_DB")
    return Memory(call.home, env={**call.env, "CAVEMAN_CCR_DB": call.path(named) if named else ""})


def _fact(call: Call) -> str:
    if call.args["text"] != [STDIN] or call.door != "cli":
        return " ".join(call.args["text"])
    with opened(STDIN) as stream:
        data = read_at_most(stream, MAX_FACT_BYTES + 1)
    if len(data) > MAX_FACT_BYTES:
        raise TooLarge
    if not (text := Source(data).text):
        raise UsageError("standard input is empty or not UTF-8 text; pipe the fact in as UTF-8")
    return text


def _saved(call: Call, fact: Fact) -> Reply:
    result = {"id": fact.id, "created_at": fact.created_at, "basis": BASIS}
    if fact.supersedes:
        result["supersedes"] = fact.supersedes
    return Reply(as_json(result) if call.args["json"] else inert(fact.id))


def _hit(hit: Hit) -> str:
    shortened = f" (part of {hit.recovery_handle})" if hit.recovery_handle else ""
    return _entry(hit.id + shortened, hit.text)


def _version(fact: Fact) -> str:
    until = f"to {fact.valid_until}" if fact.valid_until else "on"
    return _entry(f"{fact.id} (from {fact.valid_from} {until})", fact.text)


def _entry(label: str, text: str) -> str:
    """Further lines are indented, so that none can pass for another fact."""
    return "\n ".join(map(inert, f"{label}: {text}".expandtabs(4).split("\n")))
