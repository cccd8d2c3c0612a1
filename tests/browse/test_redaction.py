import json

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
