import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavebase.errors import DeniedError
from policies.urls import MAX_DATA_URL_BYTES, check_shown, looks_like_url, origin_of, permitted_url

FORBIDDEN = (
    *("file:///etc/hosts", "file:/etc/hosts", "javascript:alert(1)", "javascript:1"),
    *("chrome://settings", "chrome-extension://a/b", "devtools://devtools", "about:version"),
    *("view-source:http://localhost/", "blob:http://localhost/1", "filesystem:http://localhost/a"),
    *("ftp://localhost/", "ws://localhost/", "mailto:a@example.com", "tel:123", "slack://open"),
    *("data:text/plain,hi", "data:image/svg+xml,<svg/>", "data:text/htmlx,hi", "data:,hi"),
)
PADDING = st.text("\0\x01\t\n\r \x1f\xa0\ufeff\u200b", max_size=3)


@st.composite
def disguised(draw, urls):
    scheme, _, rest = draw(st.sampled_from(urls)).partition(":")
    breaks = st.sampled_from(["", "", "\t", "\n", "\r"])
    letters = [draw(st.sampled_from([c, c.upper()])) + draw(breaks) for c in scheme]
    return f"{draw(PADDING)}{''.join(letters)}:{rest}{draw(PADDING)}"


def refusal(typed):
    with pytest.raises(DeniedError) as caught:
        permitted_url(typed)
    assert caught.value.code == "cave_browser_url_denied"
    return caught.value.message


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com", "https://example.com"),
        ("Example.COM/A?b#c", "https://Example.COM/A?b#c"),
        ("example.com:443", "https://example.com:443"),
        ("example.com:8080/a", "http://example.com:8080/a"),
        ("münchen.example", "https://münchen.example"),
        ("localhost", "http://localhost"),
        ("localhost:3000", "http://localhost:3000"),
        ("LOCALHOST:3000/a", "http://LOCALHOST:3000/a"),
        ("app.localhost", "http://app.localhost"),
        ("127.0.0.1:8000", "http://127.0.0.1:8000"),
        ("[::1]:8000/", "http://[::1]:8000/"),
        (" HTTPS://example.com/A\r\n", "https://example.com/A"),
        ("About:Blank", "about:blank"),
        ("DATA:Text/HTML,<p>a\nb", "DATA:Text/HTML,<p>a\nb"),
        ("data:text/html;base64,PHA+", "data:text/html;base64,PHA+"),
    ],
)
def test_addresses_work_as_typed(typed, url):
    assert looks_like_url(typed)
    assert permitted_url(typed) == url


@pytest.mark.parametrize("url", FORBIDDEN)
def test_other_schemes_are_denied(url):
    assert looks_like_url(url)
    assert url.partition(":")[0] in refusal(url)


@given(disguised(FORBIDDEN))
def test_in_any_letter_case_or_padding(typed):
    assert looks_like_url(typed)
    assert "not allowed" in refusal(typed)


@given(disguised(("http://localhost/A",)))
def test_padding_does_not_harm_a_web_url(typed):
    assert permitted_url(typed) == "http://localhost/A"


@pytest.mark.parametrize(
    "typed", ["", " ", "/etc/hosts", "two words", "http://", "http://a:99999", "http://[::1", "a:b"]
)
def test_what_is_no_url_is_denied(typed):
    assert refusal(typed)


def test_a_data_url_may_have_one_mebibyte():
    full = "data:text/html,".ljust(MAX_DATA_URL_BYTES, "a")
    assert permitted_url(full) == full
    assert "1 MiB" in refusal(full + "a")
    assert "1 MiB" in refusal(full[:-1] + "é")


@pytest.mark.parametrize(
    "word",
    ["pricing", "package.json", "3.14", "v1.2", "12:30", "error: failed", "Note:", "a b.com"],
)
def test_query_words_are_not_urls(word):
    assert not looks_like_url(word)


@pytest.mark.parametrize(
    "name", "README.md setup.py main.rs run.sh notes.txt main.go a.tar.gz".split()
)
def test_file_names_are_not_urls_without_a_scheme_or_port(name):
    assert not looks_like_url(name)
    assert looks_like_url(f"https://{name}") and looks_like_url(f"{name}:8080")


@pytest.mark.parametrize("host", ["docs.rs/serde", "bun.sh/", "www.gov.md", "example.pl"])
def test_hosts_that_end_like_files_are_urls(host):
    assert looks_like_url(host)


@given(st.text() | st.lists(st.sampled_from([*FORBIDDEN, *":/\\@[]%.", "http", "a"])).map("".join))
def test_whatever_is_permitted_has_an_allowed_scheme_and_stays_as_it_is(typed):
    looks_like_url(typed)
    try:
        url = permitted_url(typed)
    except DeniedError:
        return
    assert url.lower().startswith(("http://", "https://", "about:blank", "data:text/html"))
    assert permitted_url(url) == url


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://ann:pw@Example.com:443/a", "https://example.com"),
        ("http://example.com:443", "http://example.com:443"),
        ("http://one.example\\@two.example/", "http://one.example"),
        ("http://faß.example/", "http://xn--fa-hia.example"),
        ("http://127.1:81/", "http://127.0.0.1:81"),
        ("http://[0::1]/", "http://[::1]"),
        ("data:text/html,a", ""),
    ],
)
def test_origins_are_as_a_browser_reads_them(url, origin):
    assert origin_of(url) == origin


def test_an_attached_tab_on_a_local_file_is_not_shown():
    check_shown("https://example.com/")
    with pytest.raises(DeniedError):
        check_shown("FILE:///etc/hosts")
