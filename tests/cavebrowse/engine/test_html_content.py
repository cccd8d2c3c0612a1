"""Which blocks of a page are shown. The pages have enough around them for the model to cut."""

import json
import re

import pytest

from cavebrowse.engine.html import to_markdown
from cavebrowse.engine.html.content import features, model, selection
from cavebrowse.engine.html.content.outline import Outline
from cavebrowse.engine.html.parsing import parse

TOPICS = ["harbour", "ferry", "lighthouse", "market", "railway", "bridge", "orchard", "library"]
PARAGRAPHS = [
    f"The council spent the whole of its evening on the {topic}, and residents who had waited "
    f"for years to speak about the {topic} said that they went home with more questions than ever."
    for topic in TOPICS
]
OPEN_GRAPH = '<meta property="og:type" content="article">'
ARTICLE = '<script type=application/ld+json>{"@type":"NewsArticle"}</script>'
PRODUCT = '<script type=application/ld+json>{"@type":"Product"}</script>'
SMALL_PRINT = "Copyright 2024 Example Media. All rights reserved. Use of this site is subject to our terms of use and privacy policy."


def links(label):
    return "".join(f"<li><a href=/{topic}>{label} {topic}</a></li>" for topic in TOPICS)


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def site(main, head=""):
    teasers = "".join(
        f"<div class=teaser><a href=/{t}>Ten things about the {t}</a><p>You will not believe what they found when they looked into the {t} last week, and…</p></div>"
        for t in TOPICS
    )
    return f"""<!doctype html><html><head><title>Example</title>{head}</head><body>
        <header><nav><ul>{links("Section")}</ul></nav></header><main>{main}</main>
        <aside class="sidebar related"><h3>Most popular</h3>{teasers}</aside>
        <footer><ul>{links("About")}</ul><p>{SMALL_PRINT}</p></footer></body></html>"""


def story(middle="", end=""):
    text = paragraphs(PARAGRAPHS[:4]) + middle + paragraphs(PARAGRAPHS[4:]) + end
    return f"<article><h1>A long evening</h1><div class=entry-content>{text}</div></article>"


@pytest.fixture(params=["trained", "doubting"])
def shown(request, monkeypatch):
    """A promise holds with the trained model, and with one that wants only the known paragraphs."""

    def doubting(self, outline, metadata):
        return [0.99 if block.text in PARAGRAPHS else 0.01 for block in outline.blocks]

    if request.param == "doubting":
        monkeypatch.setattr(model.Model, "chances", doubting)

    def convert(main, head=ARTICLE):
        markdown = to_markdown(site(main, head))
        assert "Ten things" not in markdown and SMALL_PRINT not in markdown
        return markdown

    return convert


@pytest.mark.parametrize("head", [ARTICLE, OPEN_GRAPH, ""])
def test_what_surrounds_an_article_goes_and_is_counted(head):
    share = "<div class=share-buttons><a href=/f>Share on a network</a></div>"
    markdown = to_markdown(site(story(end=share), head))
    assert markdown.split("\n\n") == ["# A long evening", *PARAGRAPHS, "(35 lines omitted)"]


@pytest.mark.parametrize(
    "box",
    [
        "<aside class=warning>Never run it twice</aside>",
        "<aside><p><b>Warning:</b> Never run it twice</p></aside>",
        "<aside><h4>Caution</h4><p>Never run it twice</p></aside>",
        "<aside><p>Achtung! Never run it twice.</p></aside>",
        "<div role=alert>Never run it twice</div>",
    ],
)
def test_a_warning_stays(shown, box):
    assert "Never run it twice" in shown(story(box))


def test_a_warning_stays_outside_the_body_too(shown):
    assert "Recalled" in shown(story() + "<aside class=callout-danger>Recalled</aside>")


@pytest.mark.parametrize("name", ["social", "share", "social-care", "market-share", "file-sharing"])
def test_a_section_is_not_dropped_for_its_class(shown, name):
    text = "Spending on care rose by a tenth, which is more than any other part of the budget did."
    markdown = shown(story(end=f"<section class={name}><h2>Care</h2><p>{text}</p></section>"))
    assert f"## Care\n\n{text}" in markdown


@pytest.mark.parametrize(
    "markup",
    [
        "<ul>{}</ul>",
        "<p>The papers:</p><ul>{}</ul>",
        "<h2>Papers</h2><ul>{}</ul>",
        "<section><h2>Papers</h2><ul>{}</ul></section>",
    ],
)
@pytest.mark.parametrize("place", ["middle", "end"])
def test_a_list_of_links_in_the_body_stays(shown, markup, place):
    markdown = shown(story(**{place: markup.format(links("Report on the"))}))
    assert "\n".join(f"- Report on the {topic}" for topic in TOPICS) in markdown


REPLIES = [
    *(
        f"Have you tried the {t} instead? It worked for us when we had the same trouble last spring."
        for t in TOPICS
    ),
    "That fixed it",
]


@pytest.mark.parametrize("name", ["comment", "reply", "answer", "post"])
def test_a_thread_that_calls_itself_an_article_keeps_every_reply_and_its_author(shown, name):
    def post(tag, kind, author, texts):
        return f"<{tag} class={kind}><div class=author><a href=/u>{author}</a></div><div class=text>{paragraphs(texts)}</div><a href=/r>Quote</a></{tag}>"

    opening = post("div" if name == "post" else "article", "post", "asker", PARAGRAPHS[:2])
    replies = "".join(post("div", name, f"user{n}", [text]) for n, text in enumerate(REPLIES))
    markdown = shown(f"<h1>No way across</h1>{opening}{replies}", OPEN_GRAPH)
    assert all(f"user{n}\n\n{text}" in markdown for n, text in enumerate(REPLIES))


def test_comments_under_an_article_go(shown):
    comments = "".join(f"<li class=comment><b>user</b><p>{text}</p></li>" for text in REPLIES)
    assert REPLIES[0] not in shown(
        f"{story()}<div id=comments><h2>9 comments</h2><ol>{comments}</ol></div>"
    )


@pytest.mark.parametrize("head", [PRODUCT, ""])
def test_a_product_keeps_its_price_stock_and_specifications(shown, head):
    markdown = shown(
        f"""<div><h1>Kettle</h1><div><s>€59</s> €49</div><div>Out of stock</div></div>
        <div>{paragraphs(PARAGRAPHS)}</div>
        <div class=tab-pane style="display:none"><dl><dt>Power<dd>2200 W</dl></div>
        <div><h2>Specifications</h2><ul><li>1.7 litres<li>Steel</ul></div>
        <table><tr><td>Weight<td>1.1 kg</table>""",
        head,
    )
    facts = [
        "~~€59~~ €49",
        "Out of stock",
        "Power\n\n2200 W",
        "- 1.7 litres",
        "| Weight | 1.1 kg |",
    ]
    assert [fact for fact in facts if fact not in markdown] == []


def test_each_price_in_a_collection_keeps_its_name(shown):
    cards = "".join(
        f"<a class=card href=/p><div>Model {topic}</div><div><div>From</div><div>${n}9.00</div></div></a>"
        for n, topic in enumerate(TOPICS)
    )
    markdown = shown(f"<h1>Models</h1>{paragraphs(PARAGRAPHS)}<div>{cards}</div>", "")
    assert re.findall(r"Model (\w+)\s+(?:From\s+)?\$(\d)9", markdown) == [
        (topic, str(n)) for n, topic in enumerate(TOPICS)
    ]


def test_a_business_keeps_its_address(shown):
    address = "<div><p>12 Quay Street</p><p>Call 202-555-0142</p></div>"
    assert "12 Quay Street\n\nCall 202-555-0142" in shown(story() + address, "")


def test_a_page_past_the_limit_loses_only_its_menus(monkeypatch):
    monkeypatch.setattr(selection, "MAX_BLOCKS", 10)
    markdown = to_markdown(site(story(), ARTICLE))
    assert SMALL_PRINT in markdown and "Section ferry" not in markdown


def test_a_query_finds_what_was_left_out(cli):
    html = site(story(), ARTICLE).encode()
    result = cli.run("compress", stdin=html)
    assert SMALL_PRINT not in result.out
    handle = json.loads(result.err)["recovery_handle"]
    assert SMALL_PRINT in cli.run("retrieve", handle, "copyright").out
    assert SMALL_PRINT in cli.run("compress", "--query", "copyright", stdin=html).out
    assert SMALL_PRINT not in cli.run("compress", "--query", "zeppelin", stdin=html).out


def test_the_weights_were_trained_on_these_features():
    metadata, blocks = parse(site(story()))
    outline, trained = Outline(blocks), model.trained()
    zeros = [0.0] * len(blocks)
    first = [
        *features.layout(outline, metadata),
        *features.hints(outline, dict.fromkeys(trained.terms, zeros)),
    ]
    assert trained.first.features == first
    assert trained.second.features == [*first, *features.context(outline, zeros)]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<div>$</div><div class=price-value>149.95</div>", "$\n\n149.95"),
        ("<article><footer>CHF 149</footer></article>", "CHF 149"),
        ("<div class=old-price>$199</div><div>$149</div>", "~~$199~~\n\n$149"),
    ],
)
def test_a_price_stays_however_it_is_marked_up(shown, markup, text):
    assert text in shown(f"<h1>Kettle</h1>{paragraphs(PARAGRAPHS)}<div>{markup}</div>", PRODUCT)


def test_a_cookie_dialog_is_no_alert(shown):
    text = "We and our partners use cookies to measure how you use the site. " * 6
    assert "partners" not in shown(
        story() + f"<div role=alertdialog><p>{text}</p><button>Accept</button></div>"
    )


def test_a_page_with_no_body_keeps_all_of_its_main_part():
    tiles = "".join(
        f"<div class=tile><div>Queue {t}</div><div>{n}7</div></div>" for n, t in enumerate(TOPICS)
    )
    markdown = to_markdown(site(f"<h1>Operations</h1>{tiles}"))
    assert all(f"Queue {t}\n\n{n}7" in markdown for n, t in enumerate(TOPICS))
    assert "Section ferry" not in markdown
