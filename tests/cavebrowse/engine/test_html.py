import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavebrowse.engine.html import decode_html, looks_like_html, to_markdown

TOPICS = ["harbour", "ferry", "lighthouse", "market", "railway", "bridge", "orchard", "library"]
PARAGRAPHS = [
    f"The council spent the whole of its evening on the {topic}, and residents who had waited "
    f"for years to speak about the {topic} said that they went home with more questions than ever."
    for topic in TOPICS
]
PROSE = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
MENU = "<nav><ul><li><a href=/>Home</a><li><a href=/sport>Sport</a></ul></nav>"
OPEN_GRAPH = '<meta property="og:type" content="article">'


def page(body, head=""):
    return f"<!doctype html><html><head>{head}</head><body>{MENU}{body}</body></html>"


@pytest.mark.parametrize("head", [OPEN_GRAPH, ""])
def test_an_article_gives_its_body(head):
    table = "<table><tr><th>Ward<th>Votes<tr><td>North<td>412</table>"
    body = f"""<article><h1>A long evening</h1><div>{PROSE}{table}
        <p>Read more: <a href=/x>Another story about something else entirely</a></p></div></article>
        <aside><p>Our shop has mugs.</p></aside><footer>All rights reserved</footer>"""
    assert to_markdown(page(body, head)).split("\n\n") == [
        "# A long evening",
        *PARAGRAPHS,
        "| Ward | Votes |\n|-|-|\n| North | 412 |",
        "(5 lines omitted)",
    ]


def posts():
    return "".join(
        f"<div class=post><div class=by><b>user_{topic}</b><div>Posts: {n}</div></div>"
        f"<div class=text><p>{text}</p></div><a href=#>Reply</a></div>"
        for n, (topic, text) in enumerate(zip(TOPICS, PARAGRAPHS, strict=True))
    )


@pytest.mark.parametrize(
    ("body", "fact"),
    [
        (posts(), "user_ferry"),
        (
            f"<article>{PROSE}</article>"
            + "".join(f"<div class=plan><div>Tier</div><div>${n}9</div></div>" for n in range(4)),
            "$29",
        ),
        (
            f"<article>{PROSE}</article><form>"
            + "".join(f"<div><label>Guest {n} <input></label></div>" for n in range(8)),
            "Guest 7 {text}",
        ),
    ],
)
def test_a_page_that_only_calls_itself_an_article_keeps_everything(body, fact):
    assert fact in to_markdown(page(body, OPEN_GRAPH))


def test_a_dashboard_keeps_its_figures_and_alerts():
    body = """<main><div role=alert>Payouts are paused</div>
        <div><span>Open</span><span>5</span><span>10</span></div>
        <div><s>$40</s><span>$</span><span>19</span><sup>99</sup></div>
        <div role=grid><div role=row><span role=columnheader>Host</span><span>Up</span></div>
        <div role=row><span>db|1</span><span><img alt=Yes></span></div></div>
        <p hidden>Payment failed</p><p class="hidden md:block">Wide only</p>
        <script>secret()</script></main><footer><a href=/j>Jobs</a><p>Call 555-0100</footer>"""
    assert to_markdown(page(body, "<title>Ops</title>")).split("\n\n") == [
        "# Ops",
        "Payouts are paused",
        "Open 5 10",
        "~~$40~~ $19^99",
        "| Host | Up |\n|-|-|\n| db\\|1 | Yes |",
        "Wide only",
        "Call 555-0100",
        "(3 lines omitted)",
    ]


def test_fields_show_their_state_but_no_secret():
    form = """<p>Email <input type=email value=a@b.example required aria-invalid=true>
        <p><input type=password value=hunter2><input type=hidden value=csrf>
        <p><input type=checkbox checked> Gift <select><option>S<option selected>M</select>"""
    assert to_markdown(form).split("\n\n") == [
        "Email {email, required, invalid: a@b.example}",
        "{password}",
        "[x] Gift {select: S / M (selected)}",
    ]


def test_spanned_cells_stay_in_their_columns():
    table = """<table><tr><th>Year<th>A<th>B<tr><td rowspan=2>2020<td>1<td>2
        <tr><td colspan=2>none<tr><td>2021<td><td>4</table>"""
    rows = ["| 2020 | 1 | 2 |", "| 2020 | none |", "| 2021 |  | 4 |"]
    assert to_markdown(table).split("\n")[2:] == rows


def test_lists_and_code():
    html = "<ol start=3><li>a<ul><li>b</ul><li>c</ol><pre class=language-sh>x<br>  ```</pre>"
    assert to_markdown(html) == "3. a\n  - b\n4. c\n\n````sh\nx\n  ```\n````"


@pytest.mark.parametrize("text", ["# Title", "| a | b |", "- item", "```", "(3 lines omitted)"])
def test_text_cannot_pass_for_structure(text):
    assert to_markdown(f"<p>&#x200b;{text}\x1b</p>") == "\\" + text


def test_a_page_that_waits_for_its_script_is_read_anyway():
    assert PARAGRAPHS[-1] in to_markdown(f"<p>Loading</p><noscript>{PROSE}</noscript>")
    assert to_markdown("<div id=root></div><script>start()</script>") is None


def test_depth_loses_nothing_up_to_the_limit():
    assert to_markdown("<div>" * 3000 + "deep") == "deep"
    assert to_markdown("<div></span>" * 6000 + "deep") is None


TAGS = "table tr td th ul ol li pre p div h1 a code s sup blockquote span br main dl dt"
SOUP = [f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "/")]


@given(
    st.lists(st.sampled_from([*SOUP, "<td rowspan=3 colspan=2>", "<div role=row>"]), max_size=30)
)
def test_no_markup_loses_a_word(tags):
    markdown = to_markdown("".join(f"{tag} w{n}x " for n, tag in enumerate(["<div>", *tags])))
    assert all(f"w{n}x" in markdown for n in range(len(tags) + 1))


@pytest.mark.parametrize(
    ("meta", "text", "codec"),
    [
        ("", "café €", "utf-8"),
        ("<meta charset=gbk>", "café €", "utf-8-sig"),
        ("<meta charset=utf-8>", "café €", "utf-16"),
        ("", "café €", "utf-16-be"),
        ("", "Le café coûte 3 € à l’entrée, près de la fenêtre.", "cp1252"),
        ("<META CHARSET='ISO-8859-1'>", "“café” €", "cp1252"),
        ("<meta charset=utf-16>", "café", "utf-8"),
        ("<meta charset=shift_jis>", "日本語", "utf-8"),
        ("<!-- <meta charset=koi8-r> --><meta charset=Shift_JIS>", "①日本語", "cp932"),
        (
            '<meta http-equiv=Content-Type content="text/html; charset=gb2312">',
            "镕中文€",
            "gb18030",
        ),
        (f"<style>{' ' * 2000}</style><meta charset=windows-1251>", "Привет", "cp1251"),
    ],
)
def test_bytes_are_decoded_as_browsers_do(meta, text, codec):
    html = f"<html>{meta}<p>{text}</p>"
    assert looks_like_html(html.encode(codec))
    assert decode_html(html.encode(codec)) == html


@pytest.mark.parametrize(
    "data",
    [
        b'<?xml version="1.0"?><project><p>a</p></project>',
        b'{"html": "<html><p>a</p>"}',
        b'<p align="center">Logo</p>\n\n# Readme\n',
        b"error: <div> was not closed by </div>",
    ],
)
def test_other_text_is_not_html(data):
    assert not looks_like_html(data)


def test_the_command_keeps_the_original_bytes(cli):
    original = page(f"<article>{PROSE}<p>値段</p></article>", "<meta charset=sjis>" * 30)
    result = cli.run("compress", stdin=original.encode("cp932"))
    assert "値段" in result.out and "<p>" not in result.out
    handle = json.loads(result.err)["recovery_handle"]
    assert cli.run("retrieve", handle).raw == original.encode("cp932")


def test_an_article_keeps_a_table_of_links_and_an_alert_that_stand_apart():
    rows = "".join(f"<tr><td><a href=/{t}>{t}</a><td><a href=/y>1901</a>" for t in TOPICS)
    body = f"<p role=alert>Retracted</p><div>{PROSE}</div><table><tr><th>What<th>When{rows}</table>"
    markdown = to_markdown(
        page(body, '<script type=application/ld+json>{"@type":"Article"}</script>')
    )
    assert "| orchard | 1901 |" in markdown and "Retracted" in markdown
