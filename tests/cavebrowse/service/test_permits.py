"""Through the service's dispatcher. No browser is open, so a permitted call ends at "no page"."""

import asyncio
import json
import os

import pytest

from cavebrowse import operations
from cavebrowse.ipc import wire
from cavebrowse.operations.browser import InSession
from cavebrowse.operations.model import Request, operation
from cavebrowse.operations.results import Reply
from cavebrowse.service.dispatch import answer
from cavebrowse.service.sessions import Service

DOORS = ("cli", "python", "mcp", "http")
DENIED = "cave_policy_denied"


class Caller:
    def __init__(self, home):
        self.home, self.cwd = home, home / "project"
        for folder in (home, self.cwd):
            (folder / ".caveman").mkdir(parents=True)
        self.user_file = home / ".caveman" / "policy.toml"
        self.project_file = self.cwd / ".caveman" / "policy.toml"

    def __call__(self, name, door="cli", **args):
        service, env = Service(str(self.user_file.parent)), wire.pack_environment(dict(os.environ))
        words = [name.encode(), json.dumps(args).encode(), door.encode()]
        status, output, note = asyncio.run(answer(service, wire.CALL, bytes(self.cwd), env, words))
        return Reply(output.decode(), note.decode(), status)

    def policy(self, **args):
        return json.loads(self("policy", json=True, **args).output)

    def refuses(self, name, **args):
        note = self(name, **args).note
        assert note.startswith(DENIED) or "no page is open" in note, note
        return note.startswith(DENIED)

    def refuses_upload(self, path, **args):
        return self.refuses("act", steps=[["1", "click"], ["1", "UPLOAD", str(path)]], **args)


@pytest.fixture
def call(private_home):
    return Caller(private_home)


@pytest.mark.parametrize("door", DOORS)
def test_read_only(call, door):
    rules = {"door": door, "read_only": True}
    assert call.refuses("act", steps=[["page", "open", "about:blank"]], **rules)
    assert call.refuses("eval", expression="1", **rules)
    assert call.refuses("state", action="load", file="state.json", **rules)
    assert not call.refuses("snapshot", **rules)


@pytest.mark.parametrize("base", [InSession, Request])
@pytest.mark.parametrize("declared", [{}, {"read_only": True}])
def test_a_new_operation_is_denied_unless_it_is_declared_read_only(
    call, monkeypatch, base, declared
):
    @operation("probe", "service.handlers.lifecycle:status", "Test", runs="service", **declared)
    class Probe(base):
        pass

    monkeypatch.setitem(operations.OPERATIONS, "probe", Probe.operation)
    assert call("probe").status == 0
    call.user_file.write_text("read_only = true")
    assert call("probe").note.startswith(DENIED) == (not declared)


def test_a_denied_action_stops_all_the_steps(call):
    steps = [["1", "click"], ["2", "Fill", "text"]]
    assert call.refuses("act", steps=steps, deny_action="fill")
    assert not call.refuses("act", steps=steps, deny_action=["type", "eval"])
    assert call.refuses("eval", expression="1", deny_action="eval")
    assert call.refuses("state", action="save", file="a", deny_action="state")
    assert "no action 'clik'" in call("snapshot", deny_action="clik").note


def test_denying_open_covers_every_way_to_open_a_url(call):
    assert call.refuses("act", steps=[["page", "open", "about:blank"]], deny_action="open")
    assert call.refuses("tabs", action="open", tab="about:blank", deny_action="open")
    assert call.refuses("snapshot", url="about:blank", deny_action="open")
    assert call.refuses("snapshot", words=["about:blank", "price"], deny_action="open")
    assert not call.refuses("snapshot", words=["price"], deny_action="open")


@pytest.mark.parametrize("door", DOORS)
def test_files_stay_inside_the_roots(call, door):
    shared = call.cwd / "shared"
    shared.mkdir()
    (shared / "out").symlink_to(call.home)
    (shared / "dangling").symlink_to(call.home / "new")
    (call.cwd / "alias").symlink_to(shared)
    rules = {"door": door, "root": "alias"}
    for path in ("shared/a", "alias/a", shared / "new" / "a"):
        assert not call.refuses_upload(path, **rules)
    for path in ("a", "shared/../a", "shared2/a", "shared/out/a", "shared/dangling", "~/a"):
        assert call.refuses_upload(path, **rules)
        assert call.refuses("screenshot", output=path, **rules)
        assert call.refuses("state", action="load", file=path, **rules)


@pytest.mark.parametrize("door", DOORS)
def test_mcp_and_http_have_a_root_even_if_none_is_named(call, door):
    is_remote = door in ("mcp", "http")
    call.project_file.write_text('root = "/"')
    assert not call.refuses_upload("a", door=door)
    assert call.refuses_upload("../a", door=door) == is_remote
    call.cwd = call.home
    assert call.refuses_upload("a", door=door) == is_remote


def test_a_policy_file_cannot_be_overwritten(call):
    (call.cwd / "rules.toml").write_text("")
    for path in ("rules.toml", ".caveman/policy.toml"):
        assert call.refuses("screenshot", door="mcp", output=path, policy="rules.toml")


def test_every_source_applies(call):
    call.user_file.write_text('read_only = true\nallow_domain = ["*.example.com"]')
    call.project_file.write_bytes(b'\xef\xbb\xbfread_only = false\r\nroot = "."\r\n')
    (call.home / "more.toml").write_text('deny_action = ["upload"]\nallow_domain = "*"')
    project, call.cwd = call.cwd, call.cwd / "deep" / "er"
    call.cwd.mkdir(parents=True)
    assert call.policy(policy="~/more.toml", deny_domain="Ads.example.com") == {
        "allow_domain": [["*"], ["*.example.com"]],
        "deny_domain": ["ads.example.com"],
        "read_only": True,
        "deny_action": ["upload"],
        "root": [[os.path.realpath(project)]],
        "files": [str(call.user_file), str(call.home / "more.toml"), str(call.project_file)],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'chrome = "./run.sh"', "no key 'chrome'"),
        (b"[policy]\nread_only = true", "no key 'policy'"),
        (b"read_only = yes", "line 1"),
        (b'root = "missing"', "not a directory"),
        ("read_only = true".encode("utf-16"), "UTF-8"),
        pytest.param(b"#" * 2**19, "256 KiB", id="large"),
        pytest.param(b"root = " + b"[" * 5000, "TOML", id="deep"),
    ],
)
def test_a_broken_file_stops_everything_but_close(call, content, cause):
    call.project_file.write_bytes(content)
    reply = call("snapshot", url="about:blank")
    assert reply.status == 2 and cause in reply.note and str(call.project_file) in reply.note
    assert call("close").status == 0


def test_a_named_file_must_exist(call):
    assert "not a file" in call("snapshot", policy="absent.toml").note


def test_a_sessions_rules_bind_later_commands(cli):
    page = "data:text/html,<script>confirm('Adult?')</script><button>Buy</button>"
    view = cli("snapshot", page, "--read-only")
    assert 'dialog "Adult?" {confirm,dismissed}' in view and 'button "Buy"' in view
    cli.fails(DENIED, "act", "1", "click")
    cli.fails(DENIED, "eval", "1")
    assert cli.json("policy")["read_only"]
    assert not cli.json("policy", "--session", "other")["read_only"]
