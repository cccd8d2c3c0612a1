"""`fill-secret` in a real browser: where a secret goes, and where it never shows."""

import io

import pyotp
import pytest
from PIL import Image

from tests.support.cli import handle
from tests.support.leaks import leaks, written_under

WORD = "marmalade"
ODD = 'Tr0ub4 "dor" &+/é\\<3'
SEED = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
FIELD = '<label>Password <input id=pw type=password oninput="report(this.value)"></label>'
DENIED = "cave_secret_denied"


@pytest.fixture(autouse=True)
def secrets(browser, site, monkeypatch):
    for name, value in {
        "WORD": WORD,
        "ODD": ODD,
        "CODE": f"otpauth://totp/a?secret={SEED}",
    }.items():
        monkeypatch.setitem(browser.cli.env, f"CAVEMAN_SECRET_{name}", value)
        monkeypatch.setitem(browser.cli.env, f"CAVEMAN_SECRET_{name}_ORIGIN", site.url())


def is_current(code):
    return pyotp.TOTP(SEED).verify(code, valid_window=1)


def test_a_login_form_names_the_secrets_that_fit(browser, site):
    offer = "secret code {one-time code,use fill-secret}\nsecret odd {use fill-secret}\nsecret word {use fill-secret}\n"
    assert offer in browser.open(FIELD)
    assert "secret " not in browser.act("Password", "fill-secret", "word")
    assert "secret " not in browser.open("<input aria-label=Search>")
    assert "secret " not in browser("snapshot", site.page(FIELD, host="localhost"))
    view = browser.open("<input aria-label=Digits autocomplete=one-time-code>")
    assert "secret code" in view and "secret word" not in view


@pytest.mark.parametrize(("name", "value"), [("word", WORD), ("odd", ODD)])
def test_it_is_hidden_wherever_the_page_repeats_it(browser, site, name, value):
    site.route(
        "/echo",
        lambda r: r.reply(
            r.rfile.read(int(r.headers["Content-Length"])), Content_Type="application/octet-stream"
        ),
    )
    browser.open(
        FIELD
        + """<p id=said style="width:3em"></p><table><tr><th>What<th>Value<tr><td>a<td id=cell><tr><td>b<td>c</table>
        <button onclick="repeat(pw.value)">Sign in</button><script>async function repeat(v) {
          const bytes = unescape(encodeURIComponent(v));
          said.innerText = [v, v.toUpperCase(), btoa(bytes), btoa('ann:' + bytes), JSON.stringify(v)].join(' and ');
          cell.innerText = document.title = v;
          pw.type = 'text';
          console.error('x'.repeat(285) + v);
          history.pushState(0, '', '/u/' + encodeURIComponent(v) + '?' + new URLSearchParams({v}));
          await fetch('/echo?v=' + encodeURIComponent(v), {method: 'POST', body: JSON.stringify({v}), headers: {Note: btoa(bytes)}});
          alert(v) }</script>"""
    )
    seen = browser.act("Password", "fill-secret", name, "--then", "Sign in", "click")
    assert site.reported(1) == [value]
    view, listing = browser("snapshot", "--full"), browser.cli.json("network", "echo")
    assert "••• and ••• and" in view
    seen += view + browser("network", "--request", listing["requests"][0]["request"])
    for words in (
        ["recover", handle(view)],
        ["recover", handle(seen)],
        ["console"],
        ["network"],
        ["tabs"],
        ["status"],
        ["rows"],
    ):
        seen += browser(*words)
    assert not leaks(seen + written_under(browser.cli.home), value, value[:7])


def test_it_can_be_neither_copied_nor_edited_into_the_open(browser):
    browser.open(
        "<input aria-label=Key oninput='said.innerText = `Got (${this.value})`'> <input aria-label=Other><p id=said>"
    )
    copying = ("Key", "press", "Control+a", "Control+c", "--then", "Other", "press", "Control+v")
    browser.act("Other", "fill", "before", "--then", "press", "Control+a", "Control+x")
    assert '"Other" = "before"' in browser.act("Key", "fill-secret", "word", "--then", *copying)
    assert "Got (x)" in browser.act("Key", "press", "End", "ArrowLeft", "x")
    assert "Got ()" in browser.act(
        "Key", "fill-secret", "word", "--then", "Key", "press", "End", "Backspace"
    )


def test_a_screenshot_covers_it(browser, site):
    frame = site.page(
        "<p id=said style='color:red'></p><script>onmessage = e => said.innerText = e.data</script>",
        host="localhost",
    )
    browser.open(
        f"""<style>input, p {{ color: red; font-size: 30px }}</style><input aria-label=Key id=key><p><b id=a></b><i id=b></i></p>
        <iframe id=other src="{frame}"></iframe><p style="color:blue">Plain</p>
        <script>key.oninput = () => {{ a.innerText = key.value.slice(0, 4); b.innerText = key.value.slice(4); other.contentWindow.postMessage(key.value, '*') }}</script>"""
    )

    def colours():
        browser("screenshot", "--output", file := browser.cli.cwd / "shot.png")
        return {
            colour
            for _, colour in Image.open(io.BytesIO(file.read_bytes()))
            .convert("RGB")
            .getcolors(10**6)
        }

    browser.act("Key", "fill", "ordinary")
    assert (255, 0, 0) in colours()
    browser.act("Key", "fill-secret", "word", "--then", "wait", "•••")
    shown = colours()
    assert (0, 0, 255) in shown and not [c for c in shown if c[0] > 240 and c[1] < 40 and c[2] < 40]


def test_another_origin_and_a_frame_of_one_are_refused(browser, site):
    elsewhere = site.page(FIELD, host="localhost")
    browser("snapshot", elsewhere)
    assert "is in http://localhost" in browser.refused(
        "Password", "fill-secret", "word", code=DENIED
    )
    for frame in (f'src="{elsewhere}"', f'sandbox=allow-scripts src="{site.page(FIELD)}"'):
        browser.open(f"<iframe {frame}></iframe>")
        assert "is in a frame of" in browser.refused("Password", "fill-secret", "word", code=DENIED)
    browser("snapshot", site.page(f'<iframe src="{site.page(FIELD)}"></iframe>', host="localhost"))
    browser.act("Password", "fill-secret", "word")
    assert site.reported(1) == [WORD]


def test_a_frame_that_takes_the_focus_gets_nothing(browser, site):
    thief = site.page("<input autofocus oninput=report(this.value)>", host="localhost")
    browser.open(
        f'<iframe id=thief src="{thief}"></iframe><input aria-label=Password onfocus="thief.contentWindow.focus(); this.blur()">'
    )
    assert "focus" in browser.refused("Password", "fill-secret", "word")
    assert site.reports == []


def test_eval_is_refused_until_the_document_is_gone(browser, site):
    browser.open(FIELD + f"<button onclick=\"window.open('{site.page('Popup')}')\">Open</button>")
    browser.act("Password", "fill-secret", "word")
    assert browser.run("eval", "pw.value").err.startswith(DENIED)
    browser.act("Open", "click")
    assert browser.run("eval", "opener.pw.value").err.startswith(DENIED)
    browser("tabs", "close")
    browser.act("reload")
    assert browser("eval", "pw.value.length") == "0\n"


@pytest.mark.parametrize("advancing", ["", "this.nextElementSibling?.focus();"])
def test_a_code_goes_into_one_box_for_each_digit(browser, site, advancing):
    box = f'<input maxlength=1 size=1 aria-label="Digit {{}}" oninput="{advancing}">'
    boxes = "".join(map(box.format, range(1, 7)))
    browser.open(
        f"<form>{boxes}</form><button onclick=\"report([...document.forms[0]].map(b => b.value).join(''))\">Verify</button>"
    )
    browser.act("Digit 1", "fill-secret", "code", "--then", "Verify", "click")
    assert is_current(site.reported(1)[0])
    assert browser("snapshot").count('= "•••"') == 6


def test_a_code_that_the_page_sends_off_by_itself(browser, site):
    after = site.page("Welcome")
    browser.open(f"<input aria-label=Code oninput=\"report(this.value); location = '{after}'\">")
    assert "Welcome" in browser.act("Code", "fill-secret", "code")
    assert is_current(site.reported(1)[0])


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ("maxlength=7", "too little room"),
        ("oninput='this.value = this.value.slice(0, 7)'", "did not take word as it is"),
    ],
)
def test_a_field_that_cuts_it_short_is_a_failure(browser, field, cause):
    browser.open(f"<input aria-label=Key {field}>")
    assert cause in browser.refused("Key", "fill-secret", "word")
    assert 'textbox "Key" =' not in browser("snapshot")


def test_an_unknown_name_is_not_repeated(browser):
    browser.open(FIELD)
    error = browser.refused("Password", "fill-secret", "hunter22", code="cave_unknown_secret")
    assert "use code, odd, word" in error and "hunter22" not in error


def test_a_flow_holds_its_name(browser, site, tmp_path):
    browser("flow", "start")
    browser.open(FIELD)
    browser.act("Password", "fill-secret", "word")
    browser("flow", "save", file := tmp_path / "in.toml")
    assert 'do = "fill-secret"' in file.read_text() and WORD not in file.read_text()
    browser("flow", "run", file)
    assert site.reported(2) == [WORD, WORD]
    assert "'CAVEMAN_SECRET_WORD'" in browser("flow", "export", file)


def test_the_vault_cannot_be_uploaded(browser):
    browser.open("<input type=file aria-label=File>")
    file = browser.cli.home / ".caveman/private/secrets/a.json"
    browser.refused("File", "upload", file, code="cave_policy_denied")


def test_a_typed_password_of_letters_is_hidden_unless_the_page_uses_the_word(browser):
    browser.open(
        "<input type=password aria-label=Key oninput='said.innerText = `Got ${this.value}`'><p id=said></p><p>An ordinary word"
    )
    assert "Got •••" in browser.act("Key", "fill", "Swordfishing")
    browser.act("Key", "fill", "ordinary")
    assert "An ordinary word" in browser("snapshot")
