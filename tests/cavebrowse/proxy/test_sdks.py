"""Whole conversations of the official SDKs."""

import pytest

from cavebrowse import tokens
from cavebrowse.llm.journal import describe
from tests.support.llm import agents
from tests.support.llm.agents import LOG, ROUTINE_LINE, assert_each_extends_the_last
from tests.support.llm.fixtures import counts
from tests.support.llm.provider import Failure, retrieval

RUN = ("run", {"n": 1})
every_sdk = pytest.mark.parametrize(
    "agent", [agents.Messages, agents.Chat, agents.Responses, agents.Gemini]
)


@every_sdk
def test_a_stream_is_compressed_when_the_agent_has_our_tool(agent, provider, start):
    provider.script = [[RUN], ["Again.", ("run", {"n": 2})], ["Done."]]
    with start() as url:
        agent(url, ("run", "mcp__any__caveman_retrieve"), stream=True).run()
    last = provider.seen[-1].raw.decode()
    assert last.count("<<ccr:ccr_") == 2 and "disk full at db.py:88" in last
    assert ROUTINE_LINE not in last
    assert_each_extends_the_last(provider.seen)
    assert counts()["provider"] == {
        "requests_sent": 3,
        "without_usage": 0,
        "input": sum(len(seen.raw) // 4 for seen in provider.seen),
        "cache_read": 90,
        "cache_write": 60 if agent is agents.Messages else 0,
        "output": 21,
    }


@every_sdk
def test_a_stream_without_recovery_passes_through(agent, provider, start):
    provider.script = [[RUN]]
    with start() as url:
        agent(url, stream=True).run()
    assert ROUTINE_LINE.encode() in provider.seen[-1].raw
    assert b"caveman" not in provider.seen[-1].raw
    assert counts()["passed_through"] == {"nothing_large": 1, "no_recovery": 1}


@every_sdk
def test_the_proxy_answers_its_own_tool_and_keeps_the_rounds(agent, provider, start):
    provider.script = [[RUN], ["Let me see.", retrieval(lines="100")], ["Found it."]]
    with start() as url:
        client = agent(url).run().run("Thanks.")
    assert "caveman" not in repr(client.shown)
    assert [ROUTINE_LINE.encode() in seen.raw for seen in provider.seen] == [0, 0, 1, 1]
    assert_each_extends_the_last(provider.seen)
    assert (counts()["retrievals"], counts()["provider"]["output"]) == (1, 28)


@every_sdk
@pytest.mark.parametrize("order", [1, -1])
def test_a_call_beside_the_clients_is_answered_after_a_restart(agent, order, provider, start):
    provider.script = [[RUN], [retrieval(), ("run", {"n": 2})][::order]]
    with start() as url:
        client = agent(url)
        client.say("Fix it.")
        assert client.take(client.ask()) and client.take(client.ask())
    with start() as url:
        client.client = client.connect(url)
        client.take(client.ask())
        client.run("Thanks.")
    assert "caveman" not in repr(client.shown)
    assert len(provider.seen) == 4
    assert provider.seen[2].raw.count(ROUTINE_LINE.encode()) == 1  # the original, left whole
    assert_each_extends_the_last(provider.seen[1:])


@every_sdk
def test_the_proxy_answers_its_own_tool_in_a_stream_if_asked_to(agent, provider, start):
    provider.script = [[RUN], ["Look. ", retrieval(lines="100")], [retrieval(query="disk"), RUN]]
    with start(CAVEMAN_RECOVERY="proxy") as url:
        client = agent(url, stream=True).run()
    with start() as url:  # and a conversation that has the tool keeps it
        client.client = client.connect(url)
        client.run("Thanks.")
    assert "caveman" not in repr(client.shown) and "Look." in repr(client.history)
    assert [ROUTINE_LINE.encode() in seen.raw for seen in provider.seen] == [0, 0, 1, 1, 1]
    assert_each_extends_the_last(provider.seen)


def test_savings_are_net_of_our_tool_and_of_retrievals(provider, start):
    def talk(*script):
        provider.script, provider.seen = list(script), []
        with start() as url:
            agents.Chat(url).run()
        return counts()

    def sent():
        return sum(tokens.count(seen.raw.decode()) for seen in provider.seen)

    idle = talk()
    assert idle["tokens_saved"] == -idle["tokens_added"] < 0 and "were lost" in describe(idle)
    claimed = talk([RUN], [retrieval()])["tokens_saved"] - idle["tokens_saved"]
    with_us, provider.script, provider.seen = sent(), [[RUN]], []
    agents.Chat(provider.url).run()
    assert claimed < 0 and claimed == pytest.approx(sent() - with_us, rel=0.05)


def test_the_client_is_told_the_usage_of_every_round(provider, proxy):
    provider.script = [[RUN], [retrieval(query="disk")], ["Done."]]
    usage = agents.Chat(proxy).run().shown[-1].usage
    assert (usage.completion_tokens, usage.prompt_tokens_details.cached_tokens) == (14, 60)


def test_a_history_that_the_provider_keeps_gets_our_answers(provider, proxy):
    provider.script = [[RUN], [retrieval(lines="100"), RUN]]
    client = agents.Responses(proxy)
    ask = client.arguments() | {"input": "Fix it."}
    for output in (LOG, "ok", None):
        reply = client.client.responses.create(**ask)
        calls = [item.call_id for item in reply.output if item.type == "function_call"]
        ask["input"] = [
            {"type": "function_call_output", "call_id": call, "output": output} for call in calls
        ]
        ask["previous_response_id"] = reply.id
    assert [item["output"].strip() for item in provider.seen[2].history] == [ROUTINE_LINE, "ok"]
    assert provider.seen[2].body["tools"] == provider.seen[1].body["tools"]


def test_a_wrong_call_is_answered_with_the_reason(provider, proxy):
    provider.script = [[RUN], [("caveman_retrieve", {"handle": "ccr_000000000000"})]]
    agents.Chat(proxy).run()
    assert provider.seen[-1].history[-1]["content"].startswith("cave_unknown_handle")


@pytest.mark.parametrize("steps", [[[retrieval(lines="1")]] * 4, [Failure(400)]])
def test_the_original_is_sent_if_our_tool_does_not_work_out(steps, provider, start):
    provider.script = [[RUN], *steps]
    with start() as url:
        client = agents.Chat(url).run()
    assert provider.seen[-1].body == client.arguments() | {"messages": client.history[:-1]}
    assert counts()["passed_through"]["rejected"] == 1
    with start() as url:
        client.client = client.connect(url)
        client.run("Thanks.")
    assert_each_extends_the_last(provider.seen[-2:])
