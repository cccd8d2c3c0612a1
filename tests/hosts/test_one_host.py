"""What only one host does."""

import json
from pathlib import Path

import pytest

from tests.hosts.hosts import Claude, Codex, Gemini, Kilo, Openclaw, Opencode, Pi
from tests.hosts.model import PROMPT
from tests.hosts.test_every_host import PAGE, hosts, says_nothing
from tests.support.cli import PROGRAM, handle
from tests.support.llm.agents import LOG, ROUTINE_LINE
from tests.support.llm.provider import KEY


@hosts([Claude])
def test_a_trials_baseline_is_the_host_as_it_runs_without_us(user, model):
    user.ask(says_nothing())
    plain = len(model.seen[0].raw)
    model.play(part for part in ["Done.", "Done."])
    user.cavebrowse("trial", "--", *user.host.command(PROMPT, ()))
    without, wrapped = (len(each.raw) for each in model.seen)
    assert without == plain < wrapped
    assert json.loads(user.cavebrowse("trial", "report", "--json"))["with"]["tokens_saved"] < 0


@hosts([Claude])
def test_a_wrapped_conversation_resumes_with_the_proxy_and_without(user, model):
    user.write("project/build.log", LOG)
    user.ask(user.host.shell("cat build.log"), *user.host.shell_flags, through=["wrap"])
    user.ask(says_nothing(), "--continue", through=["wrap"])
    assert b"<<ccr:" in model.seen[0].raw and b'"signature"' in model.seen[0].raw
    model.play(says_nothing())
    result = user.run(*user.host.command(PROMPT, ["--continue"]))
    assert len(model.faults) == 1 and "bound to a different conversation" in model.faults[0]
    assert result.status == 0 and ROUTINE_LINE.encode() in model.seen[0].raw


@hosts([Claude, Codex])
def test_wrap_leaves_the_policies_of_the_users_entry_in_force(user, site):
    user.host.install_server(user, "--allow-domain", "shop.test")
    user.write("project/build.log", LOG)

    def script():
        refusal = yield from user.host.mcp("browser_snapshot", url=site.page(PAGE))
        assert "not among the allowed domains" in refusal
        short = yield from user.host.shell("cat build.log")
        assert ROUTINE_LINE in (yield from user.host.retrieve(handle(short), server="caveman"))

    user.ask(script(), *user.host.shell_flags, through=["wrap"])


@hosts([Claude])
def test_the_shrink_hook_never_fails_an_allowed_command(user):
    user.write("project/pytest", "#!/bin/sh\nseq -f 'test %g ok' 300").chmod(0o700)
    user.cavebrowse("hooks", "install", "shrink")

    def script(is_shortened):
        output = yield from user.host.shell("./pytest -q")
        assert "test " in output and ("ccr_" in output) == is_shortened, output[:500]
        assert is_shortened or "test 150 ok" in output

    user.ask(script(False), "--allowedTools=Bash(./pytest -q)")
    settings = json.loads((user.home / ".claude/settings.json").read_text())
    advised = ["Bash(set -o pipefail)", "Bash(cavebrowse shrink --stdin)"]
    user.write(".claude/settings.json", settings | {"permissions": {"allow": advised}})
    user.ask(script(True), "--allowedTools=Bash(./pytest -q)")


@hosts([Claude])
def test_the_plugin_brings_the_tools_and_the_skill(user, site, model):
    for words in (["marketplace", "add", Path(__file__).parents[2]], ["install", "cavebrowse"]):
        assert (result := user.run("claude", "plugin", *words)).status == 0, result
    server = "plugin_cavebrowse_cavebrowse"

    def script():
        assert b"Drive a real browser from the shell" in model.seen[0].raw
        steps = [["open", site.page(PAGE)], ["Buy", "click"]]
        assert "settled" in (yield from user.host.mcp("browser_act", server, steps=steps))

    user.ask(script(), f"--allowedTools=mcp__{server}")
    assert site.reported(1) == ["bought"]


@hosts([Claude])
def test_claude_on_vertex_goes_through_the_proxy(user, model):
    del user.env["ANTHROPIC_BASE_URL"]
    user.env |= {"CLAUDE_CODE_USE_VERTEX": "1", "CLAUDE_CODE_SKIP_VERTEX_AUTH": "1"}
    user.env |= {"ANTHROPIC_VERTEX_BASE_URL": model.url + "/v1", "CLOUD_ML_REGION": "us-east5"}
    user.env |= {"ANTHROPIC_VERTEX_PROJECT_ID": "p", "ANTHROPIC_CUSTOM_HEADERS": f"x-key: {KEY}"}
    user.write("project/build.log", LOG)

    def script():
        short = yield from user.host.shell("cat build.log")
        assert ROUTINE_LINE in (yield from user.host.retrieve(handle(short)))

    user.ask(script(), *user.host.shell_flags, through=["wrap"])
    assert model.seen[0].path.startswith("/v1/projects/p/locations/us-east5/publishers/anthropic/")


@hosts([Codex])
@pytest.mark.parametrize("network", ["false", "true"])
def test_in_codexs_sandbox_the_true_cause_is_named(user, network):
    def script():
        error = yield from user.host.shell("cavebrowse snapshot about:blank")
        assert "Codex's sandbox" in error and "prefix_rule" in error, error
        assert "CAVEMAN_HOME" not in error

    allowed = f"sandbox_workspace_write.network_access={network}"
    user.ask(script(), "--sandbox", "workspace-write", "-c", allowed)


@hosts([Codex])
def test_codex_opens_no_page_until_our_tools_are_approved(user, site):
    user.cavebrowse("mcp", "install", "codex")

    def script():
        assert "approval" in (yield from user.host.mcp("browser_snapshot", url=site.page(PAGE)))

    user.ask(script())
    assert not site.requests


@hosts([Codex])
def test_every_model_of_codex_can_retrieve(user, model):
    """Models differ in how they reach tools, so one of each kind is run."""
    listed = json.loads(user.run("codex", "debug", "models").out)["models"]
    kinds = {(each.get("tool_mode"), each.get("use_responses_lite")): each for each in listed}
    user.write("project/build.log", LOG)

    def direct():
        yield "exec_command", {"cmd": "cat build.log"}

    for (mode, _), each in kinds.items():
        script = user.host.shell("cat build.log") if mode else direct()
        user.ask(script, "--model", each["slug"], through=["wrap"])
        assert b"<<ccr:" in model.seen[-1].raw, each["slug"]
    titles = [each["title"] for each in json.loads(user.cavebrowse("learn", "--json"))["sinks"]]
    assert "Large file reads" in titles and not any("exec" in title for title in titles)


@hosts([Gemini])
def test_gemini_needs_only_its_key(user, model):
    del user.env["GOOGLE_GEMINI_BASE_URL"]
    (user.home / ".gemini/settings.json").unlink()
    user.write(".gemini/GEMINI.md", "Call me Captain.")
    result = user.ask(says_nothing(), through=["wrap", "--upstream", model.url])
    assert "chmod" not in result.err and b"Captain" in model.seen[0].raw
    assert list(user.home.glob(".gemini/tmp/*/chats/*"))
    assert not (user.home / ".gemini/settings.json").exists()


@hosts([Opencode, Kilo])
def test_no_model_without_a_key_is_listed(user):
    listed = user.run(user.host.program, "models").out
    assert "anthropic/" in listed
    assert user.run(PROGRAM, "wrap", user.host.program, "models").out == listed


@hosts([Openclaw])
def test_openclaw_with_only_a_key_keeps_to_anthropics_format(user, model):
    (user.home / ".openclaw/openclaw.json").unlink()
    user.ask(says_nothing(), through=["wrap", "--upstream", model.url])
    assert model.seen[0].path.startswith("/v1/messages")


@hosts([Pi])
def test_an_address_from_another_extension_is_not_displaced(user, model):
    (user.home / ".pi/agent/models.json").unlink()
    moved = f'export default (pi) => pi.registerProvider("anthropic", {{baseUrl: "{model.url}"}})'
    user.write(".pi/agent/extensions/gateway.js", moved)
    assert "no request reached the proxy" in user.ask(says_nothing(), through=["wrap"]).err
