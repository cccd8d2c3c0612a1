"""A wrapped agent's request goes where the real agent sends it unwrapped."""

import base64
import json
import sys

import pytest

from cavebase.errors import CaveError, UsageError
from cavebrowse.agents.wrap.gateways import codex, gemini
from cavebrowse.agents.wrap.profile import profile_of
from cavebrowse.agents.wrap.routing import routes_of
from cavebrowse.operations.model import Call
from cavebrowse.operations.proxy import Wrap
from tests.support.llm.provider import KEY

A, B = "http://a.test/v1", "http://b.test/team"
OPENAI, GOOGLE = "https://api.openai.com/v1", "https://generativelanguage.googleapis.com"
CHATGPT, ANTHROPIC = "https://chatgpt.com/backend-api/codex", "https://api.anthropic.com"
GEMINI = "GOOGLE_GEMINI_BASE_URL"
TRUSTED = {".gemini/trustedFolders.json": '{"<home>/p": "TRUST_FOLDER"}'}


@pytest.fixture
def sent(private_home, monkeypatch):
    """Where each variable or setting that `wrap` sets would lead. Nothing is sent."""
    monkeypatch.setattr(codex, "SYSTEM_FILE", private_home / "etc/config.toml")
    monkeypatch.setattr(gemini, "SYSTEM_FOLDERS", [private_home / "etc"])
    (cwd := private_home / "p/sub").mkdir(parents=True)

    def destinations(line, files=(), env=(), upstream=(), headers=(), path="/x"):
        for name, text in dict(files).items():
            (file := private_home / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.replace("<home>", str(private_home)).encode())
        args = Wrap(line.split(), list(upstream))
        call = Call(args, str(cwd), {"HOME": str(private_home), **dict(env)})
        routes, paths = routes_of(profile_of(args.command[0]), call)
        return {k: routes.url(v + path, dict(headers)).removesuffix(path) for k, v in paths.items()}

    return destinations


def signed_in(**claims):
    token = base64.urlsafe_b64encode(json.dumps({"https://api.openai.com/auth": claims}).encode())
    return {
        "chatgpt-account-id": "1",
        "authorization": f"Bearer e30.{token.decode().rstrip('=')}.x",
    }


def test_codex_neither_follows_nor_changes_another_tools_variable(sent):
    env = {"OPENAI_BASE_URL": A}
    assert sent("codex", env=env) == {"openai_base_url": OPENAI}
    assert sent("codex", env=env, headers=signed_in()) == {"openai_base_url": CHATGPT}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("codex", A),
        ("codex exec -p work", B),
        ("codex -pwork", B),
        ("codex --profile=work", B),
        ("codex --profile missing", A),
        ("codex exec -- -p work", A),
        ("codex exec --ignore-user-config -p work", "http://system.test"),
    ],
)
def test_codex_layers_its_files(sent, line, expected):
    files = {
        "etc/config.toml": 'openai_base_url = "http://system.test"',
        ".codex/config.toml": f'\ufeffopenai_base_url = "{A}/"\r\n',
        ".codex/work.config.toml": f'openai_base_url = "{B}"',
        "p/.codex/config.toml": 'openai_base_url = "http://project.test"',
    }
    assert sent(line, files) == {"openai_base_url": expected}


def test_a_regional_sign_in_is_not_sent_to_the_usual_server(sent):
    regional = signed_in(chatgpt_compute_residency="eu")
    with pytest.raises(CaveError, match="--upstream chatgpt=URL"):
        sent("codex", headers=regional)
    assert sent("codex", headers=regional, upstream=[f"chatgpt={B}"]) == {"openai_base_url": B}
    free = signed_in(chatgpt_compute_residency="no_constraint")
    assert sent("codex", headers=free) == {"openai_base_url": CHATGPT}


@pytest.mark.parametrize(
    ("line", "files", "env", "expected"),
    [
        ("gemini", {}, {}, A),
        ("gemini", {"p/.env": f"{GEMINI}={B}"}, {}, B),
        ("gemini", {"p/.env": f"{GEMINI}={A}", "p/.gemini/.env": f"{GEMINI}={B}"}, {}, B),
        ("gemini", {"p/.env": "OTHER=1"}, {}, GOOGLE),  # it reads one file only
        ("gemini --ignore-env", {"p/.env": f"{GEMINI}={B}"}, {}, A),
        (
            "gemini",
            {"p/.env": "", "etc/settings.json": '{"advanced": {"ignoreLocalEnv": true}}'},
            {},
            A,
        ),
        (
            "gemini",
            {
                "p/.env": f"{GEMINI}={B}",
                ".gemini/settings.json": f'{{"advanced": {{"excludedEnvVars": ["{GEMINI}"]}}}}',
            },
            {},
            GOOGLE,
        ),
        ("gemini", {}, {GEMINI: B}, B),
        ("gemini", {}, {GEMINI: ""}, GOOGLE),
        ("gemini --skip-trust", {".gemini/trustedFolders.json": "{}"}, {}, A),
        ("gemini", {".gemini/trustedFolders.json": '{"<home>/other": "TRUST_PARENT"}'}, {}, A),
    ],
)
def test_gemini_reads_the_first_dotenv_file(sent, line, files, env, expected):
    assert sent(line, TRUSTED | {".gemini/.env": f"{GEMINI}={A}"} | files, env) == {
        GEMINI: expected
    }


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{GEMINI}={B}\r\nOTHER=1\r\n",
        f"OTHER=1\r{GEMINI}={B}\r",
        f'\n  export {GEMINI} = "{B}/" # ours\n',
        f"{GEMINI}={A}\n{GEMINI}='{B}'\n# {GEMINI}={A}\nOLD_{GEMINI}={A}\n{GEMINI}_2={A}",
        f"{GEMINI}: {B}#ours",
    ],
)
def test_a_dotenv_file_as_people_write_it(sent, text):
    assert sent("gemini", TRUSTED | {"p/.env": text}) == {GEMINI: B}


def test_aider_gets_only_variables_that_its_own_sources_overrule(sent):
    assert sent("aider").keys() == {"ANTHROPIC_BASE_URL", "OPENAI_API_BASE", "GEMINI_API_BASE"}


@pytest.mark.parametrize(
    ("files", "env", "expected"),
    [
        ({}, {}, None),
        ({".qwen/.env": f"OPENAI_BASE_URL={B}"}, {"OPENAI_BASE_URL": A}, A),
        ({".qwen/.env": f"OPENAI_BASE_URL={B}", ".env": f"OPENAI_BASE_URL={A}"}, {}, B),
        ({".qwen/settings.json": json.dumps({"env": {"OPENAI_BASE_URL": A}})}, {}, A),
        ({".qwen/.env": f"OPENAI_BASE_URL={B}", "p/.env": f"OPENAI_BASE_URL={A}"}, {}, None),
    ],
)
def test_qwen_is_redirected_only_from_an_address_that_it_surely_has(sent, files, env, expected):
    assert sent("qwen", files, env) == ({"OPENAI_BASE_URL": expected} if expected else {})


def test_hermes_keeps_a_subscription_away_from_the_proxy(sent):
    assert sent("hermes") == {"ANTHROPIC_BASE_URL": ANTHROPIC}
    assert sent("hermes", {".hermes/.env": "ANTHROPIC_TOKEN=t"}) == {}


def test_pi_has_its_addresses_in_a_file(sent):
    files = {".pi/agent/models.json": json.dumps({"providers": {"openai": {"baseUrl": A}}})}
    assert list(sent("pi", files).values()) == [ANTHROPIC, A, GOOGLE + "/v1beta"]


def test_a_cloud_is_proxied_if_its_address_is_set_and_its_requests_are_not_signed(sent):
    env = {"ANTHROPIC_BEDROCK_BASE_URL": B, "ANTHROPIC_VERTEX_BASE_URL": A}
    assert sent("claude", env=env).keys() == {"ANTHROPIC_BASE_URL", "ANTHROPIC_VERTEX_BASE_URL"}
    assert sent("claude", env=env | {"AWS_BEARER_TOKEN_BEDROCK": KEY}).items() >= env.items()
    assert sent("claude", upstream=[A]).keys() == {"ANTHROPIC_BASE_URL"}


def test_each_variable_keeps_its_own_upstream(sent):
    both = sent("python", env={"OPENAI_BASE_URL": A, "OPENAI_API_BASE": B})
    assert (both["OPENAI_BASE_URL"], both["OPENAI_API_BASE"], both[GEMINI]) == (A, B, GOOGLE)
    assert "OPENAI_BASE_URL" not in sent("python", env={"OPENAI_API_BASE": B})


@pytest.mark.parametrize("url", [A, B, A + "/v1", A + "/messages", "http://v1.test"])
def test_the_path_is_the_one_that_the_agent_would_have_made(sent, url):
    env = {"ANTHROPIC_BASE_URL": url}
    assert sent("claude", env=env, path="/v1/messages") == env


def test_an_address_that_would_not_be_used_stops_nothing(sent):
    files = {
        "p/.env": f"OPENAI_BASE_URL={OPENAI}\nANTHROPIC_BASE_URL={A}",
        ".config/anthropic/configs/default.json": json.dumps({"base_url": A}),
    }
    assert sent("claude", files, {"ANTHROPIC_API_KEY": KEY}) == {"ANTHROPIC_BASE_URL": ANTHROPIC}
    assert sent("python", files, {"ANTHROPIC_BASE_URL": B})["ANTHROPIC_BASE_URL"] == B


@pytest.fixture
def opencode(private_home, monkeypatch):
    """A stand-in whose merged settings are the file `merged` in its working directory."""
    (program := private_home / "opencode").write_text(
        '#!/bin/sh\n[ "$*" = "debug config" ] && cat merged'
    )
    program.chmod(0o700)
    monkeypatch.setenv("PATH", str(private_home), prepend=":")


def merged(**entry):
    return json.dumps({"provider": {"openai": entry}})


def test_opencode_is_asked_for_its_settings(sent, opencode):
    files = {"p/sub/merged": merged(options={"baseURL": A}), "p/merged": merged()}
    env = {"OPENAI_BASE_URL": B, "ANTHROPIC_BASE_URL": ANTHROPIC}
    for upstream in ([], [A]):  # a provider with no key gets no address, or it would be listed
        assert list(sent("opencode", files, env, upstream)) == ["provider.openai.options.baseURL"]
    env["ANTHROPIC_API_KEY"] = KEY
    files[".local/share/opencode/auth.json"] = '{"google": {}}'
    assert list(sent("opencode run ..", files, env).values()) == [
        ANTHROPIC + "/v1",
        A,
        GOOGLE + "/v1beta",
    ]
    assert sent("opencode run --dir ..", files, env)["provider.openai.options.baseURL"] == B


@pytest.mark.parametrize(
    ("line", "files", "provider"),
    [
        ("codex", {".codex/config.toml": "{{"}, "openai"),
        ("codex", {".codex/config.toml": 'chatgpt_base_url = "https://a.test/"'}, "chatgpt"),
        ("codex -c chatgpt_base_url=https://a.test", {}, "chatgpt"),
        ("gemini", {"p/.env": f"{GEMINI}={A}"}, "gemini"),
        (
            "gemini",
            {
                "p/.env": f"{GEMINI}={A}",
                "p/sub/.gemini/settings.json": '{"security": {"folderTrust": {"enabled": false}}}',
            },
            "gemini",
        ),
        (
            "gemini",
            {
                "p/.env": f"{GEMINI}={A}",
                ".gemini/trustedFolders.json": '{"<home>": "TRUST_FOLDER", "<home>/p": "DO_NOT_TRUST"}',
            },
            "gemini",
        ),
        ("python", {"p/.env": f"OPENAI_API_BASE={A}"}, "openai"),
        ("node --env-file=mine", {"p/sub/mine": f"OPENAI_BASE_URL={A}"}, "openai"),
        ("npx @google/gemini-cli", {".gemini/.env": f"{GEMINI}={A}"}, "gemini"),
        (
            "claude",
            {
                ".config/anthropic/active_config": "work\n",
                ".config/anthropic/configs/work.json": json.dumps({"base_url": A}),
            },
            "anthropic",
        ),
        ("opencode", {"p/sub/merged": merged(api=A)}, "openai"),
        ("opencode", {"p/sub/merged": merged(models={"m": {"provider": {"api": A}}})}, "openai"),
        (
            "opencode ..",
            {"p/sub/merged": merged(), "p/merged": merged(options={"baseURL": A})},
            "openai",
        ),
    ],
)
def test_in_doubt_it_asks_for_an_upstream_and_then_goes_on(sent, opencode, line, files, provider):
    with pytest.raises(UsageError, match=f"--upstream {provider}=URL"):
        sent(line, files)
    reached = sent(line, files, upstream=[f"{provider}={B}"], headers=signed_in())
    assert any(url.startswith(B) for url in reached.values())


def test_an_opencode_that_fails_or_is_missing(sent, opencode):
    with pytest.raises(UsageError, match="opencode debug config"):
        sent("opencode")
    with pytest.raises(CaveError, match="cave_command_not_started"):
        sent("./missing/opencode")


def test_the_command_stops_before_the_agent_starts_or_reaches_the_gateway(cli, provider):
    (agent := cli.cwd / "gemini").write_text(
        f"#!{sys.executable}\nimport os, urllib.request as u\nprint('started')\n"
        f"assert 'own-gemini' in os.environ['{GEMINI}']\n"
        f"u.urlopen(u.Request(os.environ['{GEMINI}'] + '/v1beta/files', b'', {{'x-goog-api-key': '{KEY}'}}))"
    )
    agent.chmod(0o700)
    (cli.cwd / ".env").write_text(f"{GEMINI}={provider.url}/team\n")
    stopped = cli.run("wrap", agent)
    assert (stopped.status, stopped.out) == (2, "") and "--upstream gemini=URL" in stopped.err
    cli.run("wrap", agent, "--skip-trust")
    assert [(s.path, s.headers["x-goog-api-key"]) for s in provider.seen] == [
        ("/team/v1beta/files", KEY)
    ]
