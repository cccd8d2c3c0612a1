"""Asks an Anthropic or OpenAI-compatible endpoint for one answer."""

import asyncio
from collections.abc import Mapping
from typing import Any

import httpx2

from cavebase.errors import CaveError, UsageError

_BASE_URLS = {"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}
_DEADLINE_SECONDS = 600
_LONGEST_ANSWER = 32_000


class Endpoint:
    def __init__(self, model: str, env: Mapping[str, str]) -> None:
        provider, _, name = model.partition(":")
        if provider not in _BASE_URLS:
            provider, name = "anthropic" if model.startswith("claude") else "openai", model
        self._provider, self._model = provider, name
        self._variable = provider.upper()
        base = env.get(f"{self._variable}_BASE_URL", "").strip()
        self._key = env.get(f"{self._variable}_API_KEY", "").strip()
        self._base = (base or _BASE_URLS[provider]).rstrip("/")
        if not (self._key or base):
            raise UsageError(
                f"--model {model} needs {self._variable}_API_KEY; set it, or "
                f"{self._variable}_BASE_URL for a server that takes no key"
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError(f"{self._variable}_API_KEY is not plain ASCII; copy it again")

    def ask(self, system: str, text: str) -> str:
        try:
            response = asyncio.run(self._post(system, text))
        except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
            raise self._failed(f"did not answer ({type(error).__name__})") from None
        if response.status_code != 200:
            said = response.text.replace(self._key, "***") if self._key else response.text
            raise self._failed(f"answered {response.status_code} ({said[:200]})")
        try:
            answer, is_whole = self._read(response.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._failed("sent something other than a model's answer") from None
        if not is_whole:
            raise self._failed("broke off its answer, perhaps as the file is too long for it")
        return answer

    async def _post(self, system: str, text: str) -> httpx2.Response:
        messages = [{"role": "user", "content": text}]
        body: dict[str, Any] = {"model": self._model, "messages": messages}
        if self._provider == "anthropic":
            path, headers = "/v1/messages", {"anthropic-version": "2023-06-01"}
            headers |= {"x-api-key": self._key} if self._key else {}
            body |= {"system": system, "max_tokens": min(_LONGEST_ANSWER, len(text) + 4096)}
        else:
            path = "/chat/completions"
            headers = {"authorization": f"Bearer {self._key}"} if self._key else {}
            messages.insert(0, {"role": "system", "content": system})
        client = httpx2.AsyncClient(timeout=httpx2.Timeout(None, connect=30))
        async with asyncio.timeout(_DEADLINE_SECONDS), client:
            return await client.post(self._base + path, json=body, headers=headers)

    def _read(self, reply: Any) -> tuple[str, bool]:
        if self._provider == "anthropic":
            parts = [part["text"] for part in reply["content"] if part["type"] == "text"]
            return "".join(parts), reply["stop_reason"] == "end_turn"
        choice = reply["choices"][0]
        return choice["message"]["content"].strip("\n"), choice["finish_reason"] == "stop"

    def _failed(self, what: str) -> CaveError:
        return CaveError(
            "cave_model_failed",
            f"the endpoint {what}, and the file is unchanged; "
            f"check --model, {self._variable}_BASE_URL and {self._variable}_API_KEY",
        )
