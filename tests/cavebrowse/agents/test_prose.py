import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavebrowse.agents.memory_files import rules
from cavebrowse.agents.memory_files.validator import faults

MEMORY = (Path(__file__).parents[3] / "fixtures" / "memory.md").read_text("utf-8")
SHORT = rules.shorten(MEMORY)
BODY = SHORT[SHORT.index("# Working") :]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Please make sure to run the tests prior to a merge.", "run the tests prior to a merge."),
        ("- In order to build, use the `make` tool.\n", "- To build, use the `make` tool.\n"),
        ("> The build is able to fail.", "> The build can fail."),
        ("| a   | b |\n|-----|:------|\n| `c  d`   |", "| a | b |\n|---|:---|\n| `c  d` |"),
        ("- **Cache**: we do not keep it.", "- Cache: we do not keep it."),
        (
            "> - Builds run on each push, and results are kept for two weeks by\r\n>   default.\r\n",
            "> - Builds run on each push, and results are kept for two weeks by default.\r\n",
        ),
        *(
            (same, same)
            for same in (
                "Never simply delete it.",
                "Copy column a into column b, then press the a key.",
                "Keep the imports in order to match the linter.",
                "Delete the branches, and answer kindly when a user says please.",
                "Set the prior to 0.5, and put the id in the event that fires.",
                "Note that value in the log, and ensure that file is gone.",
                "Please users first. You should always ask what is actually used.",
                "**Important**: do NOT push.",
                "npm run build --workspace packages/shop-front --if-present\nnpm test",
                "Builds run on each push, and results are kept for two weeks in\n@docs/ci.md",
                "You should rebase, and remember to push.",
                "Plan A runs once a day, with a few of a and b.",
                'Type "open the door" or `the x`, see [the guide].',
                "Vamos a revisar. Denk an Tests.",
                "# In order to start\n\n    in order to run the code\n",
                "DO THIS PRIOR TO THE MERGE",
                "not in order to ",
                "---\rname: use the tool\r\rkind: a\r---\r",
            )
        ),
    ],
)
def test_the_rules(text, expected):
    assert rules.shorten(text) == expected


PIECES = [
    *(
        "the ",
        "a ",
        "The ",
        "Please ",
        "in order to ",
        "not ",
        "simply ",
        "word ",
        "src/the ",
        "12 ",
        "do not ",
        "and it is in a line that is long enough to be wrapped by now",
        "**Label**: ",
    ),
    *(
        "`",
        "```",
        "\n",
        "\n\n",
        "\r\n",
        "- ",
        "> ",
        "# ",
        "1. ",
        "    ",
        "|",
        "---",
        "[",
        "]",
        "(x)",
        '"',
        "**",
        ". ",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_the_rules_satisfy_the_validator(text):
    shorter = rules.shorten(text)
    assert not faults(text, shorter)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("--the a", "--the", "code block"),
        ("`logger`", "logger", "inline code"),
        ("guide?a=1", "guide", "URL"),
        ("example.com/team", "example.com/", "link"),
        ("config/shop.yaml", "config", "path"),
        ("## The build", "### The build", "heading"),
        ("shop's repository", "shop", "front matter"),
        ("20.11", "20", "number"),
        ("5 MB", "5 GB", "number"),
        ("Do not push", "Do push", "negation"),
        ("Do not push directly to", "Push directly, not to", "negation"),
        ("always use", "never use", "added negation"),
        (", unless", ", if", "limit"),
        ("\n- Basically,", "", "list item"),
        ("Vamos a revisar cada cambio antes de enviarlo a producción.", "", "prose"),
    ],
)
def test_the_validator_sees_each_loss(old, new, fault):
    assert fault in " ".join(found.text for found in faults(MEMORY, MEMORY.replace(old, new)))


def test_the_validator_allows_other_wording_and_no_other_meaning():
    assert not faults(MEMORY, MEMORY.replace("Do not push directly", "Don’t push"))
    assert not faults("请不要修改src/a.py文件。", "勿修改src/a.py。")
    assert faults("请不要修改文件。", "请修改文件。") and faults(
        "Use `a`, not `b`.", "Use `b`, not `a`."
    )


@pytest.mark.parametrize(
    ("mark", "encoding", "end"),
    [
        ("", "utf-8", "\n"),
        ("", "utf-8", "\r"),
        ("\ufeff", "utf-8", "\r\n"),
        ("\ufeff", "utf-16-be", "\r\n"),
    ],
)
def test_encoding_line_ends_mode_and_links_are_kept(kit, mark, encoding, end):
    def saved(text):
        return (mark + text.replace("\n", end)).encode(encoding)

    file = kit.write("work/AGENTS.md", saved(MEMORY))
    file.chmod(0o640)
    (kit.cwd / "CLAUDE.md").symlink_to(file)
    before = kit.tree()
    assert (
        "+To build the project" in kit("compress-file", "CLAUDE.md", "--dry-run")
        and kit.tree() == before
    )
    backup = Path(kit("compress-file", "CLAUDE.md").split()[-1])
    assert file.read_bytes() == saved(SHORT) != saved(MEMORY) == backup.read_bytes()
    assert file.stat().st_mode & 0o777 == 0o640 and (kit.cwd / "CLAUDE.md").is_symlink()
    assert sorted(os.listdir(kit.cwd)) == ["AGENTS.md", "CLAUDE.md"]
    kit("compress-file", "CLAUDE.md")
    kit("compress-file", "AGENTS.md", "--revert")
    assert file.read_bytes() == saved(MEMORY)
    kit.fails("cave_no_backup", "compress-file", "AGENTS.md", "--revert")


def test_no_version_of_the_users_is_lost(kit):
    file, twin = (
        kit.write("work/CLAUDE.md", MEMORY),
        kit.write("b/work/CLAUDE.md", "Please use the twin."),
    )
    first = Path(kit("compress-file", file).split()[-1])
    kit("compress-file", twin)
    file.write_text(edited := SHORT + "\nPlease use the linter.\n")
    kit("compress-file", file)
    assert first.read_text() == MEMORY
    kit("compress-file", file, "--revert")
    assert file.read_text() == edited
    assert Path(kit("compress-file", file, "--revert").split()[-1]).read_text() == edited
    assert file.read_text() == MEMORY


def test_nothing_is_written_without_a_backup(kit):
    file = kit.write("work/CLAUDE.md", MEMORY)
    kit.fails("cave_file_failed", "compress-file", file, XDG_DATA_HOME=str(kit.write("taken", "")))
    assert file.read_text() == MEMORY


@pytest.mark.parametrize(
    "name",
    [
        "app.py",
        "a.json",
        ".env",
        "Makefile",
        "requirements-dev.txt",
        "Secrets.md",
        "api_keys.txt",
        ".ssh/notes.md",
    ],
)
def test_code_configuration_and_secrets_are_refused_by_name(kit, name):
    (kit.cwd / "link.md").symlink_to(name)
    for path in (name, "link.md"):
        assert "was not read" in kit.fails("cave_file_refused", "compress-file", path)


@pytest.mark.parametrize(
    "data", [b"caf\xe9", b"a\0b", b"a" * 500_001], ids=["latin-1", "binary", "large"]
)
def test_other_content_is_refused(kit, data):
    kit.fails("cave_file_refused", "compress-file", kit.write("a.md", data))


@pytest.fixture
def model(site):
    """Answers with the given texts in turn, in either provider's form."""

    def serve(*answers, stop=("end_turn", "stop")):
        asked = []

        def answer(handler):
            asked.append(json.loads(handler.rfile.read(int(handler.headers["content-length"]))))
            text = answers[len(asked) - 1]
            anthropic = {"content": [{"type": "text", "text": text}], "stop_reason": stop[0]}
            openai = {"choices": [{"message": {"content": text}, "finish_reason": stop[1]}]}
            handler.reply(json.dumps(anthropic if "messages" in handler.path else openai))

        site.route("/v1/messages", answer)
        site.route("/v1/chat/completions", answer)
        return asked

    serve.env = {
        "ANTHROPIC_BASE_URL": site.url(),
        "ANTHROPIC_API_KEY": "made-up-a",
        "OPENAI_BASE_URL": site.url("/v1"),
        "OPENAI_API_KEY": "made-up-o",
    }
    return serve


@pytest.mark.parametrize(
    ("name", "header", "key"),
    [("claude-x", "x-api-key", "made-up-a"), ("llama3:8b", "authorization", "Bearer made-up-o")],
)
def test_a_repair_is_asked_only_for_the_faulty_section(kit, site, model, name, header, key):
    section = BODY[BODY.index("## The build") : BODY.index("## En")]
    asked = model("````markdown\n" + BODY.replace("Never commit", "Commit") + "````", section)
    file = kit.write("CLAUDE.md", MEMORY)
    kit("compress-file", file, "--model", name, **model.env)
    assert file.read_text() == SHORT and site.requests[0][1][header] == key
    first, repair = map(json.dumps, asked)
    assert asked[0]["model"] == name and "shop's repository" not in first
    assert "lost negation" in repair and "Node 20.11" in repair and "Working in" not in repair


def test_after_two_repairs_the_file_is_left_alone(kit, model):
    asked = model(*["Here you are."] * 4)
    file = kit.write("CLAUDE.md", MEMORY)
    before = kit.tree()
    assert "lost heading" in kit.fails(
        "cave_compress_failed", "compress-file", file, "--model", "x", **model.env
    )
    assert len(asked) == 3 and kit.tree() == before


def test_an_endpoints_failure_is_one_line_without_the_key(kit, site, model):
    file = kit.write("CLAUDE.md", MEMORY)
    words = ("compress-file", file, "--model", "openai:x")
    model(BODY, stop=("max_tokens", "length"))
    assert "broke off" in kit.fails("cave_model_failed", *words, **model.env)
    site.route("/v1/chat/completions", "made-up-o is wrong", 401)
    assert "401 (*** is wrong)" in kit.fails("cave_model_failed", *words, **model.env)
    assert file.read_text() == MEMORY
