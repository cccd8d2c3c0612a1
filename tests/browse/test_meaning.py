"""Names come from a control's own row, and what looks mean survives as text."""

import pytest

BOX = "<input type=checkbox>"
ROWS = {
    "blocks in rows": f"<div><div>Mail</div><div>{BOX}</div></div><div><div>Calls</div><div>{BOX}</div></div>",
    "a run of blocks": f"<div>Mail</div><div>{BOX}</div><div>Calls</div><div>{BOX}</div>",
    "a grid between other text": "<div style='display:grid;grid-template-columns:1fr 1fr'>"
    f"<div>Mail</div><div>{BOX}</div><div>Calls</div><div>{BOX}</div><div>Saved at once</div></div>",
    "lines": f"Choose<br>Mail {BOX}<br>Calls {BOX}<br>Done",
    "lines with the box first": f"Choose<br>{BOX} Mail<br>{BOX} Calls<br>Done",
    "one line": f"{BOX} Mail {BOX} Calls",
    "one line with the words first": f"Mail {BOX} Calls {BOX}",
    "table rows": f"<table><tr><td>Mail<td>{BOX}<tr><td>Calls<td>{BOX}</table>",
    "titles with descriptions": "".join(
        f"<div><div><h4>{title}</h4><p>Once a day</div><div><span>{BOX}</span></div></div>"
        for title in ("Mail", "Calls")
    ),
}


@pytest.mark.parametrize("kind", ROWS)
def test_a_box_takes_the_label_of_its_own_row(browser, kind):
    browser.open(ROWS[kind])
    browser.act('checkbox "Calls"', "check")
    assert (
        browser("eval", "[...document.querySelectorAll('input')].map(e => e.checked)")
        == "[false,true]\n"
    )


@pytest.mark.parametrize(
    "price",
    [
        "$8<sup>49</sup>",
        "$8 <sup>49</sup>",
        "<sup>$</sup>8<sup>49</sup>",
        "$8<span style=position:relative;top:-.4em>49</span>",
        "$8<small style=font-size:.6em>49</small>",
        "$8<span style=display:inline-block;transform:translateY(-30%)>49</span>",
        "<span style=display:flex;align-items:flex-start><i>$</i><b>8</b> <i style=font-size:.5em>49</i></span>",
        "<span style=float:left>$8</span><span style=float:left;font-size:.5em>49</span>",
        "<a href=/>$8<span style=vertical-align:super>49</span></a>",
        "<label><input type=radio>$8<sup>49</sup></label>",
    ],
)
def test_raised_cents(browser, price):
    (line,) = browser.lines(f"<div style=font-size:28px>{price}</div>")
    assert line in ("$8.49", '[1] link "$8.49"', '[1] radio "$8.49"')


def table(yes, no):
    return f"<table><tr><th>Host<th>Up<tr><td>alder<td>{yes}<tr><td>birch<td>{no}</table>"


def svg(inside, more=""):
    return f"<svg width=16 height=16 viewBox='0 0 24 24' {more}>{inside}</svg>"


STYLE = """<meta charset=utf-8><style>i {display:inline-block;width:16px;height:16px}
.fa::before {content:'\\f00c'} .lig {font-family:'Material Symbols Outlined'}</style>"""
ICONS = {
    "strokes": (
        svg("<polyline points='20 6 9 17 4 12'/>"),
        svg("<path d='M18 6 6 18'/><path d='m6 6 12 12'/>"),
        "cross",
    ),
    "outlines": (
        svg("<path d='M4 13l1.5-1.5 4 4L19 6l1.5 1.5-11 11z'/>"),
        svg("<path d='M5 6l1-1 6 6 6-6 1 1-6 6 6 6-1 1-6-6-6 6-1-1 6-6z'/>"),
        "cross",
    ),
    "sprites": (svg("<use href=#icon-check />"), svg("<use href=#icon-x />"), "cross"),
    "a font": (
        "<i class='fa fa-check'></i>",
        "<i class='fa fa-times' aria-hidden=true></i>",
        "cross",
    ),
    "ligatures": (
        "<span class=lig>check</span>",
        "<span class=lig aria-hidden=true>close</span>",
        "close",
    ),
    "masks": ("<i class=check style=mask:url(a.svg)></i>", "<i class=failed></i>", "failed"),
    "backgrounds": (
        "<i style=background:url(/check.png)></i>",
        "<i style=background:url(/ban.png)></i>",
        "ban",
    ),
    "titles": (
        svg("<title>check</title>", "aria-hidden=true"),
        "<i title=Down aria-hidden=true></i>",
        "Down",
    ),
}


@pytest.mark.parametrize("kind", ICONS)
def test_a_cell_that_is_only_an_icon(browser, kind):
    yes, no, word = ICONS[kind]
    assert browser.lines(STYLE + table(yes, no))[2:] == [
        ' alder | img "check"',
        f' birch | img "{word}"',
    ]


def test_icons_without_a_word_are_counted(browser):
    dot = svg("<circle r=9 />")
    assert "(2 icons only in a screenshot; " in browser.open(table(dot, dot))


VIEWS = {
    "ticks beside crosses": (
        "<ul><li><i class='fa fa-check'></i> Mail<li><i class='fa fa-xmark'></i> Calls</ul>",
        ['img "check" Mail', 'img "cross" Calls'],
    ),
    "ticks as bullets": ("<ul><li><i class='fa fa-check'></i> Mail</ul>", ["Mail"]),
    "icon words": (
        """<p><button><span class=material-icons>add</span> Add Money</button>
        <p><button><span class=lig>delete</span></button><p><b class=lig>info</b> Note
        <p><span onclick=''><b class=lig>edit</b> Rename</span><p><b class=lig onclick=''>more_vert</b>
        <p><a href=/>Save <b style="font-family:monospace;letter-spacing:-4px">done</b></a> <code>add</code>""",
        [
            *('[1] button "Add Money" [2] button "delete"', "Note", '[3] clickable "Rename"'),
            *('[4] clickable "more_vert"', '[5] link "Save" add'),
        ],
    ),
    "icon buttons": (
        f"""<p><button>{svg("<path d='M6 6l12 12M6 18L18 6'/>")}</button><p><i class=pin onclick=''></i>""",
        ['[1] button "cross"', '[2] clickable "pin"'],
    ),
    "a pane does not borrow a name": (
        "<div style=height:40px;overflow:auto><button aria-label='close modal'></button><p style=height:99px>A</div>",
        ['[1] scrollable ""', ' [2] button "close modal"', " A"],
    ),
    "fields before their words": (
        "<div><input> Name</div><div><input> Town</div><div><div>Sum</div><div><input> EUR</div></div>",
        ['[1] textbox "Name"', '[2] textbox "Town"', '[3] textbox "Sum" EUR'],
    ),
    "struck controls": (
        """<p><input type=radio id=m><label for=m><s>M</s></label>
        <p><button style="text-decoration:underline line-through">L</button>
        <p><del><a href=/>XL</a></del><p><label><input type=radio>S <s>40</s> 32</label>
        <p style=text-decoration:line-through>Task <button>Delete</button>""",
        [
            *('[1] radio "M" {struck}', '[2] button "L" {struck} [3] link "XL" {struck}'),
            *('[4] radio "S ~~40~~ 32"', '~~Task~~ [5] button "Delete"'),
        ],
    ),
    "a status within other words": (
        """<p><b aria-hidden=true>Paid</b> <a href=/>Mark as paid</a><p><img alt=Paid> Unpaid since May
        <p>Paid <input type=checkbox aria-label='Not paid'>""",
        [
            'Paid [1] link "Mark as paid"',
            'img "Paid" Unpaid since May',
            'Paid [2] checkbox "Not paid"',
        ],
    ),
    "numbers that are no prices": (
        "<p>10<sup>12</sup><p>10<span style=vertical-align:super>12</span><p><b>$1</b>20",
        ["10^12", "10^12", "$120"],
    ),
    "headers without text": (
        f"""<table><tr><th aria-label=Host><th><span aria-hidden=true>Age</span><th title=Up>{svg("")}
        <th aria-label=Load><span aria-hidden=true>Load</span><tr><td>a<td>1<td>y<td>2</table>""",
        ["table", ' Host | Age | img "Up" | Load', " a | 1 | y | 2"],
    ),
}


@pytest.mark.parametrize("kind", VIEWS)
def test_the_view(browser, kind):
    html, lines = VIEWS[kind]
    assert browser.lines(STYLE + html) == lines


ITEMS = "".join(f"<div style=height:20px>Item {n}</div>" for n in range(10))


@pytest.mark.parametrize(
    ("html", "note"),
    [
        (
            "<div role=grid aria-rowcount=500 aria-colcount=9><p role=row><b role=gridcell>Oak</div>",
            "499 rows not drawn; 8 columns not drawn",
        ),
        (
            f"<div style=height:100px;overflow:auto><div style=height:2000px>{ITEMS}</div></div>",
            "about 90 rows not drawn",
        ),
        (
            f"<div style=height:100px;overflow:auto>{ITEMS}<div style=height:1800px></div></div>",
            "about 90 rows not drawn",
        ),
        ("<embed src=/traps/gone.pdf>", "PDF text not read"),
    ],
)
def test_what_is_not_drawn_is_told(browser, html, note):
    assert f"({note}; " in browser.open(html)
    assert f"(no match in what is shown; {note}; " in browser("snapshot", "--query", "zebra")


def test_a_pane_that_has_all_its_rows_says_nothing(browser):
    assert "not drawn" not in browser.open(f"<div style=height:50px;overflow:auto>{ITEMS}</div>")


def test_a_full_screenshot_says_what_a_pane_keeps_from_it(browser, tmp_path):
    browser.open(
        "<body style=margin:0><div style=height:100vh;overflow:auto><div style=height:500vh>A"
    )
    assert "of a pane that scrolls" in browser(
        "screenshot", "--full", "--output", tmp_path / "a.png"
    )
