import json
import tomllib
from pathlib import Path

import pytest

from cavebrowse.agents.wrap.launch import launch_of, server_of
from cavebrowse.agents.wrap.profile import profile_of
from cavebrowse.agents.wrap.routing import routes_of
from cavebrowse.operations.model import Call
from cavebrowse.operations.proxy import Wrap

STORE = '/a "b"/é😀/ccr.db'


def call_of(agent, home, **env):
    args = Wrap([agent, "go"], ["http://127.0.0.1:9"])
    return Call(args, str(home), {"HOME": str(home), **env})


def launch(agent, home, **env):
    profile, call = profile_of(agent), call_of(agent, home, **env)
    urls = {place: "P" + path for place, path in routes_of(profile, call)[1].items()}
    return launch_of(profile, call, urls, server_of(call, STORE), str(home))


def test_codex_gets_toml_overrides(tmp_path):
    _, *flags, last = launch("/bin/codex", tmp_path).command
    assert set(flags[::2]) == {"-c"} and last == "go"
    settings = tomllib.loads("\n".join(flags[1::2]))
    server = settings["mcp_servers"]["cavebrowse"]
    assert settings["openai_base_url"] == "P/openai/v1" and server["env"]["CAVEMAN_CCR_DB"] == STORE
    assert server["args"][-3:] == ["mcp", "--tools", "browser,engine"]


def test_gemini_gets_a_file_unless_an_administrator_has_one(tmp_path):
    name = "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"
    env = launch("gemini", tmp_path).env
    assert env["GOOGLE_GEMINI_BASE_URL"] == "P/gemini"
    assert "mcp" in json.loads(Path(env[name]).read_text())["mcpServers"]["cavebrowse"]["args"]
    (theirs := tmp_path / "theirs.json").write_text("{}")
    assert launch("gemini", tmp_path, **{name: str(theirs)}).env[name] == str(theirs)


def test_opencode_keeps_the_users_inline_settings(tmp_path):
    own = '{"provider": {"google": {"options": {"timeout": 5}}}, /* mine */ "theme": "x"}'
    env = launch("opencode", tmp_path, OPENCODE_CONFIG_CONTENT=own).env
    settings = json.loads(env["OPENCODE_CONFIG_CONTENT"])
    assert settings["provider"]["google"]["options"] == {"timeout": 5, "baseURL": "P/gemini/v1beta"}
    assert settings["theme"] == "x" and "mcp" in settings["mcp"]["cavebrowse"]["command"]


@pytest.mark.parametrize("agent", ["aider", "python"])
def test_others_get_only_variables(agent, tmp_path):
    command, env = launch(agent, tmp_path, HTTPS_PROXY="http://corp.test", NO_PROXY="a.test")
    assert command == [agent, "go"] and env["no_proxy"] == "a.test,127.0.0.1"
    assert (env["OPENAI_API_BASE"], env["ANTHROPIC_BASE_URL"]) == ("P/openai/v1", "P/anthropic")
