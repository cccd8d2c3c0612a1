"""Bedrock, Vertex and Azure, through the providers' own clients."""

import anthropic
import openai
import pytest
from google import genai

from cavebase.errors import NotFoundError
from cavebrowse.middleware import wrap
from cavebrowse.proxy.routes import Routes
from tests.support.llm import agents
from tests.support.llm.agents import ROUTINE_LINE, assert_each_extends_the_last
from tests.support.llm.provider import KEY, retrieval

CLAUDE = "us.anthropic.claude-opus-5-5-v1:0"


class OnBedrock(agents.Messages):
    path = f"/model/{CLAUDE}/invoke"

    def connect(self, url):
        return anthropic.AnthropicBedrock(base_url=url, api_key=KEY, aws_region="us-east-1")

    def arguments(self):
        return super().arguments() | {"model": CLAUDE}


class OnVertex(agents.Messages):
    path = "/v1/projects/p/locations/us-east5/publishers/anthropic/models/m:"

    def connect(self, url):
        place = {"region": "us-east5", "project_id": "p"}
        return anthropic.AnthropicVertex(base_url=url + "/v1", access_token=KEY, **place)


class GeminiOnVertex(agents.Gemini):
    path = "/v1beta1/publishers/google/models/m:"

    def connect(self, url):
        options = {"base_url": url, "api_version": "v1beta1"}
        return genai.Client(vertexai=True, api_key=KEY, http_options=options)


class OnAzure(agents.Chat):
    path = "/openai/deployments/m/chat/completions?api-version=2025-04-01"

    def connect(self, url):
        return openai.AzureOpenAI(azure_endpoint=url, api_key=KEY, api_version="2025-04-01")


class OnFoundry(agents.Messages):
    path = "/anthropic/v1/messages"

    def connect(self, url):
        return anthropic.AnthropicFoundry(base_url=url + "/anthropic", api_key=KEY)


def retrieves(client, provider):
    provider.script = [[("run", {})], [retrieval(lines="100")]]
    client.run()
    assert [ROUTINE_LINE.encode() in seen.raw for seen in provider.seen] == [0, 0, 1]
    assert all(seen.path.startswith(client.path) for seen in provider.seen)
    assert_each_extends_the_last(provider.seen)


@pytest.mark.parametrize(
    ("agent", "cloud", "stream"),
    [
        (OnBedrock, "bedrock", False),
        (OnVertex, "vertex", False),
        (OnVertex, "vertex", True),
        (GeminiOnVertex, "vertex", True),
        (OnAzure, "azure", True),
        (OnFoundry, "azure", False),
    ],
)
def test_a_result_is_shortened_and_retrieved(agent, cloud, stream, provider, start):
    with start(f"{cloud}={provider.url}", CAVEMAN_RECOVERY="proxy") as url:
        retrieves(agent(f"{url}/{cloud}", stream=stream), provider)


@pytest.mark.parametrize("agent", [OnBedrock, OnVertex, OnAzure])
def test_the_middleware_does_the_same(agent, provider):
    retrieves(agent(provider.url, wrap=wrap), provider)


@pytest.mark.parametrize(
    ("region", "host"),
    [
        ("us-east5", "us-east5-aiplatform.googleapis.com"),
        ("global", "aiplatform.googleapis.com"),
        ("eu", "aiplatform.eu.rep.googleapis.com"),
    ],
)
def test_a_vertex_path_names_its_server(region, host):
    client = anthropic.AnthropicVertex(region=region, project_id="p", access_token=KEY)
    path = f"/v1/projects/p/locations/{region}/publishers/anthropic/models/m:rawPredict"
    assert Routes().url(path, {}) == Routes().url("/vertex" + path, {}) == f"https://{host}{path}"
    assert client.base_url.host == host


@pytest.mark.parametrize(
    ("path", "headers", "cloud"),
    [
        ("/openai/deployments/m/chat/completions", {}, "azure"),
        ("/openai/v1/responses", {"api-key": KEY}, "azure"),
        ("/v1/responses", {"api-key": KEY}, "azure"),
        (f"/model/{CLAUDE}/invoke", {}, "bedrock"),
        ("/v1/projects/p/locations/a.test#/models", {}, "vertex"),
    ],
)
def test_a_clouds_key_is_not_sent_elsewhere_on_a_guess(path, headers, cloud):
    with pytest.raises(NotFoundError, match=f"--upstream {cloud}="):
        Routes().url(path, headers)


def test_a_signature_that_could_not_hold_is_explained():
    routes = Routes(["bedrock=https://bedrock-runtime.us-east-1.amazonaws.com"])
    with pytest.raises(NotFoundError, match="Bedrock API key"):
        routes.url("/bedrock/model/m/invoke", {"authorization": "AWS4-HMAC-SHA256 x"})
