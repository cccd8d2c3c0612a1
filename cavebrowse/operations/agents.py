"""The operations that equip an agent: skills, hooks, memory files, and where its tokens went."""

from functools import partial
from typing import Annotated

from cavebrowse.operations.model import DryRun, Json, R, Request, arg, operation, word
from cavebrowse.operations.results import Reply

SKILL_HOSTS = (
    *("claude-code", "codex", "cursor", "gemini", "opencode", "kilo", "qwen", "pi"),
    *("hermes", "openclaw"),
)
SKILLS = ("cavebrowse", "caveman", "caveman-commit", "caveman-review")
HOOK_SETS = ("terse", "shrink")

_PROVIDERS = ("anthropic", "openai", "gemini")
_Revert = Annotated[bool, arg("put the original back, byte for byte")]
_Since = Annotated[str, arg("how far back, as in 12h, 7d or 4w (default 30d)", metavar="AGE")]
_Project = Annotated[bool, arg("for this directory, not for the user")]
_equip = partial(operation, group="Equip an agent", runs="terminal")


class Skills(Request[R]):
    host: Annotated[str, word(", ".join(SKILL_HOSTS), "HOST", choices=SKILL_HOSTS)]
    skills: Annotated[
        list[str], word(f"{', '.join(SKILLS)} (default: all)", "[SKILL...]", choices=SKILLS)
    ] = []
    project: _Project = False
    dry_run: DryRun = False


@_equip("skill install", "agents.skills.commands:install")
class SkillInstall(Skills[Reply]):
    """teach an agent to browse with cavebrowse, and to answer tersely

    A skill of the same name that you wrote or edited is never replaced.
    """


@_equip("skill uninstall", "agents.skills.commands:uninstall")
class SkillUninstall(Skills[Reply]):
    """remove those skills"""


@_equip("skill list", "agents.skills.commands:listing", read_only=True)
class SkillList(Request[Reply]):
    """show each skill's cost in tokens, and where it is installed"""

    json: Json = False


class Hooks(Request[R]):
    sets: Annotated[
        list[str],
        word(
            "terse or shrink (default: install terse, remove both)", "[SET...]", choices=HOOK_SETS
        ),
    ] = []
    project: _Project = False
    dry_run: DryRun = False


@_equip("hooks install", "agents.hooks.installer:install")
class HooksInstall(Hooks[Reply]):
    """add hooks to Claude Code, for terse answers or shorter command output

    terse   loads the level at start, follows `/caveman LEVEL` and "normal mode",
            and shows the level in the status line
    shrink  pipes tests, builds, linters and installs through `shrink`
    """


@_equip("hooks uninstall", "agents.hooks.installer:uninstall")
class HooksUninstall(Hooks[Reply]):
    """remove those hooks"""


@_equip("compress-file", "agents.memory_files.commands:compress_file")
class CompressFile(Request[Reply]):
    """shorten the prose of a memory file such as CLAUDE.md, in place

    Works offline, by rules for English. Nothing is written unless code, URLs,
    paths, headings, front matter, numbers and negations survive. A NAME that starts
    with `claude` or `anthropic:` uses ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL. Any
    other uses OPENAI_API_KEY and OPENAI_BASE_URL.
    """

    file: Annotated[str, word("Markdown or plain text", kind="path")]
    model: Annotated[
        str | None,
        arg("have this model rewrite it, which sends it to the provider", metavar="NAME"),
    ] = None
    revert: _Revert = False
    dry_run: DryRun = False


@_equip("learn", "agents.learn.commands:learn", read_only=True)
class Learn(Request[Reply]):
    """rank where your agents' tokens went, and what would have saved them

    Reads the transcripts of Claude Code, Codex, Gemini CLI and opencode on this
    machine. It changes none of them, and sends nothing anywhere.
    """

    since: _Since = "30d"
    html: Annotated[str | None, arg("also write a report with a chart", "path", metavar="FILE")] = (
        None
    )
    json: Json = False


@_equip("learn apply", "agents.learn.commands:apply")
class LearnApply(Request[Reply]):
    """show each fix as a diff, ask, and keep it only if it saves tokens"""

    ids: Annotated[list[str], word("as `learn` printed them (default: all)", "[ID...]")] = []
    since: _Since = "30d"
    yes: Annotated[bool, arg("do not ask")] = False
    dry_run: DryRun = False


@_equip("convert", "agents.convert.commands:convert")
class Convert(Request[Reply]):
    """draw a long skill's body as PNG pages, if that costs fewer tokens

    The front matter stays text. A model may misread the pages. Needs the `images` extra.
    """

    skill: Annotated[str, word("its folder or its name", kind="path")]
    provider: Annotated[
        str | None,
        arg("anthropic, openai or gemini (default: by folder)", choices=_PROVIDERS, metavar="NAME"),
    ] = None
    font: Annotated[
        list[str], arg("a font to try before the system's", "path", metavar="FILE")
    ] = []
    revert: _Revert = False
    dry_run: DryRun = False
