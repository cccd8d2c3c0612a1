"""The tools of MCP and the routes of HTTP, with their arguments."""

import pytest

from tests.released.pins import assert_kept, members
from tests.support.cli import Cli
from tests.support.doors import serving, stdio_host

# Arguments that the catalog does not show, and other names for those that it does.
UNLISTED = {
    "browser_snapshot": [
        {"timeout": 5000},
        {"uid": "1"},
        *({mode: True} for mode in ("interactive", "text", "urls", "diff")),
    ],
    "browser_act": [
        {"action": "reload", "budget": 500},
        {"action": "reload", "full": True},
        *({"action": "click", name: "1"} for name in ("ref", "target")),
        *(
            {"action": "fill", "uid": "1", name: "a"}
            for name in ("value", "key", "url", "direction", "path")
        ),
        {"steps": [{"ref": "1", "action": "fill", "value": "a"}]},
        {"steps": '[["1", "click"]]'},
    ],
}


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    with Cli(tmp_path_factory.mktemp("doors")) as command:
        yield command


@pytest.fixture(scope="module")
def host(cli):
    with stdio_host(cli, "--tools", "browser,engine,memory") as connected:
        yield connected


def described(schema):
    facts = {key: schema[key] for key in ("default", "minimum", "maximum") if key in schema}
    if kinds := schema.get("type"):
        facts["type"] = members([kinds] if isinstance(kinds, str) else kinds)
    if "enum" in schema:
        facts["enum"] = members(schema["enum"])
    if "items" in schema:
        facts["items"] = described(schema["items"])
    return facts


def arguments(schema):
    required = " ".join(sorted(schema.get("required", ())))
    return {"(required)": required} | {k: described(v) for k, v in schema["properties"].items()}


def test_mcp_tools(host):
    assert_kept("mcp", {tool.name: arguments(tool.input_schema) for tool in host.tools()})


def test_mcp_arguments_that_are_not_listed(host):
    """No page is open, so a call whose arguments are accepted gets as far as saying that."""
    for tool, calls in UNLISTED.items():
        for call in calls:
            refusal = host.result(tool, call).content[0].text
            assert refusal.startswith(("cave_browser_unavailable", "cave_unknown_uid")), call
        host.fails("cave_invalid_arguments", tool, **calls[0], no_such_argument=1)
    assert host("browser_eval", function="1 + 1") == host("browser_eval", script="1 + 1") == "2"
    host.fails("cave_unknown_uid", "browser_eval", expression="el", uid="99")
    kept = host.json(
        "caveman_compress", input=[{"n": n, "ok": True} for n in range(300)], type="json"
    )
    for tool in ("caveman_retrieve", "browser_recover"):
        assert '{"n":299,"ok":true}' in host(tool, handle=kept["recovery_handle"])
    assert "a: 1" in host("caveman_toon_encode", input={"a": 1})


def test_http_routes(cli):
    with serving(cli) as server:
        paths = server.get("/openapi.json").json()["paths"]
        assert server.get("/health").json()["status"] == "ok"
    assert_kept(
        "http",
        {
            path: arguments(methods["post"]["requestBody"]["content"]["application/json"]["schema"])
            for path, methods in paths.items()
            if path.startswith("/v1/")
        },
    )
