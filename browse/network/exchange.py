"""A request and its answer as they may be shown: whole, with every credential masked."""

from collections.abc import Container
from typing import NamedTuple

from browse.network import bodies
from browse.network.masking import Masker
from browse.network.request import Request, Streamed
from browse.options import Options
from browse.redaction import Secrets, mask_url

_CODE = ("Script", "Stylesheet")


class Exchange(NamedTuple):
    request: Request
    url: str
    sent_headers: dict[str, str]
    received_headers: dict[str, str]
    sent: str | bytes | None
    received: str | bytes | None
    messages: list[Streamed]


async def exchange_of(
    request: Request, options: Options, secrets: Secrets, *, with_answer: bool = True
) -> Exchange:
    sent = await bodies.sent(request)
    received = await bodies.received(request) if with_answer else None
    own_headers: Container[str] = {name.lower() for name, _ in options.header}
    masker = Masker(own_headers)

    def shown(text: str, *, is_a_complaint: bool = False) -> str:
        return masker.body(secrets.hide_value(text), is_a_complaint=is_a_complaint)

    def headers(given: dict[str, str]) -> dict[str, str]:
        return {name: secrets.hide(value) for name, value in masker.headers(given).items()}

    sent_headers, received_headers = headers(request.headers), headers(request.response_headers)
    sent = shown(sent) if isinstance(sent, str) else sent
    if isinstance(received, str):
        is_code = request.type in _CODE
        received = (
            secrets.hide(received) if is_code else shown(received, is_a_complaint=request.failed)
        )
    messages = [each._replace(text=shown(each.text)) for each in request.messages or ()]
    url = secrets.hide(mask_url(request.url))
    return Exchange(request, url, sent_headers, received_headers, sent, received, messages)
