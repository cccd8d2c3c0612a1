"""The provider refuses a thinking block once the tools or an earlier message have changed."""

import anthropic
import pytest

from cavebrowse.engine.compression import Job
from cavebrowse.llm.ledger import Ledger
from cavebrowse.middleware import wrap
from cavebrowse.store import StoreError
from tests.support.llm.agents import LOG, Messages, assert_each_extends_the_last
from tests.support.llm.fixtures import counts
from tests.support.llm.provider import Failure, retrieval

RUN = ("run", {"n": 1})


@pytest.fixture(params=["proxy", "proxy streams", "middleware", "middleware streams"])
def client(request, provider, start):
    with start(CAVEMAN_RECOVERY="proxy") as url:
        way = {"url": url} if "proxy" in request.param else {"url": provider.url, "wrap": wrap}
        yield Messages(stream="streams" in request.param, **way)


def test_the_tool_is_there_from_the_first_turn_and_no_turn_is_sent_twice(client, provider):
    provider.script = [["Hello."], [RUN], [retrieval(lines="1")], [RUN]]
    client.run().run("Now fix it.").run("Thanks.")
    assert [seen.raw.count(b"<<ccr:") for seen in provider.seen] == [0, 0, 1, 1, 2, 2]
    assert_each_extends_the_last(provider.seen)


def test_a_conversation_that_began_elsewhere_never_gets_the_tool(client, provider):
    client.run()  # one with the same opening words has it
    client.history = Messages(provider.url).run().history
    provider.script, provider.seen = [[RUN]], []
    client.run("Now fix it.")
    assert [b"caveman" in seen.raw for seen in provider.seen] == [False, False]


def test_a_refusal_is_the_clients_to_see_and_the_conversation_goes_on(client, provider):
    provider.script = [[RUN], Failure(400)]
    with pytest.raises(anthropic.BadRequestError):
        client.run()
    client.take(client.ask())
    assert provider.seen[1].raw == provider.seen[2].raw and len(provider.seen) == 3


def test_a_tool_that_is_refused_on_the_first_turn_is_never_added_again(client, provider):
    provider.script = [Failure(400), [RUN], [RUN]]
    client.run()
    assert [b"caveman" in seen.raw for seen in provider.seen] == [True, False, False, False]


@pytest.mark.parametrize("rounds", [8, 9])
def test_endless_retrieving_is_ended_without_going_back(client, rounds, provider):
    provider.script = [[RUN], *[["More.", retrieval(lines="1")]] * rounds]
    client.run().run("Thanks.")
    assert [n for n, seen in enumerate(provider.seen) if "tool_choice" in seen.body] == [9]
    assert "caveman" not in repr(client.history)
    assert_each_extends_the_last(provider.seen)


@pytest.mark.parametrize("cause", ["record", "header", "engine", "full ledger"])
def test_what_was_sent_stays_when_nothing_new_may_be_shortened(cause, provider, start, monkeypatch):
    def fails(*_):
        raise StoreError("cave_proxy_db_unavailable", "the disk is full")

    provider.script = [[RUN], [retrieval(lines="1")], ["Done."], [RUN]]
    with start() as url:
        client = Messages(url).run()
    with start(CAVEMAN_MODE="record" * (cause == "record")) as url:
        headers = {"x-cave-transforms": "caveman.pass-through.v1"} if cause == "header" else {}
        client.client = client.connect(url).with_options(default_headers=headers)
        if cause in ("engine", "full ledger"):
            monkeypatch.setattr(*((Job, "run") if cause == "engine" else (Ledger, "settle")), fails)
        client.run("Again.")
    assert provider.seen[-1].history[-1]["content"][0]["content"] == LOG
    assert_each_extends_the_last(provider.seen)
    assert counts()["provider"]["requests_sent"] == 5


def test_counting_tokens_sees_the_same_tools(provider, proxy):
    provider.script = [[RUN], ["Done."], Failure(200, b'{"input_tokens": 1}')]
    client = Messages(proxy).run()
    asked = {key: value for key, value in client.arguments().items() if key != "max_tokens"}
    client.resource().count_tokens(**asked)
    assert provider.seen[-1].body["tools"] == provider.seen[0].body["tools"]


def test_without_the_proxy_the_provider_refuses_the_conversation(provider, proxy):
    client = Messages(proxy).run()
    client.client = client.connect(provider.url)
    with pytest.raises(anthropic.BadRequestError):
        client.run("Thanks.")
    assert "bound to a different conversation" in provider.refused.pop()
