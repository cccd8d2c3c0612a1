import asyncio

import pytest

from browse.network.filter_proxy import FilterProxy
from policies.domains import Domains

ALLOWED = Domains(allow=frozenset([frozenset(["127.0.0.1"])]))


def exchange(request, answer=b"HTTP/1.1 200 OK\r\n\r\n"):
    """The head that our server got, and all that the client got back."""
    heads = []

    async def serve(reader, writer):
        heads.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(answer)
        writer.close()

    async def run():
        proxy = FilterProxy(ALLOWED, "")
        await proxy.start()
        async with await asyncio.start_server(serve, "127.0.0.1", 0) as server, asyncio.timeout(10):
            reader, writer = await asyncio.open_connection("127.0.0.1", proxy.port)
            writer.write(request.replace(b"PORT", b"%d" % server.sockets[0].getsockname()[1]))
            received = await reader.read()
            writer.close()
        proxy.close()
        return b"".join(heads), received

    return asyncio.run(run())


def test_a_connection_carries_one_request_and_no_proxy_login():
    sent, received = exchange(
        b"GET http://127.0.0.1:PORT/a?b HTTP/1.1\r\nHost: h\r\n"
        b"Proxy-Connection: keep-alive\r\nProxy-Authorization: Basic YTpi\r\n\r\n",
        b"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\nconnection: keep-alive\nA: b\n\nbody",
    )
    assert sent == b"GET /a?b HTTP/1.1\r\nConnection: close\r\nHost: h\r\n\r\n"
    assert received == (
        b"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nConnection: close\r\nA: b\r\n\r\nbody"
    )


def test_a_tunnel_is_left_as_it_is():
    sent, received = exchange(
        b"CONNECT 127.0.0.1:PORT HTTP/1.1\r\nHost: h\r\n\r\n\x16in\r\n\r\n", b"\x16out"
    )
    assert sent == b"\x16in\r\n\r\n"
    assert received == b"HTTP/1.1 200 Connection established\r\n\r\n\x16out"


@pytest.mark.parametrize(
    "line",
    [
        b"GET http://localhost:PORT/ HTTP/1.1",
        b"CONNECT localhost:PORT HTTP/1.1",
        b"GET http://127.0.0.1@localhost:PORT/ HTTP/1.1",
        b"GET / HTTP/1.1",
        b"GET https://127.0.0.1:PORT/ HTTP/1.1",
        b"CONNECT 127.0.0.1:99999 HTTP/1.1",
        b"\xff\x00",
    ],
)
def test_anything_denied_or_malformed_is_dropped(line):
    assert exchange(line + b"\r\nHost: h\r\n\r\n") == (b"", b"")
