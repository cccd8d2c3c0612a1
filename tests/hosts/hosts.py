"""How each host is set up and run, and how a model calls a tool in it.

`shell` and `mcp` are parts of a model's script: each yields calls, and returns what the model reads.
"""

import json
from uuid import uuid4

from cavebrowse.ipc.sandbox import RULE
from tests.support.llm.provider import KEY

CLAUDE = "claude-sonnet-4-5"


def last_result(seen):
    for item in reversed(seen.history):
        if item.get("role") == "tool" or item.get("type", "").endswith("_call_output"):
            return _text(item.get("output", item.get("content")))
        parts = item.get("content", item.get("parts"))
        for part in parts if isinstance(parts, list) else ():
            if part.get("type") == "tool_result":
                return _text(part["content"])
            if "functionResponse" in part:
                return _text(list(part["functionResponse"]["response"].values()))
    raise AssertionError("the request has no tool result")


def _text(content):
    if isinstance(content, list):
        return "\n".join(map(_text, content))
    return content.get("text", "") if isinstance(content, dict) else content


class Host:
    has_tools = True
    shell_tool = "bash"
    prefix = "mcp__cavebrowse__"
    shell_flags = ()  # with which an unattended run may use the shell

    @property
    def program(self):
        return type(self).__name__.lower()

    name = program  # for `mcp install`

    def install_server(self, user, *flags):
        """And approve its tools as `mcp install` advises."""
        user.cavebrowse("mcp", "install", self.name, *flags)

    def install_skill(self, user):
        user.cavebrowse("skill", "install", self.name, "cavebrowse")

    def call(self, tool, arguments):
        return last_result((yield (tool, arguments)))

    def shell(self, command):
        return self.call(self.shell_tool, {"command": command})

    def mcp(self, tool, **arguments):
        return self.call(self.prefix + tool, arguments)

    def retrieve(self, handle, **arguments):
        return self.call("caveman_retrieve", {"handle": handle, **arguments})


class Claude(Host):
    name = "claude-code"
    shell_tool = "Bash"
    shell_flags = ("--allowedTools=Bash(cavebrowse:*),Bash(cat:*)",)

    def set_up(self, user):
        user.env |= {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": user.model.url}

    def command(self, prompt, flags):
        return ["claude", "-p", prompt, "--permission-mode", "default", *flags]

    def install_server(self, user, *flags):
        assert "allow mcp__cavebrowse" in user.cavebrowse("mcp", "install", self.name, *flags)
        user.write(".claude/settings.json", {"permissions": {"allow": ["mcp__cavebrowse"]}})

    def mcp(self, tool, server="cavebrowse", **arguments):
        yield "ToolSearch", {"query": f"select:mcp__{server}__{tool}"}
        return (yield from self.call(f"mcp__{server}__{tool}", arguments))

    def retrieve(self, handle, **arguments):
        return self.mcp("caveman_retrieve", recovery_handle=handle, **arguments)


class Codex(Host):
    def set_up(self, user):
        user.env["CODEX_API_KEY"] = KEY
        user.write(".codex/config.toml", f'openai_base_url = "{user.model.url}/v1"\n')

    def command(self, prompt, flags):
        return ["codex", "exec", "--skip-git-repo-check", *flags, prompt]

    def install_server(self, user, *flags):
        line, table = 'default_tools_approval_mode = "approve"', "[mcp_servers.cavebrowse]\n"
        assert line in user.cavebrowse("mcp", "install", self.name, *flags)
        file = user.home / ".codex/config.toml"
        file.write_text(file.read_text().replace(table, f"{table}{line}\n"))

    def install_skill(self, user):
        assert RULE in user.cavebrowse("skill", "install", self.name, "cavebrowse")
        user.write(".codex/rules/default.rules", RULE + "\n")

    def call(self, tool, arguments):
        """Its models call every tool from a script, which here prints the whole result as JSON."""
        script = f"text(await tools.{tool}({json.dumps(arguments)}))"
        script = '// @exec: {"yield_time_ms": 120000}\n' + script
        printed = last_result((yield {"type": "custom_tool_call", "name": "exec", "input": script}))
        try:
            result = json.loads(printed.partition("Output:")[2])
        except ValueError:
            return printed
        if "session_id" in result:  # the command is still running
            more = {"session_id": result["session_id"], "yield_time_ms": 60_000}
            return result["output"] + (yield from self.call("write_stdin", more))
        return _text(result.get("content", [result.get("output", ""), result.get("…", "")]))

    def shell(self, command):
        return self.call("exec_command", {"cmd": command, "login": False})

    def mcp(self, tool, server="cavebrowse", **arguments):
        return self.call(f"mcp__{server}__{tool}", arguments)

    retrieve = Claude.retrieve


class Gemini(Host):
    shell_tool = "run_shell_command"
    prefix = "mcp_cavebrowse_"
    shell_flags = ("--yolo",)

    def set_up(self, user):
        user.env |= {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": user.model.url}
        selected = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        user.write(".gemini/settings.json", selected)
        user.write(".gemini/trustedFolders.json", {str(user.cwd): "TRUST_FOLDER"})

    def command(self, prompt, flags):
        return ["gemini", "-m", "gemini-2.5-pro", *flags, "-p", prompt]

    def install_server(self, user, *flags):
        assert '"trust": true' in user.cavebrowse("mcp", "install", self.name, *flags)
        settings = json.loads((file := user.home / f".{self.name}/settings.json").read_text())
        settings["mcpServers"]["cavebrowse"]["trust"] = True
        file.write_text(json.dumps(settings))


class Qwen(Gemini):
    prefix = Host.prefix

    def set_up(self, user):
        address = {"OPENAI_BASE_URL": user.model.url + "/v1", "OPENAI_MODEL": "qwen3-coder-plus"}
        user.env |= {"OPENAI_API_KEY": KEY, **address}

    def command(self, prompt, flags):
        return ["qwen", *flags, "-p", prompt]


class Opencode(Host):
    prefix = "cavebrowse_"

    def set_up(self, user):
        user.env |= {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": user.model.url + "/v1"}

    def command(self, prompt, flags):
        return [self.program, "run", "-m", f"anthropic/{CLAUDE}", *flags, prompt]

    def shell(self, command):
        return self.call("bash", {"command": command, "description": "Runs it"})


class Kilo(Opencode):
    shell_flags = ("--auto",)


class Pi(Host):
    def set_up(self, user):
        user.env["ANTHROPIC_API_KEY"] = KEY
        user.write(
            ".pi/agent/models.json", {"providers": {"anthropic": {"baseUrl": user.model.url}}}
        )

    def command(self, prompt, flags):
        return ["pi", "--model", f"anthropic/{CLAUDE}", *flags, "-p", prompt]


class Hermes(Host):
    shell_tool = "terminal"

    def set_up(self, user):
        user.write(".profile", f"export PATH={user.env['PATH']}\n")  # it starts a login shell
        user.env |= {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": user.model.url}

    def command(self, prompt, flags):
        return ["hermes", "chat", "-Q", "--provider", "anthropic", "-m", CLAUDE, "-q", prompt]

    def install_server(self, user, *flags):
        line, file = "mcp_discovery_timeout: 60", user.home / ".hermes/config.yaml"
        assert line in user.cavebrowse("mcp", "install", self.name, *flags)
        file.write_text(f"{file.read_text()}{line}\n")


class Openclaw(Host):
    shell_tool = "exec"
    prefix = "cavebrowse__"

    def set_up(self, user):
        user.env["ANTHROPIC_API_KEY"] = KEY
        provider = {"baseUrl": user.model.url, "api": "anthropic-messages"}
        user.write(".openclaw/openclaw.json", {"models": {"providers": {"anthropic": provider}}})

    def command(self, prompt, flags):
        # For older models it moves a note of its own to the end of each request.
        model = ["--model", "anthropic/claude-opus-5-5"]
        session = ["--agent", "main", "--session-id", str(uuid4())]  # or it resumes the last
        return ["openclaw", "agent", "--local", *session, *model, "-m", prompt]

    def mcp(self, tool, **arguments):
        return self.call("tool_call", {"id": self.prefix + tool, "args": arguments})


class Aider(Host):
    has_tools = False

    def set_up(self, user):
        user.env |= {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": user.model.url}

    def command(self, prompt, flags):
        quiet = ["--no-git", "--no-check-update", "--no-analytics", "--no-show-release-notes"]
        return ["aider", *quiet, "--yes-always", "--model", f"anthropic/{CLAUDE}", "-m", prompt]


AGENTS = [Claude, Codex, Gemini, Opencode, Qwen, Kilo, Pi, Hermes, Openclaw]
