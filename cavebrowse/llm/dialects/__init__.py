"""The providers' formats, told apart by how a request's path ends."""

import re
from typing import NamedTuple

from cavebrowse.llm.dialects.anthropic import Messages
from cavebrowse.llm.dialects.base import Dialect
from cavebrowse.llm.dialects.gemini import Gemini
from cavebrowse.llm.dialects.openai import Chat, Responses


class Endpoint(NamedTuple):
    dialect: Dialect
    streams: bool = False  # whatever the body says
    answers: bool = True  # False where a history is only counted or compacted
    has_events: bool = True  # False where a stream is not server-sent events, which we can join


_ENDPOINTS = {
    r"/threads/[^/]+/messages": None,
    r"/messages": Endpoint(Messages()),
    r"/messages/count_tokens": Endpoint(Messages(), answers=False),
    r"/chat/completions": Endpoint(Chat()),
    r"/responses": Endpoint(Responses()),
    r"/responses/(?:compact|input_tokens)": Endpoint(Responses(), answers=False),
    r":generateContent": Endpoint(Gemini()),
    r":streamGenerateContent": Endpoint(Gemini(), streams=True),
    r"/anthropic/models/count-tokens:rawPredict": Endpoint(Messages(), answers=False),
    r"/anthropic/models/[^/]+:(?:rawPredict|streamRawPredict)": Endpoint(Messages()),
    r"/model/.*anthropic\.[^/]+/invoke": Endpoint(Messages()),
    r"/model/.*anthropic\.[^/]+/invoke-with-response-stream": Endpoint(
        Messages(), streams=True, has_events=False
    ),
}


def endpoint_of(method: str, path: str, query: str = "") -> Endpoint | None:
    matching = (each for end, each in _ENDPOINTS.items() if re.search(end + "/?$", path))
    found = next(matching, None) if method == "POST" else None
    if found and found.streams and isinstance(found.dialect, Gemini):
        return found._replace(has_events="alt=sse" in query)
    return found
