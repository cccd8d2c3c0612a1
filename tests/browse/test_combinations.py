"""Hard pages in combination: each action hits what was shown, or is refused."""

import re

import pytest

from tests.support.cli import uid

TALL = "<div style='height:1500px'></div>"
GO = "aria-label=Go onclick=report(1)"
CARD = "<p draggable=true ondragstart=\"event.dataTransfer.setData('text', 'x')\">Card</p>"


def shadowed(html):
    return f"<div><template shadowrootmode=open>{html}</template></div>"


AWKWARD = {
    "area": "<img usemap=#m width=200 height=99 src='data:image/svg+xml,<svg xmlns=\""
    f"http://www.w3.org/2000/svg\"/>'><map name=m><area coords=150,0,200,30 href=# {GO}></map>",
    "ring": f"<svg><circle cx=70 cy=70 r=60 fill=none stroke=red stroke-width=6 role=button {GO} />",
    "not yet drawn": f"{TALL * 3}<div style=content-visibility:auto><button {GO}></button></div>",
    "frozen column": "<div style='width:200px;overflow:auto;display:flex'>"
    "<b style='position:sticky;left:0;flex:0 0 130px'></b>"
    f"<button style='margin:0 900px' {GO}>x</button><i>end</i></div>",
    "woken by hover": "<style>li:not(:hover) button { pointer-events: none }</style>"
    f"<li>Row <button {GO}>x</button>",
    "pulsing": "<style>@keyframes p { to { scale: 1.1 } }</style>"
    f"<button style='animation:p 1s infinite alternate' {GO}>x</button>",
    "stretched": "<style>a::after { content: ''; position: absolute; inset: 0 }</style>"
    f"<div style='position:relative;height:90px'><a href=# {GO}></a></div>",
    "enabled again": f"<div aria-disabled=true><button aria-disabled=false {GO}>x</button></div>",
    "modal in inert": f"<div inert><dialog id=d><button {GO}>x</button></dialog></div>"
    "<script>d.showModal()</script>",
    "bare label": "<label onclick=report(1)>Go</label>",
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_an_awkward_control_is_offered_and_clicked(browser, site, kind):
    browser.open(AWKWARD[kind])
    role = {"area": "link", "stretched": "link", "bare label": "clickable"}.get(kind, "button")
    browser.act(f'{role} "Go"', "click")
    assert site.reported(1) == ["1"]


@pytest.mark.parametrize("blur", ["app.innerHTML += ''", "veil.hidden = false"])
def test_a_click_that_a_blur_takes_away_fails(browser, site, blur):
    browser.open(f"""<div id=app><button {GO}>x</button></div><input onblur="{blur}">
    <div id=veil hidden style="position:fixed;inset:0"></div>""")
    assert "got no click" in browser.refused("textbox", "focus", "--then", '"Go"', "click")
    assert not site.reports


def test_a_button_that_flees_the_release_fails(browser):
    browser.open(f"""<button {GO} onmousedown="veil.hidden = false">x</button>
    <div id=veil hidden style="position:fixed;inset:0"></div>""")
    assert "got no click" in browser.refused('"Go"', "click")


def test_a_button_pushed_away_by_the_press_fails_and_by_the_release_does_not(browser, site):
    push = "news.innerText = 'News'; news.style.height = '2000px'"
    browser.open(f'<p id=news></p><button {GO} onmousedown="{push}">x</button>')
    assert "got no click" in browser.refused('"Go"', "click")
    browser.open(f'<p id=news></p><button {GO} onmouseup="{push}">x</button>')
    assert "note" not in browser.act('"Go"', "click")
    assert site.reported(1) == ["1"]


def test_a_wrappers_veil_covers_a_field(browser):
    browser.open("<style>body::after { content: ''; position: fixed; inset: 0 }</style><input>")
    assert "covered" in browser.refused("textbox", "fill", "x")


def test_a_drag_scrolls_a_scaled_pane_to_its_goal(browser, site):
    items = "".join(f"<p style='cursor:grab;user-select:none'>Item {n}</p>" for n in range(14))
    browser.open(f"""<div style="height:150px;overflow:auto;scale:.7">{items}</div>
    <script>onpointerdown = onpointerup = event => report(event.target.innerText)</script>""")
    browser.act('"Item 1"', "drag", '"Item 9"')
    assert site.reported(2) == ["Item 1", "Item 9"]


def test_a_drag_crosses_the_middle_of_its_goal(browser, site):
    browser.open("""<style>p { height: 40px; margin: 0; cursor: grab; user-select: none }</style>
    <p>A<p>B<p>C<script>onpointerup = event => report(Math.sign(event.offsetY - 20))</script>""")
    browser.act('"A"', "drag", '"B"', "--then", '"C"', "drag", '"B"')
    assert site.reported(2) == ["1", "-1"]


def test_a_drop_that_an_overlay_takes_fails(browser):
    browser.open("""<p draggable=true ondragstart="setTimeout(() => veil.hidden = false)">Card</p>
    <div><p ondragover="return false" ondrop="this.append(' got it')">Done</div>
    <p id=veil hidden ondragover="return false" ondrop="remove()" style="position:fixed;inset:0">""")
    assert "got the drop" in browser.refused('"Card"', "drag", '"Done"')


def test_a_drag_into_a_frame_far_below(browser, site):
    bin = site.page("<p ondragover='return false' ondrop='report(1); return false'>Bin</p>")
    browser.open(f"{CARD}{TALL}<iframe src={bin}></iframe>")
    browser.act('"Card"', "drag", '"Bin"')
    assert site.reported(1) == ["1"]


def test_a_page_that_redraws_its_old_state_has_refused(browser):
    browser.open("""<div id=app></div><script>
    const draw = () => app.innerHTML = `<input type=checkbox aria-label=Box>
      <input aria-label=Text value=old><select aria-label=Pick><option>A<option>B</select>`;
    draw(); app.oninput = () => setTimeout(draw)</script>""")
    assert "the page refused it" in browser.refused('"Box"', "check")
    assert 'holds "old"' in browser.refused('"Text"', "fill", "new")
    assert 'holds "A"' in browser.refused('"Pick"', "select", "B")


def test_a_checked_row_that_moves_to_the_end_is_no_refusal(browser, site):
    view = browser.open("""<ul id=list></ul><script>
    const todo = ['Milk', 'Eggs', 'Tea'].map(name => ({name, done: false}));
    list.innerHTML = '<li><input type=checkbox aria-label=Done><span></span>'.repeat(3);
    const draw = () => todo.sort((a, b) => a.done - b.done).forEach(({name, done}, at) => {
      const [box, text] = list.children[at].children;
      [box.checked, text.innerText] = [done, name];
      box.onchange = () => { todo[at].done = box.checked; report(name); draw() };
    });
    draw()</script>""")
    browser.act(uid(view, "checkbox"), "check")
    assert site.reported(1) == ["Milk"]


def test_hidden_boxes_are_checked_through_what_draws_them(browser, site):
    browser.open(f"""<span style=position:relative onclick="firstChild.checked = true"><input
      type=checkbox aria-label=Drawn style=opacity:0><i style=position:absolute;inset:0></i></span>
    <input type=checkbox id=b style=position:absolute;top:-9999px>{TALL}<label for=b>Far</label>""")
    assert "{checked" in browser.act('checkbox "Drawn"', "check")
    assert "{checked" in browser.act('checkbox "Far"', "check")


def test_hidden_boxes_of_one_id_in_several_roots(browser):
    box = "<input type=checkbox id=b hidden {}><label for=b>{}</label>"
    lines = browser.lines(shadowed(box.format("checked", "One")) + shadowed(box.format("", "Two")))
    assert lines == ['[1] checkbox "One" {checked}', '[2] checkbox "Two"']


@pytest.mark.parametrize("on_scroll", ["draw", "() => setTimeout(draw, 60)"])
def test_a_record_is_followed_when_our_own_scrolling_moves_it(browser, site, on_scroll):
    rows = "<div style=position:absolute><span></span> <button>Drop</button></div>" * 12
    view = browser.open(f"""<div id=pane style="height:200px;overflow:auto">
    <div id=all style="height:8000px;position:relative">{rows}</div></div><script>
    const draw = () => [...all.children].forEach((row, at) => {{
      const n = Math.floor(pane.scrollTop / 40) + at;
      [row.style.top, row.firstChild.innerText] = [n * 40 + 'px', 'Part ' + n];
      row.lastChild.onclick = () => report(n);
    }});
    pane.onscroll = {on_scroll}; draw()</script>""")
    browser.act(uid(view, "button", after="Part 10"), "click")
    assert site.reported(1) == ["10"]


DELETE = "<button onclick=report(1)>Delete</button>"
FIELD_ROW = f"<div><input aria-label=Item class=x>{DELETE}</div>"
RECYCLED = {
    "fields moved up": (FIELD_ROW * 3, "value", "BCC"),
    "fields turned over": (FIELD_ROW * 3, "value", "DEF"),
    "groups": (f"<div role=group class=x>{DELETE}</div>" * 3, "ariaLabel", "BCD"),
    "buttons": (f"<div><button class=x></button>{DELETE}</div>" * 3, "innerText", "BCD"),
    "cards": (
        f"<article><b class=x></b><ul><li>Owner {DELETE}</ul></article>" * 3,
        "innerText",
        "BCD",
    ),
    "question": (
        f"<div role=dialog><p>Remove <b class=x></b>?</p>{DELETE}</div>",
        "innerText",
        "B",
    ),
    "title": (f"<h1>Invoice 1041<b class=x></b></h1><h2>Actions</h2>{DELETE}", "innerText", "7"),
}


@pytest.mark.parametrize("kind", RECYCLED)
def test_a_button_whose_record_changed_is_refused(browser, kind):
    html, key, later = RECYCLED[kind]
    show = f"document.querySelectorAll('.x').forEach((x, at) => x.{key} = {{}}[at])".format
    view = browser.open(f"{html}<script>{show(list('ABC'))}</script>")
    browser("eval", show(list(later)))
    refusal = browser.refused(uid(view, 'button "Delete"'), "click", code="cave_unknown_uid")
    assert "has changed" in refusal


@pytest.mark.parametrize(
    ("before", "after", "is_same"),
    [
        ("Refund INV-1041", "Refund INV-1042", False),
        ("Gita Tanaka", "Omar Reyes", False),
        ("INV-1041: 3 viewers", "INV-1041: 4 viewers", True),
        ("Visitors: 41", "Visitors: 42", True),
        ("Holiday budget", "Signed lease", False),
        ("Счёт за май", "Счёт за июнь", False),
    ],
)
def test_a_lone_button_is_known_by_the_text_beside_it(browser, before, after, is_same):
    view = browser.open(f"<div><p id=about>{before}</p>{DELETE}</div>")
    browser("eval", f"about.innerText = {after!r}")
    result = browser.run("act", uid(view, 'button "Delete"'), "click")
    assert (result.status, "has changed" in result.err) == ((0, False) if is_same else (1, True))


def test_a_row_of_fields_keeps_its_button_while_it_is_edited(browser, site):
    view = browser.open(FIELD_ROW.replace("class=x", "value={}").join(["", "", ""]).format(1, 2))
    browser.act(uid(view, "textbox"), "fill", "2", "--then", uid(view, "button"), "click")
    assert site.reported(1) == ["1"]


def test_a_mask_that_changes_the_meaning_fails(browser):
    browser.open(r"""<input oninput="value = value.replace(/\W/g, '')">""")
    assert 'holds "15"' in browser.refused("textbox", "fill", "1,5")
    assert 'holds "ab"' in browser.refused("textbox", "fill", "a@b")


def test_several_lines_of_rejected_keys_fail(browser):
    browser.open("<textarea onkeydown='return false'></textarea>")
    assert "rejected the keys" in browser.refused("textbox", "type", "a\nb")


def test_keys_do_not_follow_the_focus_into_another_field(browser, site):
    browser.open("<input aria-label=A onkeydown=other.focus()><input id=other oninput=report(1)>")
    assert "rejected the keys" in browser.refused('"A"', "type", "secret")
    assert not site.reports


def test_an_editors_paragraphs_are_shown_as_fill_takes_them(browser):
    (line,) = browser.lines("<div contenteditable aria-label=E><p>a<p>b<p><br><p>c<br>d</div>")
    assert line == r'[1] textbox "E" = "a\nb\n\nc\nd"'


def test_unnamed_controls_take_trailing_labels_and_the_words_of_their_class(browser):
    view = browser.open("""<p>Find a film<div><input><div>Genre</div></div><div><input>
    <div>Year</div></div><div>Weight</div><div><input> kg</div><button class=ql-bold></button>""")
    assert re.findall(r'\] \w+ "(.*?)"', view) == ["Genre", "Year", "Weight", "bold"]


def test_suggestions_do_not_open_under_a_resting_pointer(browser, site):
    browser.open("""<input autocomplete=off oninput="popup.hidden = false">
    <p id=popup hidden style="height:400px" onmouseover=report(1)>Suggestion</p>""")
    browser.act("page", "hover", "50,200", "--then", "textbox", "type", "a")
    browser.act("textbox", "type", "b")
    assert not site.reports


OPTIONS = "<li role=option>Ana<li role=option>Ana Lima</ul>"
DEAF_SELECTS = {
    "does not show it": "<div role=combobox aria-label=Owner onclick='popup.hidden = false'>"
    f"Ana Lima</div><ul id=popup role=listbox hidden onclick='hidden = true'>{OPTIONS}",
    "did not react": "<input role=combobox aria-label=Owner oninput='popup.hidden = false'>"
    f"<ul id=popup role=listbox hidden>{OPTIONS}",
    "has no option": "<div role=combobox aria-label=Owner aria-expanded=true aria-controls=own>x"
    f"</div><ul id=own role=listbox><li role=option>Bo</ul><ul role=listbox>{OPTIONS}",
}


@pytest.mark.parametrize("said", DEAF_SELECTS)
def test_a_choice_that_was_not_made_fails(browser, said):
    browser.open(DEAF_SELECTS[said])
    assert said in browser.refused('"Owner"', "select", "Ana")


def test_a_select_with_a_speck_of_an_input_and_decorated_options(browser):
    browser.open(f"""<style>li::after {{ content: ' Press to select' }}</style>
    <div onclick="popup.hidden = false"><b id=shown>Nobody</b><input role=combobox readonly
      aria-label=Owner style="width:1px;padding:0;border:0;position:absolute;left:-99px"></div>
    <ul id=popup role=listbox hidden
      onclick="hidden = true; shown.innerText = event.target.textContent">{OPTIONS}""")
    browser.act('"Owner"', "select", "Ana")
    assert browser("eval", "shown.innerText == 'Ana'").strip() == "true"


def test_panes_that_scroll_backward_or_by_script(browser):
    browser.open(f"""<div role=listbox aria-label=Grid onwheel="firstChild.innerText = 'Later'"
      ><p role=option>First</div><div role=listbox aria-label=Chat style="height:99px;overflow:auto;
      display:flex;flex-direction:column-reverse">{"<p role=option>x" * 20}</div>""")
    assert "Later" in browser.act('"Grid"', "scroll", "down")
    assert "scrolled to" in browser.act('"Chat"', "scroll", "up")
