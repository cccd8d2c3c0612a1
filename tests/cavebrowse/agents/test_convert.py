import re
import sys

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from cavebrowse.agents.convert import fonts
from cavebrowse.agents.convert.pages import Layout
from cavebrowse.agents.convert.pricing import PROVIDERS
from tests.support import oracle

HEAD = "\ufeff---\r\nname: deploy\r\ndescription: Deploys.\r\n---\r\n"
BODY = "".join(f"{n}. Check host-{n * 37} on port {8000 + n}. 部署\r\n" for n in range(260))
SKILL = ".claude/skills/deploy/SKILL.md"


@pytest.fixture(scope="module")
def font(tmp_path_factory):
    """Draws ASCII, our marks and two Chinese characters as blocks, and 空 as nothing."""
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    for point in ((100, 700), (500, 700), (500, 0)):
        pen.lineTo(point)
    pen.closePath()
    glyphs = {
        ".notdef": TTGlyphPen(None).glyph(),
        "blank": TTGlyphPen(None).glyph(),
        "block": pen.glyph(),
    }
    drawn = [*range(33, 127), *map(ord, "¶↵→部署")]
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(
        dict.fromkeys(drawn, "block") | dict.fromkeys(map(ord, " 空"), "blank")
    )
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (600, 100)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Blocks", "styleName": "Regular"})
    builder.setupPost()
    path = tmp_path_factory.mktemp("fonts") / "DejaVuSansMono.ttf"
    builder.save(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fonts, "DIRECTORIES", (str(path.parent),))
        yield path


pytestmark = pytest.mark.usefixtures("font")


@pytest.mark.parametrize(
    ("provider", "size", "expected"),
    [
        ("anthropic", (1000, 1000), 1334),
        ("anthropic", (200, 200), 64),
        ("openai", (768, 768), 765),
        ("openai", (768, 1024), 922),
        ("gemini", (960, 540), 1548),
        ("gemini", (1064, 1064), 1120),
    ],
)
def test_the_formulas(provider, size, expected):
    assert PROVIDERS[provider].tokens(*size) == expected


def test_converting_and_its_exact_undo(kit):
    skill = kit.write(SKILL, HEAD + BODY)
    skill.chmod(0o644)
    before = kit.tree()
    assert "would convert" in kit("convert", "deploy", "--dry-run") and kit.tree() == before
    as_text, as_pages = map(
        int, re.search(r"takes (\d+) .* and (\d+)", kit("convert", "deploy")).groups()
    )
    stub = skill.read_bytes().decode()
    assert stub.startswith(HEAD) and "Check host" not in stub
    cost = oracle.tokens(stub.removeprefix(HEAD))
    for name in re.findall(r"\S+\.png", stub):
        with Image.open(skill.with_name(name)) as page:
            assert max(page.size) <= 1064 and page.convert("L").getextrema() == (0, 255)
            cost += PROVIDERS["anthropic"].tokens(*page.size) + 80
    assert cost == as_pages < as_text == oracle.tokens(BODY)
    kit.fails("cave_file_refused", "convert", skill)
    assert kit("convert", skill.parent, "--revert") == f"restored {skill}"
    assert kit.tree() == before and skill.stat().st_mode & 0o777 == 0o644


def test_reverting_keeps_a_later_edit_and_needs_no_extra(kit, monkeypatch):
    skill = kit.write(SKILL, HEAD + BODY)
    kit("convert", "deploy")
    skill.write_bytes(edited := skill.read_bytes().replace(b"Deploys", b"Ships"))
    monkeypatch.delitem(sys.modules, "cavebrowse.agents.convert.fonts")
    monkeypatch.setitem(sys.modules, "PIL", None)
    kit("convert", "deploy", "--revert")
    assert skill.read_bytes().decode() == HEAD + BODY and edited in kit.tree().values()
    assert "cavebrowse[images]" in kit.fails("cave_extra_missing", "convert", "deploy")


@pytest.mark.parametrize(
    ("folder", "body", "provider"),
    [
        (".claude", "Be brief.", "anthropic"),
        (".agents", "", "openai"),
        (".gemini", BODY[:2000], "gemini"),
    ],
)
def test_what_is_no_cheaper_stays_text(kit, folder, body, provider):
    kit.write(f"{folder}/skills/deploy/SKILL.md", HEAD + body)
    before = kit.tree()
    assert re.search(f"stays text.*{provider}'s", kit("convert", "deploy")) and kit.tree() == before


@pytest.mark.parametrize(
    ("added", "code", "named"),
    [
        ("漢", "cave_font_missing", "U+6F22"),
        ("空", "cave_font_missing", "U+7A7A"),
        ("שלום", "cave_cannot_draw", "U+05D5"),
        ("\x1b", "cave_cannot_draw", "U+001B"),
        ("Fix $ARGUMENTS", "cave_file_refused", "$ARGUMENTS"),
    ],
)
def test_what_a_page_would_lose_is_refused(kit, added, code, named):
    kit.write(SKILL, HEAD + BODY + added)
    before = kit.tree()
    assert named in kit.fails(code, "convert", "deploy") and kit.tree() == before


def test_a_machine_without_fonts_takes_one_by_name(kit, font, monkeypatch):
    skill = kit.write(SKILL, HEAD + BODY)
    monkeypatch.setattr(fonts, "DIRECTORIES", ())
    kit.fails("cave_font_missing", "convert", "deploy")
    assert "no font" in kit.fails("cave_font_missing", "convert", "deploy", "--font", skill)
    assert "would convert" in kit("convert", "deploy", "--font", font, "--dry-run")


@given(st.lists(st.sampled_from(["word", " ", "\n", "\t", "¶", "部", "x" * 300])).map("".join))
def test_every_character_is_on_a_page(text):
    layout = Layout(text * 9, fonts.Fonts([]), PROVIDERS["openai"])
    rows = [row for page in layout.pages for row in page.rows]
    drawn = "".join(glyph.character for row in rows for glyph in row)
    assert drawn.translate({ord(mark): of for of, mark in layout.marks.items()}) == (
        text * 9
    ).strip("\n")
    assert all(sum(glyph.width for glyph in row) < 768 for row in rows)
    assert all(page.height <= 1024 for page in layout.pages)
