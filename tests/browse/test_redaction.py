import base64
import html
import json
from urllib.parse import quote, quote_plus

from hypothesis import given
from hypothesis import strategies as st

from browse.redaction import Secrets, mask_url


def knowing(password):
    secrets = Secrets()
    secrets.add(password)
    return secrets


@given(st.text('ab1"\\:{},é\n', min_size=7).map(lambda text: "!" + text) | st.just(":false},"))
def test_a_password_leaves_a_tree_that_is_still_json(password):
    tree = json.dumps([{"ignored": False}, {"name": f"Hi {password} there"}], separators=(",", ":"))
    hidden = json.loads(knowing(password).hide_in_json(tree.encode()))
    assert hidden == [{"ignored": False}, {"name": "Hi ••• there"}]


def test_an_ordinary_word_is_hidden_only_where_it_is_sent():
    assert knowing("admin").hide("admin at /login?p=admin&x=1") == "admin at /login?p=•••&x=1"


def test_credentials_in_a_url():
    assert (
        mask_url("http://u:p@h/?api_key=1&page=2#access_token=3")
        == "http://h/?api_key=•••&page=2#access_token=•••"
    )


SPELLINGS = (
    *(str, str.upper, quote, quote_plus, html.escape, json.dumps, repr),
    lambda text: quote(quote(text, "")),
    lambda text: json.dumps(json.dumps(text)),
    lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
    lambda text: text.encode().hex(),
    *(
        lambda text, n=n: base64.b64encode(b"x" * n + text.encode() + b"y").decode()
        for n in range(3)
    ),
    lambda text: base64.urlsafe_b64encode(text.encode()).decode(),
)


@given(st.text('abZ19 "\\&<+/%é字😀?~', min_size=6, max_size=30), st.sampled_from(SPELLINGS))
def test_a_secret_is_hidden_in_any_spelling(secret, spell):
    secrets = Secrets()
    secrets.add_secret(secret)
    hidden = secrets.hide(f"before:{spell(secret)};after")
    assert hidden.startswith("before:") and hidden.endswith(";after") and "•••" in hidden


def test_a_short_secret_is_hidden_as_a_word_and_leaves_the_tree_whole():
    secrets = Secrets()
    for secret in ("1234", "button"):
        secrets.add_secret(secret)
    assert secrets.hide('[1234] link "1234" 12345 a%3D1234') == '[1234] link "•••" 12345 a%3D•••'
    node = {"nodeId": "1234", "childIds": ["1234"], "role": {"type": "role", "value": "button"}}
    tree = json.dumps(node | {"name": {"value": "1234"}}, separators=(",", ":"))
    assert json.loads(secrets.hide_in_json(tree.encode())) == node | {"name": {"value": "•••"}}


def test_typed_passwords_do_not_crowd_a_secret_out():
    secrets = Secrets()
    secrets.add_secret("marmalade")
    for number in range(100):
        secrets.add(f"typed-{number}")
    assert secrets.hide("marmalade") == "•••"
