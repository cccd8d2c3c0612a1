"""The bytes that reach the provider."""

import json
import os
import re
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import zstandard

import cavebrowse
from cavebrowse.engine.compression import Job
from cavebrowse.llm.dialects import endpoint_of
from cavebrowse.llm.exchange import Exchange
from cavebrowse.llm.ledger import path_of
from cavebrowse.llm.rewrite import Options
from cavebrowse.llm.shortener import Shortener
from cavebrowse.llm.splice import Splice
from cavebrowse.store.gc import collect
from tests.support.llm.agents import LOG, ROUTINE_LINE
from tests.support.llm.fixtures import counts
from tests.support.payloads import log, orders

OTHER_LOG = log({5: "ERROR no route to host"})
CACHED = {"cache_control": {"type": "ephemeral"}}
SOURCE = "".join(f"def f{n}(x):\n    y = x + {n}\n    return y * y\n\n\n" for n in range(99))


def request(*results, tool="run", call=(), tools=("cavebrowse_caveman_retrieve",), **fields):
    messages = [{"role": "user", "content": "Fix it, café."}]
    for n, result in enumerate(results):
        use = {"type": "tool_use", "id": f"t{n}", "name": tool, "input": {}, **dict(call)}
        answer = {"type": "tool_result", "tool_use_id": f"t{n}", "content": result}
        messages += [{"role": "assistant", "content": [use]}, {"role": "user", "content": [answer]}]
    return {"tools": [{"name": name} for name in tools], "messages": messages, **fields}


def forwarded(body, path="/v1/messages", headers=(), **variables):
    """As by a proxy that has just started."""
    env = os.environ | variables
    raw = body if isinstance(body, bytes) else json.dumps(body).encode()
    exchange = Exchange(Shortener.of(env), endpoint_of("POST", path), raw)
    exchange.prepare(dict(headers), Options.of(env))
    exchange.close()
    return exchange.body


def results(raw):
    return [message["content"][0]["content"] for message in json.loads(raw)["messages"][2::2]]


def assert_passes(reason, body, **options):
    raw = body if isinstance(body, bytes) else json.dumps(body, indent=3).encode()
    assert forwarded(raw, **options) == raw
    assert counts()["passed_through"] == {reason: 1}


def test_only_the_result_differs_in_a_changed_request():
    body = request(LOG, system=LOG, temperature=0.5)
    body["tools"][0]["description"] = LOG
    body["messages"][0]["content"] = LOG + "é/\ud83d"
    body["messages"][1]["content"].insert(0, {"type": "thinking", "thinking": LOG})
    body["messages"][2]["content"].append({"type": "text", "text": LOG})
    raw = json.dumps(body, indent="\t").replace("0.5", "5.0E-1").replace("/", "\\/").encode()
    sent = forwarded(raw)
    [short] = results(sent)
    before, after = raw.split(b'"content": ' + json.dumps(LOG).encode())
    assert sent == before + b'"content": ' + json.dumps(short, ensure_ascii=False).encode() + after
    assert cavebrowse.retrieve(re.search("<<.*>>", short)[0]) == LOG.encode()


def test_a_block_stays_the_same_after_an_upgrade_and_gc(monkeypatch):
    [short] = results(forwarded(request(LOG)))
    collect(Shortener.of(os.environ).store, 0)
    monkeypatch.setattr("cavebrowse.engine.output.SIGN", "NEW")
    first, second = results(
        forwarded(request([{"type": "text", "text": LOG, **CACHED}], OTHER_LOG))
    )
    assert first == [{"type": "text", "text": short, **CACHED}]
    assert "NEW" in second and "NEW" not in short
    assert cavebrowse.retrieve(re.search("<<.*>>", short)[0]) == LOG.encode()


def test_the_ledger_forgets_only_a_conversation_that_was_idle_for_a_month(monkeypatch):
    def collected_after(days):
        clock = SimpleNamespace(time=lambda: time.time() + days * 86400)
        monkeypatch.setattr("cavebrowse.llm.ledger.time", clock)
        return Shortener.of(os.environ).ledger.collect(0)

    [short] = results(forwarded(request(LOG)))
    forwarded(request(OTHER_LOG))
    assert collected_after(29) == 0
    assert results(forwarded(request(LOG, "ok"))) == [short, "ok"]
    assert collected_after(40) == 1
    assert results(forwarded(request(LOG, "ok"))) == [short, "ok"]
    assert results(forwarded(request(OTHER_LOG, "ok"))) == [OTHER_LOG, "ok"]


@pytest.mark.parametrize("command", ["cat build.log", "pytest a.py | tail -n 900", "cat a.py.log"])
def test_a_command_that_prints_no_file_to_edit_is_shortened(command):
    assert b"<<ccr:" in forwarded(request(LOG, call={"input": {"command": command}}))


@pytest.mark.parametrize(
    "options",
    [
        {"CAVEMAN_MODE": "record"},
        {"CAVEMAN_CCR_MAX_BYTES": "1"},
        {"headers": {"x-cave-transforms": "caveman.pass-through.v1"}},
    ],
)
def test_a_block_that_was_sent_whole_stays_whole(options):
    assert results(forwarded(request(LOG), **options)) == [LOG]
    assert results(forwarded(request(LOG))) == [LOG]
    first, second = results(forwarded(request(LOG, OTHER_LOG)))
    assert first == LOG and "<<ccr:" in second


def test_of_two_processes_that_meet_a_block_the_first_decides(monkeypatch):
    run = Job.run

    def overtaken(job, source):
        forwarded(request(LOG), CAVEMAN_MODE="record")
        return run(job, source)

    monkeypatch.setattr(Job, "run", overtaken)
    assert results(forwarded(request(LOG))) == [LOG]


def test_an_old_block_that_we_never_saw_stays_whole():
    assert results(forwarded(request(LOG, "ok"))) == [LOG, "ok"]
    assert results(forwarded(request(LOG))) == [LOG]


def test_counting_sees_what_the_model_sees_and_settles_nothing():
    assert results(forwarded(request(LOG), "/v1/messages/count_tokens")) == [LOG]
    sent = forwarded(request(LOG))
    assert sent == forwarded(request(LOG), "/v1/messages/count_tokens") and b"<<ccr:" in sent


@pytest.mark.parametrize(
    ("reason", "body"),
    [
        ("nothing_large", request("ok", tools=["run"])),
        ("no_recovery", request(LOG, tools=["run", "notcaveman_retrieve"], stream=True)),
        ("no_recovery", request(LOG, tool_choice={"type": "none"})),
        ("not_smaller", request("".join(chr(0x4E00 + n * 7) for n in range(2500)))),
        ("protected", request(LOG, tool="mcp__cavebrowse__caveman_retrieve")),
        ("protected", request(LOG, tool="browser_recover")),
        ("protected", request(LOG, call={"input": {"cmd": "cavebrowse retrieve ccr_1"}})),
        ("protected", request(LOG, tool="AskUserQuestion")),
        ("protected", request(LOG, call={"caller": {"type": "code_execution_20250825"}})),
        ("protected", request(LOG, tool="Read", call={"input": {"file_path": "a/b.rb"}})),
        ("protected", request(LOG, call={"input": {"cmd": "sed -n '1,200p' docs/a.md"}})),
        ("protected", request(LOG, call={"input": {"command": ["cat", "ci.yaml"]}})),
        ("protected", request(SOURCE)),
        ("protected", request(LOG + "… shortened; cavebrowse retrieve ccr_f47b81331c70\n")),
        ("protected", request("".join(f"{n:6}\t{s}\n" for n, s in enumerate(SOURCE.split("\n"))))),
        ("unreadable", b'{"messages": ['),
        ("unreadable", b"[" * 100_000),
        ("unreadable", b'{"messages": [3, null]}'),
        ("unreadable", b"\xff\xfe"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_untouched_request_goes_byte_for_byte_and_is_counted(reason, body):
    assert_passes(reason, body)


def test_an_unknown_mode_records():
    assert_passes("record", request(LOG), CAVEMAN_MODE="pixel")


def test_a_signed_body_is_not_changed():
    assert_passes("opted_out", request(LOG), headers={"authorization": "AWS4-HMAC-SHA256 x"})


@pytest.mark.parametrize(("owner", "method"), [(Job, "run"), (Splice, "result")])
def test_a_bug_of_ours_forwards_the_original_now_and_later(owner, method, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(owner, method, lambda *_: 1 / 0)
        assert_passes("failure", request(LOG))
    assert results(forwarded(request(LOG, "ok"))) == [LOG, "ok"]


def test_a_failure_on_a_new_block_leaves_the_earlier_ones_as_they_were(monkeypatch):
    [short] = results(forwarded(request(LOG)))
    monkeypatch.setattr(Job, "run", lambda *_: 1 / 0)
    assert results(forwarded(request(LOG, OTHER_LOG))) == [short, OTHER_LOG]


def test_an_unusable_ledger_forwards_the_original():
    Path(path_of(os.environ)).mkdir(parents=True)
    body = request(LOG, tools=["run"])
    assert forwarded(body) == json.dumps(body).encode()


def test_recovery_can_be_declared():
    sent = forwarded(request(LOG, tools=["run"], stream=True), CAVEMAN_RECOVERY="mcp")
    assert b"<<ccr:" in sent and json.loads(sent)["tools"] == [{"name": "run"}]


def test_our_tool_is_not_added_to_a_long_cached_prompt_for_a_small_gain():
    body = request("ok", LOG, tools=["run"], system=[{"type": "text", "text": LOG * 3, **CACHED}])
    assert_passes("cache", body)
    assert b"<<ccr:" in forwarded(request("ok", OTHER_LOG, tools=["run"], system=LOG * 3))


def test_what_the_agent_appended_to_a_result_stays():
    reminder = f"<system-reminder>The user says:\n{OTHER_LOG}</system-reminder>"
    [short] = results(forwarded(request(LOG + reminder)))
    assert short.endswith(">>\n" + reminder) and ROUTINE_LINE not in short.removesuffix(reminder)


def test_a_packed_body_is_read():
    packed = zstandard.compress(json.dumps(request(LOG)).encode())
    assert "<<ccr:" in results(forwarded(packed, headers={"content-encoding": "zstd"}))[0]


def test_gemini_may_use_snake_case_and_structured_results():
    result = {"name": "list", "response": {"result": orders(), "page": 1}}
    body = {
        "contents": [
            {"role": "model", "parts": [{"function_call": {"name": "list"}}]},
            {"role": "user", "parts": [{"function_response": result}]},
        ],
        "tools": [{"function_declarations": [{"name": "list"}]}],
    }
    sent = json.loads(forwarded(body, "/v1beta/models/m:generateContent"))
    response = sent["contents"][1]["parts"][0]["function_response"]["response"]
    original = cavebrowse.retrieve(re.search("<<.*>>", response["result"])[0])
    assert (json.loads(original), response["page"]) == (orders(), 1)
    assert sent["tools"][0]["function_declarations"][1]["name"] == "caveman_retrieve"


def test_a_hidden_round_returns_only_to_its_own_conversation():
    def history(result, *later):
        body = request(result, tools=["run"])
        texts = zip(["assistant", "user"] * 2, ["Done.", "Sure?", *later], strict=False)
        body["messages"] += [{"role": role, "content": text} for role, text in texts]
        return body

    for result in (LOG, OTHER_LOG):
        forwarded(request(result, tools=["run"]))
    raw = json.dumps(history(LOG)).encode()
    exchange = Exchange(Shortener.of(os.environ), endpoint_of("POST", "/v1/messages"), raw)
    exchange.prepare({}, Options())
    call = {"type": "tool_use", "id": "hidden", "name": "caveman_retrieve", "input": {}}
    assert not exchange.digest({"content": [call], "stop_reason": "tool_use"})
    assert exchange.digest({"content": [{"type": "text", "text": "Yes."}]})
    assert b"hidden" in forwarded(history(LOG, "Yes.", "Good."))
    assert b"hidden" not in forwarded(history(OTHER_LOG, "Yes.", "Good."))


def test_our_tool_is_found_in_a_namespace():
    call = {"type": "custom_tool_call", "call_id": "c", "name": "shell", "input": "make"}
    output = {"type": "custom_tool_call_output", "call_id": "c", "output": LOG}
    tools = [{"type": "namespace", "name": "mcp__x__", "tools": [{"name": "caveman_retrieve"}]}]
    body = {"input": [call, output], "tools": tools, "stream": True}
    assert b"<<ccr:" in forwarded(body, "/v1/responses")


@pytest.mark.parametrize(
    ("script", "is_shortened"),
    [
        ('text(await tools.exec_command({cmd: "make"}))', True),
        ('text(await tools.exec_command({cmd: "cat a.py"}))', False),
        ("text(await tools.mcp__cavebrowse__caveman_retrieve({}))", False),
        ('text(await tools["mcp__cavebrowse__browser_rows"]({}))', False),
    ],
)
def test_codex_reaches_our_tool_from_a_script(script, is_shortened):
    runner = {"type": "custom", "name": "exec", "description": "To find one, filter `ALL_TOOLS`."}
    tools = {"type": "additional_tools", "tools": [{"type": "namespace", "tools": [runner]}]}
    call = {"type": "custom_tool_call", "call_id": "c", "name": "exec", "input": script}
    output = {"type": "custom_tool_call_output", "call_id": "c", "output": [{"text": LOG}]}
    body = {"input": [tools, call, output], "stream": True}
    sent = forwarded(body, "/v1/responses", CAVEMAN_RECOVERY="deferred")
    assert (b"<<ccr:" in sent) == is_shortened
