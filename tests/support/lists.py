"""Lists of known rows, served in the ways that sites serve them."""

import json
from urllib.parse import parse_qs, urlsplit

HEAD = "<thead><tr><th>Code<th>Amount<th></thead>"


def records(count):
    return [[f"R-{n:05}", f"${n * 1.5:,.2f}"] for n in range(count)]


def table(rows):
    body = "".join(
        f"<tr><td>{code}<td>{amount}<td><button>Delete</button>" for code, amount in rows
    )
    return f"<table>{HEAD}<tbody>{body}</table>"


def paged(site, rows, pager, size=10, fails=None):
    """`pager(page, last)` gives the HTML below the table. `fails(page)` may give a status and headers."""

    def answer(handler):
        page = int(parse_qs(urlsplit(handler.path).query).get("n", ["1"])[0])
        if failure := fails and fails(page):
            return handler.reply("<h1>Sorry</h1>", failure[0], **failure[1])
        shown = rows[(page - 1) * size : page * size]
        return handler.reply(
            f"<!doctype html><main>{table(shown)}{pager(page, -(-len(rows) // size))}</main>"
        )

    return site.route(f"/list{len(site.routes)}", answer)


def fed(site, rows, trigger, size=20):
    """Cards that are fetched in batches. `trigger` is HTML that calls more()."""

    def batch(handler):
        start = int(urlsplit(handler.path).query)
        handler.reply(json.dumps(rows[start : start + size]))

    site.route("/batch", batch)
    return site.page(f"""<div id=cards></div>{trigger}<script>let busy = false;
    async function more() {{
      if (busy) return;
      busy = true;
      const rows = await (await fetch('/batch?' + cards.children.length)).json();
      cards.insertAdjacentHTML('beforeend', rows.map(([code, amount]) =>
        `<div style="height:90px"><h3>${{code}}</h3><p>${{amount}}</p><button>Buy</button></div>`).join(''));
      if (rows.length < {size}) document.querySelector('body > button')?.remove();
      busy = false;
    }}
    more()</script>""")


def virtual(count, columns, numbered=True):
    """A grid that draws only what is in view, in recycled rows, with its first column pinned."""
    return f"""<div role=grid {f"aria-rowcount={count + 1} aria-colcount={columns}" if numbered else ""}>
    <div id=pane style="width:400px;height:300px;overflow:auto;position:relative">
    <div id=all style="width:{columns * 150}px;height:{count * 30 + 30}px"></div></div></div><script>
    const cell = (r, c) => `<div role=${{r ? 'gridcell' : 'columnheader'}} {"aria-colindex=${c + 1}" if numbered else ""}
      style="position:absolute;left:${{c * 150}}px">${{r ? `r${{r}}c${{c}}` : `C${{c}}`}}</div>`;
    const row = (r, cs) => `<div role=row {"aria-rowindex=${r + 1}" if numbered else ""}
      style="position:absolute;height:30px;top:${{r * 30}}px">${{cs.map(c => cell(r, c)).join('')}}</div>`;
    const range = (from, n, most) => Array.from({{length: n}}, (_, at) => from + at).filter(at => at < most);
    (pane.onscroll = () => {{
      const cs = range(1 + Math.floor(pane.scrollLeft / 150), 3, {columns});
      const rs = [0, ...range(1 + Math.floor(pane.scrollTop / 30), 12, {count + 1}).sort((a, b) => a % 12 - b % 12)];
      all.innerHTML = rs.map(r => {"row(r, [0]) + row(r, cs)" if numbered else "row(r, [0, ...cs])"}).join('');
    }})()</script>"""


def unnumbered(rows, kind):
    """A virtual table whose rows have no numbers.

    "guessed" keeps its rows and "redrawn" makes them anew, and both misjudge the room above them.
    "late" first draws stand-ins, and "leaping" skips some rows.
    """
    return f"""<div id=pane style="height:300px;overflow:auto;overflow-anchor:none">
    <div id=room style="box-sizing:border-box;height:{len(rows) * 30}px"><table cellspacing=0><tbody id=drawn></table></div></div>
    <script>const rows = {json.dumps(rows)}, kind = '{kind}', made = [];
    const make = cells => Object.assign(document.createElement('tr'), {{style: 'height:30px', innerHTML: '<td>' + cells.join('<td>')}});
    let timer;
    function draw(waits) {{
      let first = Math.floor(pane.scrollTop / 30);
      if (kind === 'leaping' && first) first = Math.max(first, 30);
      const error = kind === 'guessed' || kind === 'redrawn' ? (first > 15 && first < 40) * 70 : 0;
      room.style.paddingTop = first * 30 - error + 'px';
      drawn.replaceChildren(...rows.slice(first, first + 15).map((cells, at) =>
        waits ? make(['Loading', '']) : kind === 'guessed' ? made[first + at] ??= make(cells) : make(cells)));
      clearTimeout(timer);
      if (waits) timer = setTimeout(draw, 150);
    }}
    pane.onscroll = () => draw(kind === 'late');
    draw()</script>"""
