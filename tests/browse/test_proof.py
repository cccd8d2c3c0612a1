"""Input is proved by what the application receives, however the field is built."""

import pytest

from browse.actions.sameness import is_reformatted, is_tidied
from tests.support.cli import uid

SAVE = "<p><button onclick=report(f.value)>Save</button>"
THEN_SAVE = ("--then", '"Save"', "click")


@pytest.mark.parametrize(
    ("wanted", "got"),
    [
        *[("3", "03"), ("03", "3"), ("1234.5", "$ 1,234.50"), ("1.5", "1,5"), ("-5", "−5.00")],
        *[("1234567", "1 234 567 €"), ("500", "500 kg"), ("-5", "($5.00)"), ("abc", "ABC")],
        *[("5551234567", "(555) 123-4567"), ("555.123.4567", "(555) 123-4567"), ("1430", "14:30")],
        *[("3/9/2031", "03/09/2031"), ("12345678901", "123.456.789-01"), ("ab12", "AB-12")],
        *[("4111111111111111", "4111 1111 1111 1111"), ("1,500", "1500"), ("+5", "5")],
    ],
)
def test_the_same_value_in_another_form(wanted, got):
    assert is_reformatted(wanted, got)


@pytest.mark.parametrize(
    ("wanted", "got"),
    [
        *[("500", "-500"), ("500", "−500"), ("500", "(500)"), ("500", "500-"), ("-500", "500")],
        *[("500", "-$500"), ("500", "$-500"), ("500", "5.00"), ("500", "5,00"), ("5", "0.05")],
        *[("1.5", "15"), ("1,5", "15"), ("1.5 kg", "15 kg"), ("1234", "1.234"), ("5", "5k")],
        *[("01234", "1234"), ("1.05", "1.5"), ("10.1.11.1", "10.11.1.1"), ("50", "500"), ("5", "")],
        *[("1/11/2031", "11/12/031"), ("x -5 y 2", "x 5 y 2"), ("12.50", "12"), ("5 kg", "5 g")],
        *[("500", "USD -500"), ("9007199254740993", "9007199254740992"), (".5", "5")],
    ],
)
def test_another_value(wanted, got):
    assert not is_reformatted(wanted, got)
    assert not is_tidied(wanted, got)


def test_the_language_settles_what_a_comma_means(browser):
    field = "<input lang=de aria-label={} oninput=\"value = '{}'\">"
    browser.open(field.format("A", "1.234") + field.format("B", "1,234"))
    browser.act('"A"', "fill", "1234")
    assert 'holds "1,234"' in browser.refused('"B"', "fill", "1234")


@pytest.mark.parametrize(
    "field",
    [
        "<input maxlength=6>",
        "<input oninput='value = value.slice(0, 6)'>",
        "<input oninput='setTimeout(() => value = value.slice(0, 6), 100)'>",
        "<textarea onkeydown='return value.length < 6'></textarea>",
        "<input oninput=\"value = value.replace(/\\d/, '')\">",
        "<div contenteditable onbeforeinput='return innerText.length < 6'></div>",
    ],
)
def test_typed_text_that_is_cut_fails(browser, field):
    browser.open(field)
    assert 'holds "SPRING"' in browser.refused("textbox", "type", "SPRING25")


TYPED_RIGHTLY = {
    "mask": (
        "<input aria-label=F oninput=\"value = value.replace(/^(...)(\\d)/, '$1-$2')\">",
        "5551",
    ),
    "boxes": (
        "<div oninput='event.target.nextSibling?.focus()'><input aria-label=F maxlength=1>"
        + "<input maxlength=1>" * 3
        + "</div>",
        "4071",
    ),
    "tags": (
        """<div><input aria-label=F onkeyup="if (event.key === ',') {
        insertAdjacentHTML('beforebegin', `<b>${value.slice(0, -1)}</b>`); value = '' }"></div>""",
        "oak,elm,",
    ),
    "completion": (
        """<input aria-label=F oninput="const at = value.length;
        value = 'Paris'; setSelectionRange(at, 5)">""",
        "Par",
    ),
    "date": ("<input aria-label=F type=date>", "2031-03-09"),
}


@pytest.mark.parametrize("kind", TYPED_RIGHTLY)
def test_what_typing_rightly_does_is_no_failure(browser, kind):
    html, text = TYPED_RIGHTLY[kind]
    browser.open(html)
    browser.act('"F"', "type", text)


def test_long_text_is_typed_in_order(browser):
    text = "Zoë 山 and a word. " * 15
    browser.open("<textarea id=f></textarea>")
    assert "use fill" in browser.run("act", "textbox", "type", "x" * 10_001).err
    browser.act("textbox", "type", text)
    assert browser("eval", f"f.value === '{text}'") == "true\n"


LEFT = {
    "clamped": "onblur='value = Math.min(value, 10)'",
    "clamped on change": "onchange='value = 10'",
    "dropped": "onblur=\"value = ''\"",
    "a frame later": "onblur='requestAnimationFrame(() => value = 10)'",
    "by a timer": "onblur='setTimeout(() => value = 10, 150)'",
    "sign": "onblur='value = -value'",
    "marked": "role=spinbutton onblur=\"ariaInvalid = 'true'\"",
    "rebuilt": "onblur=\"setTimeout(() => outerHTML = '<input id=f aria-label=F value=10>')\"",
}


@pytest.mark.parametrize("kind", LEFT)
def test_a_value_that_changes_on_blur_stops_the_chain_before_save(browser, site, kind):
    browser.open(f"<input id=f aria-label=F {LEFT[kind]}>{SAVE}")
    assert '"F" was left' in browser.refused('"F"', "fill", "50", *THEN_SAVE)
    browser("eval", "f.value = 'second'")
    browser.act('"Save"', "click")
    assert site.reported(1) == ["second"]


@pytest.mark.parametrize(
    "step",
    [('"G"', "fill", "x"), ("page", "press", "Tab"), ('"S"', "select", "b"), ('"C"', "check")],
)
def test_every_way_of_leaving_is_checked(browser, site, step):
    browser.open(f"""<input id=f aria-label=F {LEFT["clamped"]}><input aria-label=G>
    <select aria-label=S><option>a<option>b</select><input type=checkbox aria-label=C>{SAVE}""")
    assert "step 2 of 3" in browser.refused('"F"', "type", "50", "--then", *step, *THEN_SAVE)
    assert not site.reports


def test_the_check_lasts_into_the_next_call(browser, site):
    browser.open(f"<input id=f aria-label=F {LEFT['clamped']}>{SAVE}")
    browser.act('"F"', "fill", "50")
    assert 'holds "10"' in browser.refused('"Save"', "click")


def test_a_date_in_parts_is_watched_as_a_whole(browser, site):
    browser.open("""<div role=group onfocusout="if (+month.innerText === 2) day.innerText = 28">
    <b id=day role=spinbutton aria-label=Day contenteditable>dd</b> /
    <b id=month role=spinbutton aria-label=Month contenteditable>mm</b></div>
    <button onclick=report(day.innerText)>Save</button>""")
    day = ('"Day"', "fill", "30", "--then", '"Month"', "fill")
    browser.act(*day, "3", *THEN_SAVE)
    assert 'from "30" to "28"' in browser.refused(*day, "2", *THEN_SAVE)
    assert site.reported(1) == ["30"]


def test_limits_and_enter(browser):
    browser.open("""<input aria-label=A role=spinbutton aria-valuemax=10>
    <input aria-label=B type=number onkeydown="if (event.key === 'Enter') value = 10">""")
    assert "takes at most 10, so nothing" in browser.refused('"A"', "fill", "50")
    assert 'to "10"' in browser.refused('"B"', "fill", "50", "--then", "page", "press", "Enter")


@pytest.mark.parametrize(
    ("text", "tidied"),
    [("1234.5", "1,234.50"), ("2031-03-09", "Mar 9, 2031"), ("a.test", "https://a.test")],
)
def test_tidying_on_blur_is_a_note(browser, site, text, tidied):
    browser.open(f"<input id=f aria-label=F onblur=\"value = '{tidied}'\">{SAVE}")
    assert "as it was left" in browser.act('"F"', "fill", text, *THEN_SAVE)
    assert site.reported(1) == [tidied]


@pytest.mark.parametrize("event", ["click", "mousedown"])
def test_a_suggestion_can_still_be_picked(browser, site, event):
    browser.open(f"""<input id=f aria-label=F oninput="offer.hidden = false"
    onblur="setTimeout(() => offer.hidden = true, 300)">
    <p id=offer hidden on{event}="f.value = 'Oslo'">Oslo</p>{SAVE}""")
    browser.act('"F"', "fill", "no", "--then", '"Oslo"', "click", *THEN_SAVE)
    assert site.reported(1) == ["Oslo"]


def test_an_inline_editor_and_a_chat_box_still_work(browser, site):
    browser.open("""<button onclick="editor.hidden = false; f.focus()">Edit</button>
    <div id=editor hidden><input id=f aria-label=F onblur="setTimeout(() => editor.hidden = true, 300)">
    <button onclick=report(f.value)>Save</button></div>
    <input aria-label=Chat onkeydown="if (event.key === 'Enter') { report(value); value = '' }">""")
    browser.act('"Edit"', "click", "--then", '"F"', "fill", "new", *THEN_SAVE)
    browser.act(
        '"Chat"', "fill", "7", "--then", "page", "press", "Enter", "--then", '"Edit"', "click"
    )
    assert site.reported(2) == ["new", "7"]


SLIDER = """<div id=s role=slider aria-valuemin=0 aria-valuemax=1000 aria-valuenow={} {}
style="height:20px;width:200px"></div><script>
const set = to => s.ariaValueNow = Math.max(0, Math.min(1000, to));
s.onkeydown = ({{key}}) => {{ const by = ({})[key]; if (by) {} }}</script>"""
NOW = "set(+s.ariaValueNow + by)"
SLIDERS = {
    "mirrored": (5, "tabindex=0", "{ArrowLeft: 1, ArrowRight: -1}", NOW),
    "mirrored at its end": (0, "tabindex=0", "{ArrowLeft: 1, ArrowRight: -1}", NOW),
    "vertical": (5, "tabindex=0", "{ArrowUp: 1, ArrowDown: -1}", NOW),
    "upside down": (20, "tabindex=0", "{ArrowUp: -2, ArrowDown: 2}", NOW),
    "fractions": (9.5, "tabindex=0", "{ArrowRight: .1, ArrowLeft: -.1}", NOW),
    "far": (990, "tabindex=0", "{ArrowRight: 1, ArrowLeft: -1, PageUp: 50, PageDown: -50}", NOW),
    "late": (
        5,
        "tabindex=0",
        "{ArrowRight: 1, ArrowLeft: -1}",
        f"requestAnimationFrame(() => {NOW})",
    ),
    "no keys": (5, "onpointermove='event.buttons && set(event.offsetX >> 3)'", "{}", NOW),
}


@pytest.mark.parametrize("kind", SLIDERS)
def test_a_slider_is_moved_whichever_way_it_runs(browser, kind):
    browser.open(SLIDER.format(*SLIDERS[kind]))
    browser.act("slider", "fill", "10")
    assert float(browser("eval", "+s.ariaValueNow")) == pytest.approx(10)


def test_a_slider_that_cannot_reach_the_value_fails(browser):
    browser.open(SLIDER.format(*SLIDERS["upside down"]))
    assert "holds" in browser.refused("slider", "fill", "11")
    assert "at most 1000" in browser.refused("slider", "fill", "1001")


@pytest.mark.parametrize("event", ["change", "keyup", "mouseup", "pointerup"])
@pytest.mark.parametrize("style", ["", "direction:rtl", "writing-mode:vertical-lr"])
def test_the_application_hears_a_native_range_once(browser, site, event, style):
    browser.open(f"<input type=range value=10 style='{style}' on{event}=report(value)>")
    browser.act("slider", "fill", "55")
    assert site.reported(1) == ["55"]


REDRAWN = """<table id=jobs onclick="event.target.value && report(event.target.value)"></table><script>
const row = name => `<tr><td>${name}<td><button value=${name}><b style="pointer-events:none">Stop</b></button>`;
const draw = (...names) => jobs.innerHTML = '<tr><th>Job<th>Do' + names.map(row).join('');
draw('Alder', 'Birch');
jobs.onmousedown = () => report('press');
// The focus moves after the press's handlers and before the release, which can overtake a task.
jobs.addEventListener('focusin', () => { CHANGE }, {once: true});
</script>"""


@pytest.mark.parametrize(
    "change",
    ["draw('Alder', 'Birch')", "draw('Birch', 'Alder')", "jobs.append(jobs.firstChild)"],
)
def test_a_button_that_is_redrawn_during_the_press_gets_one_click(browser, site, change):
    view = browser.open(REDRAWN.replace("CHANGE", change))
    browser.act(uid(view, 'button "Stop"'), "click")
    assert site.reported(2) == ["press", "Alder"]


def test_another_record_in_its_place_gets_no_click(browser, site):
    view = browser.open(REDRAWN.replace("CHANGE", "draw('Cedar', 'Birch')"))
    assert "got no click" in browser.refused(uid(view, 'button "Stop"'), "click")
    assert site.reported(1) == ["press"]


SHIFTS = {
    "late": "onmouseenter='tall.hidden = false' onmouseleave='setTimeout(() => tall.hidden = true, 150)'",
    "opening": "onmouseleave='tall.hidden = false'",
    "rebuilt": "onmouseleave='tall.hidden = false; rows.innerHTML += `` '",
}


@pytest.mark.parametrize("kind", SHIFTS)
def test_hover_ends_on_its_target_when_the_layout_moves(browser, kind):
    browser.open(f"""<a href=/m {SHIFTS[kind]}>Menu</a><p id=tall hidden style=height:40px>More</p>
    <div id=rows><p><a href=/1>First</a><p><a href=/2>Second</a></div>""")
    browser.act('"Menu"', "hover", "--then", '"First"', "hover")
    assert browser("eval", "document.querySelector('a:hover').text") == '"First"\n'


def test_a_target_that_flees_the_pointer_is_refused(browser):
    browser.open("<a href=/1 onmouseenter=\"style.marginLeft = offsetLeft + 99 + 'px'\">Shy</a>")
    assert "keeps moving" in browser.refused('"Shy"', "hover")
