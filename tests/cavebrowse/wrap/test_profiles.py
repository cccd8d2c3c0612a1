import json
import re
import tomllib
from pathlib import Path

import pytest

from cavebrowse.agents.wrap.launch import launch_of, server_of
from cavebrowse.agents.wrap.preparing import gemini
from cavebrowse.agents.wrap.profile import profile_of
from cavebrowse.agents.wrap.routing import routes_of
from cavebrowse.operations.model import Call
from cavebrowse.operations.proxy import Wrap

STORE = '/a "b"/é😀/ccr.db'


def call_of(agent, home, **env):
    args = Wrap([agent, "go"], ["http://127.0.0.1:9"])
    return Call(args, str(home), {"HOME": str(home), **env})


def launch(agent, home, **env):
    agent = str(home / agent)  # which is not there, so no real one is asked for its settings
    profile, call = profile_of(agent), call_of(agent, home, **env)
    urls = {place: "P" + path for place, path in routes_of(profile, call)[1].items()}
    return launch_of(profile, call, urls, server_of(profile, call, STORE))


def test_codex_gets_toml_overrides(tmp_path):
    _, *flags, last = launch("codex", tmp_path, CAVEMAN_SECRET_PIN="hush").command
    assert set(flags[::2]) == {"-c"} and last == "go"
    settings = tomllib.loads("\n".join(flags[1::2]))
    server = settings["mcp_servers"]["cavebrowse"]
    assert settings["openai_base_url"] == "P/openai/v1" and server["env"]["CAVEMAN_CCR_DB"] == STORE
    assert server["args"][-3:] == ["mcp", "--tools", "browser,engine"] and server["required"]
    assert {"DISPLAY", "CAVEMAN_SECRET_PIN"} <= set(server["env_vars"]) and "hush" not in str(flags)


@pytest.mark.parametrize(
    ("agent", "file", "text"),
    [
        ("codex", ".codex/config.toml", '[mcp_servers.cavebrowse]\ncommand = "c"'),
        ("claude", ".mcp.json", '{"mcpServers": {"cavebrowse": {"command": "c"}}}'),
    ],
)
def test_the_users_own_entry_and_its_policies_are_not_displaced(agent, file, text, tmp_path):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(text)
    line = " ".join(launch(agent, tmp_path).command)
    assert not re.search(r"servers\W+cavebrowse|browser,|mcp__cavebrowse", line, re.I)
    assert re.search(r"servers\W+caveman\W", line, re.I)


def test_gemini_is_told_to_use_its_key_and_loses_nothing(tmp_path):
    (real := tmp_path / "home/.gemini").mkdir(parents=True)
    (real / "settings.json").write_text(own := '{"ui": {"theme": "x"} /* mine */}')
    (real / "GEMINI.md").write_text("Be brief.")
    call = call_of("gemini", real.parent, GEMINI_API_KEY="k")
    call.args.command.extend(["-p", "Hi"])
    with gemini.prepared(plain := launch("gemini", real.parent), call, tmp_path / "1") as ready:
        stand_in = Path(ready.env["GEMINI_CLI_HOME"], ".gemini")
        settings = json.loads((stand_in / "settings.json").read_text())
        assert settings["security"]["auth"]["selectedType"] == "gemini-api-key" and settings["ui"]
        assert (stand_in / "GEMINI.md").read_text() == "Be brief."
        (stand_in / "projects.json").write_text("{}")
    assert (real / "settings.json").read_text() == own and (real / "projects.json").exists()
    (real / "settings.json").write_text('{"security": {"auth": {"selectedType": "vertex-ai"}}}')
    with gemini.prepared(plain, call, tmp_path / "2") as ready:
        assert ready == plain


def test_opencode_keeps_the_users_inline_settings(tmp_path):
    own = '{"provider": {"google": {"options": {"timeout": 5}}}, /* mine */ "theme": "x"}'
    env = launch("opencode", tmp_path, OPENCODE_CONFIG_CONTENT=own).env
    settings = json.loads(env["OPENCODE_CONFIG_CONTENT"])
    assert settings["provider"]["google"]["options"] == {"timeout": 5, "baseURL": "P/gemini/v1beta"}
    assert settings["theme"] == "x"


@pytest.mark.parametrize("agent", ["aider", "python"])
def test_others_get_only_variables(agent, tmp_path):
    command, env, _ = launch(agent, tmp_path, HTTPS_PROXY="http://corp.test", NO_PROXY="a.test")
    assert command[1:] == ["go"] and env["no_proxy"] == "a.test,127.0.0.1"
    assert (env["OPENAI_API_BASE"], env["ANTHROPIC_BASE_URL"]) == ("P/openai/v1", "P/anthropic")
