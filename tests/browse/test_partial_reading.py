"""A change to a large page is read alone where that is safe, and is never missed."""

from unittest.mock import patch

import pytest

from browse.capture import reader
from tests.browse.test_kept_view import assert_fresh, in_a_tab, text_of

SECTIONS = "".join(
    f"<section><h2>Part {n}</h2><p>Words <a href=/{n}>on {n}</a><p>More <b>of it</b></section>"
    for n in range(120)
)


def page(start="", end="", style=""):
    return f"<!doctype html><style>{style}</style>{start}<main>{SECTIONS}</main>{end}"


def after_a_change(shared_cli, site, html, change):
    """The look that follows it, which has been compared with a fresh one."""
    looks = []

    async def work(tab, camera):
        before = text_of(await camera.look(tab))
        done = await tab.session.call("Runtime.evaluate", expression=change)
        assert "exceptionDetails" not in done
        await tab.frames.main.run("paint")
        looks.append(look := await camera.look(tab))
        assert text_of(look) != before
        await assert_fresh(tab, look, change)

    in_a_tab(shared_cli, site.page(html), work)
    return looks[0]


NEAR = {
    "a line": (page("<p id=a>One"), "a.append(' more')"),
    "a class of the body": (
        page(end="<p class=tip>Tip", style=".tip { display: none } .help .tip { display: block }"),
        "document.body.className = 'help'",
    ),
    "a new rule": (
        page(end="<p class=tip>Tip"),
        "document.styleSheets[0].insertRule('.tip { display: none }')",
    ),
    "a far sibling's state": (
        page("<input type=checkbox id=a>", "<p class=tip>Tip", ":checked ~ .tip { display: none }"),
        "a.checked = true",
    ),
    "generated text": (
        page("<p id=a>One", style="p.done::after { content: ' (done)' }"),
        "a.className = 'done'",
    ),
    "a list's kind of number": (page("<ul id=a><li>One</ul>"), "a.style.listStyle = 'decimal'"),
    "a bulleted item": (page("<ul id=a><li>One</ul>"), "a.innerHTML += '<li>Two'"),
    "a far label that goes": (
        page("<div role=region aria-labelledby=a><p>One<p>Two</div>", "<p id=a>Title"),
        "a.remove()",
    ),
    "the space before it": (
        page("<p style='width:70px'>Words on <span id=a hidden>something</span>"),
        "a.hidden = false",
    ),
    "the fragment": (page(end="<p id=a>Tip", style=":target { display: none }"), "location = '#a'"),
    "what is pushed out of a frame": (
        page("<div style='height:80px;overflow:hidden'><div id=a></div><p>One</div>"),
        "a.style.height = '200px'",
    ),
    "an element from another frame": (
        page("<p id=a>One <iframe srcdoc='<button>Moved</button>'></iframe>"),
        "a.append(frames[0].document.body.firstChild)",
    ),
    "a muted box that is also mixed": (
        page("<p aria-hidden=true><input type=checkbox id=a aria-label=All>"),
        "a.checked = a.indeterminate = true",
    ),
    "a component": (
        page("<p id=a><template shadowrootmode=open><b>In</b></template>"),
        "a.shadowRoot.append('side')",
    ),
}
FAR = {
    "the first cross beside far ticks": (
        page(
            "<p><i class=icon-check></i> One",
            "<p><i id=a class=icon-check></i> Two",
            "i { display: inline-block; width: 12px; height: 12px }",
        ),
        "a.className = 'icon-cross'",
    ),
    "numbers": (page(f"<ol id=a>{'<li>Item <b>x</b>' * 150}</ol>"), "a.firstChild.remove()"),
    "counters": (
        page(
            style="main { counter-reset: n } h2 { counter-increment: n } h2::before { content: counter(n) }"
        ),
        "document.querySelector('section').hidden = true",
    ),
    "an inherited style": (page(), "document.body.style.textTransform = 'uppercase'"),
    "what does not move with its siblings": (
        page("<p id=a>", "<div><a href=/ style='position:absolute;top:-40px'>Skip</a>End</div>"),
        "a.style.height = '300px', a.append('Banner')",
    ),
    "a form that hides its own properties": (
        page("<form id=a><input name=attributes><input name=matches></form>"),
        "a.append('Sent')",
    ),
}


@pytest.mark.parametrize("case", NEAR)
def test_a_near_change_takes_no_snapshot_and_little_rebuilding(shared_cli, site, case):
    look = after_a_change(shared_cli, site, *NEAR[case])
    assert look.readings[0].revision
    assert len([*look.page.line_loan.own()]) < look.page.lines.size / 10


@pytest.mark.parametrize("case", FAR)
def test_a_change_that_reaches_further_than_it_seems(shared_cli, site, case):
    after_a_change(shared_cli, site, *FAR[case])


def test_a_frame_that_changes_while_the_page_is_read(shared_cli, site):
    async def work(tab, camera):
        ask_tree = reader._ask_tree

        def and_then_change(frame):
            asked = ask_tree(frame)
            if frame.parent is None:
                tab.session.send("Runtime.evaluate", expression="frames[0].a.style.opacity = 0")
            return asked

        with patch.object(reader, "_ask_tree", and_then_change):
            assert "Framed" in text_of(await camera.look(tab))
        await assert_fresh(tab, await camera.look(tab), "the frame")

    in_a_tab(
        shared_cli,
        site.page(page(f"<iframe srcdoc='<p id=a>Framed</p>{SECTIONS}'></iframe>")),
        work,
    )
