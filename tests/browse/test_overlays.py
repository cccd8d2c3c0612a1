import pytest

DIM = "position:fixed;inset:0;background:rgba(0,0,0,.4)"
BOX = "position:fixed;top:90px;left:90px;width:400px;height:200px;background:#fff"
FORM = "<h3>New label</h3><input aria-label=Name><button onclick=\"report('front')\">Save</button>"
LAYOUTS = {
    "inside its backdrop": f"<div style='{DIM}'><div style=background:#fff>{FORM}</div></div>",
    "beside its backdrop": f"<div style='{DIM}'></div><div style='{BOX}'>{FORM}</div>",
    "with a role": f"<div style='{DIM}'><div role=dialog aria-label='New label'>{FORM}</div></div>",
}


def page(overlay):
    return f"""<button onclick="o.hidden = false">Open</button>
    <button onclick="report('behind')">Save</button><div id=o hidden>{overlay}</div>"""


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_overlay_is_a_dialog_and_a_name_means_what_is_in_it(browser, site, layout):
    browser("snapshot", site.page(page(LAYOUTS[layout])))
    assert browser("act", '"Open"', "click").count('dialog "New label"') == 1
    assert "Open" not in browser("snapshot", "--under", "dialog")
    browser("act", 'button "Save"', "click")
    assert site.reported(1) == ["front"]


def test_a_floating_form_is_a_dialog_that_leaves_the_page_in_reach(browser, site):
    browser("snapshot", site.page(page(f"<div style='{BOX}'>{FORM}</div>")))
    assert 'dialog "New label"' in browser("act", '"Open"', "click")
    refusal = browser.run("act", 'button "Save"', "click")
    assert refusal.status == 1 and "matches 2" in refusal.err, refusal


@pytest.mark.parametrize("style", ["inset:0", "inset:0;background:#fff", "inset:0 70% 0 0"])
def test_an_applications_frame_or_side_pane_is_none(browser, site, style):
    assert "dialog" not in browser(
        "snapshot", site.page(f"<div style='position:fixed;{style}'>{FORM}</div>")
    )


def test_a_card_is_named_by_its_words_and_not_its_emoji(browser, site):
    card = "<div onclick=0 style=cursor:pointer><div>📄</div><div>Invoices</div><div>12 open</div></div>"
    assert 'clickable "Invoices"' in browser("snapshot", site.page(card))


def asking(*buttons):
    row = "".join(f"<button onclick=\"report('{name}')\">{name}</button>" for name in buttons)
    return f"<div style='{DIM}'><button aria-label=Close>×</button><p>Remove key A?<p>{row}</div>"


@pytest.mark.parametrize(
    ("buttons", "action", "clicked"),
    [
        (["Cancel", "Remove passkey"], "accept", "Remove passkey"),
        (["Löschen", "Abbrechen"], "dismiss", "Abbrechen"),
        (["Remove", "Save"], "accept", "Save"),
    ],
)
def test_accept_and_dismiss_answer_a_dialog_that_the_page_draws(
    browser, site, buttons, action, clicked
):
    browser.open(asking(*buttons))
    assert "Remove key A?" in browser.act(action)
    assert site.reported(1) == [clicked]


@pytest.mark.parametrize("buttons", [["Cancel", "Remove one", "Remove all"], ["Close", "Delete"]])
def test_accept_does_not_guess(browser, site, buttons):
    browser.open(asking(*buttons))
    assert "not clear" in browser.refused("accept")
    assert not site.reports


def test_a_closed_dropdown_lists_its_options_and_a_plain_button_is_none(browser, site):
    view = browser.open("""<div><div onclick="m.hidden = !m.hidden">Small</div>
    <div id=m hidden><div>Small</div><div>Large</div></div></div>
    <div><div onclick=0>Question</div><div hidden><p>An answer<p>More of it</div></div>
    <p>Status <button onclick="report('gone')">Delete</button>""")
    assert 'clickable "Small" options ["Small","Large"]' in view and "An answer" not in view
    browser.refused("Status", "select", "Paid")
    assert not site.reports
