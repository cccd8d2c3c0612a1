import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from browse.network.masking import Masker


@pytest.mark.parametrize(
    "body",
    [
        '{"user":"kept","password":"hush"}',
        '{"credentials":{"a":["hush"],"b":"hush"},"user":"kept"}',
        '{"user":"kept","access_token": "hush and cut',
        '{"variables":"{\\"apiKey\\":\\"hush\\"}","user":"kept"}',
        '{"query":"mutation { login(user: \\"kept\\", password: \\"hush\\") }"}',
        '{"next":"https://a.example/kept?code=hush"}',
        '{"note":"kept eyJhushhushhush.eyJhush.hush"}',
        "user=kept&user%5Bpassword%5D=hush&csrfmiddlewaretoken=hush",
        '--x\r\nContent-Disposition: form-data; name="password"\r\n\r\nhush\r\n--x kept',
        "<login><user>kept</user><wsse:Password>hush</wsse:Password></login>",
        '<input type="hidden" name="authenticity_token" value="hush">kept',
        "CONNECT\nlogin:kept\npasscode:hush\n\n",
        "kept Bearer hush-hush-hush",
    ],
)
def test_a_credential_is_masked_and_the_rest_is_kept(body):
    masked = Masker().body(body)
    assert "hush" not in masked and "kept" in masked


VALUES = st.recursive(
    st.none() | st.integers() | st.text('ab "\\{}[],é', max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "code", "author", "max_tokens"]), inner)
    ),
)


@given(VALUES, VALUES, VALUES)
def test_json_changes_only_under_a_credentials_name(before, secret, after):
    plain = json.dumps({"before": before, "after": after})
    assert Masker().body(plain) == plain
    text = json.dumps({"before": before, "token": [secret, "hush"], "after": after})
    masked = json.loads(Masker().body(text))
    assert masked["token"][1] == "•••" and masked.keys() == {"before", "token", "after"}
    if len(json.dumps(secret)) < 6:  # a longer one is also masked where it is repeated
        assert (masked["before"], masked["after"]) == (before, after)
