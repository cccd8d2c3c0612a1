"""The operations that equip an agent: skills, hooks, memory files, and where its tokens went."""

from cavebrowse.operations.model import JSON, Operation, Param

GROUP = "Equip an agent"
SKILL_HOSTS = ("claude-code", "codex", "cursor", "gemini")
SKILLS = ("cavebrowse", "caveman", "caveman-commit", "caveman-review")
HOOK_SETS = ("terse", "shrink")

_DRY_RUN = Param("dry_run", "flag", "print the change and make none")
_REVERT = Param("revert", "flag", "put the original back, byte for byte")
_SINCE = Param(
    "since", "text", "how far back, as in 12h, 7d or 4w (default 30d)", default="30d", metavar="AGE"
)
_PROJECT = Param("project", "flag", "for this directory, not for the user")
_SKILL = (
    Param(
        "host",
        "text",
        ", ".join(SKILL_HOSTS),
        positional=True,
        required=True,
        choices=SKILL_HOSTS,
        metavar="HOST",
    ),
    Param(
        "skills",
        "text",
        f"{', '.join(SKILLS)} (default: all)",
        positional=True,
        many=True,
        choices=SKILLS,
        metavar="[SKILL...]",
    ),
    _PROJECT,
    _DRY_RUN,
)
_HOOK_SETS = Param(
    "sets",
    "text",
    "terse (the default) or shrink",
    positional=True,
    many=True,
    choices=HOOK_SETS,
    metavar="[SET...]",
)

OPERATIONS = (
    Operation(
        "skill install",
        "teach an agent to browse with cavebrowse, and to answer tersely",
        _SKILL,
        "cavebrowse.agents.skills.commands:install",
        GROUP,
        runs="terminal",
        details="A skill of the same name that you wrote or edited is never replaced.",
    ),
    Operation(
        "skill uninstall",
        "remove those skills",
        _SKILL,
        "cavebrowse.agents.skills.commands:uninstall",
        GROUP,
        runs="terminal",
    ),
    Operation(
        "skill list",
        "show each skill's cost in tokens, and where it is installed",
        (JSON,),
        "cavebrowse.agents.skills.commands:listing",
        GROUP,
        read_only=True,
        runs="terminal",
    ),
    Operation(
        "hooks install",
        "add hooks to Claude Code, for terse answers or shorter command output",
        (_HOOK_SETS, _PROJECT, _DRY_RUN),
        "cavebrowse.agents.hooks.installer:install",
        GROUP,
        runs="terminal",
        details='terse   loads the level at start, follows `/caveman LEVEL` and "normal mode",\n'
        "        and shows the level in the status line\n"
        "shrink  pipes tests, builds, linters and installs through `shrink`",
    ),
    Operation(
        "hooks uninstall",
        "remove those hooks",
        (_HOOK_SETS._replace(help="terse or shrink (default: both)"), _PROJECT, _DRY_RUN),
        "cavebrowse.agents.hooks.installer:uninstall",
        GROUP,
        runs="terminal",
    ),
    Operation(
        "compress-file",
        "shorten the prose of a memory file such as CLAUDE.md, in place",
        (
            Param("file", "path", "Markdown or plain text", positional=True, required=True),
            Param(
                "model",
                "text",
                "have this model rewrite it, which sends it to the provider",
                metavar="NAME",
            ),
            _REVERT,
            _DRY_RUN,
        ),
        "cavebrowse.agents.memory_files.commands:compress_file",
        GROUP,
        runs="terminal",
        details="Works offline, by rules for English. Nothing is written unless code, URLs,\n"
        "paths, headings, front matter, numbers and negations survive. A NAME that starts\n"
        "with `claude` or `anthropic:` uses ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL. Any\n"
        "other uses OPENAI_API_KEY and OPENAI_BASE_URL.",
    ),
    Operation(
        "learn",
        "rank where your agents' tokens went, and what would have saved them",
        (_SINCE, Param("html", "path", "also write a report with a chart", metavar="FILE"), JSON),
        "cavebrowse.agents.learn.commands:learn",
        GROUP,
        read_only=True,
        runs="terminal",
        details="Reads the transcripts of Claude Code, Codex, Gemini CLI and opencode on this\n"
        "machine. It changes none of them, and sends nothing anywhere.",
    ),
    Operation(
        "learn apply",
        "show each fix as a diff, ask, and keep it only if it saves tokens",
        (
            Param(
                "ids",
                "text",
                "as `learn` printed them (default: all)",
                positional=True,
                many=True,
                metavar="[ID...]",
            ),
            _SINCE,
            Param("yes", "flag", "do not ask"),
            _DRY_RUN,
        ),
        "cavebrowse.agents.learn.commands:apply",
        GROUP,
        runs="terminal",
    ),
    Operation(
        "convert",
        "draw a long skill's body as PNG pages, if that costs fewer tokens",
        (
            Param("skill", "path", "its folder or its name", positional=True, required=True),
            Param(
                "provider",
                "text",
                "anthropic, openai or gemini (default: by the skill's folder)",
                choices=("anthropic", "openai", "gemini"),
                metavar="NAME",
            ),
            Param("font", "path", "a font to try before the system's", many=True, metavar="FILE"),
            _REVERT,
            _DRY_RUN,
        ),
        "cavebrowse.agents.convert.commands:convert",
        GROUP,
        runs="terminal",
        details="The front matter stays text. A model may misread the pages. Needs the `images`\n"
        "extra.",
    ),
)
