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


_ENDPOINTS = {
    r"/threads/[^/]+/messages": None,
    r"/messages": Endpoint(Messages()),
    r"/messages/count_tokens": Endpoint(Messages(), answers=False),
    r"/chat/completions": Endpoint(Chat()),
    r"/responses": Endpoint(Responses()),
    r"/responses/(?:compact|input_tokens)": Endpoint(Responses(), answers=False),
    r":generateContent": Endpoint(Gemini()),
    r":streamGenerateContent": Endpoint(Gemini(), streams=True),
}


def endpoint_of(method: str, path: str) -> Endpoint | None:
    matching = (each for end, each in _ENDPOINTS.items() if re.search(end + "/?$", path))
    return next(matching, None) if method == "POST" else None
