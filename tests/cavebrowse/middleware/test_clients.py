import asyncio
import json
import os
import threading
from pathlib import Path

import pytest

from cavebrowse import UsageError
from cavebrowse.middleware import wrap
from tests.support.llm import agents
from tests.support.llm.agents import LOG, ROUTINE_LINE, assert_each_extends_the_last
from tests.support.llm.fixtures import counts
from tests.support.llm.formats import Chat
from tests.support.llm.provider import KEY, Failure, retrieval

RUN = ("run", {"n": 1})
every_format = pytest.mark.parametrize("agent", [agents.Messages, agents.Chat, agents.Responses])


@every_format
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("is_async", [False, True])
def test_a_wrapped_client_compresses_and_retrieves_unseen(agent, stream, is_async, provider):
    provider.script = [
        [RUN],
        ["Looking. ", retrieval(lines="100")],
        ["More. ", retrieval(query="disk"), RUN],
        [retrieval(lines="1")],
        ["Found it."],
    ]
    client = agent(provider.url, stream=stream, wrap=wrap, is_async=is_async)

    async def talk():
        await client.run_async()
        await client.run_async("Thanks.")
        await client.client.close()

    asyncio.run(talk()) if is_async else client.run().run("Thanks.")
    assert "caveman" not in repr(client.shown) + repr(client.history)
    assert json.dumps(client.history).count(json.dumps(LOG)) == 2
    assert ("Looking." in repr(client.history)) == stream and "Found it." in repr(client.history)
    assert [seen.raw.count(b"<<ccr:") for seen in provider.seen] == [0, 1, 1, 2, 2, 2]
    assert ROUTINE_LINE.encode() in provider.seen[2].raw
    assert_each_extends_the_last(provider.seen)
    assert (counts()["retrievals"], counts()["provider"]["output"]) == (3, 6 * 7)


def test_a_joined_stream_can_be_continued_by_its_id(provider):
    provider.script = [[RUN], [retrieval(lines="100")], [RUN]]
    client = agents.Responses(provider.url, stream=True, wrap=wrap)
    ask = client.arguments() | {"input": "Fix it."}
    for _ in range(3):
        with client.resource().stream(**ask) as stream:
            reply = stream.get_final_response()
        ask |= {"previous_response_id": reply.id, "input": client.items(reply)[1]}
    assert reply.output_text == "Done."
    assert provider.seen[-1].body["previous_response_id"] == list(provider.kept)[2]


@pytest.mark.parametrize("thread", [True, False])
def test_anthropics_tool_runner_works_and_its_threads_pass_through(thread, provider):
    import anthropic

    @anthropic.beta_tool
    def run(n: int) -> str:
        """Run the jobs."""
        return LOG

    provider.script = [[RUN], *[[retrieval(lines="100")]] * (not thread), ["Found it."]]
    runner = wrap(agents.sdk_client("anthropic", provider.url)).beta.messages.tool_runner(
        model="m",
        max_tokens=9,
        tools=[run],
        messages=[{"role": "user", "content": "Fix it."}],
        **({} if thread else {"thread": False}),
    )
    assert runner.until_done().content[-1].text == "Found it."
    assert [b"caveman" in seen.raw for seen in provider.seen] == ([0, 0] if thread else [1, 1, 1])
    assert counts()["passed_through"].get("thread", 0) == thread


def test_text_is_not_held_back(provider):
    received = threading.Event()

    def waits_for_the_reader(handler):
        handler.start_stream()
        for n, event in enumerate(Chat().events(Chat().reply(["abcd"], 1, {}))):
            assert n != 2 or received.wait(20)
            handler.event(event)
        handler.chunk(b"")

    provider.script = [waits_for_the_reader]
    client = agents.Chat(provider.url, wrap=wrap)
    text = ""
    for chunk in client.resource().create(**client.arguments(), stream=True):
        text += "".join(choice.delta.content or "" for choice in chunk.choices)
        if text == "ab":
            received.set()
    assert text == "abcd"


@every_format
def test_an_error_in_a_later_round_of_a_stream_is_raised(agent, provider):
    provider.script = [[RUN], [retrieval()], Failure(529)]
    with pytest.raises(Exception, match="scripted failure"):
        agent(provider.url, stream=True, wrap=wrap).run()


def test_a_stream_goes_on_with_the_original_when_the_model_keeps_retrieving(provider):
    provider.script = [[RUN], *[[retrieval(lines="1")]] * 4, ["Found it."]]
    client = agents.Chat(provider.url, stream=True, wrap=wrap).run()
    assert client.shown[-1].choices[0].message.content == "Found it."
    assert provider.seen[-1].history == client.history[:-1]


def test_requests_pass_through_when_nothing_can_be_stored(provider):
    Path(os.environ["CAVEMAN_HOME"]).write_text("not a directory")
    provider.script = [[RUN]]
    client = agents.Chat(provider.url, wrap=wrap).run()
    assert provider.seen[-1].body == client.arguments() | {"messages": client.history[:-1]}


def test_a_client_on_the_older_httpx_keeps_its_hooks(provider):
    import httpx
    import openai

    hooked = []
    http = httpx.Client(event_hooks={"request": [hooked.append]})
    older = openai.OpenAI(base_url=provider.url + "/v1", api_key=KEY, http_client=http)
    provider.script = [[RUN], [retrieval()]]
    agents.Chat(provider.url, stream=True, wrap=lambda _: wrap(older)).run()
    assert len(hooked) == 3 and b"<<ccr:" in hooked[1].content


def test_errors_and_other_calls_are_the_sdks_own(provider):
    import openai

    plain = agents.sdk_client("openai", provider.url)
    client = wrap(plain)
    assert wrap(client) is client and client is not plain
    provider.script = [Failure(429), Failure(200, b'{"data": [{"id": "m"}]}')]
    with pytest.raises(openai.RateLimitError) as caught:
        client.responses.create(model="m", input="Hello.")
    assert caught.value.response.headers["retry-after"] == "17"
    assert [model.id for model in client.models.list()] == ["m"]
    assert provider.seen[-1].headers["authorization"] == f"Bearer {KEY}"
    with pytest.raises(UsageError, match="cannot wrap a dict"):
        wrap({})
