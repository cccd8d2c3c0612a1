"""Hosts as a browser reads them, and the ones that are denied by default."""

import re
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from ada_url import URL

# Chrome loads a few URLs that the standard rejects, and their hosts must still meet the rules.
_AUTHORITY = re.compile(r"(?:https?|wss?):[/\\]*([^/\\?#]*)", re.IGNORECASE)
_PORT = re.compile(r":\d*$")
_BEYOND_A_HOST = re.compile(r"[/\\?#@\s]")

_RESERVED_NETWORKS = tuple(
    map(
        ip_network,
        (
            "169.254.0.0/16",  # link-local, with most clouds' metadata
            "fe80::/10",
            "fd00:ec2::/32",  # AWS
            "fd20:ce::254/128",  # Google Cloud
            "100.100.100.200/32",  # Alibaba Cloud
            "168.63.129.16/32",  # Azure
            "192.0.0.192/32",  # Oracle Cloud
        ),
    )
)
_RESERVED_NAMES = frozenset(
    (
        "instance-data",
        "instance-data.ec2.internal",
        "metadata",
        "metadata.goog",
        "metadata.google.internal",
        "metadata.tencentyun.com",
    )
)
# The last 32 bits of these are an IPv4 address: mapped, compatible and NAT64.
_CARRYING_IPV4 = tuple(map(ip_network, ("::ffff:0:0/96", "::/96", "64:ff9b::/96")))
# Every URL of a reserved host, once Chrome has normalised it, holds one of these.
RESERVED_MARKS = (
    *("169.254.", "100.100.100.200", "168.63.129.16", "192.0.0.192", "//[", "@["),
    *("//metadata", "@metadata", "//instance-data", "@instance-data"),
)


def host_of(url: str) -> str:
    """The canonical host of a web or WebSocket URL, and "" of any other."""
    authority = _AUTHORITY.match(url)
    return canonical(_PORT.sub("", authority[1].rpartition("@")[2])) if authority else ""


def canonical(host: str) -> str:
    """One spelling for each host: lower case, Punycode, no final dot, addresses in full.

    What is no valid host, such as the pattern 10.*.0.1, only loses its capitals.
    """
    name = f"[{host.strip('[]').partition('%')[0]}]" if ":" in host else host.rstrip(".")
    with suppress(ValueError):
        if not _BEYOND_A_HOST.search(host):
            host = URL(f"http://{name}/").hostname.strip("[]")
    address = _address(host)
    return str(getattr(address, "ipv4_mapped", None) or address or host.lower().rstrip("."))


def is_address(host: str) -> bool:
    return _address(host) is not None


def is_reserved(host: str) -> bool:
    """Link-local or a cloud's metadata service. `host` is canonical."""
    address = _address(host)
    if address is None:
        return host in _RESERVED_NAMES
    if any(address in network for network in _CARRYING_IPV4):
        address = IPv4Address(address.packed[-4:])
    return any(address in network for network in _RESERVED_NETWORKS)


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None
