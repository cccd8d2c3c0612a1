"""Pure functions: nothing here opens a connection."""

from ipaddress import IPv4Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cavebase.errors import DeniedError, UsageError
from policies import hosts
from policies.domains import Domains, matches, read_pattern
from policies.hosts import RESERVED_MARKS, canonical, host_of

RESERVED = """
    169.254.169.254 169.254.0.0 169.254.255.255 169.254.169.254. 2852039166 0xA9FEA9FE
    0xa9.0xfe.0xa9.0xfe 0251.0376.0251.0376 169.254.43518 169.16689662 %31%36%39.254.0.1
    １６９。２５４。０。１ ⑯⑨.254.0.1 [::ffff:169.254.169.254] [::FFFF:a9fe:a9fe] [::a9fe:a9fe]
    [0:0:0:0:0:ffff:a9fe:a9fe] [64:ff9b::a9fe:a9fe] [fe80::1] [FEBF::1] [fe80::1%25eth0]
    [fd00:ec2::254] 100.100.100.200 168.63.129.16 Metadata.Google.Internal. metadata
    ann:pw@169.254.0.1:8080 a@b@169.254.0.1 169.254.0.1\\@example.com 169.254.0.1:
""".split()
ORDINARY = """
    example.com localhost 127.0.0.1 10.0.0.1 169.253.255.255 169.255.0.0 [::1] [fec0::1]
    169.254.0.1.example.com 169.254.0.1@example.com metadata.example.com example.com/169.254.0.1
""".split()


@pytest.mark.parametrize("authority", RESERVED)
def test_reserved_hosts_are_denied_by_default(authority):
    with pytest.raises(DeniedError, match="link-local or cloud-metadata"):
        Domains().check(host_of(f"http://{authority}/latest"))


@pytest.mark.parametrize("authority", ORDINARY)
def test_their_neighbours_are_not(authority):
    assert Domains().objection(host_of(f"https://{authority}/")) == ""


def test_chrome_is_asked_to_pause_every_reserved_host():
    ends = [network[at] for network in hosts._RESERVED_NETWORKS for at in (0, -1)]
    names = [*(f"[{end}]" if end.version == 6 else end for end in ends), *hosts._RESERVED_NAMES]
    for url in (f"http://{login}{name}/" for name in names for login in ("", "ann@")):
        assert any(mark in url for mark in RESERVED_MARKS), url


@given(st.integers(0, 2**32 - 1), st.integers(0, 3), st.data())
def test_every_spelling_of_an_address_is_one_host(number, leading, data):
    parts = [*number.to_bytes(4)[:leading], number % 256 ** (4 - leading)]
    forms = st.sampled_from(["{:d}", "0x{:x}", "0X00{:X}", "0{:o}", "000{:o}"])
    spelled = ".".join(data.draw(forms).format(part) for part in parts)
    address = str(IPv4Address(number))
    assert canonical(spelled) == canonical(f"[::ffff:{address}]") == address


@given(st.text() | st.text("0x19af.:[]%*ß。"))
def test_any_text_is_a_pattern_or_is_refused(typed):
    try:
        pattern = read_pattern(typed)
    except UsageError:
        return
    assert read_pattern(pattern) == pattern


@pytest.mark.parametrize(
    ("pattern", "covered", "not_covered"),
    [
        (" Example.COM. ", "example.com EXAMPLE.com.", "www.example.com example.com.test"),
        ("*.example.com", "example.com a.b.example.com", "badexample.com a.example.com.test"),
        ("cdn-*.example.com", "cdn-1.example.com", "cdn.example.com example.com"),
        ("*", "example.com 10.0.0.1 [::1]", ""),
        ("10.*", "10.2.3.4 0xa.1", "10.example.com 110.0.0.1"),
        ("127.0.0.1", "2130706433 [::ffff:7f00:1]", "localhost 127.0.0.10"),
        ("[::1]", "[0:0::1]", "[::2]"),
        ("*.MÜNCHEN.example", "www.xn--mnchen-3ya.example", "munchen.example"),
    ],
)
def test_patterns(pattern, covered, not_covered):
    for host in (*covered.split(), *not_covered.split()):
        assert matches(read_pattern(pattern), canonical(host)) == (host in covered.split()), host


@pytest.mark.parametrize(
    "typed", ["", ".", "https://a.com", "a.com/b", "a.com:80", "a b", "a?.com", "10.0.0.0/8", "ü*"]
)
def test_a_pattern_that_would_never_match_is_refused(typed):
    with pytest.raises(UsageError, match="no scheme, port or path"):
        read_pattern(typed)
